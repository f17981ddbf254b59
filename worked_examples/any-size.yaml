title: Chains of any size, and infinite chains
problems:
  - title: Gambler's ruin
    family: gamblers-ruin
    with: {goal: N, win: 1/2}
    questions:
      - {ask: absorption-time, answer: i(N - i)}
  - title: A queue of any capacity
    family: queue
    with: {capacity: N, arrival: λ, service: μ}
    assume: λ < μ
    questions:
      - {ask: stationary, answer: (1 - λ/μ) (λ/μ)^i / (1 - (λ/μ)^(N + 1))}
  - title: The complete graph
    family: complete-graph
    with: {size: n}
    questions:
      - {ask: hitting-time, start: 0, to: 1, answer: n - 1}
  - title: Climb or fall back
    family: climb-or-reset
    with: {climb: i/(i + 1), first: 1}
    questions:
      - {ask: first-passage, to: 1, returning: true, steps: t, answer: 1/(t(t + 1))}
      - {ask: recurrence, answer: null recurrent}
  - title: The walk on the integers
    family: integer-walk
    with: {up: p}
    questions:
      - {ask: return-probability, answer: 1 - abs(2p - 1)}
  - title: A walk with a barrier
    family: birth-death
    with: {up: p, down: 1 - p}
    questions:
      - {ask: recurrence, kind: positive recurrent, answer: p < 1/2}
