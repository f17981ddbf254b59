title: Weather and umbrellas
text: >
  You are in a room without windows, and your only clue to the weather is whether the
  caretaker brings an umbrella.
states: [sunny, rainy, foggy]
transitions:
  - [0.8, 0.05, 0.15]
  - [0.2, 0.6, 0.2]
  - [0.2, 0.3, 0.5]
outputs: [umbrella, none]
emissions:
  - [0.1, 0.9]
  - [0.8, 0.2]
  - [0.3, 0.7]
questions:
  - title: Sunny today; then sunny, then rainy
    remark: The slides print 0.04.
    ask: probability
    of: X2 = sunny, X3 = rainy
    given: X1 = sunny
    answer: 1/25
  - title: Foggy today; rainy in two days
    remark: The slides print 0.34.
    ask: probability
    of: X3 = rainy
    given: X1 = foggy
    answer: 17/50
  - title: Rain on day 2, after an umbrella
    text: Day 1 was sunny, and on day 2 there is an umbrella.
    ask: probability
    of: X2 = rainy
    given: X1 = sunny, Y2 = umbrella
    answer: 8/33
  - title: The same, by the slides' shortcut
    remark: The slides print 0.08.
    ask: probability
    of: X2 = rainy
    given: X1 = sunny, Y2 = umbrella
    output-prior: [1/2, 1/2]
    answer: 2/25
  - title: Fog on day 3, after an umbrella and then none
    text: Day 1 was sunny; there is an umbrella on day 2, and none on day 3.
    ask: probability
    of: X3 = foggy
    given: X1 = sunny, Y2 = umbrella, Y3 = none
    answer: 85/317
  - title: The same, by the slides' shortcut
    remark: >
      The slides print 0.19, which neither route gives. Their shortcut gives 0.119, so 0.19 is
      most likely a misprint of that.
    ask: probability
    of: X3 = foggy
    given: X1 = sunny, Y2 = umbrella, Y3 = none
    output-prior: [1/2, 1/2]
    answer: 119/1000
