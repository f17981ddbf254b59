"""Sequences of states or outputs, as users type them."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from exactmc.errors import InputError, blaming, quoted
from exactmc.labels import Labels

MISSING = "?"
_STRONG_SEPARATOR = re.compile(r",|-+>|→")


def _is_list(given: object) -> bool:
    return isinstance(given, Iterable) and not isinstance(given, str | Mapping | set | frozenset)


def split_sequence(given: Any, labels: Labels | None) -> list[Any]:
    """The items of a list, or of text that parts them by commas, arrows, spaces or, for single characters, nothing."""
    if labels is not None and not isinstance(given, list) and given in labels:
        return [given]
    if _is_list(given):
        items = list(given)
    elif isinstance(given, str | int):
        text = str(given).strip()
        text = text[1:-1].strip() if text[:1] + text[-1:] in ("[]", "()") else text
        items = [part.strip() for part in _STRONG_SEPARATOR.split(text)] if _STRONG_SEPARATOR.search(text) else []
        items = items or text.split()
        if labels is not None and all(len(name) == 1 for name in labels.names):
            items = [letter for item in items for letter in "".join(item.split()) or [item]]
    else:
        raise InputError(f"a sequence must be a list or text, not {quoted(given)}", at=given)
    if not items:
        raise InputError("the sequence is empty", at=given)
    return items


def split_sequences(given: Any, labels: Labels | None) -> list[list[Any]]:
    """One sequence or several: a list of sequences, or text with semicolons or line breaks between them."""

    def is_sequence(item: object) -> bool:
        if labels is not None:
            return item not in labels and not is_missing(item, labels) and len(split_sequence(item, labels)) > 1
        return isinstance(item, list | tuple) or len(split_sequence(item, None)) > 1

    if isinstance(given, str):
        several = [line for line in re.split(r"[;\n]", given) if line.strip()] or [given]
    else:
        listed = split_sequence(given, labels)
        nested = any(isinstance(item, list) or (item is not None and is_sequence(item)) for item in listed)
        several = listed if nested else [listed]
    with blaming(given):
        return [split_sequence(one, labels) for one in several]


def is_missing(item: object, labels: Labels | None) -> bool:
    return (item is None or str(item) == MISSING) and (labels is None or str(item) not in labels.names)


def read_outputs(given: object, outputs: Labels) -> tuple[int | None, ...]:
    """The outputs by position, with None for each that is missing."""
    with blaming(given):
        return tuple(None if is_missing(y, outputs) else outputs.index(y) for y in split_sequence(given, outputs))
