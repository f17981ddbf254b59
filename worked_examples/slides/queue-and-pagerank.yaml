title: The bounded queue, and PageRank
problems:
  - id: A-queue-matrix
    title: The staying probabilities and balance equations of the queue
    for: {n: 2..5}
    family: queue
    with: {capacity: n, arrival: λ, service: μ}
    questions:
      - {ask: n-step, steps: 1, start: 0, to: 0, answer: 1 - λ}
      - {for: {i: 1..n-1}, ask: n-step, steps: 1, start: i, to: i, answer: 1 - λ - μ}
      - {ask: n-step, steps: 1, start: n, to: n, answer: 1 - μ}
      - let: {w: {ask: stationary, state: 0}, above: {ask: stationary, state: 1}}
        claim: w = (1 - λ) w + μ above
      - for: {i: 1..n-1}
        let:
          below: {ask: stationary, state: i-1}
          w: {ask: stationary, state: i}
          above: {ask: stationary, state: i+1}
        claim: w = λ below + (1 - λ - μ) w + μ above
      - let: {w: {ask: stationary, state: n}, below: {ask: stationary, state: n-1}}
        claim: w = λ below + (1 - μ) w
      - where: n = 2
        ask: transition-matrix
        at: {λ: 1/4, μ: 1/2}
        answer: "[3/4 1/4 0; 1/2 1/4 1/4; 0 1/2 1/2]"

  - id: A-queue-ergodic
    title: When the queue is ergodic
    questions:
      - for: {n: 1..6}
        let: {ergodic: {ask: classes, take: ergodic, family: queue, with: {capacity: n, arrival: λ, service: μ}}}
        claim: ergodic = yes
      - text: Without arrivals the queue never leaves 0, so it is reducible.
        let:
          ergodic: {ask: classes, take: ergodic, family: queue, with: {capacity: 1, arrival: 0, service: 1/2}}
          irreducible: {ask: classes, take: irreducible, family: queue, with: {capacity: 1, arrival: 0, service: 1/2}}
        claim: ergodic = yes
        expect: wrong
        correction: irreducible = no
      - text: With one place, and arrival and service both certain, the queue has period 2.
        let:
          ergodic: {ask: classes, take: ergodic, family: queue, with: {capacity: 1, arrival: 1, service: 1}}
          d: {ask: classes, take: [0, period], family: queue, with: {capacity: 1, arrival: 1, service: 1}}
        claim: ergodic = yes
        expect: wrong
        correction: d = 2

  - id: A-queue-stationary
    title: The stationary law of the queue is geometric
    family: queue
    with: {capacity: N, arrival: λ, service: μ}
    questions:
      - {ask: stationary, answer: (λ/μ)^i (1 - λ/μ)/(1 - (λ/μ)^(N + 1))}
      - let: {w: {ask: stationary, family: queue, with: {capacity: N, arrival: λ, service: λ}}}
        claim: w = 1/(N + 1)
      - text: The printed form has no 0/0 at λ = μ. It follows from these ratios, as the masses sum to 1.
        for: {n: 1..5, i: 1..n}
        let:
          w: {ask: stationary, state: i, family: queue, with: {capacity: n, arrival: λ, service: μ}}
          empty: {ask: stationary, state: 0, family: queue, with: {capacity: n, arrival: λ, service: μ}}
        claim: w = empty (λ/μ)^i
      - {ask: stationary, at: {N: 3, λ: 1/4, μ: 1/2}, answer: "8/15, 4/15, 2/15, 1/15"}

  - id: A-pagerank
    title: The surfer's steps, if every page has a link
    family: random-surfer
    with: {edges: [[0, 1], [0, 2], [1, 2], [2, 0]], damping: α}
    questions:
      - ask: transition-matrix
        answer: >-
          [[(1-α)/3, α/2 + (1-α)/3, α/2 + (1-α)/3], [(1-α)/3, (1-α)/3, α + (1-α)/3], [α + (1-α)/3, (1-α)/3, (1-α)/3]]
      - {ask: stationary, at: {α: 17/20}, answer: "686/1769, 380/1769, 703/1769"}
      - text: >-
          For a page without links the printed entries sum to only 1 − α = 3/20. A further rule is needed, such as a
          jump to a page chosen uniformly.
        let: {row: {ask: transition-matrix, start: 1, family: random-surfer, with: {edges: [[0, 1]], damping: 17/20}}}
        value: row
        answer: (1 - 17/20)/2, (1 - 17/20)/2
        expect: wrong
        correction: 1/2, 1/2
