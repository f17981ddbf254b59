title: Classification of states, and first passage
problems:
  - id: A-first-passage
    title: The first-passage probabilities add up to the chance of arriving
    family: gamblers-ruin
    with: {goal: 4, win: 1/2}
    questions:
      - {for: {k: 1..4}, ask: first-passage, start: 2, to: 4, steps: 2k, answer: 1/2^(k+1)}
      - {for: {k: 1..4}, ask: first-passage, start: 2, to: 4, steps: 2k-1, answer: 0}
      - text: The tail at time t is 1 less the sum of the first-passage probabilities up to t.
        for: {j: [0, 1, 3, 4]}
        let:
          tail: {ask: first-passage-tail, start: 2, to: j, steps: t}
          f: {ask: hitting-probability, start: 2, to: j}
        as: t -> oo
        claim: tail = 1 - f
      - {ask: hitting-probability, start: 2, to: 4, answer: 1/2}
      - {ask: return-probability, answer: "1, 1/3, 1/2, 1/3, 1"}

  - id: A-irreducible-recurrent
    title: Irreducible chains are recurrent, if finite
    questions:
      - for: {M: chains 2..3}
        let:
          irreducible: {ask: classes, transitions: M, take: irreducible}
          f: {ask: return-probability, transitions: M}
        where: irreducible = yes
        claim: f = 1
      - text: An infinite irreducible chain can be transient, like this walk that drifts to the right.
        let: {f: {ask: return-probability, family: integer-walk, with: {up: 2/3}}}
        claim: f = 1
        expect: wrong
        correction: f = 2/3
      - let: {f: {ask: return-probability, family: integer-walk, with: {up: p}}}
        value: f
        answer: 1 - abs(2p - 1)

  - id: A-visits-geometric
    title: The number of returns is geometric
    family: gamblers-ruin
    with: {goal: 4, win: 1/2}
    questions:
      - for: {i: 1..3, k: 0..5}
        let: {f: {ask: return-probability, state: i}}
        ask: visit-probability
        state: i
        start: i
        visits: k+1
        answer: f^k (1 - f)
      - text: If the visit at time 0 counts, the exponent is one less.
        for: {k: 1..6}
        let: {f: {ask: return-probability, state: 2}}
        ask: visit-probability
        state: 2
        start: 2
        visits: k
        answer: f^k (1 - f)
        expect: wrong
        correction: f^(k-1) (1 - f)
      - {ask: expected-visits, state: 2, start: 2, answer: 2}

  - id: A-hitting-sum
    title: The mean hitting time as a sum over first passages
    text: The sum of t r(t) is the chance of arriving times the mean time given arrival.
    family: gamblers-ruin
    with: {goal: 4, win: 1/2}
    questions:
      - text: Arrival at one of the two ends is certain.
        let:
          h: {ask: hitting-time, start: 2, to: [0, 4]}
          f: {ask: hitting-probability, start: 2, to: [0, 4]}
          c: {ask: hitting-time, start: 2, to: [0, 4], given-hit: true}
        claim: [f = 1, h = f c, h = 4]
      - text: Where the target may be missed, the mean is infinite although the sum is finite.
        let:
          h: {ask: hitting-time, start: 2, to: 4}
          f: {ask: hitting-probability, start: 2, to: 4}
          c: {ask: hitting-time, start: 2, to: 4, given-hit: true}
        claim: h = f c
        expect: wrong
        correction: [h = oo, f c = 2, c = 4]
      - text: This state can only return at time 1, so the sum has one term. The mean return time is still infinite.
        let:
          h: {ask: return-time, state: 0, transitions: [[1/2, 1/2], [0, 1]]}
          f: {ask: return-probability, state: 0, transitions: [[1/2, 1/2], [0, 1]]}
          r: {ask: first-passage, start: 0, to: 0, returning: true, steps: 1, transitions: [[1/2, 1/2], [0, 1]]}
        claim: h = r
        expect: wrong
        correction: [h = oo, r = f = 1/2]

  - id: A-null-dichotomy
    title: A state need not be positive or null recurrent
    transitions: [[1/2, 1/2], [0, 1]]
    questions:
      - text: Both labels would make state 0 recurrent, but it is transient. Recurrence must be required first.
        let: {recurrent: {ask: classes, take: [0, recurrent]}}
        claim: recurrent = yes
        expect: wrong
        correction: recurrent = no
      - {ask: return-probability, state: 0, answer: 1/2}
      - {ask: return-time, state: 0, answer: oo}

  - id: A-trichotomy
    title: Transient, null recurrent and positive recurrent states
    transitions: [[1/2, 1/2], [0, 1]]
    questions:
      - let: {f: {ask: return-probability, state: 0}, h: {ask: return-time, state: 0}}
        claim: [f < 1, h = oo]
      - let:
          f: {ask: return-probability, family: climb-or-reset, with: {climb: i/(i + 1), first: 1}}
          h: {ask: return-time, family: climb-or-reset, with: {climb: i/(i + 1), first: 1}}
        claim: [f = 1, h = oo]
      - let: {f: {ask: return-probability, state: 1}, h: {ask: return-time, state: 1}}
        claim: [f = 1, h < oo]
      - text: If h is the sum of t r(t), it is finite for this transient state, whose only return is at time 1.
        let:
          f: {ask: return-probability, state: 0}
          h: {ask: first-passage, start: 0, to: 0, returning: true, steps: 1}
        claim: h = oo
        expect: wrong
        correction: h = f = 1/2

  - id: A-period-equivalent
    title: The period is the largest common divisor of the return times
    for: {M: [[[0, 1], [1, 0]], [[0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1], [1, 0, 0, 0]]]}
    transitions: M
    questions:
      - text: The first return is at a fixed time h. Every divisor of h divides all return times; only h is the period.
        for: {k: 1..4}
        let: {d: {ask: classes, take: [0, period]}, h: {ask: return-time, state: 0}}
        where: floor(h/k) = h/k
        claim: d = k
        expect: wrong
        correction: [d >= k, d = h]
      - {ask: return-time-variance, state: 0, answer: 0}

  - id: A-null-tail
    title: The return time of a chain that climbs or falls back
    family: climb-or-reset
    with: {climb: i/(i + 1), first: 1}
    questions:
      - {ask: first-passage, to: 1, returning: true, steps: t, answer: 1/(t(t + 1))}
      - {ask: return-probability, answer: 1}
      - text: Up to time t the chain cannot tell that it was cut off above the state 6.
        for: {t: 0..5}
        let:
          tail:
            ask: first-passage-tail
            start: 1
            to: 1
            returning: true
            steps: t
            transitions:
              1: {1: 1/2, 2: 1/2}
              2: {1: 1/3, 3: 2/3}
              3: {1: 1/4, 4: 3/4}
              4: {1: 1/5, 5: 4/5}
              5: {1: 1/6, 6: 5/6}
              6: {1: 1}
        claim: tail = 1/(t + 1)

  - id: A-null-mean
    title: That chain is null recurrent
    family: climb-or-reset
    with: {climb: i/(i + 1), first: 1}
    questions:
      - {ask: return-time, answer: oo}
      - {ask: recurrence, answer: null recurrent}
      - text: The terms of the series are the steps of the harmonic numbers.
        for: {t: 1..10}
        let: {r: {ask: first-passage, to: 1, returning: true, steps: t}}
        claim: t r = harmonic(t + 1) - harmonic(t)

  - id: A-finite-recurrent
    title: A finite chain has a recurrent state, and no null one
    for: {M: chains 2..3}
    transitions: M
    questions:
      - {let: {f: {ask: return-probability, take: max}}, claim: f = 1}
      - for: {i: states}
        let:
          closed: {ask: classes, take: [i, recurrent]}
          f: {ask: return-probability, state: i}
          h: {ask: return-time, state: i}
        where: f = 1
        claim: [h < oo, closed = yes]

  - id: A-ergodic-primitive
    title: Ergodic means that some power is positive, if the chain is finite
    transitions: [[0, 1, 0], [0, 0, 1], [1/2, 1/2, 0]]
    questions:
      - let: {ergodic: {ask: classes, take: ergodic}, A: {ask: n-step, steps: 5}}
        claim: [ergodic = yes, A > 0]
      - {for: {k: 1..4}, let: {least: {ask: n-step, steps: k, take: min}}, claim: least = 0}
      - text: This infinite chain has a finite mean return time, and it can stay at 0, so it is ergodic.
        let: {h: {ask: return-time, family: birth-death, with: {up: 1/4, down: 1/2}}}
        claim: h = 2
      - text: Yet no power of it is positive, since k steps do not lead from 0 to k + 1. Higher states play no part.
        for: {k: 1..8}
        let: {x: {ask: n-step, steps: k, start: 0, to: k+1, family: birth-death, with: {up: 1/4, down: 1/2, last: k+2}}}
        claim: x > 0
        expect: wrong
        correction: x = 0

  - id: B-table-persistent
    title: Strongly connected implies persistent, but not conversely
    for: {M: chains 2..3}
    transitions: M
    questions:
      - let: {connected: {ask: classes, take: irreducible}, f: {ask: return-probability, take: min}}
        where: connected = yes
        claim: f = 1
      - text: >-
          All states are persistent as soon as every class is closed, and there may be several classes. The floor of
          the least return probability is 1 if all states are persistent, and 0 otherwise.
        let: {connected: {ask: classes, take: irreducible}, f: {ask: return-probability, take: min}}
        claim: connected = floor(f)
        expect: wrong
        correction: connected <= floor(f)

  - id: B-table-ergodic
    title: Strongly connected and aperiodic means ergodic
    text: By Wielandt's bound, if some power of a matrix with up to 3 states is positive, the fifth is.
    for: {M: chains 2..3}
    transitions: M
    questions:
      - let:
          connected: {ask: classes, take: irreducible}
          aperiodic: {ask: classes, take: aperiodic}
          least: {ask: n-step, steps: 5, take: min}
        where: connected = yes
        claim: aperiodic = ceil(least)

  - id: B-table-reversible
    title: Symmetric weights make a walk reversible
    transitions: [[0, 2/3, 1/3], [1/3, 0, 2/3], [2/3, 1/3, 0]]
    questions:
      - let: {reversible: {ask: reversible, edges: [[0, 1, a], [1, 2, b], [0, 2, c]]}}
        claim: reversible = yes
      - text: Edges that lead both ways are not enough. Here the flow is twice as large one way round.
        ask: reversible
        answer: "yes"
        expect: wrong
        correction: "no"
      - {ask: stationary, answer: "1/3, 1/3, 1/3"}
      - let:
          v: {ask: stationary, state: 0}
          w: {ask: stationary, state: 1}
          out: {ask: transition-matrix, take: [0, 1]}
          back: {ask: transition-matrix, take: [1, 0]}
        claim: [v out = 2/9, w back = 1/9]
