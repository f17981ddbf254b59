title: Powers, stationary laws and absorption
problems:
  - id: A-chapman-kolmogorov
    title: Steps compose, and every power is stochastic
    states: [cheese, grapes, lettuce]
    transitions: [[0, 1/2, 1/2], [2/5, 1/10, 1/2], [3/5, 2/5, 0]]
    questions:
      - {ask: n-step, steps: 2, answer: "[1/2 1/4 1/4; 17/50 41/100 1/4; 4/25 17/50 1/2]"}
      - for: {k: 0..3, m: 1..3}
        let: {A: {ask: n-step, steps: k}, B: {ask: n-step, steps: m}, C: {ask: n-step, steps: k+m}}
        claim: C = A B
      - let: {A: {ask: n-step, steps: n}, u: [[1], [1], [1]]}
        claim: A u = u
      - for: {k: 0..6}
        let: {A: {ask: n-step, steps: k}}
        claim: A >= 0

  - id: A-distribution-power
    title: The law after n steps
    states: [sunny, rainy]
    transitions: [[9/10, 1/10], [1/2, 1/2]]
    initial: [x, 1-x]
    questions:
      - let: {law: {ask: distribution, steps: n}, A: {ask: n-step, steps: n}, v: [x, 1-x]}
        claim: law = v A
      - {ask: distribution, start: sunny, steps: 1, answer: "9/10, 1/10"}
      - {ask: distribution, start: sunny, steps: 2, answer: "43/50, 7/50"}
      - {ask: distribution, start: sunny, steps: 3, answer: "211/250, 39/250"}

  - id: B-step-update
    title: One step multiplies the law by P
    states: [cheese, grapes, lettuce]
    transitions: [[0, 1/2, 1/2], [2/5, 1/10, 1/2], [3/5, 2/5, 0]]
    initial: cheese
    questions:
      - for: {t: 0..6}
        let: {now: {ask: distribution, steps: t}, next: {ask: distribution, steps: t+1}, P: {ask: transition-matrix}}
        claim: next = now P
      - {ask: distribution, steps: 3, answer: "1/4, 3/8, 3/8"}

  - id: A-eating-shares
    title: The long-run share of each food
    states: [cheese, grapes, lettuce]
    transitions: [[0, 1/2, 1/2], [2/5, 1/10, 1/2], [3/5, 2/5, 0]]
    questions:
      - {ask: stationary, answer: "1/3, 1/3, 1/3"}
      - {ask: doubly-stochastic, answer: "yes"}
      - {let: {aperiodic: {ask: classes, take: aperiodic}}, claim: aperiodic = yes}
      - {ask: reversible, answer: "no"}

  - id: A-ehrenfest
    title: Four balls in two urns
    family: ehrenfest
    with: {balls: 4}
    questions:
      - ask: transition-matrix
        answer: "[0 1 0 0 0; 1/4 0 3/4 0 0; 0 1/2 0 1/2 0; 0 0 3/4 0 1/4; 0 0 0 1 0]"
      - {ask: stationary, answer: "1/16, 1/4, 3/8, 1/4, 1/16"}
      - {let: {d: {ask: classes, take: [0, period]}}, claim: d = 2}
      - {ask: limit, answer: does not exist}
      - {ask: return-time, answer: "16, 4, 8/3, 4, 16"}

  - id: A-drunkard
    title: The fair walk between two traps
    family: gamblers-ruin
    with: {goal: 4, win: 1/2}
    questions:
      - ask: transition-matrix
        answer: "[1 0 0 0 0; 1/2 0 1/2 0 0; 0 1/2 0 1/2 0; 0 0 1/2 0 1/2; 0 0 0 0 1]"
      - {let: {absorbing: {ask: classes, take: absorbing}}, claim: absorbing = yes}
      - {ask: fundamental-matrix, answer: "[3/2 1 1/2; 1 2 1; 1/2 1 3/2]"}
      - {ask: absorption-time, answer: "3, 4, 3"}
      - {ask: absorption-probabilities, answer: "[3/4 1/4; 1/2 1/2; 1/4 3/4]"}

  - id: A-canonical-power
    title: The blocks of a power of an absorbing chain
    text: T picks the transient states 1, 2, 3, and E the ends. The sum of the powers of Q below n is N(I − Qⁿ).
    family: gamblers-ruin
    with: {goal: 4, win: 1/2}
    questions:
      - for: {n: 1..6}
        let:
          A: {ask: n-step, steps: n}
          Q: {ask: canonical-form, take: Q}
          R: {ask: canonical-form, take: R}
          N: {ask: fundamental-matrix}
          T: [[0, 1, 0, 0, 0], [0, 0, 1, 0, 0], [0, 0, 0, 1, 0]]
          E: [[1, 0, 0, 0, 0], [0, 0, 0, 0, 1]]
        claim: [T A = Q^n T + N (1 - Q^n) R E, E A = E]
      - let:
          A: {ask: n-step, steps: 3}
          T: [[0, 1, 0, 0, 0], [0, 0, 1, 0, 0], [0, 0, 0, 1, 0]]
          F: [[1, 0], [0, 0], [0, 0], [0, 0], [0, 1]]
        value: T A F
        answer: "[5/8 1/8; 1/4 1/4; 1/8 5/8]"

  - id: A-weather-stationary
    title: A stationary law printed to three digits
    states: [sunny, rainy]
    transitions: [[9/10, 1/10], [1/2, 1/2]]
    questions:
      - {ask: stationary, digits: 3, answer: "0.833, 0.167"}
      - {ask: stationary, answer: "5/6, 1/6"}
      - text: The rounded vector is not itself a fixed point.
        let: {v: [0.833, 0.167], moved: [0.8332, 0.1668], P: {ask: transition-matrix}}
        claim: [v P = moved, v P != v]

  - id: A-k3-formula
    title: The mass of one vertex of a triangle
    family: complete-graph
    with: {size: 3}
    initial: [p, q, 1-p-q]
    questions:
      - {ask: distribution, state: 0, steps: 1, answer: 1/2 - p/2}
      - {ask: distribution, state: 0, steps: 2, answer: 1/2 - 1/4 + p/4}
      - {ask: distribution, state: 0, steps: n, answer: 1/3 + (p - 1/3)(-1/2)^n}
      - text: The printed alternating sum follows by induction from its first term and this difference.
        for: {i: 1..8}
        let: {now: {ask: distribution, state: 0, steps: i}, last: {ask: distribution, state: 0, steps: i-1}}
        claim: (now - (-1)^i p/2^i) - (last - (-1)^(i-1) p/2^(i-1)) = (-1)^(i+1)/2^i
      - let:
          a: {ask: n-step, start: 0, to: 0, steps: 1}
          b: {ask: n-step, start: 0, to: 0, steps: 2}
          c: {ask: n-step, start: 0, to: 0, steps: 3}
          d: {ask: n-step, start: 0, to: 0, steps: 4}
          f: {ask: n-step, start: 0, to: 0, steps: 5}
          masses: [a, b, c, d, f]
        value: masses
        answer: 0, 1/2, 1/4, 3/8, 5/16

  - id: A-k3-limit
    title: That mass tends to a third
    family: complete-graph
    with: {size: 3}
    initial: [p, q, 1-p-q]
    questions:
      - {ask: distribution, state: 0, steps: n, as: n -> oo, answer: 1/3}

  - id: A-line-position
    title: The position of the fair walk on the integers
    family: lattice-walk
    with: {dimension: 1}
    questions:
      - for: {t: 1..8, k: -t..t by 2}
        ask: distribution
        steps: t
        state: [k]
        answer: binomial(t, (t+k)/2)/2^t
      - {for: {t: 1..6, k: -t-1..t+1 by 2}, ask: distribution, steps: t, state: [k], answer: 0}
      - {ask: distribution, steps: 10, state: origin, answer: 63/256}

  - id: A-martingale-mean
    title: The mean of a martingale
    family: gamblers-ruin
    with: {goal: 4, win: 1/2}
    questions:
      - text: A martingale keeps the mean that it starts with. Only its increments have mean 0.
        ask: mean
        start: 2
        steps: t
        answer: 0
        expect: wrong
        correction: 2
      - {for: {x: states}, ask: mean, start: x, steps: 1, answer: x}
      - text: The smallest counter-example is the process that is always 1.
        let: {m: {ask: mean, steps: t, start: 1, states: [1], transitions: [[1]]}}
        claim: m = 0
        expect: wrong
        correction: m = 1
