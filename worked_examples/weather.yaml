title: Two kinds of weather
states: [sunny, rainy]
transitions:
  - [0.9, 0.1]
  - [0.5, 0.5]
initial: sunny
questions:
  - ask: distribution
    steps: 2
    answer: 43/50, 7/50
  - ask: stationary
    answer: 5/6, 1/6
  - ask: n-step
    steps: n
  - ask: hitting-time
    to: rainy
    start: sunny
    answer: 10
