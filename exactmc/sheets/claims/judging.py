"""One case of a claim: what was printed, what is true, and the verdict."""

import re
from contextlib import suppress
from dataclasses import replace
from math import prod
from typing import Any, NamedTuple

from exactmc.algebra.convert import plain
from exactmc.algebra.enclosure import NoEnclosure, bounds
from exactmc.algebra.equality import Comparison, Domain, as_scalar, compare, names_in, value_at
from exactmc.algebra.inequalities import UnknownLimit, is_below, limit_of
from exactmc.algebra.scalars import Rational
from exactmc.derivation import layout as lay
from exactmc.derivation.spell import decimal, spell
from exactmc.errors import InputError, blaming, quoted, shortened
from exactmc.labels import Labels
from exactmc.marking.examiner import Examiner
from exactmc.marking.mistakes import with_entries
from exactmc.marking.splitting import as_text
from exactmc.marking.verdict import EXACT, UNDECIDED, WRONG, Verdict
from exactmc.notation.entries import read_count
from exactmc.notation.formulas import Relation
from exactmc.notation.spelling import standard_name
from exactmc.render.text import inline
from exactmc.shapes.base import Shape
from exactmc.shapes.numbers import MatrixValue, NoValue, SingleValue, VectorValue
from exactmc.sheets.claims.terms import Terms
from exactmc.sheets.sheet import Claim, Task

_NO_LIMIT_FOUND = Verdict(UNDECIDED, "A person should look at this. The limit could not be worked out.")


class Outcome(NamedTuple):
    """`free` names the variables for all of whose values the verdict holds."""

    verdict: Verdict
    printed: str
    true: str = ""
    free: tuple[str, ...] = ()


def judged(item: Task | Claim, typed: Any, hint: bool = False) -> Outcome:
    """The verdict on `typed`, which stands in the place of the item's `answer:` or `claim:`."""
    text = " ".join(as_text(typed).split())
    with blaming(typed), blaming(item.source):
        terms, index = item.terms, _index(item.keys.get("as"))
        try:
            if "claim" in item.keys:
                return _judged_relations(typed, terms, index)
            return _judged_value(item, typed, terms, index, hint)
        except UnknownLimit:
            return Outcome(_NO_LIMIT_FOUND, text)


def _index(tending: object) -> str | None:
    if tending is None:
        return None
    match = re.fullmatch(r"\s*(\S+?)\s*(?:->|→|\\to)\s*(?:oo|∞|\\infty|inf\w*)\s*", str(tending))
    if not match:
        raise InputError(f"as takes a variable that grows, such as 'n -> oo', not {quoted(tending)}", at=tending)
    return standard_name(match[1])


def _written(value: Any) -> str:
    if getattr(value, "is_Matrix", False):
        rows = "; ".join(", ".join(map(_written, row)) for row in value.tolist())
        return shortened(f"({rows})", 200)
    text = shortened(inline(spell(value)), 200)
    if value is None or names_in(value) or len(text) < 5:
        return text
    with suppress(NoEnclosure):
        number = value if isinstance(value, Rational) else bounds(value)[0]
        text += f" ≈ {inline(decimal(number)[0])}" * (number != value or number.q != 1)
    return text


def _shape_of(value: Any) -> Shape:
    name = lay.Function("value")
    if not getattr(value, "is_Matrix", False):
        return SingleValue(name, value)
    down, across = Labels(range(value.rows)), Labels(range(value.cols))
    rows = [dict(enumerate(map(as_scalar, row))) for row in value.tolist()]
    return VectorValue(name, across, rows[0]) if value.rows == 1 else MatrixValue(name, down, across, rows)


def _judged_value(item: Task | Claim, typed: Any, terms: Terms, index: str | None, hint: bool) -> Outcome:
    text, digits = as_text(typed), read_count(item.keys.get("digits", 2), "digits", least=1)
    shape = item.answer.shape if isinstance(item, Task) else _shape_of(terms.formula(item.keys["value"]))
    scope = replace(terms.scope(item.answer.scope() if isinstance(item, Task) else None, text), digits=digits)
    if index:
        limits = [limit_of(entry, index, scope.domain) for entry in shape.listed()]
        if not limits:
            raise InputError("only numbers, vectors and matrices have limits")
        shape = NoValue(lay.Function("limit")) if None in limits else with_entries(shape, limits)
    examiner = item.answer.examiner(scope) if isinstance(item, Task) and not index else Examiner(shape, scope)
    verdict = examiner.verdict(typed, hint)
    printed = shortened(" ".join(text.split()), 200)
    if verdict == WRONG and isinstance(shape, SingleValue) and terms.mentioned(text):
        with suppress(InputError):
            printed += f" = {_written(as_scalar(scope.formula(text)))}"
    entries = shape.listed()
    true = "" if hint or not 0 < len(entries) <= 16 else ", ".join(map(_written, entries))
    free = tuple(sorted({name for entry in entries if entry is not None for name in names_in(entry)}))
    return Outcome(verdict, printed, f"({true})" if true and len(entries) > 1 else true, free)


def _compared(left: Any, sign: str, right: Any, domain: Domain) -> Comparison:
    if left is None or right is None:
        return Comparison(False)
    if sign == "!=":
        below, above = is_below(left, right, True, domain), is_below(right, left, True, domain)
        return Comparison(True if below.equal or above.equal else False if compare(left, right, domain).equal else None)
    if sign == "=":
        return compare(left, right, domain)
    return is_below(*((left, right) if "<" in sign else (right, left)), "=" not in sign, domain)


def _judged_relation(relation: Relation, terms: Terms, index: str | None) -> Outcome:
    sides = [terms.evaluated(side) for side in (relation.left, relation.right)]
    domain = terms.scope().domain
    shapes = {side.shape for side in sides if getattr(side, "is_Matrix", False)}
    if len(shapes) > 1:
        raise InputError("the two sides have different shapes")
    count = prod(*shapes) if shapes else 1
    columns = [list(map(as_scalar, side)) if getattr(side, "is_Matrix", False) else [side] * count for side in sides]
    pairs = [[limit_of(x, index, domain) if index else x for x in pair] for pair in zip(*columns)]
    results = [(_compared(left, relation.sign, right, domain), left, right) for left, right in pairs]
    free = tuple(sorted({name for pair in pairs for x in pair if x is not None for name in names_in(x)}))
    # Vectors differ if one entry does; any other relation must hold for every entry.
    decisive = relation.sign == "!="
    found = next((result for result in results if result[0].equal is decisive), None)
    if found is None and any(result.equal is None for result, *_ in results):
        return Outcome(Verdict(UNDECIDED, "A person should look at this. It could be neither proved nor refuted."), "")
    if (found is not None) == decisive:
        return Outcome(Verdict(EXACT, "Right."), "", free=free)
    (_, point), *values = found or results[0]
    left, right = ("no limit" if x is None else _written(as_scalar(value_at(x, point)) if point else x) for x in values)
    if {plain(relation.left), plain(relation.right)} & {"yes", "no", "true", "false"}:
        left, right = ({"0": "no", "1": "yes"}.get(side, side) for side in (left, right))
    where = ", ".join(f"{inline(lay.variable(name))} = {x}" for name, x in point.items())
    subject = "an entry of the left side" if shapes else "the left side"
    feedback = (
        f"Not right. {f'At {where}, {subject}' if where else subject.capitalize()} is {left}, and the right {right}."
    )
    return Outcome(Verdict(WRONG, feedback), "")


def _judged_relations(typed: Any, terms: Terms, index: str | None) -> Outcome:
    texts = typed if isinstance(typed, list) else [typed]
    outcomes = [_judged_relation(relation, terms, index) for text in texts for relation in terms.relations(str(text))]
    if not outcomes:
        raise InputError("the claim is empty")
    first = min(outcomes, key=lambda outcome: (WRONG, UNDECIDED, EXACT).index(outcome.verdict))
    # A letter that cancels out of both sides is still one for which the claim is proved.
    named = (term.value for text in texts for term in terms.mentioned(str(text)).values())
    letters = {symbol.name for value in named for symbol in value.free_symbols if symbol.name != index}
    free = tuple(sorted(letters.union(*(outcome.free for outcome in outcomes))))
    return Outcome(first.verdict, shortened("; ".join(map(str, texts)), 200), free=free)


def applies(item: Task | Claim) -> bool:
    """Whether the case meets every `where:`."""
    for condition in item.conditions:
        with blaming(condition):
            verdict = _judged_relations(condition, item.terms, None).verdict
            if verdict.needs_review:
                raise InputError(f"cannot decide whether {quoted(as_text(condition))} holds")
        if not verdict:
            return False
    return True
