"""Products of recurrent sequences, which are recurrent too: their roots are the products of the roots."""

from exactmc.algebra.recurrences import RecurrentSequence, fit, order_of
from exactmc.algebra.scalars import ONE
from exactmc.algebra.sparse import Matrix, Row
from exactmc.algebra.spectrum import expanded, minimal_factors
from exactmc.errors import TooLarge

MAX_SQUARED_ORDER = 8
MAX_SYMBOLIC_SQUARED_ORDER = 4


def less_square(first: RecurrentSequence, second: RecurrentSequence) -> RecurrentSequence:
    """The sequence first(n) - second(n)²."""
    size = order_of(second.factors)
    if not size:
        return first
    if size > (MAX_SYMBOLIC_SQUARED_ORDER if second.parameters else MAX_SQUARED_ORDER):
        raise TooLarge("the square of this closed form is too long; give a number of steps")
    last = {j: -c for j, c in enumerate(expanded(second.factors)[:-1]) if c}
    shift: list[Row] = [*({i + 1: ONE} for i in range(size - 1)), last]
    pairs = [{j * size + k: x * y for j, x in a.items() for k, y in b.items()} for a in shift for b in shift]
    factors = dict(minimal_factors(Matrix(pairs, size * size)))
    factors |= {factor: max(power, factors.get(factor, 0)) for factor, power in first.factors.items()}
    count = order_of(factors)
    return fit(factors, Matrix.from_lists(([a - b * b] for a, b in zip(first.terms(count), second.terms(count))), 1))[0]
