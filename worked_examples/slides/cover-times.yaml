title: Cover times
text: The start counts as seen at time 0. Without a start, the cover time is the largest over all starts. lg has base 2.
problems:
  - id: A-kn-cover
    title: Covering the complete graph
    questions:
      - title: Cover time of the complete graph
        text: >-
          The start is already seen, so only n - 1 vertices are left to collect. The slide's sum has one term too
          many.
        for: {n: 2..12}
        let: {C: {ask: cover-time, family: complete-graph, with: {size: n}}}
        value: C
        answer: (n - 1) harmonic(n)
        expect: wrong
        correction: (n - 1) harmonic(n - 1)
      - for: {n: 2..7}
        let: {C: {ask: cover-time, family: complete-graph, with: {size: n}}}
        value: (n - 1) harmonic(n) - C
        answer: (n - 1)/n
      - for: {n: [7]}
        let: {C: {ask: cover-time, family: complete-graph, with: {size: n}}}
        value: C
        answer: 147/10

  - id: A-coupon
    title: Collecting coupons
    text: The state is the number of types seen so far.
    questions:
      - for: {n: 1..8}
        let: {wait: {ask: hitting-time, family: birth-death, with: {last: n, up: (n - i)/n, down: 0}, start: 0, to: n}}
        value: wait
        answer: n harmonic(n)
      - for: {n: [6]}
        let: {wait: {ask: hitting-time, family: birth-death, with: {last: n, up: (n - i)/n, down: 0}, start: 0, to: n}}
        value: wait
        answer: 147/10
      - title: The wait for a new type is geometric
        for: {n: 2..5, j: 1..n-1, t: 1..4}
        let:
          chance:
            ask: first-passage
            family: birth-death
            with: {last: n, up: (n - i)/n, down: 0}
            start: j
            to: j + 1
            steps: t
        value: chance
        answer: (j/n)^(t - 1) (n - j)/n

  - id: A-kn-cover-asymptotic
    title: How fast the cover time of the complete graph grows
    questions:
      - title: With the natural logarithm, c is Euler's constant
        for: {n: [2, 10, 100, 1000]}
        let: {C: {ask: cover-time, family: complete-graph, with: {size: n}}}
        claim: abs(C - n ln(n) - 0.5772 n) < ln(n) + 2
      - title: One constant c in n lg n + cn, at n and at 10n
        text: >-
          With base 2 no constant c fits. The value that c would need falls by more than 1/2 each time n grows
          tenfold.
        for: {n: [10, 100]}
        let:
          C: {ask: cover-time, family: complete-graph, with: {size: n}}
          D: {ask: cover-time, family: complete-graph, with: {size: 10n}}
          c: C/n - lg(n)
          later: D/(10n) - lg(10n)
        claim: later = c
        expect: wrong
        correction: later < c - 1/2
      - for: {n: [10]}
        let: {C: {ask: cover-time, family: complete-graph, with: {size: n}}}
        value: C/n - lg(n)
        answer: -0.78
      - for: {n: [1000]}
        let: {C: {ask: cover-time, family: complete-graph, with: {size: n}}}
        value: C/n - lg(n)
        answer: -2.49

  - id: A-star-cover
    title: Covering a star
    questions:
      - for: {n: 3..10}
        let:
          C: {ask: cover-time, family: star-graph, with: {size: n}}
          centre: {ask: cover-time, family: star-graph, with: {size: n}, start: 0}
          leaf: {ask: cover-time, family: star-graph, with: {size: n}, start: 1}
        claim: [C = centre = 2(n - 1) harmonic(n - 1) - 1, leaf = centre - 1]
      - for: {n: [7]}
        let: {C: {ask: cover-time, family: star-graph, with: {size: n}}}
        value: C
        answer: 142/5
      - title: With the natural logarithm, c is twice Euler's constant
        for: {n: [3, 10, 100, 1000]}
        let: {C: {ask: cover-time, family: star-graph, with: {size: n}}}
        claim: abs(C - 2n ln(n) - 1.1544 n) < 2 ln(n) + 4
      - title: One constant c in 2n lg n + cn, at n and at 10n
        text: With base 2 no constant c fits. The value that c would need falls by more than 1 each time n grows tenfold.
        for: {n: [10, 100]}
        let:
          C: {ask: cover-time, family: star-graph, with: {size: n}}
          D: {ask: cover-time, family: star-graph, with: {size: 10n}}
          c: C/n - 2 lg(n)
          later: D/(10n) - 2 lg(10n)
        claim: later = c
        expect: wrong
        correction: later < c - 1

  - id: A-line-cover
    title: Covering a path
    questions:
      - title: Cover time of a path
        text: >-
          The slide gives the time from an end, which is the best start. The definition asks for the worst, in the
          middle.
        for: {n: 2..12}
        let: {C: {ask: cover-time, family: path-graph, with: {size: n}}}
        value: C
        answer: (n - 1)^2
        expect: wrong
        correction: floor(5(n - 1)^2/4)
      - for: {n: 2..8, j: 0..n-1}
        let: {C: {ask: cover-time, family: path-graph, with: {size: n}, start: j}}
        value: C
        answer: (n - 1)^2 + j (n - 1 - j)

  - id: A-cover-orders
    title: Three orders of growth
    text: Each order is checked as two bounds with fixed constants. The lollipop's shape was rebuilt from the context.
    questions:
      - for: {n: [2, 4, 16, 64, 256]}
        let:
          line: {ask: cover-time, family: path-graph, with: {size: n}}
          clique: {ask: cover-time, family: complete-graph, with: {size: n}}
        claim: [n^2/4 <= line <= 5n^2/4, n lg(n)/2 <= clique <= n lg(n)]
      - for: {k: 2..8}
        let:
          C: {ask: cover-time, family: lollipop-graph, with: {clique: k, tail: k}}
          m: {ask: edge-count, family: lollipop-graph, with: {clique: k, tail: k}}
          n: 2k
        claim: n^3/8 <= C <= 2m(n - 1) <= n^3/2
      - let:
          six: {ask: cover-time, family: lollipop-graph, with: {clique: 3, tail: 3}}
          eight: {ask: cover-time, family: lollipop-graph, with: {clique: 4, tail: 4}}
        claim: [six = 2356/77, eight = 43451/630]
      - title: The orders as a ranking at one size
        text: The orders do not rank small graphs. On 6 vertices the lollipop is covered sooner than the path.
        for: {k: [3]}
        let:
          line: {ask: cover-time, family: path-graph, with: {size: 2k}}
          lollipop: {ask: cover-time, family: lollipop-graph, with: {clique: k, tail: k}}
        claim: line < lollipop
        expect: wrong
        correction: lollipop < line

  - id: A-lollipop-remark
    title: More edges can lower the cover time, or raise it
    questions:
      - let:
          line: {ask: cover-time, family: path-graph, with: {size: 8}}
          lollipop: {ask: cover-time, family: lollipop-graph, with: {clique: 4, tail: 4}}
          clique: {ask: cover-time, family: complete-graph, with: {size: 8}}
        claim: [clique < line < lollipop, line = 61, clique = 363/20]
      - let: {C: {ask: cover-time, family: lollipop-graph, with: {clique: 4, tail: 4}}}
        value: C
        answer: 68.97
      - title: The smallest drop, and the smallest rise
        let:
          line: {ask: cover-time, edges: [[0, 1], [1, 2]]}
          triangle: {ask: cover-time, edges: [[0, 1], [1, 2], [2, 0]]}
          ring: {ask: cover-time, edges: [[0, 1], [1, 2], [2, 3], [3, 0]]}
          chord: {ask: cover-time, edges: [[0, 1], [1, 2], [2, 3], [3, 0], [0, 2]]}
        claim: [line = 5, triangle = 3, ring = 6, chord = 34/5]

  - id: A-cover-upper
    title: The bound from a spanning tree
    questions:
      - for: {G: connected graphs 2..6}
        let:
          C: {ask: cover-time, edges: G}
          m: {ask: edge-count, edges: G}
          n: {ask: vertex-count, edges: G}
          bound: 2m(n - 1)
        claim: [C <= bound, C/bound <= 5/8]
      - title: The path on 3 vertices comes closest
        for: {G: [[[0, 1], [1, 2]]]}
        let: {C: {ask: cover-time, edges: G}, bound: {ask: cover-time-bound, edges: G}}
        value: C/bound
        answer: 5/8

  - id: A-cover-resistance
    title: The bounds from the largest resistance
    questions:
      - for: {G: connected graphs 2..6}
        let: &sizes
          C: {ask: cover-time, edges: G}
          R: {ask: largest-resistance, edges: G}
          m: {ask: edge-count, edges: G}
          n: {ask: vertex-count, edges: G}
        claim: m R <= C <= 2 e^3 m R ln(n) + n
      - title: A single edge attains the lower bound
        for: {G: connected graphs 2..2}
        let: *sizes
        claim: C = m R

  - id: A-ustcon
    title: Finding a vertex by walking
    questions:
      - for: {G: connected graphs 2..6}
        let: {h: {ask: passage-times, edges: G, take: max}, n: {ask: vertex-count, edges: G}}
        claim: h <= n^3
      - title: The chance of a miss in 2n³ steps
        for: {G: connected graphs 2..5, s: 0..4, t: 0..4}
        let: {miss: {ask: miss-probability, edges: G, start: s, to: t}, n: {ask: vertex-count, edges: G}}
        where: max(s, t) < n
        claim: miss <= 1/2
      - title: The largest of these chances
        let: {miss: {ask: miss-probability, family: lollipop-graph, with: {clique: 3, tail: 2}, start: 0, to: 4}}
        value: miss
        answer: 0.0000001346

  - id: A-uts-bound
    title: The length of a universal traversal sequence
    questions:
      - for: {n: 3..5}
        let:
          U: {ask: shortest-traversal, family: labelled-cycles, with: {size: n}}
          m: {ask: edge-count, family: cycle-graph, with: {size: n}}
          R: {ask: largest-resistance, family: cycle-graph, with: {size: n}}
          g: 2^n
        claim: U <= 5 m R lg(n g)
      - for: {n: [3]}
        let: {U: {ask: shortest-traversal, family: labelled-cycles, with: {size: n}}}
        value: U
        answer: 3
      - for: {n: [3]}
        let: {bound: {ask: traversal-bound, family: labelled-cycles, with: {size: n}}}
        value: bound
        answer: 45.85
      - for: {n: [4]}
        let: {U: {ask: shortest-traversal, family: labelled-cycles, with: {size: n}}}
        value: U
        answer: 6
      - for: {n: [4]}
        let: {bound: {ask: traversal-bound, family: labelled-cycles, with: {size: n}}}
        value: bound
        answer: 120

  - id: A-uts-exponent
    title: The exponent in the proof of that bound
    text: Each of k = lg x sections fails with probability 2/5. State 0 means that all have failed so far.
    transitions: [[2/5, 3/5], [0, 1]]
    questions:
      - title: The power of x with which all sections fail
        text: The exponent of x is lg(2/5). The slide has its reciprocal, which is above -1 and too weak for the proof.
        for: {k: 1..6}
        let: {fails: {ask: first-passage-tail, start: 0, to: 1, steps: k}, x: 2^k}
        claim: lg(fails)/lg(x) = 1/lg(2/5)
        expect: wrong
        correction: lg(fails)/lg(x) = lg(2/5) < -1
      - let: &section {fails: {ask: first-passage-tail, start: 0, to: 1, steps: 1}}
        value: -lg(fails)
        answer: 1.3219
      - {let: *section, value: -1/lg(fails), answer: 0.7565}
      - {let: *section, value: 2^(1/lg(fails)), answer: 0.5919}
