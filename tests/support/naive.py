"""Slow, plain computations on Fractions that share no code with exactmc. They supply the expected values."""

from fractions import Fraction
from itertools import product
from math import gcd, lcm, prod

INF = "oo"


def identity(n):
    return [[Fraction(i == j) for j in range(n)] for i in range(n)]


def multiply(a, b):
    return [[sum((x * y for x, y in zip(row, column) if x and y), Fraction(0)) for column in zip(*b)] for row in a]


def power(p, k):
    result = identity(len(p))
    for _ in range(k):
        result = multiply(result, p)
    return result


def reduced(rows):
    """Reduced row echelon form, and the pivot columns."""
    rows, pivots = [list(row) for row in rows], []
    for j in range(len(rows[0]) if rows else 0):
        k = len(pivots)
        i = next((i for i in range(k, len(rows)) if rows[i][j]), None)
        if i is not None:
            rows[k], rows[i] = rows[i], rows[k]
            rows[k] = [x / rows[k][j] for x in rows[k]]
            for m, row in enumerate(rows):
                if m != k and row[j]:
                    rows[m] = [x - row[j] * y if y else x for x, y in zip(row, rows[k])]
            pivots.append(j)
    return rows, pivots


def inverse(a):
    return [row[len(a) :] for row in reduced([row + unit for row, unit in zip(a, identity(len(a)))])[0]]


def kernel(a):
    rows, pivots = reduced(a)
    free = [j for j in range(len(a[0])) if j not in pivots]
    return [[-rows[pivots.index(i)][j] if i in pivots else Fraction(i == j) for i in range(len(a[0]))] for j in free]


def reaches(p):
    n = len(p)
    reach = [[i == j or p[i][j] != 0 for j in range(n)] for i in range(n)]
    for k, i, j in product(range(n), repeat=3):
        reach[i][j] |= reach[i][k] and reach[k][j]
    return reach


def communicating(reach):
    return sorted({tuple(j for j, there in enumerate(row) if there and reach[j][i]) for i, row in enumerate(reach)})


def classes(p):
    n, reach = len(p), reaches(p)
    powers = [identity(n)]
    for _ in range(3 * n):
        powers.append(multiply(powers[-1], p))
    return [
        {
            "states": list(group),
            "recurrent": sum(reach[group[0]]) == len(group),
            "period": gcd(*(k for k, matrix in enumerate(powers) if matrix[group[0]][group[0]])) or None,
        }
        for group in communicating(reach)
    ]


def closed_classes(p):
    reach = reaches(p)
    return [list(group) for group in communicating(reach) if sum(reach[group[0]]) == len(group)]


def transient(p):
    return sorted(set(range(len(p))).difference(*closed_classes(p)))


def visits(p, states):
    return inverse([[(i == j) - p[i][j] for j in states] for i in states])


def stopped(p, states):
    return [identity(len(p))[i] if i in states else row for i, row in enumerate(p)]


def walk(weights):
    """Each row over its sum; a row of zeros stays where it is."""
    return [[x / sum(row) for x in row] if any(row) else unit for row, unit in zip(weights, identity(len(weights)))]


def time_average(p):
    """The projection onto the eigenvalue 1."""
    gap = [[x - y for x, y in zip(row, unit)] for row, unit in zip(p, identity(len(p)))]
    right, left = list(zip(*kernel(gap))), kernel(list(zip(*gap)))
    return multiply(multiply(right, inverse(multiply(left, right))), left)


def limit(p):
    """Each row's limit, or None."""
    period = lcm(*(found["period"] for found in classes(p) if found["recurrent"]))
    return [a if a == b else None for a, b in zip(time_average(p), time_average(power(p, period)))]


def hitting_probability(p, to, avoid=()):
    return [sum(row[j] for j in to) for row in time_average(stopped(p, [*to, *avoid]))]


def weighted_times(p, to):
    """The mean time to hit, counted as 0 on a miss."""
    chance = hitting_probability(p, to)
    states = [i for i in range(len(p)) if chance[i] and i not in to]
    times = {i: sum(x * chance[j] for x, j in zip(row, states)) for i, row in zip(states, visits(p, states))}
    return [times.get(i, Fraction(0)) for i in range(len(p))], chance


def hitting_time(p, to):
    return [time if chance == 1 else INF for time, chance in zip(*weighted_times(p, to))]


def return_probability(p, i):
    return sum(x * h for x, h in zip(p[i], hitting_probability(p, [i])))


def return_time(p, i):
    times = [(x, time) for x, time in zip(p[i], hitting_time(p, [i])) if x]
    return INF if any(time == INF for _, time in times) else 1 + sum(x * time for x, time in times)


def paths(p, initial, length):
    """Every path of that many states, with its probability."""
    for path in product(range(len(p)), repeat=length):
        if weight := initial[path[0]] * prod(p[i][j] for i, j in zip(path, path[1:])):
            yield path, weight


def hidden_paths(p, emissions, initial, length):
    for path, weight in paths(p, initial, length):
        for outputs in product(range(len(emissions[0])), repeat=length):
            if joint := weight * prod(emissions[i][y] for i, y in zip(path, outputs)):
                yield path, outputs, joint
