"""Formulas as LaTeX."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from math import inf

from exactmc.derivation import layout as lay
from exactmc.derivation.layout import (
    Array,
    Digits,
    Fence,
    Fraction,
    Function,
    Layout,
    Letter,
    Radical,
    Run,
    Scripts,
    Sign,
    Variable,
    Word,
)
from exactmc.render.latex_text import MATH_SIGNS, escape
from exactmc.render.width import is_tall, width

_SIGNS = MATH_SIGNS | {"|": r"\mid", "…": r"\dots", "Σ": r"\sum", "Π": r"\prod", "": r"\,"}
_BRACKETS = {"{": r"\{", "}": r"\}", "⌊": r"\lfloor ", "⌋": r"\rfloor ", "⌈": r"\lceil ", "⌉": r"\rceil "}
_BUILT_IN_FUNCTIONS = {"cos", "sin", "tan", "arccos", "arcsin", "arctan", "ln", "det", "lim", "max", "min", "gcd"}
_DIGITS_PER_PIECE = 10
# A matrix is shrunk to fit only while it stays readable.
_MOST_SHRINKING = 1.7


def _upright(text: str) -> str:
    return rf"\text{{{escape(text)}}}"


@dataclass(frozen=True)
class LatexMaths:
    """A printer. No unbreakable piece of its output is wider than `room` ems, if the formula may break at all."""

    room: float = inf
    upright: Callable[[str], str] = _upright
    plain_tex: bool = True
    """Whether \\bordermatrix exists, which it does not in MathJax or KaTeX."""

    def __call__(self, layout: Layout) -> str:
        if self.room < inf and width(layout) > self.room / 2:
            return self._breakable(layout)
        return replace(self, room=inf)._whole(layout)

    def _whole(self, layout: Layout) -> str:
        match layout:
            case Digits(text):
                return text
            case Variable(name) | Letter(name):
                if len(name) == 1 and (name.isascii() or name in MATH_SIGNS):
                    return MATH_SIGNS.get(name, name)
                return (
                    rf"\{'mathit' if isinstance(layout, Variable) else 'mathrm'}{{{name}}}"
                    if name.isascii() and name.isalnum()
                    else self.upright(name)
                )
            case Word(text):
                return text if re.fullmatch(r"-?[0-9]+(\.[0-9]+)?|[A-Za-z]", text) else self.upright(text)
            case Function(name):
                return "\\" + name if name in _BUILT_IN_FUNCTIONS else self.upright(name)
            case Sign(symbol):
                return rf"\text{{ {symbol} }}" if layout in lay.CONNECTIVES else _SIGNS.get(symbol, symbol)
            case Run(items):
                return self._joined(items, self._whole)
            case Fraction(above, below):
                return rf"\frac{{{self._whole(above)}}}{{{self._whole(below)}}}"
            case Scripts(base, lower, upper):
                return self._whole(base) + self._scripts(lower, upper)
            case Fence(inner, brackets):
                left, right = (_BRACKETS.get(bracket, bracket) for bracket in brackets)
                grow = (r"\left", r"\right") if is_tall(inner) else ("", "")
                return f"{grow[0]}{left}{self._whole(inner)}{grow[1]}{right}"
            case Radical(inner):
                return rf"\sqrt{{{self._whole(inner)}}}"
            case Array():
                return self._array(layout)

    def _scripts(self, lower: Layout | None, upper: Layout | None) -> str:
        return "".join(f"{mark}{{{self._whole(script)}}}" for mark, script in zip("_^", (lower, upper)) if script)

    def _joined(self, items: Sequence[Layout], show: Callable[[Layout], str]) -> str:
        pieces: list[str] = []
        for k, item in enumerate(items):
            tight = item == lay.TIMES and not (isinstance(items[k - 1], Fence) and not isinstance(items[k + 1], Fence))
            piece = "" if tight else show(item)
            if self.room < inf and item in (lay.COMMA, lay.TIMES, lay.GIVEN, *lay.CONNECTIVES):
                piece += r"\allowbreak"
            spaced = isinstance(item, Sign) or (k and isinstance(items[k - 1], Sign)) or not isinstance(item, Fence)
            pieces += [" " * bool(pieces and spaced and piece and item != lay.COMMA) + piece]
        return "".join(pieces)

    def _array(self, array: Array) -> str:
        rows = [[self._whole(cell) for cell in row] for row in array.rows]
        gap = "4pt" if any(is_tall(cell) for row in array.rows for cell in row) else "0pt"
        columns = "c" * len(rows[0])
        if not array.row_labels and not array.column_labels:
            body = (r" \\ " if gap == "0pt" else rf" \\[{gap}] ").join(" & ".join(row) for row in rows)
            if len(columns) <= 10:
                return rf"\begin{{pmatrix}} {body} \end{{pmatrix}}"
            return rf"\left(\begin{{array}}{{{columns}}} {body} \end{{array}}\right)"
        labels = [self._whole(label) for label in array.row_labels] or [""] * len(rows)
        header = " & ".join(["", *map(self._whole, array.column_labels)])
        lines = [" & ".join([f"{{{label}}}", *row]) for label, row in zip(labels, rows)]
        if self.plain_tex:
            body = rf" \cr\noalign{{\vskip{gap}}} ".join(lines)
            return rf"{{\bordermatrix{{{header} \cr\noalign{{\vskip{gap}}} {body} \cr}}}}"
        body = rf" \\[{gap}] ".join(lines)
        top = rf"{header} \\ \hline " if array.column_labels else ""
        return rf"\begin{{array}}{{c|{columns}}} {top}{body} \end{{array}}"

    def _breakable(self, layout: Layout) -> str:
        """The formula with brackets that do not hold it in one box, and wide fractions written with a slash."""
        whole = replace(self, room=inf)
        match layout:
            case Run(items):
                return self._joined(items, self)
            case Fence(inner, brackets):
                left, right = (_BRACKETS.get(bracket, bracket) for bracket in brackets)
                grow = (r"\Bigl", r"\Bigr") if is_tall(inner) else ("", "")
                return f"{grow[0]}{left}{self._breakable(inner)}{grow[1]}{right}"
        if width(layout) <= self.room:
            return whole(layout)
        match layout:
            case Digits(text):
                return r"\allowbreak ".join(re.findall(f".{{1,{_DIGITS_PER_PIECE}}}", text))
            case Word(text) | Variable(text) | Function(text) | Letter(text):
                return r"\allowbreak".join(
                    map(self.upright, re.findall(".{1,2}" if not text.isascii() else ".{1,8}", text))
                )
            case Fraction(above, below):
                top, bottom = (
                    self(Fence(side) if isinstance(side, Run | Fraction) else side) for side in (above, below)
                )
                return rf"{top} \allowbreak\mathbin{{\big/}} {bottom}"
            case Radical(inner):
                return self(Scripts(Fence(inner), upper=lay.run(Digits("1"), Sign("/"), Digits("2"))))
            case Scripts(base, lower, upper) if max(width(lower), width(upper)) <= self.room / 2:
                return self._breakable(base) + whole._scripts(lower, upper)
            case Scripts(base, lower, upper):
                return self(lay.run(base, *(Fence(script, "[]") for script in (lower, upper) if script)))
            case Array() if width(layout) <= self.room * _MOST_SHRINKING:
                scale = self.room / width(layout)
                return rf"\scalebox{{{scale:.2f}}}{{${whole(layout)}$}}"
            case Array():
                return self._row_by_row(layout)
        return whole(layout)

    def _row_by_row(self, array: Array) -> str:
        lines = [rf"\text{{columns }} {self(lay.joined(array.column_labels))}"] if array.column_labels else []
        labels = array.row_labels or [Digits(str(k + 1)) for k in range(len(array.rows))]
        lines += [
            rf"\text{{row }} {self(label)}\colon {self(Fence(lay.joined(row)))}"
            for label, row in zip(labels, array.rows)
        ]
        return r"\Bigl[" + r";\hfill\break ".join(lines) + r"\Bigr]"
