"""One-number questions about a random chain, each with its arguments and its naive answer."""

from fractions import Fraction
from functools import cache

from support import naive
from support.naive import INF
from support.samples import matrix

ORACLES = {}


class NoAnswer(Exception):
    """The question must be refused for this chain."""


class Draw:
    """A matrix `p`, with states i and j, a set of targets, a time and a function of the state."""

    def __init__(self, random, largest=5, p=None):
        self.p = p or matrix(random, largest)
        self.states = range(len(self.p))
        self.i, self.j = random.choices(self.states, k=2)
        self.targets = sorted({self.j, random.choice([self.j, *self.states])})
        self.avoided = [k for k in self.states if k not in self.targets and random.random() < 0.2]
        self.steps, self.f = random.randint(0, 4), [random.randint(-2, 3) for _ in self.p]

    def arguments(self, ask, name=lambda k: k):
        """The question's arguments, for a chain in which state k is called `name(k)`."""
        function = {name(k): x for k, x in enumerate(self.f)}
        known = {
            "start": name(self.i),
            "state": name(self.j),
            "to": [name(k) for k in self.targets] if ask != "n_step" else name(self.j),
            "avoid": [name(k) for k in self.avoided],
            "between": [name(self.i), name(self.j)],
            "first": {name(k): x for k, x in enumerate(self.p[self.i])},
            "second": name(self.j),
            "steps": self.steps,
            "visits": self.steps,
            "values": function,
            "reward": function,
            "discount": "2/3",
            "damping": "2/3",
        }
        return {key: known[key] for key in ORACLES[ask][0]}

    def expected(self, ask):
        return ORACLES[ask][1](self)

    def laws(self, p=None):
        """From i, at the times 0 to `steps`."""
        found = [naive.identity(len(self.p))[self.i]]
        for _ in range(self.steps):
            found += naive.multiply(found[-1:], p or self.p)
        return found

    def pi(self):
        if len(naive.closed_classes(self.p)) > 1:
            raise NoAnswer
        return naive.time_average(self.p)[0]


def oracle(arguments=""):
    def register(function):
        ORACLES[function.__name__] = arguments.split(), function
        return function

    return register


def dot(a, b):
    return sum(x * y for x, y in zip(a, b))


def discounted_visits(p):
    return naive.visits([[x * Fraction(2, 3) for x in row] for row in p], range(len(p)))


def second_moments(p, to):
    """Of the hitting time, for the states from which it is surely finite: (2N - I)t."""
    times = naive.hitting_time(p, to)
    sure = [k for k, time in enumerate(times) if time not in (INF, 0)]
    rows = zip(sure, naive.visits(p, sure))
    return dict.fromkeys(to, 0) | {k: 2 * dot(row, [times[m] for m in sure]) - times[k] for k, row in rows}, times


@oracle("steps start to")
def n_step(d):
    return d.laws()[-1][d.j]


@oracle("steps start state")
def distribution(d):
    return n_step(d)


@oracle("steps values start")
def mean(d):
    return dot(d.laws()[-1], d.f)


@oracle("steps values start")
def variance(d):
    return dot(d.laws()[-1], [x * x for x in d.f]) - mean(d) ** 2


@oracle("to steps start")
def first_passage(d):
    within = [0, *(sum(law[k] for k in d.targets) for law in d.laws(naive.stopped(d.p, d.targets)))]
    return within[-1] - within[-2]


@oracle("to steps start")
def first_passage_tail(d):
    return 1 - sum(d.laws(naive.stopped(d.p, d.targets))[-1][k] for k in d.targets)


@oracle("to steps start")
def miss_probability(d):
    return first_passage_tail(d)


@oracle("to avoid start")
def hitting_probability(d):
    return naive.hitting_probability(d.p, d.targets, d.avoided)[d.i]


@oracle("to start")
def hitting_time(d):
    return naive.hitting_time(d.p, d.targets)[d.i]


@oracle("to start")
def hitting_time_variance(d):
    squares, times = second_moments(d.p, d.targets)
    return squares[d.i] - times[d.i] ** 2 if d.i in squares else INF


@oracle("start")
def absorption_time(d):
    states = naive.transient(d.p)
    return sum(naive.visits(d.p, states)[states.index(d.i)]) if d.i in states else 0


@oracle("state")
def return_probability(d):
    return naive.return_probability(d.p, d.j)


@oracle("state")
def return_time(d):
    return naive.return_time(d.p, d.j)


@oracle("state")
def return_time_variance(d):
    if d.j in naive.transient(d.p):
        return INF
    squares, times = second_moments(d.p, [d.j])
    moves = [(k, x) for k, x in enumerate(d.p[d.j]) if x]
    return sum(x * squares[k] for k, x in moves) - sum(x * times[k] for k, x in moves) ** 2


@oracle("state start")
def expected_visits(d):
    states = naive.transient(d.p)
    if not naive.reaches(d.p)[d.i][d.j]:
        return 0
    return naive.visits(d.p, states)[states.index(d.i)][states.index(d.j)] if d.j in states else INF


@oracle("state visits start")
def visit_probability(d):
    reach, back = naive.hitting_probability(d.p, [d.j])[d.i], naive.return_probability(d.p, d.j)
    return reach * back ** (d.steps - 1) * (1 - back) if d.steps else 1 - reach


@oracle("between")
def commute_time(d):
    both = naive.hitting_time(d.p, [d.j])[d.i], naive.hitting_time(d.p, [d.i])[d.j]
    return INF if INF in both else sum(both)


@oracle("between")
def graph_distance(d):
    return next((k for k in d.states if naive.power(d.p, k)[d.i][d.j]), INF)


@oracle("reward start")
def long_run_reward(d):
    return dot(naive.time_average(d.p)[d.i], d.f)


@oracle("reward discount start")
def discounted_reward(d):
    return dot(discounted_visits(d.p)[d.i], d.f)


@oracle("damping state")
def pagerank(d):
    return sum(row[d.j] for row in discounted_visits(d.p)) / (3 * len(d.p))


@oracle("steps start")
def variation_distance(d):
    return sum(abs(x - y) for x, y in zip(d.laws()[-1], d.pi())) / 2


@oracle("first second")
def distance_between(d):
    return sum(max(x - (k == d.j), 0) for k, x in enumerate(d.p[d.i]))


@oracle("start")
def cover_time(d):
    @cache
    def remaining(seen):
        """The mean time still to go from each state that has been seen."""
        if len(seen) == len(d.p):
            return dict.fromkeys(seen, 0)
        found = {}
        for k in seen:
            inside = [m for m in seen if naive.reaches(naive.stopped(d.p, set(d.states) - seen))[k][m]]
            exits = [[j for j, x in enumerate(d.p[m]) if x and j not in seen] for m in inside]
            onward = [[(d.p[m][j], remaining(seen | {j})[j]) for j in out] for m, out in zip(inside, exits)]
            trapped = any(set(closed) <= set(inside) for closed in naive.closed_classes(d.p))
            if trapped or any(time == INF for moves in onward for _, time in moves):
                found[k] = INF
            else:
                costs = [1 + sum(x * time for x, time in moves) for moves in onward]
                found[k] = dot(naive.visits(d.p, inside)[inside.index(k)], costs)
        return found

    time = remaining(frozenset([d.i]))[d.i]
    if time != INF and naive.transient(d.p):
        raise NoAnswer
    return time
