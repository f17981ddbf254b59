title: Hidden Markov models
text: >-
  The three-state weather matrix is not in the deck's text. It was rebuilt as the usual one from tutorials, which gives
  the printed numbers 0.04, 0.34 and 0.08. Day 1 is time 0.
problems:
  - id: A-weather3-path
    title: Sunny and then rainy
    states: [sunny, rainy, foggy]
    transitions: [[4/5, 1/20, 3/20], [1/5, 3/5, 1/5], [1/5, 3/10, 1/2]]
    questions:
      - {ask: probability, of: "X1 = sunny, X2 = rainy", given: X0 = sunny, answer: 0.04}
      - {ask: probability, of: "X1 = sunny, X2 = rainy", given: X0 = sunny, answer: 1/25}

  - id: A-weather3-two-step
    title: Rain two days after fog
    states: [sunny, rainy, foggy]
    transitions: [[4/5, 1/20, 3/20], [1/5, 3/5, 1/5], [1/5, 3/10, 1/2]]
    questions:
      - {ask: probability, of: X2 = rainy, given: X0 = foggy, answer: 0.34}
      - {ask: n-step, steps: 2, start: foggy, to: rainy, answer: 17/50}
      - {ask: stationary, answer: "1/2, 1/4, 1/4"}

  - id: A-umbrella-prior
    title: The chance of an umbrella cannot be assumed
    states: [sunny, rainy, foggy]
    transitions: [[4/5, 1/20, 3/20], [1/5, 3/5, 1/5], [1/5, 3/10, 1/2]]
    outputs: [umbrella, none]
    emissions: [[1/10, 9/10], [4/5, 1/5], [3/10, 7/10]]
    initial: sunny
    questions:
      - text: The model already fixes the chance of an umbrella, and on day 2 it is not a half. The matrix was rebuilt.
        ask: probability
        of: Y1 = umbrella
        answer: 0.5
        expect: wrong
        correction: 33/200
      - text: The long-run chance is the same from every start, so no initial law gives a half on every day.
        for: {s: states}
        ask: long-run-reward
        reward: [1/10, 4/5, 3/10]
        start: s
        answer: 13/40

  - id: A-umbrella-day2
    title: Rain on day 2, given an umbrella
    states: [sunny, rainy, foggy]
    transitions: [[4/5, 1/20, 3/20], [1/5, 3/5, 1/5], [1/5, 3/10, 1/2]]
    outputs: [umbrella, none]
    emissions: [[1/10, 9/10], [4/5, 1/5], [3/10, 7/10]]
    initial: sunny
    questions:
      - text: The slide divides by an assumed 1/2, not by the model's chance of an umbrella. The matrix was rebuilt.
        ask: probability
        of: X1 = rainy
        given: Y1 = umbrella
        answer: 0.08
        expect: wrong
        correction: 8/33
      - {ask: probability, of: X1 = rainy, given: Y1 = umbrella, output-prior: [1/2, 1/2], answer: 2/25}
      - {ask: forward-table, observed: "? umbrella", time: 1, answer: "2/25, 1/25, 9/200"}
      - {ask: filtering, observed: "? umbrella", time: 1, answer: "16/33, 8/33, 3/11"}
      - {ask: likelihood, observed: "? umbrella", answer: 33/200}

  - id: A-umbrella-day3
    title: Fog on day 3, given an umbrella and then none
    states: [sunny, rainy, foggy]
    transitions: [[4/5, 1/20, 3/20], [1/5, 3/5, 1/5], [1/5, 3/10, 1/2]]
    outputs: [umbrella, none]
    emissions: [[1/10, 9/10], [4/5, 1/5], [3/10, 7/10]]
    initial: sunny
    questions:
      - text: The printed number is not the posterior. The matrix was rebuilt.
        ask: probability
        of: X2 = foggy
        given: Y1 = umbrella, Y2 = none
        answer: 0.19
        expect: wrong
        correction: 85/317
      - text: Nor does the slide's own method give it. That gives 0.119, so a digit was probably lost.
        ask: probability
        of: X2 = foggy
        given: Y1 = umbrella, Y2 = none
        output-prior: [1/2, 1/2]
        answer: 0.19
        expect: wrong
        correction: 119/1000
      - {ask: forward-table, observed: "? umbrella none", time: 2, answer: "729/10000, 83/10000, 119/4000"}
      - {ask: filtering, observed: "? umbrella none", time: 2, answer: "1458/2219, 166/2219, 85/317"}
      - {ask: likelihood, observed: "? umbrella none", answer: 2219/20000}

  - id: A-hmm-likelihood
    title: The probability of a sequence of outputs
    text: The deck shows this model only in a figure. These are the numbers that are usually published with it.
    states: [rainy, sunny]
    transitions: [[7/10, 3/10], [2/5, 3/5]]
    outputs: [walk, shop, clean]
    emissions: [[1/10, 2/5, 1/2], [3/5, 3/10, 1/10]]
    initial: [3/5, 2/5]
    questions:
      - {ask: likelihood, observed: walk shop clean, answer: 8403/250000}

  - id: A-hmm-filter
    title: Guessing the weather from three activities
    text: The deck shows this model only in a figure. These are the numbers that are usually published with it.
    states: [rainy, sunny]
    transitions: [[7/10, 3/10], [2/5, 3/5]]
    outputs: [walk, shop, clean]
    emissions: [[1/10, 2/5, 1/2], [3/5, 3/10, 1/10]]
    initial: [3/5, 2/5]
    questions:
      - {ask: filtering, observed: walk shop clean, answer: "[1/5 4/5; 92/173 81/173; 2420/2801 381/2801]"}
      - ask: smoothing
        observed: walk shop clean
        answer: "[649/2801 2152/2801; 1748/2801 1053/2801; 2420/2801 381/2801]"
      - {ask: viterbi, observed: walk shop clean, answer: sunny rainy rainy with probability 42/3125}
      - {ask: stationary, answer: "4/7, 3/7"}

  - id: A-hmm-identifiable
    title: The outputs need not determine the model
    outputs: [red, blue]
    transitions: [[1-a, a], [b, 1-b]]
    emissions: [[1/3, 2/3], [1/3, 2/3]]
    initial: [c, 1-c]
    questions:
      - text: If both urns hold the same mix, the outputs are independent, whatever the transitions.
        for: {x: [red, blue], y: [red, blue], z: [red, blue]}
        let:
          joint: {ask: likelihood, observed: [x, y, z]}
          first: {ask: likelihood, observed: [x]}
          second: {ask: likelihood, observed: [y]}
          third: {ask: likelihood, observed: [z]}
        claim: joint = first second third
      - text: So two different transition matrices cannot be told apart by their outputs.
        let:
          sticky: {ask: likelihood, observed: red red blue, at: {a: 1/10, b: 1/10, c: 1/2}}
          restless: {ask: likelihood, observed: red red blue, at: {a: 9/10, b: 9/10, c: 1/2}}
        claim: sticky != restless
        expect: wrong
        correction: sticky = restless = 2/27
      - text: Even if the urns differ, swapping their names leaves the law of the outputs as it was.
        for: {x: [red, blue], y: [red, blue], z: [red, blue]}
        let:
          named:
            ask: likelihood
            observed: [x, y, z]
            outputs: [red, blue]
            transitions: [[1-a, a], [b, 1-b]]
            emissions: [[u, 1-u], [v, 1-v]]
            initial: [c, 1-c]
          swapped:
            ask: likelihood
            observed: [x, y, z]
            outputs: [red, blue]
            transitions: [[1-b, b], [a, 1-a]]
            emissions: [[v, 1-v], [u, 1-u]]
            initial: [1-c, c]
        claim: named = swapped
