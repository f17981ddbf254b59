"""Scalars: rational numbers, and rational functions of named parameters.

Both kinds mix freely under the arithmetic operators. A rational function is always in lowest terms and never
constant, so `==` decides equality and `not x` decides whether x is identically zero.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import reduce
from math import prod
from typing import Any, TypeAlias

from flint import fmpq, fmpz, fmpz_mpoly, fmpz_mpoly_ctx

from exactmc.errors import TooLarge

Rational = fmpq
Polynomial = fmpz_mpoly
ZERO, ONE = fmpq(0), fmpq(1)

MAX_TERM_PRODUCTS = 20_000_000
MAX_DEGREE = 10_000
MAX_BITS = 20_000_000


def ring(names: Iterable[str]) -> fmpz_mpoly_ctx:
    return fmpz_mpoly_ctx.get(tuple(sorted(set(names))), "deglex")


def times(a: Polynomial, b: Polynomial) -> Polynomial:
    """a·b, refused when expanding it would take minutes and gigabytes."""
    if len(a) * len(b) > MAX_TERM_PRODUCTS:
        raise TooLarge("the formulas grow too large to expand; give some of the parameters values")
    return a * b


class RationalFunction:
    """A quotient of integer polynomials, in lowest terms, whose denominator has a positive leading coefficient."""

    __slots__ = ("above", "below")

    def __init__(self, above: Polynomial, below: Polynomial) -> None:
        self.above = above
        self.below = below

    def _aligned(self, other: Operand) -> tuple[Polynomial, Polynomial, Polynomial, Polynomial]:
        context = self.above.context()
        if isinstance(other, RationalFunction) and other.above.context() is not context:
            context = ring(context.names() + other.above.context().names())
            return *parts(self, context), *parts(other, context)
        return self.above, self.below, *parts(other, context)

    def __add__(self, other: Operand) -> Scalar:
        if not isinstance(other, _OPERANDS):
            return NotImplemented
        if not other:
            return self
        a, b, c, d = self._aligned(other)
        if b == d:
            return quotient(a + c, b)
        shared = b.gcd(d)
        b = b / shared
        above = times(a, d / shared) + times(c, b)
        shared = above.gcd(shared)
        return _from_lowest_terms(above / shared, times(b, d / shared))

    def __mul__(self, other: Operand) -> Scalar:
        if not isinstance(other, _OPERANDS):
            return NotImplemented
        if other == ONE:
            return self
        a, b, c, d = self._aligned(other)
        if b.is_one() and d.is_one():
            return _from_lowest_terms(times(a, c), b)
        first, second = a.gcd(d), c.gcd(b)
        return _from_lowest_terms(times(a / first, c / second), times(b / second, d / first))

    __radd__ = __add__
    __rmul__ = __mul__

    def __neg__(self) -> RationalFunction:
        return RationalFunction(-self.above, self.below)

    def __sub__(self, other: Operand) -> Scalar:
        return self + -other

    def __rsub__(self, other: Operand) -> Scalar:
        return -self + other

    def __truediv__(self, other: Operand) -> Scalar:
        return self * (ONE / other)

    def __rtruediv__(self, other: Operand) -> Scalar:
        return _from_lowest_terms(self.below, self.above) * other

    def __pow__(self, exponent: int) -> Scalar:
        if exponent < 0:
            return (ONE / self) ** -exponent
        if exponent < 2:
            return self if exponent else ONE
        if exponent * degree(self) > MAX_DEGREE:
            raise TooLarge(f"a power of degree over {MAX_DEGREE:,} in the parameters is too large")
        half: Any = self ** (exponent // 2)
        above, below = times(half.above, half.above), times(half.below, half.below)
        if exponent % 2:
            above, below = times(above, self.above), times(below, self.below)
        return RationalFunction(above, below)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, RationalFunction):
            return False
        a, b, c, d = self._aligned(other)
        return a == c and b == d

    def __hash__(self) -> int:
        # The coefficients, unlike the exponents, do not depend on which ring holds the polynomials.
        return hash((parameters([self]), *map(int, self.above.coeffs()), *map(int, self.below.coeffs())))

    def __repr__(self) -> str:
        return f"({self.above})/({self.below})"

    def __reduce__(self) -> tuple[Any, ...]:
        return _from_terms, (self.above.context().names(), self.above.to_dict(), self.below.to_dict())


Scalar: TypeAlias = fmpq | RationalFunction
Operand: TypeAlias = fmpq | RationalFunction | int
_OPERANDS = (fmpq, RationalFunction, int)


def _from_terms(names: tuple[str, ...], above: Any, below: Any) -> RationalFunction:
    return RationalFunction(ring(names).from_dict(above), ring(names).from_dict(below))


def _from_lowest_terms(above: Polynomial, below: Polynomial) -> Scalar:
    if above.is_zero():
        return ZERO
    if above.is_constant() and below.is_constant():
        return fmpq(above.leading_coefficient(), below.leading_coefficient())
    return RationalFunction(-above, -below) if below.leading_coefficient() < 0 else RationalFunction(above, below)


def quotient(above: Polynomial, below: Polynomial) -> Scalar:
    if below.is_one():
        return _from_lowest_terms(above, below)
    shared = above.gcd(below)
    return _from_lowest_terms(above / shared, below / shared)


def whole(polynomial: Polynomial) -> Scalar:
    return _from_lowest_terms(polynomial, polynomial.context().constant(1))


def parts(value: Operand, context: fmpz_mpoly_ctx) -> tuple[Polynomial, Polynomial]:
    """The numerator and denominator, as members of the given ring."""
    if not isinstance(value, RationalFunction):
        return context.constant(value.numerator), context.constant(value.denominator)
    if value.above.context() is context:
        return value.above, value.below
    return value.above.project_to_context(context), value.below.project_to_context(context)


def ring_of(values: Iterable[Scalar]) -> fmpz_mpoly_ctx:
    contexts = {value.above.context() for value in values if isinstance(value, RationalFunction)}
    return ring(name for context in contexts for name in context.names())


def parameter(name: str, among: Iterable[str] = ()) -> RationalFunction:
    """The parameter of that name. Naming the ones it will meet saves converting between rings later."""
    context = ring([name, *among])
    return RationalFunction(context.gen(context.variable_to_index(name)), context.constant(1))


def parameters(values: Iterable[object]) -> tuple[str, ...]:
    """The names that occur in the values, sorted."""
    names: set[str] = set()
    for value in values:
        if isinstance(value, RationalFunction):
            degrees = zip(value.above.context().names(), value.above.degrees(), value.below.degrees())
            names.update(name for name, above, below in degrees if above > 0 or below > 0)
    return tuple(sorted(names))


def is_rational(values: Iterable[object]) -> bool:
    return RationalFunction not in map(type, values)


def numerator(value: Scalar) -> Scalar:
    return whole(value.above) if isinstance(value, RationalFunction) else fmpq(value.p)


def denominator(value: Scalar) -> Scalar:
    return whole(value.below) if isinstance(value, RationalFunction) else fmpq(value.q)


def degree(value: Scalar) -> int:
    if isinstance(value, RationalFunction):
        return int(max(value.above.total_degree(), value.below.total_degree()))
    return 0


def bulk(value: Scalar) -> int:
    """Roughly how many characters it takes to write the value."""
    if isinstance(value, RationalFunction):
        return 5 * (len(value.above) + len(value.below))
    return 1 + value.height_bits() * 3 // 5


def common_denominator(values: Iterable[Scalar]) -> Scalar:
    listed: list[Any] = list(values)
    if is_rational(listed):
        common = fmpz(1)
        for value in listed:
            if common % value.q:
                common = common.lcm(value.q)
        return fmpq(common)
    context = ring_of(listed)
    return whole(polynomial_lcm(parts(value, context)[1] for value in listed))


def polynomial_lcm(polynomials: Iterable[Polynomial]) -> Polynomial:
    return reduce(lambda a, b: a if b.is_one() or a == b else times(a, b / a.gcd(b)), polynomials)


def total(values: Iterable[Scalar]) -> Scalar:
    return sum(values, ZERO)


def product(values: Iterable[Scalar]) -> Scalar:
    return prod(values, start=ONE)


def substitute(value: Scalar, point: Mapping[str, Scalar]) -> Scalar:
    """The value with some parameters replaced. Raises ZeroDivisionError at a pole."""
    if not isinstance(value, RationalFunction) or not any(name in point for name in parameters([value])):
        return value
    names = value.above.context().names()
    images = [point[name] if name in point else parameter(name, names) for name in names]

    def image(polynomial: Polynomial) -> Scalar:
        return total(
            fmpq(coefficient) * product(x ** int(power) for x, power in zip(images, powers) if power)
            for powers, coefficient in polynomial.terms()
        )

    return image(value.above) / image(value.below)


def coefficients(value: Scalar, name: str) -> list[Scalar]:
    """The coefficients, lowest power first, of a value that is a polynomial in `name`."""
    if not isinstance(value, RationalFunction) or name not in parameters([value]):
        return [value]
    context = value.above.context()
    position = context.variable_to_index(name)
    terms: list[dict[tuple[int, ...], Any]] = [{} for _ in range(value.above.degrees()[position] + 1)]
    for powers, coefficient in value.above.terms():
        terms[powers[position]][(*powers[:position], 0, *powers[position + 1 :])] = coefficient
    return [quotient(context.from_dict(part), value.below) for part in terms]


def horner(lowest_first: Iterable[Scalar], x: Scalar) -> Scalar:
    value: Scalar = ZERO
    for coefficient in reversed(list(lowest_first)):
        value = value * x + coefficient
    return value


def factorise(value: Scalar) -> tuple[fmpq, list[tuple[RationalFunction, int]]]:
    """A constant, and irreducible polynomials with their powers (negative ones for the denominator)."""
    if not isinstance(value, RationalFunction):
        return value, []
    one = value.above.context().constant(1)
    (top, above), (bottom, below) = value.above.factor(), value.below.factor()
    signed = [*above, *((factor, -power) for factor, power in below)]
    return fmpq(top, bottom), [(RationalFunction(factor, one), int(power)) for factor, power in signed]


def fresh_name(preferred: Iterable[str], taken: Iterable[str]) -> str:
    """The first of the preferred names that is free, or else a numbered one."""
    used, choices = set(taken), list(preferred)
    numbered = (f"{choices[0]}{k}" for k in range(len(used) + 1))
    return next(name for name in (*choices, *numbered) if name not in used)
