"""What people write around a value: an opening, a reason, a unit, a range, cases, and letters of their own."""

import re
from dataclasses import replace
from typing import NamedTuple

from exactmc.errors import InputError, quoted
from exactmc.marking import splitting
from exactmc.marking.entries import Scope
from exactmc.notation.spelling import standard_name

_REASON = re.compile(r"[\s,;.:–-]+\(?(?:because|since|as (?:the|it))\b.*|\s*\(periodic\)$", re.IGNORECASE | re.DOTALL)
_OPENING = re.compile(r"^(?:(?:it|the (?:answer|mean|value)) is|it['’]s|after)\s+(?=\d|inf|∞)|^[£€]\s*", re.IGNORECASE)
_CLOSING = re.compile(
    r"(?:\s+(?:dollars?|pounds?|euros?|on average)|\s*[£€]|(?:\s+per\s+|(?<=bits|nats)/)[a-z]{3,})+$", re.IGNORECASE
)
_BARE_EXPONENT = re.compile(r"(?<![A-Za-z])e\^(-\s*(?:[\d.]+|\([^()]*\)|[^\W\dt])\s*t|[\d.]+t)\b")
_NAME = r"\\?[^\W\d]\w*"
_CONDITION = re.compile(
    rf"(?:(?P<floor>\d{{1,3}})\s*(?P<above><=|<)\s*)?(?P<name>{_NAME})\s*"
    r"(?:(?P<sign>>=|>|!=|=)\s*(?P<value>[^\s,<>=]+?)(?P<onward>(?:,\s*\d+)*,?\s*\.\.\.(?:,?\s*(?P<last>\w+))?)?"
    r"|<=\s*(?P<top>\w+))"
)
_SIGNS = {r"≥|\\geq?\b": ">=", r"≤|\\leq?\b": "<=", r"≠|\\neq?\b": "!=", r"…|\\[lc]?dots": "..."}
_IF = r"\b(?:if|when|for(?:\s+(?:all|any|every))?)\b"
_OTHERWISE = r"\b(?:else|otherwise)\b"


class Case(NamedTuple):
    """A formula that is claimed where `name` `sign` `value`; with no name, wherever no other case applies.

    `top` is the upper end of a range, as typed.
    """

    formula: str
    name: str = ""
    sign: str = ""
    value: str = ""
    top: str = ""


def without_reason(text: str) -> str:
    return _REASON.sub("", text)


def bare_value(text: str) -> str:
    """One value without the words and the currency around it."""
    return _CLOSING.sub("", _OPENING.sub("", without_reason(text).replace("per cent", "percent")))


def with_exponents_closed(text: str) -> str:
    """Nobody who types e^-3t means t times a constant."""
    return _BARE_EXPONENT.sub(r"e^(\1)", text)


def with_own_letters(text: str, scope: Scope) -> tuple[str, Scope]:
    """The text without an ending such as `where r = q/p`, and a scope in which those letters have their meaning."""
    parts = splitting.split(text, rf",?\s+(?:where|with)\s+(?={_NAME}\s*=)")
    if len(parts) != 2:
        return text, scope
    waiting = splitting.assignments(parts[1])
    names = [standard_name(name) for found, _ in waiting for name in found]
    if not waiting or len(names) != len(waiting) or (scope.names - scope.definitions.keys()).intersection(names):
        raise InputError(f"did not understand {quoted(parts[1])}; give each new letter a formula")
    meanings = {name: value for name, (_, value) in zip(names, waiting)}
    # A letter may be used before it is defined, so those that use the others come last.
    for name in sorted(names, key=lambda name: sum(other in meanings[name] for other in names)):
        defined = {**scope.definitions, name: scope.formula(meanings[name])}
        scope = replace(scope, names=scope.names | {name}, definitions=defined)
    return parts[0], scope


def cases_in(text: str) -> list[Case]:
    """The cases of `1 if n = 0, else 1/2` or `2^-n, n ≥ 1`; none if the text is a formula with no condition."""
    for pattern, sign in _SIGNS.items():
        text = re.sub(pattern, sign, text)
    text = re.sub(r",?\s+for all [a-z]$", "", text)
    text = re.sub(rf"\s\(\s*(?:{_IF})?\s*({_NAME}\s*(?:>=?|!?=)[^()]*)\)", r" if \1", text)
    text = re.sub(rf"[,;]?\s*{_IF}", " if ", text)
    if not re.search(rf" if |{_OTHERWISE}", text):
        text = re.sub(rf"[,;\s]\s*(?=(?:\d+\s*<=?\s*)?{_NAME}\s*(?:[<>]|!=|=[\d\s,]*\.\.\.))", " if ", text, count=1)
    if not re.search(rf" if |{_OTHERWISE}", text):
        return [Case(text)]
    cases = []
    for part in splitting.split(text, r"[;\n]|\band\b|,(?!\s*(?:\d+\s*,\s*)*\.\.\.)(?<!\.\.\.,)|\s(?=else\b)"):
        formula, *conditions = (side.strip() for side in part.split(" if "))
        if not conditions and re.search(_OTHERWISE, part):
            cases.append(Case(re.sub(_OTHERWISE, "", part).strip()))
        elif len(conditions) == 1 and (match := _CONDITION.fullmatch(conditions[0])):
            cases.append(_case(formula, match))
        else:
            raise InputError(f"did not understand {quoted(part)}; write each case like 1/2 if n ≥ 1")
    return cases


def _case(formula: str, match: re.Match[str]) -> Case:
    name = standard_name(match["name"])
    if match["floor"] and match["top"]:
        return Case(formula, name, match["above"].replace("<", ">"), match["floor"], match["top"])
    if match["floor"] or match["top"] or (match["onward"] and match["sign"] != "="):
        raise InputError(f"did not understand the condition {quoted(match[0])}")
    return Case(formula, name, ">=" if match["onward"] else match["sign"], match["value"], match["last"] or "")
