# The responses beside this sheet are made-up data: no real student wrote them.
title: Weather homework (made-up class)
text: >
  A sunny day is followed by a rainy one with probability 1/10. A rainy day is followed by a sunny one with
  probability 1/2.
states: [sunny, rainy]
transitions:
  - [0.9, 0.1]
  - [1/2, 1/2]
questions:
  - ask: transition-matrix
    title: Matrix
    points: 2
  - ask: stationary
    title: Long run
    points: 2
  - ask: hitting-time
    title: First rain
    start: sunny
    to: rainy
