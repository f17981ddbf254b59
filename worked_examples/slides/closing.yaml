title: Lattice walks and the secretary problem
problems:
  - id: B-polya
    title: Return is certain in the plane, but not in space
    text: The slide has only a joke about a drunk person and a drunk bird, which is read as Pólya's theorem.
    questions:
      - for: {d: 1..2}
        let: {p: {ask: return-probability, family: lattice-walk, with: {dimension: d}}}
        value: p
        answer: 1
      - for: {d: 1..2}
        let: {visits: {ask: expected-visits, family: lattice-walk, with: {dimension: d}, state: origin}}
        value: visits
        answer: oo
      - for: {d: [3]}
        let: {p: {ask: return-probability, family: lattice-walk, with: {dimension: d}}}
        value: p
        answer: 0.3405373296
      - for: {d: [3]}
        let: {visits: {ask: expected-visits, family: lattice-walk, with: {dimension: d}, state: origin}}
        value: visits
        answer: 1.5163860592
      - for: {d: 1..2, n: 1..8}
        let: {p: {ask: distribution, family: lattice-walk, with: {dimension: d}, steps: 2n, state: origin}}
        value: p
        answer: (binomial(2n, n)/4^n)^d
      - for: {d: [3]}
        let:
          two: {ask: distribution, family: lattice-walk, with: {dimension: d}, steps: 2, state: origin}
          four: {ask: distribution, family: lattice-walk, with: {dimension: d}, steps: 4, state: origin}
          six: {ask: distribution, family: lattice-walk, with: {dimension: d}, steps: 6, state: origin}
          eight: {ask: distribution, family: lattice-walk, with: {dimension: d}, steps: 8, state: origin}
        claim: [two = 1/6, four = 5/72, six = 155/3888, eight = 2485/93312]

  - id: A-secretary-cutoff
    title: How many applicants to reject
    questions:
      - for: {n: 2..10, r: 1..n-1}
        let: {p: {ask: hiring-probability, family: secretary, with: {applicants: n}, cutoff: r}}
        value: p
        answer: (r/n)(harmonic(n - 1) - harmonic(r - 1))
      - for: {n: 2..10}
        let: {p: {ask: hiring-probability, family: secretary, with: {applicants: n}, cutoff: 0}}
        value: p
        answer: 1/n
      - for: {n: 3..4}
        let: {r: {ask: best-cutoff, family: secretary, with: {applicants: n}}}
        value: r
        answer: 1
      - for: {n: 5..7}
        let: {r: {ask: best-cutoff, family: secretary, with: {applicants: n}}}
        value: r
        answer: 2
      - for: {n: 8..10}
        let: {r: {ask: best-cutoff, family: secretary, with: {applicants: n}}}
        value: r
        answer: 3
      - for: {n: [100]}
        let: {r: {ask: best-cutoff, family: secretary, with: {applicants: n}}}
        value: r
        answer: 37
      - for: {n: [100, 1000, 5000]}
        let: &best {r: {ask: best-cutoff, family: secretary, with: {applicants: n}}}
        claim: abs(r - n/e) < 1
      - title: The best cutoff as n/e rounded down
        text: The best cutoff is only near n/e. Rounding down misses it first with 5 applicants.
        for: {n: 3..30}
        let: *best
        claim: r = floor(n/e)
        expect: wrong
        correction: abs(r - n/e) < 1
      - title: The best cutoff as the nearest whole number to n/e
        text: Rounding to the nearest whole number misses it first with 7 applicants.
        for: {n: 3..30}
        let: *best
        claim: r = floor(n/e + 1/2)
        expect: wrong
        correction: abs(r - n/e) < 1
      - for: {n: [5]}
        let: {p: {ask: hiring-probability, family: secretary, with: {applicants: n}, cutoff: 1}}
        value: p
        answer: 5/12

  - id: A-secretary-limit
    title: The chance of hiring the best
    questions:
      - title: The chance of success at a given size
        text: 1/e is only the limit. At each size checked the chance is larger, by less than 1/n.
        for: {n: [3, 4, 5, 10, 100, 1000]}
        let: {p: {ask: hiring-probability, family: secretary, with: {applicants: n}}}
        claim: p = 1/e
        expect: wrong
        correction: 1/e < p < 1/e + 1/n
      - for: {n: [3]}
        let: {p: {ask: hiring-probability, family: secretary, with: {applicants: n}}}
        value: p
        answer: 1/2
      - for: {n: [4]}
        let: {p: {ask: hiring-probability, family: secretary, with: {applicants: n}}}
        value: p
        answer: 11/24
      - for: {n: [5]}
        let: {p: {ask: hiring-probability, family: secretary, with: {applicants: n}}}
        value: p
        answer: 13/30
      - for: {n: [10]}
        let: {p: {ask: hiring-probability, family: secretary, with: {applicants: n}}}
        value: p
        answer: 3349/8400
      - for: {n: [100]}
        let: {p: {ask: hiring-probability, family: secretary, with: {applicants: n}}}
        value: p
        answer: 0.371043
      - for: {n: [1000]}
        let: {p: {ask: hiring-probability, family: secretary, with: {applicants: n}}}
        value: p
        answer: 37%
