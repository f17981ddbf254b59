"""The vectors v, vA, vA², ..., as far as the first that the earlier ones span."""

from collections.abc import Iterator

from exactmc.algebra.scalars import ONE
from exactmc.algebra.sparse import Row, Rows, Vector, vector_times


def orbit(start: Row, rows: Rows) -> Iterator[tuple[Vector, Vector | None]]:
    """Each vector with None, and the last with its coefficients as a combination of those before it."""
    basis: list[tuple[int, Vector, Vector]] = []
    vector = Vector(start)
    while True:
        rest, combination = vector, Vector()
        for pivot, reduced, made_of in basis:
            if factor := rest.get(pivot):
                rest, combination = rest + reduced * -factor, combination + made_of * factor
        yield vector, None if rest else combination
        if not rest:
            return
        pivot = min(rest)
        scale = ONE / rest[pivot]
        basis.append((pivot, rest * scale, (combination * -ONE + {len(basis): ONE}) * scale))
        vector = vector_times(vector, rows)
