"""Long products of a few matrices, in the order that a word spells: their sums, and their largest terms."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Any, NamedTuple, TypeAlias

from flint import fmpz

from exactmc.algebra.scalars import ONE, Rational, Scalar, common_denominator, is_rational, total
from exactmc.algebra.sparse import Matrix, Row, Vector, vector_times

Largest: TypeAlias = Callable[[Sequence[Any]], Any]
Pointers: TypeAlias = Mapping[int, Sequence[int]]

_WIDEST_IN_TREE = 40
_SPARE_BITS = 256


class Heaviest(NamedTuple):
    """The largest term, the indices at which it ends, and for each letter the best ways into each index."""

    weight: Scalar
    ends: Sequence[int]
    pointers: Sequence[Pointers]


@dataclass(frozen=True)
class Word:
    """The product of `matrices[letter]` over the letters. The matrices are square, with no negative entries."""

    matrices: Mapping[Any, Matrix]
    letters: Sequence[Any]

    def __getitem__(self, stretch: slice) -> "Word":
        return Word(self.matrices, self.letters[stretch])

    def transpose(self) -> "Word":
        return Word({letter: matrix.transpose() for letter, matrix in self.matrices.items()}, self.letters[::-1])

    @cached_property
    def cleared(self) -> tuple[dict[Any, Matrix], Scalar]:
        """The matrices without denominators, which spares a gcd per operation, and the factor that this puts in."""
        scales = {letter: common_denominator(matrix.entries()) for letter, matrix in self.matrices.items()}
        whole = {letter: matrix * scales[letter] for letter, matrix in self.matrices.items()}
        return whole, _tree([ONE, *(scales[letter] for letter in self.letters)])

    def _is_rational(self, row: Row) -> bool:
        return is_rational(row.values()) and all(is_rational(matrix.entries()) for matrix in self.matrices.values())

    def _stepwise(self, row: Row) -> tuple[Vector, Scalar]:
        (whole, scale), first = self.cleared, common_denominator(row.values())
        result = Vector(row) * first
        for letter in self.letters:
            result = vector_times(result, whole[letter].rows)
        return result, scale * first

    def _fastest(self, row: Row) -> tuple[Vector, Scalar]:
        """The row times the product, as numerators and their denominator."""
        width = max((matrix.width for matrix in self.matrices.values()), default=0)
        if width > _WIDEST_IN_TREE or len(self.letters) <= width**2 or not self._is_rational(row):
            return self._stepwise(row)
        whole, scale = self.cleared
        dense = {letter: matrix.to_flint().numer_denom()[0] for letter, matrix in whole.items()}
        start, first = Matrix([row], width).to_flint().numer_denom()
        (entries,) = _tree([start, *(dense[letter] for letter in self.letters)]).tolist()
        return Vector({j: Rational(entry) for j, entry in enumerate(entries) if entry}), scale * Rational(first)

    def after(self, row: Row, stepwise: bool = False) -> Vector:
        """The row times the product. `stepwise` takes one letter at a time, which is slower but plainly right."""
        result, scale = self._stepwise(row) if stepwise else self._fastest(row)
        return result * (ONE / scale)

    def total_after(self, row: Row) -> Scalar:
        """The sum of the entries of `after`, for the price of one long gcd."""
        result, scale = self._fastest(row)
        return total(result.values()) / scale

    def heaviest(self, row: Row, largest: Largest) -> Heaviest:
        """The largest term in the row times the product, which must not be 0. `largest` chooses among formulas."""
        (whole, scale), first = self.cleared, common_denominator(row.values())
        rational = self._is_rational(row)
        bare: Any = (lambda value: value.p) if rational else (lambda value: value)
        choose: Largest = max if rational else largest
        columns = {
            letter: [[(i, bare(x)) for i, x in column.items()] for column in matrix.transpose().rows]
            for letter, matrix in whole.items()
        }
        weights = {i: bare(row[i] * first) for i in sorted(row)}
        pointers, stripped, limit = [], [fmpz(1)], _SPARE_BITS
        for letter in self.letters:
            arrived, back = {}, {}
            for j, column in enumerate(columns[letter]):
                if offers := {i: weights[i] * x for i, x in column if i in weights}:
                    best = arrived[j] = choose(list(offers.values()))
                    back[j] = [i for i, offer in offers.items() if offer == best]
            weights = arrived
            pointers.append(back)
            # Terms that began alike share a factor. Where they do not, the limit doubles, so few gcds are wasted.
            if rational and max(weights.values()).bit_length() > limit:
                stripped.append(reduce(fmpz.gcd, weights.values()))
                weights = {j: weight // stripped[-1] for j, weight in weights.items()}
                limit = 2 * max(weights.values()).bit_length() + _SPARE_BITS
        best = choose(list(weights.values()))
        ends = [j for j, weight in weights.items() if weight == best]
        return Heaviest(best * Rational(_tree(stripped)) / (scale * first), ends, pointers)


def _tree(factors: list[Any]) -> Any:
    """The product in pairs, so that long numbers meet only a few times."""
    while len(factors) > 1:
        factors = [a * b for a, b in zip(factors[::2], factors[1::2])] + factors[len(factors) // 2 * 2 :]
    return factors[0]


def traced(ends: Sequence[int], pointers: Sequence[Pointers], most: int) -> tuple[tuple[tuple[int, ...], ...], int]:
    """The first few walks that the pointers trace back from the ends, in dictionary order, and the number of all."""
    counts = dict.fromkeys(ends, 1)
    onward: list[dict[int, list[int]]] = []
    for back in reversed(pointers):
        following: dict[int, list[int]] = {}
        for j in sorted(counts):
            for i in back[j]:
                following.setdefault(i, []).append(j)
        counts = {i: sum(counts[j] for j in targets) for i, targets in following.items()}
        onward.append(following)
    onward.reverse()
    walks: list[tuple[int, ...]] = []
    walk: list[int] = []
    waiting = [(0, i) for i in sorted(counts, reverse=True)]
    while waiting and len(walks) < most:
        depth, i = waiting.pop()
        walk[depth:] = [i]
        if depth == len(onward):
            walks.append(tuple(walk))
        else:
            waiting += [(depth + 1, j) for j in reversed(onward[depth][i])]
    return tuple(walks), sum(counts.values())
