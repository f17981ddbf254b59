title: A random walk on a triangle
text: The walk starts at vertex a with probability p, and otherwise at b or c with equal chances.
states: [a, b, c]
transitions:
  - [0, 1/2, 1/2]
  - [1/2, 0, 1/2]
  - [1/2, 1/2, 0]
initial: [p, (1 - p)/2, (1 - p)/2]
questions:
  - ask: distribution
    steps: n
    state: a
    answer: 1/3 + (p - 1/3)(-1/2)^n
  - ask: limit
    start: a
    answer: 1/3, 1/3, 1/3
