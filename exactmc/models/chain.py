"""Finite Markov chains in discrete time."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import Any, Self

import sympy

from exactmc.algebra.scalars import ONE, Scalar, is_rational, parameter, parameters
from exactmc.algebra.sparse import Matrix, Row, Vector
from exactmc.errors import InputError, blaming, unknown
from exactmc.labels import Labels
from exactmc.models import tables
from exactmc.models.assumptions import Assumptions, Statement
from exactmc.models.laws import Table, read_laws
from exactmc.models.structure import Structure
from exactmc.models.tables import RawRow
from exactmc.notation.entries import EntryReader, read_choice
from exactmc.notation.spelling import standard_name
from exactmc.render.document import Document, with_letters
from exactmc.render.formats import ShownInNotebooks


class MarkovChain(ShownInNotebooks):
    """A finite Markov chain with rational or symbolic transition probabilities.

    `transitions` is a list of rows, a mapping of mappings (its keys are the states), a SymPy or NumPy matrix, or
    text such as "[0.9 0.1; 0.5 0.5]". `initial` is a state, a vector or a mapping. `assume` holds comparisons such
    as "0 < p < 1" or "q = 1 - p". An entry that is not identically 0 is taken as positive.

    Raises InputError unless every row is a probability law. `normalise` rescales rows that are not;
    `orientation="columns"` says that it is the columns that sum to 1.

    >>> chain = MarkovChain([["0.9", "0.1"], ["1/2", "1/2"]], states=["sunny", "rainy"])
    >>> chain.matrix[0, 1]
    1/10
    """

    states: Labels
    rows: Sequence[Row]
    start: Row | None
    """The initial law by position, if there is one."""
    assumptions: Assumptions

    def __init__(
        self,
        transitions: Any,
        states: Any = None,
        initial: Any = None,
        assume: Any = None,
        *,
        orientation: str = "rows",
        normalise: bool = False,
    ) -> None:
        self._validate(self._transition_table(transitions, states, orientation), [], initial, assume, normalise)

    def _set(self, **attributes: object) -> None:
        self.__dict__.update(attributes)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("a model cannot be changed; build a new one, or use .at() or .starting()")

    def _transition_table(self, transitions: Any, states: Any, orientation: str) -> Table:
        by_columns = read_choice(orientation, ("rows", "columns"), "orientation") == "columns"
        with blaming(transitions):
            given = tables.as_rows(transitions, "the transition matrix")
            labels = tables.row_labels(given, "state") if states is None else tables.read_labels(states, "state")
            rows = tables.line_up_rows(given, labels, labels, "the transition matrix")
        self._set(states=labels)
        line, other = ("column", "rows") if by_columns else ("row", "columns")
        return Table(
            tables.transpose(rows, len(labels)) if by_columns else rows,
            labels,
            lambda i: f"{line} '{labels.names[i]}' of the transition matrix",
            f"the {other} do sum to 1, so if each of them is a state's law, set orientation to {other}",
        )

    def _validate(self, moves: Table, more: list[Table], initial: Any, assume: Any, normalise: bool) -> list[Any]:
        """Read the tables together, since they share their parameters. Returns the laws of `more`."""
        starts = [] if initial is None else [self._initial_row(initial)]
        first = Table(starts, self.states, lambda _: "the initial law")
        (rows, start, *others), assumptions = read_laws([moves, first, *more], assume, normalise)
        self._set(rows=rows, start=start[0] if start else None, assumptions=assumptions)
        return others

    def _initial_row(self, initial: Any) -> RawRow:
        if not isinstance(initial, list | Mapping | RawRow) and initial in self.states:
            return RawRow({self.states.index(initial): ONE}, initial)
        if isinstance(initial, str) and initial.strip().lower() == "uniform":
            return RawRow(dict.fromkeys(range(len(self)), ONE / len(self)), initial)
        if isinstance(initial, int) or (isinstance(initial, str) and len(tables.split_entries(initial)) == 1):
            raise unknown("initial state", initial, self.states.names)
        return tables.line_up(initial, self.states, "the initial law")

    def __len__(self) -> int:
        return len(self.states)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} with {len(self)} state{'s' * (len(self) != 1)}>"

    def _notebook_page(self) -> Document:
        from exactmc.models.presentation import model_blocks

        return Document(with_letters(model_blocks(self), self.parameters))

    @property
    def transitions(self) -> Matrix:
        return Matrix(self.rows, len(self))

    @property
    def matrix(self) -> sympy.Matrix:
        """The transition matrix; row i is the law of the step from state i."""
        return self.in_own_symbols(self.transitions.to_sympy())

    @property
    def initial(self) -> sympy.Matrix | None:
        return None if self.start is None else self.in_own_symbols(Matrix([self.start], len(self)).to_sympy())

    @cached_property
    def structure(self) -> Structure:
        return Structure(self.rows)

    @cached_property
    def parameters(self) -> tuple[str, ...]:
        return parameters(self.assumptions.positive)

    @property
    def has_symbolic_steps(self) -> bool:
        """Whether parameters occur anywhere but in the initial law."""
        return not is_rational(self.transitions.entries())

    def in_own_symbols(self, value: Any) -> Any:
        """The SymPy value in the symbols, perhaps with assumptions, that the model was given."""
        own = {sympy.Symbol(name): symbol for name, symbol in self.assumptions.symbols.items()}
        changed = {plain: symbol for plain, symbol in own.items() if plain != symbol}
        return value.xreplace(changed) if changed else value

    def read(self, entry: object) -> Scalar:
        """A number or formula that goes with this model, such as a reward."""
        return self.assumptions.applied(EntryReader([*self.parameters, *self.assumptions.definitions])(entry))

    def read_vector(self, given: object, labels: Labels, what: str) -> Vector:
        with blaming(given):
            entries = tables.line_up(given, labels, what).entries
            return Vector({j: value for j, entry in entries.items() if (value := self.read(entry))})

    def need_start(self, start: object = None) -> Row:
        """The law at time 0: all on `start` if that is given, otherwise the initial law."""
        if start is not None:
            return {self.states.index(start): ONE}
        if self.start is None and len(self) > 1:
            raise InputError("the answer depends on where the chain starts; give the model an initial state or law")
        return self.start or {0: ONE}

    def at(self, values: Mapping[Any, Any] | None = None, /, **named: Any) -> Self:
        """The model with values for some parameters. It is validated afresh, since a transition may vanish.

        >>> MarkovChain([["1-p", "p"], [0, 1]]).at(p="1/4").matrix[0, 0]
        3/4
        """
        known = [*self.parameters, *self.assumptions.definitions]
        statements = []
        for key, value in {**(values or {}), **named}.items():
            name = standard_name(str(key))
            if name not in known:
                raise unknown("parameter", key, known)
            statements.append(Statement(parameter(name), "=", self.read(value), f"{name} = {value}"))
        return self._rebuilt(None if self.start is None else RawRow(self.start, None), statements)

    def starting(self, initial: Any) -> Self:
        """The same model from another initial state or law."""
        return self._rebuilt(initial, [])

    def with_transitions(self, matrix: Matrix) -> Self:
        """The same model with another transition matrix, validated afresh."""
        return self._rebuilt(None if self.start is None else RawRow(self.start, None), [], matrix.rows)

    def _rebuilt(self, initial: Any, statements: Iterable[Statement], rows: Iterable[Row] | None = None) -> Self:
        model: Self = self._with(
            as_given(self.rows if rows is None else rows), initial, [*self.assumptions.statements(), *statements]
        )
        return model.with_symbols(self.assumptions.symbols)

    def with_symbols(self, symbols: Mapping[str, sympy.Symbol]) -> Self:
        """The same model, giving its answers in these symbols."""
        model = copy(self)
        model._set(assumptions=replace(self.assumptions, symbols={**self.assumptions.symbols, **symbols}))
        return model

    def _with(self, rows: list[RawRow], initial: Any, assume: list[Statement]) -> Any:
        return MarkovChain(rows, self.states, initial, assume)


def as_given(rows: Iterable[Row]) -> list[RawRow]:
    """Rows held by position, in a form that a model's constructor takes."""
    return [RawRow(row, None) for row in rows]
