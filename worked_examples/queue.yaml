title: A bounded queue
text: >
  At each step a customer arrives with probability λ, unless three are waiting already, or one is
  served with probability μ, unless nobody is waiting.
family: queue
with: {capacity: 3, arrival: λ, service: μ}
questions:
  - ask: stationary
  - title: Equal rates
    ask: stationary
    at: {λ: μ}
    answer: 1/4, 1/4, 1/4, 1/4
