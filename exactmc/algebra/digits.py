"""Numbers to and from decimal digits, at any length: Python's own int refuses more than 4,300."""

from flint import fmpq, fmpz

from exactmc.algebra.scalars import Rational


def digits(number: int | fmpz) -> str:
    return str(fmpz(number))


def from_digits(text: str, exponent: int = 0) -> Rational:
    """The number with these digits, which may be of any script, times a power of ten."""
    if not text.isascii():
        text = "".join(str(int(digit)) for digit in text)
    return fmpq(fmpz(text.lstrip("0") or "0")) * fmpq(10) ** exponent


def magnitude(value: Rational) -> int:
    """The exponent e with 10^e <= |value| < 10^(e+1)."""
    exponent = (value.p.bit_length() - value.q.bit_length() - 1) * 30103 // 100000 - 1
    while abs(value) >= fmpq(10) ** (exponent + 1):
        exponent += 1
    while abs(value) < fmpq(10) ** exponent:
        exponent -= 1
    return exponent


def rounded(value: Rational, significant: int) -> tuple[str, int, bool]:
    """|value| rounded half up: its digits, the power of ten of the first, and whether nothing was lost.

    >>> rounded(fmpq(5, 6), 3), rounded(fmpq(9996, 100), 3)
    (('833', -1, False), ('100', 2, False))
    """
    exponent = magnitude(value)
    scaled = abs(value) * fmpq(10) ** (significant - 1 - exponent)
    text = digits((scaled + fmpq(1, 2)).floor())
    return text[:significant], exponent + len(text) - significant, scaled.q == 1
