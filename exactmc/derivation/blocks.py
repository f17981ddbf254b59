"""The pieces of a page, the same for every output format. Every `str` in them is plain text, never markup."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

from exactmc.algebra.scalars import Rational, RationalFunction
from exactmc.derivation.formula import Formula, formula
from exactmc.derivation.layout import Layout, abridged

Text: TypeAlias = tuple[str | Layout | Formula, ...]
"""Prose with mathematics in it. Relations among its formulas are checked with the step that holds it."""

Prose: TypeAlias = tuple[str | Layout, ...]
"""Text whose formulas have been laid out."""


def say(template: str, *arguments: object) -> Text:
    """Text from one of our own sentences, with each {} filled by a formula, a layout, a number or other text."""
    parts: list[object] = []
    for words, argument in zip(template.split("{}"), (*arguments, ()), strict=True):
        if isinstance(argument, int | Rational | RationalFunction):
            argument = formula(argument)
        parts += [words, *(argument if isinstance(argument, tuple) else [argument])]
    return tuple(part for part in parts if part != "")  # type: ignore[misc]


def enumerated(items: Sequence[object], conjunction: str = "and", most: int = 12) -> Text:
    """a, b and c."""
    shown = ["…" if item is None else item for item in abridged(items, most)]
    template = ", ".join(["{}"] * (len(shown) - 1)) + f" {conjunction} {{}}" if len(shown) > 1 else "{}" * len(shown)
    return say(template, *shown)


def prose(text: Text) -> Prose:
    return tuple(part.layout() if isinstance(part, Formula) else part for part in text)


@dataclass(frozen=True)
class Heading:
    text: Prose
    level: int


@dataclass(frozen=True)
class Paragraph:
    text: Prose
    label: str = ""
    """Set in bold before the text."""


@dataclass(frozen=True)
class Bullets:
    items: tuple[Prose, ...]


@dataclass(frozen=True)
class DisplayLine:
    formula: Layout
    tag: int | None = None
    reason: str = ""


@dataclass(frozen=True)
class Display:
    """Formulas on lines of their own, aligned at their first relation."""

    lines: tuple[DisplayLine, ...]
    is_answer: bool = False


@dataclass(frozen=True)
class Table:
    header: tuple[Prose, ...]
    rows: tuple[tuple[Prose, ...], ...]


@dataclass(frozen=True)
class Edge:
    source: int
    target: int
    label: Layout | None = None
    bold: bool = False


@dataclass(frozen=True)
class MarkedClass:
    states: tuple[int, ...]
    closed: bool


@dataclass(frozen=True)
class StateDiagram:
    """States and the steps between them. `classes` is empty where there is only one, and nothing to mark."""

    names: tuple[str, ...]
    edges: tuple[Edge, ...]
    classes: tuple[MarkedClass, ...] = ()
    directed: bool = True


@dataclass(frozen=True)
class TrellisColumn:
    """One time: its headings from top to bottom, a value or None for each state, and edges from the time before."""

    headings: tuple[Layout, ...]
    cells: tuple[Layout | None, ...]
    arriving: tuple[Edge, ...] = ()


@dataclass(frozen=True)
class Trellis:
    names: tuple[str, ...]
    columns: tuple[TrellisColumn, ...]


Figure: TypeAlias = StateDiagram | Trellis
Block: TypeAlias = Heading | Paragraph | Bullets | Display | Table | Figure


def paragraph(template: str, *arguments: object) -> Paragraph:
    return Paragraph(prose(say(template, *arguments)))


def display(*formulas: Layout) -> Display:
    return Display(tuple(map(DisplayLine, formulas)))
