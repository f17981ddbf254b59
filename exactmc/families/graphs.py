"""Simple random walks on graphs with a name. The vertices are numbered from 0."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Annotated, Any

from exactmc.algebra.scalars import ONE
from exactmc.errors import TooLarge
from exactmc.families.frame import Assume, Initial, family
from exactmc.families.rules import Rule, numbered_chain, read_rule, refuse_initial
from exactmc.models.any_size import AnySizeCompleteGraph, AnySizeLine, Moves
from exactmc.models.chain import MarkovChain
from exactmc.models.tables import check_size
from exactmc.notation.entries import read_count

MAX_COMPLETE_GRAPH = 2000

Size = Annotated[object, "the number of vertices: a number, or a letter such as n"]


def _walk(
    rule: Rule, size: int, neighbours: Callable[[int], Sequence[int]], initial: object, assume: object
) -> MarkovChain:
    check_size(size)
    rows = (dict.fromkeys(near, ONE / len(near)) for near in map(neighbours, range(size)))
    return numbered_chain(list(rows), rule, initial, assume)


@family
def complete_graph(size: Size, initial: Initial = None, assume: Assume = None) -> Any:
    """The walk on the graph in which every two vertices are joined.

    >>> complete_graph(3).matrix.tolist()
    [[0, 1/2, 1/2], [1/2, 0, 1/2], [1/2, 1/2, 0]]
    """
    rule = read_rule(size, "the size", [], assume, least=2)
    if rule.has_letter:
        refuse_initial(initial)
        return AnySizeCompleteGraph(rule.size - 1, rule.known, partial(complete_graph, size, None))
    count = read_count(rule.size, "the size")
    if count > MAX_COMPLETE_GRAPH:
        raise TooLarge(f"a complete graph may have at most {MAX_COMPLETE_GRAPH:,} vertices; try size n", at=size)
    return _walk(rule, count, lambda u: [v for v in range(count) if v != u], initial, assume)


@family
def path_graph(size: Size, initial: Initial = None, assume: Assume = None) -> Any:
    """The walk on vertices in a row, each joined to the next.

    >>> path_graph(3).matrix.tolist()
    [[0, 1, 0], [1/2, 0, 1/2], [0, 1, 0]]
    """
    rule = read_rule(size, "the size", [], assume, least=2)
    if rule.has_letter:
        refuse_initial(initial)
        return AnySizeLine(
            rule.size - 1, Moves(ONE / 2, ONE / 2, ONE, ONE), rule.known, partial(path_graph, size, None)
        )
    count = read_count(rule.size, "the size")
    return _walk(rule, count, lambda u: [v for v in (u - 1, u + 1) if 0 <= v < count], initial, assume)
