title: The drunkard's walk
text: A walker steps left or right with equal chances, until reaching home at 0 or the bar at 4.
transitions:
  - [1, 0, 0, 0, 0]
  - [1/2, 0, 1/2, 0, 0]
  - [0, 1/2, 0, 1/2, 0]
  - [0, 0, 1/2, 0, 1/2]
  - [0, 0, 0, 0, 1]
questions:
  - ask: canonical-form
  - ask: fundamental-matrix
    answer: "[3/2, 1, 1/2; 1, 2, 1; 1/2, 1, 3/2]"
  - ask: absorption-time
    answer: 3, 4, 3
  - ask: absorption-probabilities
    method: fundamental-matrix
    answer: "[3/4, 1/4; 1/2, 1/2; 1/4, 3/4]"
  - ask: hitting-time
    to: 4
    start: 2
    given-hit: true
    answer: 4
