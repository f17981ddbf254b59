title: Eating habits
text: A creature eats one food each day, and its choice depends only on what it ate the day before.
states: [cheese, grapes, lettuce]
transitions:
  - [0, 1/2, 1/2]
  - [2/5, 1/10, 1/2]
  - [3/5, 2/5, 0]
questions:
  - ask: n-step
    steps: 2
    answer: "[1/2, 1/4, 1/4; 17/50, 41/100, 1/4; 4/25, 17/50, 1/2]"
  - title: The long-run share of each food
    ask: stationary
    answer: 1/3, 1/3, 1/3
