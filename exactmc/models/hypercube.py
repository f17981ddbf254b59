"""The walk on a cube of any dimension, whose symmetry some questions use."""

from exactmc.algebra.scalars import ONE
from exactmc.algebra.sparse import Vector, without_zeros
from exactmc.models.walk import RandomWalk


class Hypercube(RandomWalk):
    """The vertex at position i is the binary numeral of i, and its neighbours differ from it in one digit."""

    @property
    def dimension(self) -> int:
        return len(self).bit_length() - 1

    def distance_rows(self) -> list[Vector]:
        """The chain of the number of digits in which the walk differs from a fixed vertex."""
        size = self.dimension
        return [without_zeros({k - 1: ONE * k / size, k + 1: ONE * (size - k) / size}) for k in range(size + 1)]
