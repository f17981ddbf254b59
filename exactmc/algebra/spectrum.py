"""Characteristic and minimal polynomials, in irreducible factors.

A polynomial in one variable is the tuple of its coefficients, lowest power first; factors are monic.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

from exactmc.algebra.dense import determinant
from exactmc.algebra.graphs import components
from exactmc.algebra.scalars import (
    ONE,
    Rational,
    Scalar,
    coefficients,
    factorise,
    fresh_name,
    horner,
    is_rational,
    parameter,
    parameters,
    product,
)
from exactmc.algebra.sparse import Matrix

Coefficients: TypeAlias = tuple[Scalar, ...]
Factors: TypeAlias = Mapping[Coefficients, int]


def characteristic_factors(matrix: Matrix) -> Factors:
    found: Counter[Coefficients] = Counter()
    for block in components(matrix.rows, range(matrix.height)):
        square = matrix.select(block, block)
        if is_rational(square.entries()):
            found.update(_rational_factors(square.to_flint().charpoly()))
        else:
            names = parameters(square.entries())
            x = fresh_name("x", names)
            polynomial = determinant(Matrix.identity(len(block)) * parameter(x, names) + -square)
            found.update(factors_in(polynomial, x))
    return _ordered(found)


def factors_in(polynomial: Scalar, name: str) -> dict[Coefficients, int]:
    split = ((coefficients(factor, name), power) for factor, power in factorise(polynomial)[1])
    return {_monic(factor): power for factor, power in split if len(factor) > 1}


def minimal_factors(matrix: Matrix) -> Factors:
    if is_rational(matrix.entries()):
        return _ordered(_rational_factors(matrix.to_flint().minpoly()))
    factors = dict(characteristic_factors(matrix))
    for factor in factors:
        while factors[factor] > 1 and annihilates(factors | {factor: factors[factor] - 1}, matrix):
            factors[factor] -= 1
    return factors


def annihilates(factors: Factors, matrix: Matrix) -> bool:
    identity = Matrix.identity(matrix.height)
    value = identity
    for coefficient in reversed(expanded(factors)[:-1]):
        value = value * matrix + identity * coefficient
    return not any(value.rows)


def expanded(factors: Factors) -> Coefficients:
    x = fresh_name("x", parameters(c for factor in factors for c in factor))
    return tuple(coefficients(product(horner(factor, parameter(x)) ** power for factor, power in factors.items()), x))


def _rational_factors(polynomial: Any) -> dict[Coefficients, int]:
    return {_monic(factor.coeffs()): int(power) for factor, power in polynomial.factor()[1]}


def _monic(factor: Iterable[Scalar]) -> Coefficients:
    *lower, leading = factor
    return (*(coefficient / leading for coefficient in lower), ONE)


def _ordered(factors: Factors) -> Factors:
    """Low degrees first and, among rational roots, large ones first: the order in which people list them."""

    def rank(factor: Coefficients) -> tuple[int, bool, Any]:
        known = isinstance(factor[0], Rational)
        return len(factor), not known, factor[0] if known else 0

    return {factor: factors[factor] for factor in sorted(factors, key=rank)}
