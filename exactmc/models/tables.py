"""Matrices and vectors as users give them (rows, mappings, SymPy, NumPy, text), lined up with their labels."""

import re
from collections.abc import Iterable, Mapping
from itertools import chain
from typing import Any, NamedTuple

from exactmc.errors import InputError, TooLarge, blaming, quoted
from exactmc.labels import Labels
from exactmc.notation.entries import read_count

MAX_STATES = 1_000_000


class RawRow(NamedTuple):
    """The entries of a row by column, as given, and the object that holds them (which may know its place)."""

    entries: Mapping[int, object]
    source: object


def read_labels(given: object, kind: str) -> Labels:
    if isinstance(given, Labels):
        return given
    if isinstance(given, int) or (isinstance(given, str) and given.strip().isdecimal()):
        given = range(read_count(given, f"the number of {kind}s", least=1))
    elif isinstance(given, str):
        given = [name.strip() for name in given.split("," if "," in given else None)]
    if not isinstance(given, Iterable) or isinstance(given, set | frozenset | Mapping):
        raise InputError(f"the {kind}s must be a list of names", at=given)
    check_size(len(given) if isinstance(given, range) else 0)
    labels = list(given)
    for label in labels:
        if isinstance(label, list | Mapping) or not str(label).strip():
            raise InputError(f"{quoted(label)} cannot be the name of a {kind}", at=label)
    with blaming(given):
        return Labels(labels, kind)


def check_size(states: int) -> None:
    if states > MAX_STATES:
        raise TooLarge(f"a model may have at most {MAX_STATES:,} states")


def split_entries(text: str) -> list[str]:
    """The entries of a typed row: separated by commas or semicolons if it has any, otherwise by spaces."""
    text = text.strip()
    if re.fullmatch(r"\[[^\[\]]*\]|\([^()]*\)", text):
        text = text[1:-1].strip()
    if ";" in text:
        return text.split(";")
    if re.fullmatch(r"(\d+(,\d+)?%?|\?)(\s+(\d+(,\d+)?%?|\?))+", text):
        return text.split()
    return text.split(",") if "," in text else re.sub(r"\s*([*/^+])\s*|\s+([-−])\s+", r"\1\2", text).split()


def split_rows(text: str) -> list[str]:
    """The rows of a matrix typed as `[a b; c d]`, as `[[a, b], [c, d]]` or on several lines."""
    if nested := re.fullmatch(r"\s*\[\s*\[(.*)\]\s*,?\s*\]\s*", text, re.DOTALL):
        return re.split(r"\]\s*[,;]?\s*\[", nested[1])
    inner = text.strip()
    if re.fullmatch(r"\[[^\[\]]*\]", inner):
        inner = inner[1:-1]
    return [row for row in re.split(r"[;\n]", inner) if row.strip()]


def as_list(given: Any, what: str) -> list[Any]:
    """The entries of a vector."""
    if isinstance(given, str):
        return list(split_entries(given))
    if not isinstance(given, Iterable) and not hasattr(given, "tolist") or isinstance(given, set | frozenset):
        raise InputError(f"{what} must be a list or a mapping, not {quoted(given)}", at=given)
    if isinstance(given, list):
        return list(given[0]) if len(given) == 1 and isinstance(given[0], list) else given
    return list(getattr(given, "flat", given) if hasattr(given, "ndim") else given)


def line_up(given: object, labels: Labels, what: str) -> RawRow:
    """A vector's entries by position."""
    if isinstance(given, RawRow):
        return given
    with blaming(given):
        if isinstance(given, Mapping):
            entries = {labels.index(label): entry for label, entry in given.items()}
            if len(entries) < len(given):
                raise InputError(f"{what} names a {labels.kind} twice")
            return RawRow(entries, given)
        listed = as_list(given, what)
        if len(listed) != len(labels):
            count = f"{len(listed)} {'entry' if len(listed) == 1 else 'entries'}"
            raise InputError(f"{what} has {count}, but needs {len(labels)}: one for each {labels.kind}")
        return RawRow(dict(enumerate(listed)), given)


def as_rows(table: Any, what: str) -> list[Any] | Mapping[Any, Any]:
    if isinstance(table, str):
        table = split_rows(table)
    elif hasattr(table, "is_Matrix"):
        table = table.tolist()
    if isinstance(table, Mapping):
        rows: Any = table
    elif isinstance(table, Iterable):
        rows = list(table)
    else:
        raise InputError(f"{what} must be a list of rows or a mapping, not {quoted(table)}", at=table)
    if not rows:
        raise InputError(f"{what} has no rows", at=table)
    check_size(len(rows))
    return rows


def row_labels(rows: list[Any] | Mapping[Any, Any], kind: str) -> Labels:
    return Labels(rows if isinstance(rows, Mapping) else range(len(rows)), kind)


def column_labels(rows: list[Any] | Mapping[Any, Any], kind: str) -> Labels:
    listed = list(rows.values()) if isinstance(rows, Mapping) else rows
    if all(isinstance(row, Mapping) for row in listed):
        return Labels(dict.fromkeys(label for row in listed for label in row), kind)
    return Labels(range(len(as_list(listed[0], "a row"))), kind)


def line_up_rows(rows: list[Any] | Mapping[Any, Any], down: Labels, across: Labels, what: str) -> list[RawRow]:
    if isinstance(rows, Mapping) and down == list(rows):
        rows = list(rows.values())
    elif isinstance(rows, Mapping):
        by_position = line_up(rows, down, what).entries
        if missing := [down.names[i] for i in range(len(down)) if i not in by_position]:
            raise InputError(f"{what} has no row for the {down.kind} {quoted(missing[0])}", at=rows)
        rows = [by_position[i] for i in range(len(down))]
    if len(rows) != len(down):
        raise InputError(f"{what} has {len(rows)} rows, but there are {len(down)} {down.kind}s", at=rows[-1])
    if set(map(type, rows)) == {dict} and across == list(range(len(across))):
        keys = list(chain.from_iterable(rows))
        if set(map(type, keys)) == {int} and min(keys) >= 0 and max(keys) < len(across):
            return list(map(RawRow, rows, rows))  # the keys are the positions already
    positions = {label: j for j, label in enumerate(across)}

    def lined_up(name: str, row: Any) -> RawRow:
        if isinstance(row, dict) and row.keys() <= positions.keys():
            return RawRow({positions[label]: entry for label, entry in row.items()}, row)
        return line_up(row, across, f"row {quoted(name)} of {what}")

    return list(map(lined_up, down.names, rows))


def transpose(rows: list[RawRow], width: int) -> list[RawRow]:
    columns: list[dict[int, object]] = [{} for _ in range(width)]
    for i, row in enumerate(rows):
        for j, entry in row.entries.items():
            columns[j][i] = entry
    return [RawRow(column, rows[0].source) for column in columns]
