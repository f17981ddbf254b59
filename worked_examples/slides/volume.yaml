title: Volume estimation
problems:
  - id: B-volume-telescope
    title: The volume as a product of ratios
    family: nested-balls
    with: {interval: [-3, 3], radii: [1, 2, 4]}
    questions:
      - {ask: body-volume, answer: 6}
      - {ask: ball-volumes, answer: [2, 4, 6]}
      - {ask: volume-ratios, answer: [2, 3/2]}
      - let:
          whole: {ask: body-volume}
          first: {ask: ball-volumes, take: 1}
          u: {ask: volume-ratios, take: 2}
          v: {ask: volume-ratios, take: 3}
        claim: whole = first u v
      - title: A square of side 2
        let:
          first: {ask: ball-volumes, family: nested-balls, with: {square: 2}, take: 1}
          u: {ask: volume-ratios, family: nested-balls, with: {square: 2}, take: 2}
        value: first u
        answer: 4

  - id: B-volume-ratio
    title: The ratio of successive volumes
    family: nested-balls
    with: {interval: [-3/2, 3/2], radii: [1, 2]}
    questions:
      - text: The ratio is at most (1 + 1/d)^d. It is less if the larger ball sticks out of the body.
        for: {d: 1..4, x: [1/2, 1]}
        let:
          ratio: {ask: volume-ratios, family: nested-balls, with: {dimension: d, ball: 1 + x/d}, take: 2}
        claim: ratio = (1 + 1/d)^d
        expect: wrong
        correction: ratio <= (1 + 1/d)^d
      - let: {ratio: {ask: volume-ratios, take: 2}}
        value: ratio
        answer: 3/2
      - title: Equality holds for a ball inside the body
        for: {d: 1..6}
        let: {ratio: {ask: volume-ratios, family: nested-balls, with: {dimension: d, ball: 2}, take: 2}}
        value: ratio
        answer: (1 + 1/d)^d

  - id: B-volume-e-bound
    title: Each ratio lies between 1 and e
    questions:
      - for: {d: 1..6, r: [3/2, 3]}
        let: {ratios: {ask: volume-ratios, family: nested-balls, with: {dimension: d, ball: r}}}
        claim: 1 <= ratios <= (1 + 1/d)^d <= e
      - for: {s: [2, 3, 5]}
        let: {ratios: {ask: volume-ratios, family: nested-balls, with: {square: s}}}
        claim: 1 <= ratios <= e
      - let:
          a: {ask: volume-ratios, family: nested-balls, with: {dimension: 1, ball: 2}, take: 2}
          b: {ask: volume-ratios, family: nested-balls, with: {dimension: 2, ball: 2}, take: 2}
          c: {ask: volume-ratios, family: nested-balls, with: {dimension: 3, ball: 2}, take: 2}
          d: {ask: volume-ratios, family: nested-balls, with: {dimension: 4, ball: 2}, take: 2}
          ratios: [a, b, c, d]
        value: ratios
        answer: [2, 9/4, 64/27, 625/256]

  - id: B-volume-count
    title: The number of balls
    family: nested-balls
    with: {dimension: 10, ball: 10}
    questions:
      - {ask: growth-steps, answer: 25}
      - for: {d: [1, 2, 3, 10], j: [1, 2, 5, 25]}
        let:
          r: (1 + 1/d)^j
          k: {ask: growth-steps, family: nested-balls, with: {dimension: d, ball: (1 + 1/d)^j}}
        claim: [k = j, d ln(r) <= k <= (d + 1) ln(r)]

  - id: B-volume-error
    title: The error allowed in each ratio
    family: nested-balls
    with: {dimension: d, ball: (1 + 1/d)^k}
    for: {d: [1, 2, 10], k: [1, 2, 8]}
    questions:
      - for: {x: [1/10, 1]}
        ask: ratio-error
        epsilon: x
        answer: x/(exp(1) d k ln(1 + 1/d))
      - title: The product is within 1 ± ε
        for: {x: [1/10, 1]}
        let: {each: {ask: ratio-error, epsilon: x}, worst: {ask: ratio-error, epsilon: x, overall: true}}
        claim: [worst <= x, 1 - x <= (1 - each)^k]
      - for: {x: [1/10, 1]}
        let: {each: {ask: ratio-error, epsilon: x}, worst: {ask: ratio-error, epsilon: x, overall: true}}
        claim: [k each <= x/(e ln(2)) < 0.531 x, 1 + worst <= exp(0.531 x) <= 1 + x]

  - id: B-volume-radius-index
    title: Which way the radii grow
    text: Both balls lie inside the body, and the radius of the large one is 1 + 1/d times that of the small one.
    family: nested-balls
    with: {dimension: d, ball: 2}
    for: {d: 1..4}
    questions:
      - text: With the index i + 1 the balls shrink, so each ratio is below 1. The index must be i − 1.
        let: {small: {ask: ball-volumes, take: 1}, large: {ask: ball-volumes, take: 2}}
        claim: small/large >= 1
        expect: wrong
        correction: large/small >= 1
      - where: d = 1
        let: {small: {ask: ball-volumes, take: 1}, large: {ask: ball-volumes, take: 2}}
        value: small/large
        answer: 1/2

  - id: B-volume-fraction
    title: What the share of points in the smaller ball estimates
    family: nested-balls
    with: {interval: [-3/2, 3/2], radii: [1, 2]}
    questions:
      - text: The share estimates the smaller volume over the larger. The ratio that is wanted is its reciprocal.
        let: {share: {ask: volume-ratios, shares: true, take: 2}, ratio: {ask: volume-ratios, take: 2}}
        claim: share = ratio
        expect: wrong
        correction: 1/share = ratio
      - let: {share: {ask: volume-ratios, shares: true, take: 2}}
        value: share
        answer: 2/3
