title: Randomised 2-SAT
family: two-sat
with: {formula: (x or y) and (x or not y) and (not x or y)}
problems:
  - id: A-2sat-time
    title: The mean number of flips
    questions:
      - {ask: mean-flips, answer: [4, 3, 3, 0]}
      - title: This formula attains the bound
        let: {flips: {ask: mean-flips}, bound: {ask: flips-bound}}
        claim: flips = bound
      - title: The fair walk on 0 to n that gives the bound
        let: {h: {ask: hitting-time, family: path-graph, with: {size: n + 1}, start: j, to: n}}
        value: h
        answer: n^2 - j^2
      - title: Other formulas that hold when every variable is true
        for:
          F:
            - (x or y) and (not x or z) and (not y or z) and (x or not z) and (y or not z)
            - (w or x) and (not w or x) and (not x or y) and (not y or z) and (not z or w)
          r: [random, first]
        let:
          flips: {ask: mean-flips, family: two-sat, with: {formula: F, rule: r}}
          bound: {ask: flips-bound, family: two-sat, with: {formula: F, rule: r}}
        claim: flips <= bound
      - title: Without a solution the flips never end
        let:
          flips:
            ask: mean-flips
            family: two-sat
            with: {formula: (x or y) and (x or not y) and (not x or y) and (not x or not y)}
            start: "00"
        value: flips
        answer: oo

  - id: A-2sat-half
    title: The chance that a flip helps
    questions:
      - title: The chance of one more correct variable
        text: If both variables of the clause are wrong, either flip corrects one. So 1/2 is only a lower bound.
        let: {up: {ask: chance-towards}}
        claim: up = 1/2
        expect: wrong
        correction: up >= 1/2
      - {ask: chance-towards, start: "00", answer: 1}
