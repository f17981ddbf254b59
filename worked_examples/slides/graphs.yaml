title: Walks on graphs
text: A graph has n vertices and m edges. h is a mean hitting time, C a commute time and R an effective resistance.
problems:
  - id: A-graph-aperiodic
    title: Only bipartite graphs give periodic walks
    for: {G: connected graphs 2..6}
    edges: G
    questions:
      - let:
          irreducible: {ask: classes, take: irreducible}
          period: {ask: classes, take: [0, period]}
          bipartite: {ask: bipartite}
        claim: [irreducible = yes, period = 1 + bipartite]

  - id: A-graph-stationary
    title: The stationary law follows the degrees
    edges: &paw [[0, 1], [0, 2], [1, 2], [2, 3]]
    questions:
      - {ask: stationary, answer: [1/4, 1/4, 3/8, 1/8]}
      - title: Graphs that are not bipartite
        for: {G: connected graphs 3..6}
        let: &law
          w: {ask: stationary, edges: G}
          d: {ask: degrees, edges: G}
          m: {ask: edge-count, edges: G}
          bipartite: {ask: bipartite, edges: G}
        where: bipartite = no
        claim: w = d/(2m)

  - id: B-graph-stationary
    title: The same law on every connected graph
    family: path-graph
    with: {size: 3}
    questions:
      - {ask: stationary, answer: [1/4, 1/2, 1/4]}
      - for: {G: connected graphs 2..6}
        let: *law
        claim: w = d/(2m)

  - id: A-graph-return
    title: Mean return times
    edges: *paw
    questions:
      - {ask: return-time, answer: [4, 4, 8/3, 8]}
      - for: {G: connected graphs 2..5, v: 0..4}
        let:
          n: {ask: vertex-count, edges: G}
          h: {ask: return-time, edges: G, state: v, method: first-step}
          d: {ask: degrees, edges: G, state: v}
          m: {ask: edge-count, edges: G}
        where: v < n
        claim: h = 2m/d

  - id: A-kn-hitting
    title: Hitting a vertex of the complete graph
    family: complete-graph
    with: {size: n}
    questions:
      - {ask: hitting-time, start: 0, to: 1, answer: n - 1}
      - let: {h: {ask: hitting-time, start: 0, to: 1}}
        claim: h = 1/(n - 1) + (1 + h)(n - 2)/(n - 1)

  - id: A-edge-commute
    title: Commuting along an edge
    edges: *paw
    questions:
      - {ask: commute-time, between: [0, 1], answer: 16/3}
      - {ask: commute-time, between: [2, 3], answer: 8}
      - title: The bound is 2m for one edge, and so for each edge of a shortest path
        for: {G: connected graphs 2..5, u: 1..4, v: 0..u-1}
        let:
          C: {ask: commute-time, edges: G, between: [u, v]}
          m: {ask: edge-count, edges: G}
          n: {ask: vertex-count, edges: G}
          distance: {ask: graph-distance, edges: G, between: [u, v]}
        where: u < n
        claim: C <= 2m distance

  - id: A-edge-chain
    title: The chain of directed edges
    for: {G: connected graphs 2..5}
    family: directed-edge-chain
    with: {chain: {edges: G}}
    questions:
      - let:
          doubly: {ask: doubly-stochastic}
          w: {ask: stationary}
          h: {ask: return-time}
          m: {ask: edge-count, edges: G}
        claim: [doubly = yes, w = 1/(2m), h = 2m]

  - id: A-network-example
    title: A triangle of resistors
    text: >-
      The two resistances of 1 were rebuilt from the printed potentials. The resistance of 2 is a conductance of 1/2.
    edges: [[u, a], [a, v], [u, v, 1/2]]
    questions:
      - {ask: potentials, between: [u, v], level: 1, answer: [2, 3/2, 1]}
      - {ask: currents, between: [u, v], edge: [u, a], answer: 1/2}
      - {ask: currents, between: [u, v], edge: [u, v], answer: 1/2}
      - {ask: resistance, between: [u, v], answer: 1}
      - {ask: resistance, between: [u, a], answer: 3/4}
      - {ask: resistance, between: [a, v], answer: 3/4}

  - id: A-commute-resistance
    title: Commute time and resistance
    text: The two hitting times are solved on their own, since commute-time itself rests on this theorem.
    edges: *paw
    questions:
      - for: {G: connected graphs 2..6, u: 1..5, v: 0..u-1}
        let:
          out: {ask: hitting-time, edges: G, start: u, to: v}
          back: {ask: hitting-time, edges: G, start: v, to: u}
          R: {ask: resistance, edges: G, between: [u, v]}
          m: {ask: edge-count, edges: G}
          n: {ask: vertex-count, edges: G}
        where: u < n
        claim: out + back = 2m R
      - let:
          R: {ask: resistance, between: [0, 3]}
          out: {ask: hitting-time, start: 0, to: 3}
          back: {ask: hitting-time, start: 3, to: 0}
        claim: [R = 5/3, out = 9, back = 13/3]

  - id: A-hitting-potential
    title: Hitting times as potentials
    edges: *paw
    questions:
      - {ask: potentials, injections: degrees, ground: 3, answer: [9, 9, 7, 0]}
      - for: {G: connected graphs 2..5, v: 0..4}
        let:
          n: {ask: vertex-count, edges: G}
          phi: {ask: potentials, edges: G, injections: degrees, ground: v}
          h: {ask: hitting-time, edges: G, to: v}
        where: v < n
        claim: phi = h
      - title: The first-step equation, at the neighbours 0, 1 and 3 of vertex 2
        let:
          h: {ask: hitting-time, start: 2, to: 3}
          a: {ask: hitting-time, start: 0, to: 3}
          b: {ask: hitting-time, start: 1, to: 3}
          c: {ask: hitting-time, start: 3, to: 3}
          d: {ask: degrees, state: 2}
        claim: h = ((1 + a) + (1 + b) + (1 + c))/d

  - id: A-derivation-indices
    title: The indices in the first-step equation
    family: path-graph
    with: {size: 3}
    questions:
      - title: The first-step equation as printed
        text: >-
          After a step to the neighbour w, the time left is from w to the target. The slide takes the time from the
          target to w. On the path 0, 1, 2 the only neighbour of 0 is 1.
        let: &times
          h: {ask: hitting-time, start: 0, to: 2}
          onward: {ask: hitting-time, start: 1, to: 2}
          back: {ask: hitting-time, start: 2, to: 1}
          d: {ask: degrees, state: 0}
        claim: h = (1 + back)/d
        expect: wrong
        correction: h = (1 + onward)/d
      - {let: *times, claim: [h = 4, (1 + back)/d = 2]}

  - id: A-reverse-potential
    title: The potential when the currents are reversed
    family: path-graph
    with: {size: 3}
    questions:
      - title: The potential of v, with u as the ground
        text: >-
          With u at potential 0, the potential of v is minus the time from v to u. The slide has the time from u to v.
        for: {u: states, v: states}
        let:
          phi: {ask: potentials, injections: minus-degrees, ground: u, state: v}
          out: {ask: hitting-time, start: u, to: v}
          back: {ask: hitting-time, start: v, to: u}
        claim: phi = -out
        expect: wrong
        correction: phi = -back
      - {ask: potentials, injections: minus-degrees, ground: 0, state: 1, answer: -3}
      - {ask: hitting-time, start: 0, to: 1, answer: 1}

  - id: A-resistance-distance
    title: Resistance is at most distance
    for: {G: connected graphs 2..6}
    edges: G
    questions:
      - for: {u: states, v: 0..u-1}
        let: {R: {ask: resistance, between: [u, v]}, distance: {ask: graph-distance, between: [u, v]}}
        claim: R <= distance

  - id: A-commute-bounds
    title: Bounds on the commute time
    questions:
      - title: The largest commute time, which is 2m times the largest resistance
        for: {G: connected graphs 2..6}
        let:
          R: {ask: largest-resistance, edges: G}
          m: {ask: edge-count, edges: G}
          n: {ask: vertex-count, edges: G}
          C: 2m R
        claim: [C <= 2m(n - 1), C < n^3]
      - title: The ends of a path attain the first bound
        for: {n: 2..10}
        let:
          C: {ask: commute-time, family: path-graph, with: {size: n}, between: [0, n - 1]}
          m: {ask: edge-count, family: path-graph, with: {size: n}}
        claim: [C = 2m(n - 1), C < n^3]

  - id: A-line-hitting
    title: From end to end of a path
    family: path-graph
    with: {size: n}
    questions:
      - {ask: hitting-time, start: 0, to: n - 1, answer: (n - 1)^2}
      - let:
          out: {ask: hitting-time, start: 0, to: n - 1}
          back: {ask: hitting-time, start: n - 1, to: 0}
        value: out + back
        answer: 2(n - 1)^2
      - for: {k: 2..10}
        let: {R: {ask: resistance, family: path-graph, with: {size: k}, between: [0, k - 1]}}
        value: R
        answer: k - 1

  - id: A-lollipop-hitting
    title: Up and down the tail of a lollipop
    text: >-
      The shape was rebuilt from the context. It is a clique of k vertices, with a tail of l more hung on one of them.
    family: lollipop-graph
    with: {clique: 5, tail: 5}
    questions:
      - {ask: hitting-time, start: 4, to: 9, answer: 125}
      - {ask: hitting-time, start: 9, to: 4, answer: 25}
      - for: {k: 2..7, l: 1..7}
        let: &lollipop
          out: {ask: hitting-time, family: lollipop-graph, with: {clique: k, tail: l}, start: k - 1, to: k + l - 1}
          back: {ask: hitting-time, family: lollipop-graph, with: {clique: k, tail: l}, start: k + l - 1, to: k - 1}
          n: k + l
        claim: [out = l k (k - 1) + l^2, back = l^2]
      - title: With half of the vertices in the tail
        for: {k: [2, 4, 8, 16, 32], l: [k]}
        let: *lollipop
        claim: [out = n^3/8, back = n^2/4]
      - title: The orders for any lollipop
        text: >-
          The orders need both the clique and the tail to grow with n. With a tail of one vertex, each loses a power
          of n or more.
        for: {k: [2, 4, 8, 16, 32], l: [1]}
        let: *lollipop
        claim: [out >= n^3/27, back >= n^2/9]
        expect: wrong
        correction: [out < n^2, back = 1]
