title: Mixing, stopping rules, couplings and shuffles
problems:
  - id: A-tv-half-l1
    title: The variation distance is half the 1-norm
    text: The chain draws each state afresh from (1/2, 1/4, 1/8, 1/8), and starts uniformly.
    transitions: [[1/2, 1/4, 1/8, 1/8], [1/2, 1/4, 1/8, 1/8], [1/2, 1/4, 1/8, 1/8], [1/2, 1/4, 1/8, 1/8]]
    initial: uniform
    questions:
      - {ask: distance-between, first: [1/2, 1/4, 1/8, 1/8], second: uniform, answer: 1/4}
      - let:
          distance: {ask: variation-distance, steps: 0}
          u: {ask: distribution, steps: 0}
          w: {ask: stationary}
          ones: [[1], [1], [1], [1]]
        claim: distance = abs(w - u) ones/2
      - title: No event has a larger difference
        for: {a: 0..1, b: 0..1, c: 0..1, d: 0..1}
        let:
          distance: {ask: variation-distance, steps: 0}
          before: {ask: mean, steps: 0, values: [a, b, c, d]}
          after: {ask: mean, steps: 1, values: [a, b, c, d]}
        claim: abs(after - before) <= distance
      - title: One event attains it
        let:
          distance: {ask: variation-distance, steps: 0}
          before: {ask: probability, of: X0 = 0}
          after: {ask: probability, of: X1 = 0}
        claim: after - before = distance

  - id: A-stopping-definition
    title: Is stopping independent of the future?
    text: T is the first rainy day.
    states: [sunny, rainy]
    transitions: [[9/10, 1/10], [1/2, 1/2]]
    initial: sunny
    questions:
      - title: With independent days it is
        for: {j: 3..5}
        let:
          plain: {ask: probability, transitions: [[1 - p, p], [1 - p, p]], initial: 0, of: "X{j} = 1"}
          stopped:
            ask: probability
            transitions: [[1 - p, p], [1 - p, p]]
            initial: 0
            of: X{j} = 1
            given: X1 = 0 and X2 = 1
        claim: stopped = plain
      - {ask: probability, of: X2 = rainy, answer: 7/50}
      - text: >-
          Independence of the future suits independent variables only. In a chain, stopping at time 1 changes the chance
          of rain at time 2. The definition should ask that the states up to time i decide whether T = i.
        let:
          plain: {ask: probability, of: X2 = rainy}
          stopped: {ask: probability, of: X2 = rainy, given: X1 = rainy}
        value: stopped
        answer: plain
        expect: wrong
        correction: 1/2

  - id: A-roulette
    title: Which ways of leaving the casino are stopping rules?
    text: The bets are not on the slide. We take unit bets, won with probability 18/37, and no credit.
    family: gamblers-ruin
    with: {goal: 200, win: 18/37}
    questions:
      - title: One game
        text: A second coordinate counts the games, so that stopping is entering a set. The rule is sure to stop.
        let:
          sure:
            ask: stopping-probability
            steps: 1
            family: stopping-rule
            with:
              chain:
                family: product
                with: {chains: [{family: gamblers-ruin, with: {goal: 102, win: 18/37}}, [[0, 1], [0, 1]]]}
              stop: ["(99, 1)", "(101, 1)"]
            initial: (100, 0)
        value: sure
        answer: 1
      - title: Ruin or a fixed number of games, scaled down to 2 units and 3 games
        let:
          sure:
            ask: stopped-law
            take: sum
            family: stopping-rule
            with:
              chain:
                family: product
                with:
                  chains:
                    - {family: gamblers-ruin, with: {goal: 6, win: 18/37}}
                    - [[0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1], [0, 0, 0, 1]]
              stop: ["(0, 2)", "(1, 3)", "(3, 3)", "(5, 3)"]
            initial: (2, 0)
        value: sure
        answer: 1
      - title: The past does not decide whether the start is the all-time peak
        let: {higher: {ask: hitting-probability, start: 100, to: 101}}
        claim: 0 < higher < 1
      - text: >-
          The past does decide when the fortune has doubled, since that is entering a state. The rule fails only if it
          must be sure to stop.
        ask: hitting-probability
        start: 100
        to: 200
        answer: 1
        expect: wrong
        correction: 1/(1 + (19/18)^100)
      - {ask: hitting-probability, start: 100, to: 200, answer: 0.004466}

  - id: A-sst-bound
    title: A strong uniform time bounds the distance
    family: hypercube-rule
    with: {dimension: 3}
    questions:
      - {ask: strong-uniform, answer: yes}
      - for: {n: 1..3, t: 0..8}
        let:
          distance: {ask: variation-distance, family: lazy-hypercube, with: {dimension: n}, steps: t}
          tail: {ask: stopping-tail, family: hypercube-rule, with: {dimension: n}, steps: t}
        claim: distance <= tail
      - {ask: variation-distance, steps: 1..6, answer: [1/2, 1/3, 2/9, 4/27, 8/81, 16/243]}
      - {ask: stopping-tail, steps: 1, answer: 1}
      - {ask: stopping-tail, steps: 2, answer: 1}
      - {ask: stopping-tail, steps: 3, answer: 7/9}
      - {ask: stopping-tail, steps: 4, answer: 5/9}
      - {ask: stopping-tail, steps: 5, answer: 31/81}
      - {ask: stopping-tail, steps: 6, answer: 7/27}

  - id: A-hypercube-rule
    title: When to stop on the hypercube
    questions:
      - text: >-
          A count of picks is no stopping time, and stopping after n picks does not give the uniform law. The rule must
          wait until every coordinate has been picked.
        for: {n: 1..4}
        let:
          counted: {ask: strong-uniform, family: hypercube-rule, with: {dimension: n, picks: n}}
          covered: {ask: strong-uniform, family: hypercube-rule, with: {dimension: n}}
        claim: counted = yes
        expect: wrong
        correction: covered = yes
      - let: {law: {ask: stopped-law, family: hypercube-rule, with: {dimension: 2, picks: 2}}}
        value: law
        answer: [3/8, 1/4, 1/4, 1/8]

  - id: A-hypercube-tail
    title: Picking every coordinate is collecting coupons
    family: hypercube-rule
    with: {dimension: n}
    for: {n: 1..4}
    questions:
      - let:
          tail: {ask: stopping-tail, steps: t}
          coupons: {ask: first-passage-tail, family: coupon-collector, with: {types: n}, to: n, steps: t}
        claim: tail = coupons
      - {ask: stopping-time, answer: n harmonic(n)}
      - for: {t: [1, 2, 4, 8, 16]}
        let: {tail: {ask: stopping-tail, steps: t}, time: {ask: stopping-time}}
        claim: tail <= time/t <= n (1 + ln(n))/t
      - {where: n = 2, for: {t: 1..8}, ask: stopping-tail, steps: t, answer: 2 (1/2)^t}
      - {where: n = 3, for: {t: 1..8}, ask: stopping-tail, steps: t, answer: 3 (2/3)^t - 3 (1/3)^t}
      - {where: n = 4, for: {t: 1..8}, ask: stopping-tail, steps: t, answer: 4 (3/4)^t - 6 (1/2)^t + 4 (1/4)^t}

  - id: A-coupling-valid
    title: Each coupled walk is the lazy walk
    family: hypercube-coupling
    with: {dimension: n}
    for: {n: 1..3}
    questions:
      - {ask: valid-coupling, answer: yes}
      - title: If they agree, both flip or neither does. If not, exactly one flips
        where: n = 1
        ask: transition-matrix
        answer: [[1/2, 0, 0, 1/2], [1/2, 0, 0, 1/2], [1/2, 0, 0, 1/2], [1/2, 0, 0, 1/2]]

  - id: A-coupling-time
    title: The meeting time on the hypercube
    family: hypercube-coupling
    with: {dimension: n}
    for: {n: 1..3}
    questions:
      - text: >-
          The walks meet once the coordinates in which they differ have been picked. So the stopping rule's time is an
          upper bound, which is attained only from opposite corners.
        let:
          meeting: {ask: meeting-time}
          rule: {ask: stopping-time, family: hypercube-rule, with: {dimension: n}}
        claim: meeting = rule
        expect: wrong
        correction: meeting < rule
      - title: From opposite corners, the two times have the same law
        let:
          meeting: {ask: meeting-tail, family: hypercube-coupling, with: {dimension: n, apart: n}, steps: t}
          rule: {ask: stopping-tail, family: hypercube-rule, with: {dimension: n}, steps: t}
        claim: meeting = rule
      - for: {k: 1..n}
        let: {meeting: {ask: meeting-time, family: hypercube-coupling, with: {dimension: n, apart: k}}}
        value: meeting
        answer: n harmonic(k)
      - {where: n = 1, ask: meeting-time, answer: 1/2}
      - {where: n = 2, ask: meeting-time, answer: 7/4}
      - {where: n = 3, ask: meeting-time, answer: 7/2}

  - id: A-top-random-sst
    title: Putting back the bottom card makes the pack uniform
    family: top-to-random-rule
    with: {cards: n}
    for: {n: 2..4}
    questions:
      - {ask: strong-uniform, answer: yes}
      - {ask: stopping-time, answer: n harmonic(n)}
      - let:
          tail: {ask: stopping-tail, steps: t}
          coupons: {ask: first-passage-tail, family: coupon-collector, with: {types: n}, to: n, steps: t}
        claim: tail = coupons
      - for: {t: [1, 2, 4, 8, 16]}
        let: {tail: {ask: stopping-tail, steps: t}, time: {ask: stopping-time}}
        claim: tail <= time/t <= n (1 + ln(n))/t
      - {where: n = 3, ask: variation-distance, steps: 1..6, answer: [1/2, 1/6, 1/18, 1/54, 1/162, 1/486]}

  - id: A-top-random-geometric
    title: How long the bottom card takes to rise one place
    family: top-to-random-rule
    with: {cards: n, since: i, until: i + 1}
    for: {n: 2..4, i: 1..n-1}
    questions:
      - text: >-
          The card rises when the top card goes to one of the i places below it, so the parameter is i/n. The printed
          parameters are the same ones in reverse order, which leaves the total unchanged.
        ask: stopping-probability
        steps: 1
        answer: (n - i)/n
        expect: wrong
        correction: i/n
      - {title: The wait is geometric, ask: stopping-tail, steps: t, answer: (1 - i/n)^t}
      - title: The printed parameter belongs to the stage n − i
        let:
          mirrored:
            ask: stopping-probability
            family: top-to-random-rule
            with: {cards: n, since: n - i, until: n - i + 1}
            steps: 1
        value: mirrored
        answer: (n - i)/n

  - id: A-top-random-last-step
    title: The last step of top-to-random
    family: top-to-random-rule
    with: {cards: n, until: n}
    for: {n: 2..4}
    questions:
      - text: When the bottom card reaches the top, the pack is not yet uniform. Putting that card back takes one more step.
        let:
          top: {ask: stopping-time}
          whole: {ask: stopping-time, family: top-to-random-rule, with: {cards: n}}
        claim: whole = top
        expect: wrong
        correction: whole = top + 1
      - for: {t: 0..8}
        let:
          top: {ask: stopping-probability, steps: t}
          whole: {ask: stopping-probability, family: top-to-random-rule, with: {cards: n}, steps: t + 1}
        claim: whole = top
      - {ask: strong-uniform, answer: no}
      - {ask: stopping-time, answer: n harmonic(n - 1)}

  - id: A-alternating-coupling
    title: Two packs that move the same card
    family: top-and-bottom-coupling
    with: {cards: n}
    for: {n: 2..4}
    questions:
      - {ask: valid-coupling, answer: yes}
      - for: {t: [1, 2, 3, 6]}
        let:
          meeting: {ask: meeting-tail, steps: t}
          almost: {ask: stopping-tail, family: top-and-bottom-rule, with: {cards: n, distinct: n - 1}, steps: t}
          every: {ask: stopping-tail, family: top-and-bottom-rule, with: {cards: n}, steps: t}
        claim: meeting <= almost <= every
      - title: Packs in opposite orders need exactly n − 1 different cards
        where: n = 3
        let:
          meeting:
            ask: meeting-tail
            family: top-and-bottom-coupling
            with: {cards: 3}
            initial: (top, 123, 321)
            steps: t
          almost: {ask: stopping-tail, family: top-and-bottom-rule, with: {cards: 3, distinct: 2}, steps: t}
        claim: meeting = almost

  - id: A-alternating-uniform
    title: The top-and-bottom shuffle is uniform once every card was picked
    family: top-and-bottom-rule
    with: {cards: n}
    for: {n: 2..4}
    questions:
      - {ask: strong-uniform, answer: yes}
      - {ask: stopping-time, answer: n harmonic(n)}
      - let: {time: {ask: stopping-time}}
        claim: time <= n (1 + ln(n))
      - title: All cards but one suffice
        let:
          uniform: {ask: strong-uniform, family: top-and-bottom-rule, with: {cards: n, distinct: n - 1}}
          time: {ask: stopping-time, family: top-and-bottom-rule, with: {cards: n, distinct: n - 1}}
        claim: [uniform = yes, time = n (harmonic(n) - 1)]
      - title: With the parity of the step, the chain has period 2
        where: n = 3
        let:
          aperiodic: {ask: classes, take: aperiodic, family: top-and-bottom, with: {cards: 3}}
          back: {ask: n-step, steps: 2, start: "(top, 123)", to: "(top, 123)", family: top-and-bottom, with: {cards: 3}}
        claim: [aperiodic = no, back > 0]
      - where: n = 3
        let: {distance: {ask: variation-distance, family: top-and-bottom, with: {cards: 3}, steps: 1..6}}
        value: distance
        answer: [1/2, 1/6, 1/18, 1/54, 1/162, 1/486]

  - id: B-seven-shuffles
    title: Seven riffles
    text: The slide names no model. We take the Gilbert–Shannon–Reeds riffle.
    family: riffle-shuffle
    with: {cards: 52}
    questions:
      - {ask: mixing-time, epsilon: 1/2, start: 1, answer: 7}
      - {ask: variation-distance, steps: 5..10, answer: [0.9237, 0.6135, 0.3341, 0.1672, 0.0854, 0.0429]}
      - text: No number of riffles mixes perfectly. Seven is the first that brings the distance below 1/2.
        for: {k: 7..10}
        let: {distance: {ask: variation-distance, steps: k}}
        claim: distance = 0
        expect: wrong
        correction: 0 < distance < 1/2

  - id: B-mixing-time
    title: The mixing time of the running average
    states: [sunny, rainy]
    transitions: [[9/10, 1/10], [1/2, 1/2]]
    questions:
      - {for: {t: 1..30}, ask: average-distance, steps: t, answer: (25/9) (1 - (2/5)^t)/t}
      - {ask: mixing-time, definition: running-average, epsilon: 1/4, answer: 12}
      - {ask: mixing-time, definition: running-average, epsilon: 1/10, answer: 28}
      - {title: The usual mixing time is another number, ask: mixing-time, epsilon: 1/4, answer: 2}
      - title: The swap chain
        for: {t: 1..10}
        let: {distance: {ask: average-distance, transitions: [[0, 1], [1, 0]], steps: t}}
        value: distance
        answer: (1 - (-1)^t)/(2t)
      - let: {time: {ask: mixing-time, transitions: [[0, 1], [1, 0]], definition: running-average, epsilon: 1/10}}
        value: time
        answer: 2
