title: Sampling, Metropolis and Gibbs
problems:
  - id: A-pi-mean
    title: The mean number of points in the disc
    family: pi-estimate
    with: {points: m}
    for: {m: [1, 2, 3, 10, 100]}
    questions:
      - let: {hits: {ask: pi-mean, of: hits}}
        value: hits/m
        answer: pi/4
      - {ask: pi-mean, of: hits, answer: m pi/4}
      - {ask: pi-mean, answer: pi}
      - {title: No point hits the disc, ask: pi-tail, epsilon: 1, answer: (1 - pi/4)^m}

  - id: A-pi-chernoff
    title: The Chernoff bound for the estimate of π
    questions:
      - text: The tail is a step function of ε and the bound falls, so the jumps of the tail settle every ε > 0.
        for: {m: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 15, 20, 30, 40], k: 0..m}
        let:
          tail: {ask: pi-tail, family: pi-estimate, with: {points: m}, epsilon: abs(4k/(m pi) - 1)}
        claim: tail <= 2 exp(-m pi (4k/(m pi) - 1)^2/12)
      - for: {m: [1, 10, 100]}
        let: {tail: {ask: pi-tail, family: pi-estimate, with: {points: m}, epsilon: 101/100}}
        value: tail
        answer: 0
      - let: {tail: {ask: pi-tail, family: pi-estimate, with: {points: 100}, epsilon: 1/10}}
        value: tail
        answer: 0.050172
      - let: {bound: {ask: pi-chernoff-bound, family: pi-estimate, with: {points: 100}, epsilon: 1/10}}
        value: bound
        answer: 1.539331
      - let: {tail: {ask: pi-tail, family: pi-estimate, with: {points: 500}, epsilon: 1/10}}
        value: tail
        answer: 0.00002351
      - let: {bound: {ask: pi-chernoff-bound, family: pi-estimate, with: {points: 500}, epsilon: 1/10}}
        value: bound
        answer: 0.540182

  - id: A-sample-thirds
    title: Thirds from a fair coin
    family: coin-sampler
    with: {law: {red: 1/3, blue: 2/3}}
    questions:
      - {ask: absorption-probabilities, start: start, answer: [1/3, 2/3]}
      - {ask: absorption-time, start: start, answer: 2}
      - title: The first head comes at an even toss
        let:
          chance:
            ask: hitting-probability
            transitions:
              first: {second: 1/2, odd: 1/2}
              second: {first: 1/2, even: 1/2}
              odd: {odd: 1}
              even: {even: 1}
            start: first
            to: even
        value: chance
        answer: 1/3

  - id: A-sample-boxes
    title: Eleven boxes from two dice
    text: The totals 2 to 12 stand for the boxes 1 to 11.
    family: dice-sum
    with: {dice: 2, sides: 6}
    questions:
      - ask: absorption-probabilities
        start: start
        answer: [1/36, 2/36, 3/36, 4/36, 5/36, 6/36, 5/36, 4/36, 3/36, 2/36, 1/36]

  - id: A-thinning
    title: Keeping every r-th state
    states: [sunny, rainy]
    transitions: [[9/10, 1/10], [1/2, 1/2]]
    initial: rainy
    questions:
      - as: r -> oo
        let: {law: {ask: distribution, steps: r}, w: {ask: stationary}}
        claim: law = w
      - let: {x: {ask: distribution, steps: r, state: sunny}, w: {ask: stationary, state: sunny}}
        value: w - x
        answer: (5/6) (2/5)^r
      - text: A kept state has the stationary law only in the limit. No spacing makes its distance 0.
        for: {r: 1..12}
        ask: variation-distance
        steps: r
        answer: 0
        expect: wrong
        correction: (5/6) (2/5)^r

  - id: A-uniform-lemma
    title: Equal chances for all neighbours give the uniform law
    questions:
      - for: {n: 2..5, G: connected graphs n..n}
        let:
          w: {ask: stationary, family: uniform-chain, with: {edges: G, bound: n}}
        claim: w = 1/n
      - title: The chance of staying
        for: {G: connected graphs 4..4, x: 0..3, M: 4..5}
        let:
          stay: {ask: transition-matrix, family: uniform-chain, with: {edges: G, bound: M}, take: [x, x]}
          size: {ask: degrees, edges: G, state: x}
        value: stay
        answer: 1 - size/M
      - title: The counter-example is irreducible and aperiodic
        let:
          ergodic:
            ask: classes
            take: ergodic
            family: uniform-chain
            with: {edges: {0: [1], 1: [0, 2], 2: [0]}, bound: 3, one-way: true}
        claim: ergodic = yes
      - text: The lemma needs neighbours to be mutual. Here 0 is a neighbour of 2, but 2 is not one of 0.
        let:
          w:
            ask: stationary
            family: uniform-chain
            with: {edges: {0: [1], 1: [0, 2], 2: [0]}, bound: 3, one-way: true}
        value: w
        answer: [1/3, 1/3, 1/3]
        expect: wrong
        correction: [1/2, 1/4, 1/4]

  - id: A-independent-sets
    title: Sampling independent sets
    family: independent-sets
    with: {edges: [[a, b], [b, c]]}
    questions:
      - ask: transition-matrix
        answer:
          - [0, 1/3, 1/3, 1/3, 0]
          - [1/3, 1/3, 0, 0, 1/3]
          - [1/3, 0, 2/3, 0, 0]
          - [1/3, 0, 0, 1/3, 1/3]
          - [0, 1/3, 0, 1/3, 1/3]
      - {ask: stationary, answer: [1/5, 1/5, 1/5, 1/5, 1/5]}
      - for: {n: 2..5, G: connected graphs n..n}
        let:
          step: {ask: transition-matrix, family: independent-sets, with: {edges: G}, take: [empty, 0]}
          w: {ask: stationary, family: independent-sets, with: {edges: G}}
          first: {ask: stationary, family: independent-sets, with: {edges: G}, state: empty}
        claim: [step = 1/n, w = first]
      - title: The 4-cycle has 7 independent sets
        let: {w: {ask: stationary, family: independent-sets, with: {edges: [[0, 1], [1, 2], [2, 3], [3, 0]]}}}
        claim: w = 1/7
      - title: The 5-cycle has 11
        let: {w: {ask: stationary, family: independent-sets, with: {edges: [[0, 1], [1, 2], [2, 3], [3, 4], [4, 0]]}}}
        claim: w = 1/11
      - title: Without edges the law is uniform, but the chain has period 2
        for: {n: 1..3}
        let:
          w: {ask: stationary, family: independent-sets, with: {edges: [], vertices: n}}
          aperiodic: {ask: classes, take: aperiodic, family: independent-sets, with: {edges: [], vertices: n}}
          back: {ask: n-step, steps: 2, start: empty, to: empty, family: independent-sets, with: {edges: [], vertices: n}}
        claim: [w = 1/2^n, aperiodic = no, back = 1/n]

  - id: A-metropolis
    title: The Metropolis chain has its target as stationary law
    questions:
      - title: Mutual neighbours, with M = N and M > N
        for: {M: 2..4}
        let:
          w:
            ask: stationary
            family: metropolis
            with: {edges: [[0, 1], [1, 2]], target: [x, y, z], bound: M}
            assume: [x > y, z > y, y > 0]
          target: [x, y, z]
          total: x + y + z
        claim: w = target/total
      - title: A periodic case keeps its target
        let:
          w: {ask: stationary, family: metropolis, with: {edges: [[0, 1]], target: [1, 1], bound: 1}}
          aperiodic: {ask: classes, take: aperiodic, family: metropolis, with: {edges: [[0, 1]], target: [1, 1], bound: 1}}
        claim: [w = 1/2, aperiodic = no]
      - text: An irreducible chain to start from is not enough. With one-way neighbours, the uniform target is missed.
        let:
          w:
            ask: stationary
            family: metropolis
            with: {edges: {0: [1], 1: [0, 2], 2: [0]}, target: [1, 1, 1], bound: 3, one-way: true}
        value: w
        answer: [1/3, 1/3, 1/3]
        expect: wrong
        correction: [1/2, 1/4, 1/4]

  - id: B-mh-stationary
    title: Metropolis on every small connected graph
    questions:
      - for: {G: connected graphs 2..2}
        let:
          w: {ask: stationary, family: metropolis, with: {edges: G, target: [3, 7]}}
          balanced: {ask: reversible, family: metropolis, with: {edges: G, target: [3, 7]}}
          target: [3, 7]
        claim: [w = target/10, balanced = yes]
      - for: {G: connected graphs 3..3}
        let:
          w: {ask: stationary, family: metropolis, with: {edges: G, target: [5, 2, 9]}}
          balanced: {ask: reversible, family: metropolis, with: {edges: G, target: [5, 2, 9]}}
          target: [5, 2, 9]
        claim: [w = target/16, balanced = yes]
      - for: {G: connected graphs 4..4}
        let:
          w: {ask: stationary, family: metropolis, with: {edges: G, target: [4, 11, 1, 7]}}
          balanced: {ask: reversible, family: metropolis, with: {edges: G, target: [4, 11, 1, 7]}}
          target: [4, 11, 1, 7]
        claim: [w = target/23, balanced = yes]
      - for: {G: connected graphs 5..5}
        let:
          w: {ask: stationary, family: metropolis, with: {edges: G, target: [8, 3, 13, 2, 6]}}
          balanced: {ask: reversible, family: metropolis, with: {edges: G, target: [8, 3, 13, 2, 6]}}
          target: [8, 3, 13, 2, 6]
        claim: [w = target/32, balanced = yes]
      - for: {G: connected graphs 6..6}
        let:
          w: {ask: stationary, family: metropolis, with: {edges: G, target: [7, 2, 12, 5, 17, 3]}}
          balanced: {ask: reversible, family: metropolis, with: {edges: G, target: [7, 2, 12, 5, 17, 3]}}
          target: [7, 2, 12, 5, 17, 3]
        claim: [w = target/46, balanced = yes]

  - id: B-mh-example
    title: Metropolis on four vertices
    text: The edges were rebuilt from the printed balance sums.
    family: metropolis
    with:
      edges: [[a, b], [a, c], [a, d], [b, c], [c, d]]
      target: {a: 1/2, b: 1/4, c: 1/8, d: 1/8}
    questions:
      - ask: transition-matrix
        answer: [[2/3, 1/6, 1/12, 1/12], [1/3, 1/2, 1/6, 0], [1/3, 1/3, 0, 1/3], [1/3, 0, 1/3, 1/3]]
      - title: The four balance sums
        let: {P: {ask: transition-matrix}, target: [1/2, 1/4, 1/8, 1/8]}
        value: target P
        answer: [1/2, 1/4, 1/8, 1/8]

  - id: B-mh-proof-line
    title: The line that proves detailed balance
    text: The edges were rebuilt from the printed balance sums. Here u and v are the masses of i and j, and r = 3.
    family: metropolis
    with:
      edges: [[a, b], [a, c], [a, d], [b, c], [c, d]]
      target: {a: 1/2, b: 1/4, c: 1/8, d: 1/8}
    questions:
      - text: The line should start with the flow from i to j. It has the square of the mass of i, over r, instead.
        let:
          u: {ask: stationary, state: a}
          v: {ask: stationary, state: c}
          forth: {ask: transition-matrix, take: [a, c]}
        claim: u^2/3 = min(u, v)/3
        expect: wrong
        correction: u forth = min(u, v)/3
      - text: The line should end with the flow from j to i. That flow is divided by r once too often.
        let:
          u: {ask: stationary, state: a}
          v: {ask: stationary, state: c}
          back: {ask: transition-matrix, take: [c, a]}
        claim: min(u, v)/3 = v back/3
        expect: wrong
        correction: min(u, v)/3 = v back
      - let:
          u: {ask: stationary, state: a}
          v: {ask: stationary, state: c}
          back: {ask: transition-matrix, take: [c, a]}
          line: [u^2/3, v back, v back/3]
        value: line
        answer: [1/12, 1/24, 1/72]
      - title: The corrected line on the other edges
        for: {i: [a, c], j: [b, d]}
        let:
          u: {ask: stationary, state: i}
          v: {ask: stationary, state: j}
          forth: {ask: transition-matrix, take: [i, j]}
          back: {ask: transition-matrix, take: [j, i]}
        claim: u forth = min(u, v)/3 = v back

  - id: B-gibbs-table
    title: Gibbs steps on a grid
    text: The nine weights were rebuilt from the printed factors.
    family: gibbs
    with: {weights: [[1/3, 1/4, 1/6], [1/8, 1/6, 1/12], [1/6, 1/6, 1/12]], first: 1}
    questions:
      - {ask: transition-matrix, start: 11, answer: [22/45, 1/6, 1/9, 1/10, 0, 0, 2/15, 0, 0]}
      - {ask: transition-matrix, start: 12, answer: [2/9, 8/21, 1/9, 0, 1/7, 0, 0, 1/7, 0]}
      - {ask: transition-matrix, start: 13, answer: [2/9, 1/6, 13/36, 0, 0, 1/8, 0, 0, 1/8]}
      - {ask: transition-matrix, start: 21, answer: [4/15, 0, 0, 4/15, 2/9, 1/9, 2/15, 0, 0]}
      - {ask: n-step, steps: 1, start: 22, to: 22, answer: 23/63}
      - {ask: n-step, steps: 1, start: 23, to: 23, answer: 17/72}
      - {ask: n-step, steps: 1, start: 31, to: 31, answer: 1/3}
      - {ask: n-step, steps: 1, start: 32, to: 32, answer: 12/35}
      - {ask: n-step, steps: 1, start: 33, to: 33, answer: 9/40}

  - id: B-gibbs-normalised
    title: The grid's weights as a distribution
    text: The nine weights were rebuilt from the printed factors.
    family: gibbs
    with: {weights: [[1/3, 1/4, 1/6], [1/8, 1/6, 1/12], [1/6, 1/6, 1/12]], first: 1}
    questions:
      - text: The weights sum to 37/24, so they are no distribution. The chain's law is the weights over that sum.
        ask: stationary
        answer: [1/3, 1/4, 1/6, 1/8, 1/6, 1/12, 1/6, 1/6, 1/12]
        expect: wrong
        correction: [8/37, 6/37, 4/37, 3/37, 4/37, 2/37, 4/37, 4/37, 2/37]
      - title: The sum of the weights, as one weight over its stationary mass
        let: {w: {ask: stationary, state: 11}}
        value: (1/3)/w
        answer: 37/24
      - title: The sums of the rows, and then of the columns
        let:
          w: {ask: stationary}
          lines:
            - [1, 0, 0, 1, 0, 0]
            - [1, 0, 0, 0, 1, 0]
            - [1, 0, 0, 0, 0, 1]
            - [0, 1, 0, 1, 0, 0]
            - [0, 1, 0, 0, 1, 0]
            - [0, 1, 0, 0, 0, 1]
            - [0, 0, 1, 1, 0, 0]
            - [0, 0, 1, 0, 1, 0]
            - [0, 0, 1, 0, 0, 1]
        value: (37/24) w lines
        answer: [3/4, 3/8, 5/12, 5/8, 7/12, 1/3]
      - title: Normalising changes no step
        let:
          P: {ask: transition-matrix}
          Q:
            ask: transition-matrix
            family: gibbs
            with: {weights: [[8/37, 6/37, 4/37], [3/37, 4/37, 2/37], [4/37, 4/37, 2/37]], first: 1}
        claim: P = Q

  - id: B-gibbs-marginal
    title: Redrawing from the marginal or from the conditional
    family: gibbs
    with: {weights: [[1/3, 1/6], [1/6, 1/3]]}
    questions:
      - {ask: stationary, answer: [1/3, 1/6, 1/6, 1/3]}
      - text: A coordinate must be redrawn given the others. Its marginal law leads to the product of the marginals.
        let: {w: {ask: stationary, family: gibbs, with: {weights: [[1/3, 1/6], [1/6, 1/3]], redraw: marginal}}}
        value: w
        answer: [1/3, 1/6, 1/6, 1/3]
        expect: wrong
        correction: [1/4, 1/4, 1/4, 1/4]
      - title: One step may change a coordinate by more than 1
        let: {step: {ask: transition-matrix, family: gibbs, with: {weights: [[1, 1, 1], [1, 1, 1]]}, take: ["00", "02"]}}
        value: step
        answer: 1/6

  - id: B-gibbs-correct
    title: The Gibbs sampler balances its target
    family: gibbs
    with: {weights: [[a, b], [c, d]]}
    questions:
      - {ask: n-step, steps: 1, start: "00", to: "01", answer: b/(2 (a + b))}
      - {ask: reversible, answer: yes}
      - let: {w: {ask: stationary}, target: [a, b, c, d]}
        claim: w = target/(a + b + c + d)
      - title: Three coordinates
        let:
          w: {ask: stationary, family: gibbs, with: {weights: [[[3, 1], [4, 1]], [[5, 9], [2, 6]]]}}
          balanced: {ask: reversible, family: gibbs, with: {weights: [[[3, 1], [4, 1]], [[5, 9], [2, 6]]]}}
          target: [3, 1, 4, 1, 5, 9, 2, 6]
        claim: [w = target/31, balanced = yes]
      - text: >-
          The target is the only stationary law if changes of one coordinate connect its support. With mass on 00 and 11
          alone the chain never moves, and each start keeps its own law.
        let: {rows: {ask: limit, family: gibbs, with: {weights: [[1/2, 0], [0, 1/2]]}}}
        value: rows
        answer: [[1/2, 1/2], [1/2, 1/2]]
        expect: wrong
        correction: [[1, 0], [0, 1]]

  - id: B-estimator-index
    title: The times over which the estimate averages
    transitions: [[0, 1], [1, 0]]
    initial: 0
    questions:
      - text: The sum runs over the times 1 to t, but the running average is over 0 to t − 1. Both must start at 0.
        for: {t: 1..6}
        let:
          late: {ask: estimator-mean, steps: t, values: [1, 0], first: 1}
          early: {ask: estimator-mean, steps: t, values: [1, 0]}
          average: {ask: running-average, steps: t}
          f: [[1], [0]]
        claim: late = average f
        expect: wrong
        correction: early = average f
      - {ask: estimator-mean, steps: 1, values: [1, 0], first: 1, answer: 0}
      - {ask: running-average, steps: 1, answer: [1, 0]}
      - title: The gap, for every chain of two states and every t
        let:
          late: {ask: estimator-mean, transitions: [[1 - a, a], [b, 1 - b]], start: 0, steps: t, values: [1, 0], first: 1}
          early: {ask: estimator-mean, transitions: [[1 - a, a], [b, 1 - b]], start: 0, steps: t, values: [1, 0]}
          last: {ask: distribution, transitions: [[1 - a, a], [b, 1 - b]], start: 0, steps: t, state: 0}
        claim: late - early = (last - 1)/t

  - id: B-estimator-error
    title: The bias of the estimate, bounded by the distance of the running average
    transitions: [[0, 1], [1, 0]]
    initial: 0
    questions:
      - text: The factor must be the largest absolute value of f. For f = (0, −1), the plain maximum makes the bound 0.
        for: {t: 1..3, x: [0, 1, -1], y: [-1, 0, 2]}
        let:
          bias: {ask: estimator-bias, steps: t, values: [x, y]}
          distance: {ask: average-distance, steps: t}
        claim: abs(bias) <= max(x, y) distance
        expect: wrong
        correction: abs(bias) <= max(abs(x), abs(y)) distance
      - {ask: estimator-bias, steps: 1, values: [0, -1], answer: 1/2}
      - title: The corrected bound is attained
        for: {t: 1..6}
        let:
          bias: {ask: estimator-bias, steps: t, values: [1, -1]}
          distance: {ask: average-distance, steps: t}
        claim: bias = distance
