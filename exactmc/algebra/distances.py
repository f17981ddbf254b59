"""Absolute values, maxima and 1-norms of scalars, whose signs a region must settle."""

from collections.abc import Sequence

from exactmc.algebra.convert import plain
from exactmc.algebra.region import Region
from exactmc.algebra.scalars import ZERO, Rational, Scalar, total
from exactmc.algebra.sparse import Matrix, Row
from exactmc.errors import InputError, shortened


def is_negative(value: Scalar, region: Region) -> bool:
    if isinstance(value, Rational):
        return bool(value < 0)
    if (sign := region.sign(value)) is None:
        raise InputError(
            f"the answer depends on the sign of {shortened(plain(value))}; assume one, or give the parameters values"
        )
    return sign < 0


def magnitude(value: Scalar, region: Region) -> Scalar:
    return -value if is_negative(value, region) else value


def position_of_largest(values: Sequence[Scalar], region: Region) -> int:
    best = 0
    for k, value in enumerate(values):
        if is_negative(values[best] - value, region):
            best = k
    return best


def one_norm(first: Row, second: Row, region: Region) -> Scalar:
    """Of the difference."""
    return total(magnitude(first.get(j, ZERO) - second.get(j, ZERO), region) for j in first.keys() | second.keys())


def farthest_row(matrix: Matrix, target: Row, region: Region) -> tuple[int, Scalar]:
    """The first row that is farthest from the target, and the 1-norm of their difference."""
    norms = [one_norm(row, target, region) for row in matrix.rows]
    position = position_of_largest(norms, region)
    return position, norms[position]


def longest_bits(matrix: Matrix) -> int:
    return max((x.height_bits() for x in matrix.entries() if isinstance(x, Rational)), default=0)
