"""Counts of paths by unit steps from the origin of the integer lattice."""

from collections.abc import Sequence
from functools import lru_cache
from math import comb
from operator import add


def line_paths(length: int, end: int) -> int:
    return comb(length, (length + end) // 2) if abs(end) <= length and (length + end) % 2 == 0 else 0


@lru_cache(maxsize=32)
def lattice_paths(longest: int, end: tuple[int, ...]) -> Sequence[int]:
    """The number of paths to the point, for each length up to the longest.

    >>> lattice_paths(4, (0, 0))
    (1, 0, 4, 0, 36)
    """
    along = [line_paths(length, end[0]) for length in range(longest + 1)]
    if len(end) == 1:
        return tuple(along)
    across, counts, choices = lattice_paths(longest, end[1:]), [], [1]
    for length in range(longest + 1):
        counts.append(sum(choices[s] * across[length - s] * along[s] for s in range(abs(end[0]), length + 1, 2)))
        choices = list(map(add, [0, *choices], [*choices, 0]))
    return tuple(counts)


def first_closings(closed: Sequence[int]) -> list[int]:
    """From the numbers of closed paths of each length, those that meet their start only at their ends."""
    first = [0] * len(closed)
    for length in range(2, len(closed), 2):
        first[length] = closed[length] - sum(first[s] * closed[length - s] for s in range(2, length, 2))
    return first
