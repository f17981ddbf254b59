"""The named values in a claim, and formulas made of them. A name may stand for a number, a vector or a matrix."""

import operator
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Any

import sympy

from exactmc.algebra.convert import plain
from exactmc.algebra.equality import Domain, as_scalar
from exactmc.algebra.region import Region
from exactmc.answer import Answer
from exactmc.errors import InputError, TooLarge, quoted, unknown
from exactmc.marking.entries import Scope
from exactmc.notation.entries import read_choice
from exactmc.notation.formulas import Relation, guarded, read_formula, read_relations
from exactmc.notation.spelling import plain_spelling
from exactmc.shapes.base import PlainValue, Shape
from exactmc.shapes.numbers import SingleValue, entry_to_sympy
from exactmc.shapes.structures import ClassList

MAX_MATRIX_POWER = 100
_WORDS = {"yes": sympy.S.One, "true": sympy.S.One, "no": sympy.S.Zero, "false": sympy.S.Zero, "e": sympy.E}


@dataclass(frozen=True)
class Term:
    """A value in SymPy. `entry` is a single one in the form that the algebra made, which is easier to prove equal."""

    value: Any
    scope: Scope | None = None
    entry: Any = None

    @staticmethod
    def of(answer: Answer, take: object = None) -> "Term":
        """The answer, one of its labelled parts, or the sum, max or min of its entries."""
        shape: Shape = answer.shape
        folds: dict[str, Callable[..., Any]] = {"sum": sympy.Add, "max": sympy.Max, "min": sympy.Min}
        if isinstance(take, str) and take in folds and shape.listed():
            return Term(folds[take](*map(entry_to_sympy, shape.listed())), answer.scope())
        if isinstance(shape, ClassList) and isinstance(take, list) and len(take) == 2:
            facts = shape.part(take[0]).to_python(lambda same: same)
            shape = PlainValue(facts[read_choice(take[1], ("recurrent", "period"), "property of a class")])
        elif take is not None:
            shape = shape.part(tuple(take) if isinstance(take, list) else take)
        value = shape.to_python(lambda same: same)
        if isinstance(value, bool | int):
            value = sympy.Integer(int(value))
        if not isinstance(value, sympy.Expr | sympy.MatrixBase) or value is sympy.nan:
            raise InputError("this answer is no number, vector, matrix or yes or no; pick a part of it with take")
        return Term(value, answer.scope(), shape.entry if isinstance(shape, SingleValue) else None)


class Terms:
    """Works out a name only when a formula uses it. `own` is the scope of the problem's model."""

    def __init__(self, makers: Mapping[str, Callable[["Terms"], Term]], own: Scope) -> None:
        self._makers, self._own = makers, own
        self._made: dict[str, Term | None] = {}

    def __getitem__(self, name: str) -> Term:
        if name not in self._made:
            self._made[name] = None
            self._made[name] = self._makers[name](self)
        if (term := self._made[name]) is None:
            raise InputError(f"{quoted(name)} is defined in terms of itself")
        return term

    @cached_property
    def _names(self) -> frozenset[str]:
        return frozenset([*self._makers, *self._own.names, "pi"])

    def mentioned(self, text: str) -> dict[str, Term]:
        words = plain_spelling(text, self._names)
        return {name: self[name] for name in self._makers if re.search(rf"(?<![A-Za-z_@]){name}(?!\w)", words)}

    def scope(self, base: Scope | None = None, text: str = "") -> Scope:
        """Where everything worked out so far is valid. The numbers that `text` names are defined in it."""
        defined = {name: term.value for name, term in self.mentioned(text).items() if not term.value.is_Matrix}
        scopes = [
            self._own,
            *([base] if base else []),
            *(term.scope for term in self._made.values() if term and term.scope),
        ]
        region = Region(tuple(dict.fromkeys(fact for scope in scopes for fact in scope.domain.region.inequalities)))
        least = {name: first for scope in scopes for name, first in scope.domain.least.items()}
        definitions = {name: value for scope in scopes for name, value in scope.definitions.items()} | defined
        names = frozenset(definitions).union(*(scope.names for scope in scopes))
        return Scope(Domain(region, least), names, definitions, (base or self._own).digits)

    def _reading(self, text: str) -> tuple[frozenset[str], frozenset[str]]:
        ordered = frozenset(name for name, term in self.mentioned(text).items() if term.value.is_Matrix)
        return self._names | self.scope().names, ordered

    def formula(self, text: str) -> Any:
        if isinstance(text, list | Mapping):
            raise InputError("one formula is needed here; name a vector, a matrix or a question under let", at=text)
        return self.evaluated(read_formula(str(text), *self._reading(text)))

    def relations(self, text: str) -> tuple[Relation, ...]:
        return read_relations(str(text), *self._reading(text))

    def evaluated(self, node: sympy.Expr) -> Any:
        """The value of a formula: a SymPy expression or matrix or, for a lone name, its entry."""
        if node.is_Symbol and node.name in self._makers and self[node.name].entry is not None:
            return self[node.name].entry
        try:
            value = self._evaluated(node, self.scope())
        except (sympy.ShapeError, TypeError, ValueError, ZeroDivisionError) as error:
            if isinstance(error, InputError):
                raise
            raise InputError(f"cannot work out {quoted(node)}: the shapes do not fit, or it has no value") from None
        if value.has(sympy.zoo, sympy.nan):
            raise InputError(f"{quoted(node)} has no value")
        return value if value.is_Matrix else as_scalar(value)

    def _evaluated(self, node: Any, scope: Scope) -> Any:
        if node.is_Symbol:
            if node.name in self._makers:
                return self[node.name].value
            if node.name in scope.definitions:
                return entry_to_sympy(scope.definitions[node.name])
            if node.name not in scope.names and node.name not in _WORDS:
                raise unknown("name", node.name, sorted(self._names | scope.names))
            return node if node.name in scope.names else _WORDS[node.name]
        parts = [self._evaluated(argument, scope) for argument in node.args]
        if not any(part.is_Matrix for part in parts):
            return guarded(node.func, parts, plain(node)) if parts else node
        if node.is_Add:
            size = next(part.rows for part in parts if part.is_Matrix)
            return reduce(operator.add, (part if part.is_Matrix else part * sympy.eye(size) for part in parts))
        if node.is_Pow and not (parts[1].is_Integer and abs(parts[1]) <= MAX_MATRIX_POWER):
            raise TooLarge(f"a matrix in a claim may be raised to a whole number up to {MAX_MATRIX_POWER}")
        return (
            reduce(operator.mul if node.is_Mul else operator.pow, parts)
            if node.is_Mul or node.is_Pow
            else parts[0].applyfunc(node.func)
        )
