"""Scalars to and from SymPy. Building SymPy objects can cost more than solving, so convert only what is read."""

from collections.abc import Iterable
from typing import Any

import sympy
from flint import fmpq
from sympy.printing.str import StrPrinter

from exactmc.algebra.digits import digits
from exactmc.algebra.scalars import (
    Polynomial,
    RationalFunction,
    Scalar,
    parameter,
    product,
    total,
)
from exactmc.errors import InputError, shortened

# Factors of longer polynomials would help no reader, and can take long to find.
_LONGEST_FACTORED = 60


class NotRational(InputError):
    """An expression that is no ratio of polynomials with rational coefficients."""


def from_sympy(expression: sympy.Basic, among: Iterable[str] = ()) -> Scalar:
    names = {*among, *(symbol.name for symbol in expression.free_symbols)}

    def convert(node: Any) -> Scalar:
        if node.is_Rational:
            return fmpq(node.p, node.q)
        if node.is_Symbol:
            return parameter(node.name, names)
        if node.is_Add:
            return total(map(convert, node.args))
        if node.is_Mul:
            return product(map(convert, node.args))
        if node.is_Pow and node.exp.is_Integer:
            return convert(node.base) ** int(node.exp)
        raise NotRational(f"{shortened(plain(node))} is neither a rational number nor a ratio of polynomials")

    try:
        return convert(expression)
    except ZeroDivisionError:
        raise InputError("division by zero") from None


def to_sympy(value: Scalar) -> sympy.Expr:
    """The value in the form that a person would write: factored where that is shorter, and 1 - p, not -(p - 1).

    >>> a, b = parameter("a"), parameter("b")
    >>> to_sympy((a - 1) / (a * b - 1))
    (1 - a)/(-a*b + 1)
    """
    if not isinstance(value, RationalFunction):
        return sympy.Rational.from_coprime_ints(int(value.p), int(value.q))
    (top, above), (bottom, below) = _readable_factors(value.above), _readable_factors(value.below)
    constant = fmpq(top, bottom)
    factors = [*above, *((factor, -power) for factor, power in below)]
    if constant < 0:
        for position, (factor, power) in enumerate(factors):
            if power % 2 and any(coefficient < 0 for coefficient in factor.coeffs()):
                constant, factors[position] = -constant, (-factor, power)
                break
    return sympy.Mul(to_sympy(constant), *(_expanded(factor) ** power for factor, power in factors))


def _readable_factors(polynomial: Polynomial) -> tuple[Any, list[tuple[Polynomial, int]]]:
    context = polynomial.context()
    constant, rest = polynomial.primitive()
    monomial = rest.term_content()
    rest = rest / monomial
    factors = [(rest, 1)]
    if 2 < len(rest) <= _LONGEST_FACTORED or (len(rest) == 2 and rest.total_degree() <= 2):
        sign, split = rest.factor()
        if sum(len(factor) for factor, _ in split) < len(rest) + (len(rest) == 4 and rest.total_degree() == 2):
            constant, factors = constant * sign, [(factor, int(power)) for factor, power in split]
    oriented = [(x, int(power)) for x, power in zip(context.gens(), monomial.degrees()) if power]
    for factor, power in factors:
        if factor.coeffs()[-1] < 0:
            constant, factor = constant * (-1) ** power, -factor
        if not factor.is_one():
            oriented.append((factor, power))
    return constant, oriented


def _expanded(polynomial: Polynomial) -> sympy.Expr:
    symbols = [sympy.Symbol(name) for name in polynomial.context().names()]
    return sympy.Add(
        *(
            sympy.Mul(int(coefficient), *(x ** int(power) for x, power in zip(symbols, powers) if power))
            for powers, coefficient in polynomial.terms()
        )
    )


class _PlainPrinter(StrPrinter):
    def _print_Integer(self, number: sympy.Integer) -> str:
        return digits(number.p)

    def _print_int(self, number: int) -> str:
        return digits(number)

    def _print_Rational(self, number: sympy.Rational) -> str:
        return digits(number.p) if number.q == 1 else f"{digits(number.p)}/{digits(number.q)}"

    def _print_RootSum(self, root_sum: sympy.RootSum) -> str:
        # With parameters among the coefficients, SymPy reads the sum back only if the variable is named.
        arguments = root_sum.args if root_sum.poly.free_symbols else root_sum.args[:2]
        return f"RootSum({', '.join(map(self._print, arguments))})"


def plain(value: Scalar | sympy.Basic) -> str:
    """The value in SymPy's `str` syntax, however many digits it has."""
    if isinstance(value, fmpq):
        return str(value)
    return str(_PlainPrinter().doprint(to_sympy(value) if isinstance(value, RationalFunction) else value))
