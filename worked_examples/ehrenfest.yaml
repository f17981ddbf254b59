title: Ehrenfest's urns
text: >
  Four balls lie in two urns. At each step one ball, chosen at random, changes urn. The state is
  the number of balls in the first urn.
transitions:
  0: {1: 1}
  1: {0: 1/4, 2: 3/4}
  2: {1: 1/2, 3: 1/2}
  3: {2: 3/4, 4: 1/4}
  4: {3: 1}
questions:
  - ask: classes
  - ask: return-time
    answer: 16, 4, 8/3, 4, 16
  - ask: limit
    start: 0
    answer: does not exist
  - ask: time-average
    start: 0
    answer: 1/16, 1/4, 3/8, 1/4, 1/16
