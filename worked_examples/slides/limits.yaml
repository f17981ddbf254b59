title: Limit theorems
problems:
  - id: A-converges
    title: Ergodic chains converge, and periodic ones need not
    transitions: [[0, 1], [1, 0]]
    questions:
      - for: {i: 0..1, j: 0..1}
        let:
          law: {ask: distribution, start: i, state: j, steps: n, transitions: [[1-a, a], [b, 1-b]]}
          w: {ask: stationary, state: j, transitions: [[1-a, a], [b, 1-b]]}
        as: n -> oo
        claim: law = w
      - text: The law of a chain that swaps two states alternates for ever.
        ask: distribution
        start: 0
        steps: n
        as: n -> oo
        answer: 1/2, 1/2
        expect: wrong
        correction: does not exist
      - {ask: distribution, start: 0, steps: n, answer: "(1 + (-1)^n)/2, (1 - (-1)^n)/2"}

  - id: A-ergodic-limit
    title: Every row of a high power is near the one stationary law
    states: [sunny, rainy]
    transitions: [[9/10, 1/10], [1/2, 1/2]]
    questions:
      - ask: n-step
        steps: k
        answer: "[[5/6 + (2/5)^k/6, 1/6 - (2/5)^k/6], [5/6 - 5 (2/5)^k/6, 1/6 + 5 (2/5)^k/6]]"
      - for: {i: states}
        let: {row: {ask: n-step, steps: k, start: i}, w: {ask: stationary}}
        as: k -> oo
        claim: row = w
      - text: The value lists every stationary law, so there is no other.
        ask: stationary
        answer: 5/6, 1/6

  - id: A-return-time
    title: The mean return time is the reciprocal of the stationary mass
    states: [sunny, rainy]
    transitions: [[9/10, 1/10], [1/2, 1/2]]
    questions:
      - {ask: return-time, answer: "6/5, 6"}
      - text: The time comes from the first-step equations. The second chain has period 2.
        for: {M: [[[1-a, a], [b, 1-b]], [[0, 1, 0], [a, 0, 1-a], [0, 1, 0]]], i: 0..1}
        let:
          f: {ask: return-probability, state: i, transitions: M}
          m: {ask: return-time, state: i, method: first-step, transitions: M}
          w: {ask: stationary, state: i, transitions: M}
        claim: [f = 1, m = 1/w]

  - id: A-visit-frequency
    title: The share of time in a state
    text: The mean tends to the stationary mass and the variance to 0, which gives convergence in probability.
    states: [sunny, rainy]
    transitions: [[9/10, 1/10], [1/2, 1/2]]
    initial: sunny
    questions:
      - {ask: estimator-mean, values: [1, 0], first: 1, steps: t, answer: 5/6 + (1 - (2/5)^t)/(9t)}
      - let: {share: {ask: estimator-mean, values: [1, 0], first: 1, steps: t}, w: {ask: stationary, state: sunny}}
        as: t -> oo
        claim: share = w
      - {ask: estimator-variance, values: [1, 0], first: 1, steps: t, as: t -> oo, answer: 0}

  - id: B-unique-vector
    title: The fixed vector is unique up to a factor
    states: [sunny, rainy]
    transitions: [[9/10, 1/10], [1/2, 1/2]]
    questions:
      - {ask: stationary, answer: "5/6, 1/6"}
      - text: Every multiple of the stationary law is fixed too. It is unique only among probability vectors.
        for: {x: 0..6, y: 0..2}
        let: {v: [x, y], P: {ask: transition-matrix}, w: {ask: stationary}}
        where: v P = v
        claim: v = w
        expect: wrong
        correction: v = (x + y) w

  - id: B-running-average
    title: Running averages converge even for a periodic chain
    transitions: [[0, 1], [1, 0]]
    questions:
      - for: {i: states}
        let: {a: {ask: running-average, start: i, steps: t}, w: {ask: stationary}}
        as: t -> oo
        claim: a = w
      - let:
          a: {ask: running-average, start: 0, steps: t}
          now: {ask: distribution, start: 0, steps: t}
          first: {ask: distribution, start: 0, steps: 0}
          P: {ask: transition-matrix}
        claim: a P - a = (now - first)/t
      - {for: {t: 1..5}, ask: running-average, start: 0, steps: t, answer: "ceil(t/2)/t, floor(t/2)/t"}

  - id: B-detailed-balance
    title: Detailed balance makes a law stationary
    family: ehrenfest
    with: {balls: 4}
    questions:
      - for: {x: states, y: neighbours of x}
        let: {out: {ask: transition-matrix, take: [x, y]}, back: {ask: transition-matrix, take: [y, x]}}
        claim: out binomial(4, x)/16 = back binomial(4, y)/16
      - {for: {x: states}, ask: stationary, method: balance, state: x, answer: "binomial(4, x)/16"}
      - text: The converse fails. This chain has a stationary law, which is not in detailed balance.
        let: {reversible: {ask: reversible, transitions: [[0, 1/2, 1/2], [2/5, 1/10, 1/2], [3/5, 2/5, 0]]}}
        claim: reversible = no
