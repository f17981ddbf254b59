states: [a, b]
transitions: [[0.9, 0.1], [1/2, 1/2]]
questions: [transition-matrix, {ask: hitting-time, start: a, to: b}]
