"""Chains on 0, 1, ..., N that move by at most one at each step."""

from collections.abc import Callable
from typing import Annotated

from exactmc.algebra.scalars import ONE, ZERO, Scalar
from exactmc.errors import blaming
from exactmc.families.frame import Assume, Initial, family
from exactmc.models.chain import MarkovChain, as_given
from exactmc.models.tables import check_size
from exactmc.notation.entries import EntryReader, read_count


def _line(
    top: int, up: Callable[[int], Scalar], down: Callable[[int], Scalar], initial: object, assume: object
) -> MarkovChain:
    check_size(top + 1)
    rows = []
    for i in range(top + 1):
        rise, fall = up(i) if i < top else ZERO, down(i) if i else ZERO
        rows.append({j: p for j, p in ((i - 1, fall), (i, ONE - rise - fall), (i + 1, rise)) if p})
    return MarkovChain(as_given(rows), initial=initial, assume=assume)


@family
def queue(
    capacity: Annotated[object, "the greatest length"],
    arrival: Annotated[object, "the probability that the queue grows by one, unless it is full"],
    service: Annotated[object, "the probability that it shrinks by one, unless it is empty"],
    initial: Initial = None,
    assume: Assume = None,
) -> MarkovChain:
    """A bounded queue in discrete time, on the lengths 0 to capacity.

    >>> queue(2, "1/4", "1/2").matrix.tolist()
    [[3/4, 1/4, 0], [1/2, 1/4, 1/4], [0, 1/2, 1/2]]
    """
    read = EntryReader()
    up, down = read(arrival), read(service)
    with blaming(arrival, "in the queue"):
        model = _line(read_count(capacity, "the capacity"), lambda _: up, lambda _: down, initial, assume)
    return model.with_symbols(read.symbols)
