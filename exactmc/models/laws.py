"""Turning rows as given into probability laws, or saying exactly what is wrong with them."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from exactmc.algebra.convert import plain
from exactmc.algebra.scalars import ONE, ZERO, Rational, RationalFunction, Scalar, total
from exactmc.algebra.sparse import Matrix, Vector, share_one_ring
from exactmc.errors import InputError, blaming, place_of, quoted, shortened
from exactmc.labels import Labels
from exactmc.models.assumptions import Assumptions, read_statements
from exactmc.models.tables import RawRow
from exactmc.notation.entries import EntryReader


class Table(NamedTuple):
    """Rows that are to be laws on `across`. `describe` names the row at a position, for messages."""

    rows: Sequence[RawRow]
    across: Labels
    describe: Callable[[int], str]
    if_columns_sum_to_one: str = ""


def read_laws(tables: Sequence[Table], assume: object, normalise: bool) -> tuple[list[list[Vector]], Assumptions]:
    """The laws of each table, and what they and `assume` say about the parameters."""
    read: EntryReader | None = EntryReader()
    while read:
        numbers = [[_read_row(table, i, read) for i in range(len(table.rows))] for table in tables]
        statements, symbols = read_statements(assume, read), read.symbols
        read = None if read.known else read.without_products()
    assumptions = Assumptions.from_statements(statements, symbols)
    symbolic: dict[Scalar, object] = {}
    for table, rows in zip(tables, numbers):
        if assumptions.definitions:
            for i, row in enumerate(rows):
                with blaming(table.rows[i].source):
                    rows[i] = Vector({j: value for j, x in row.items() if (value := assumptions.applied(x))})
        for i, row in enumerate(rows):
            _fill_blank(table, i, row)
            _check_signs(table, i, row, symbolic)
            if (row_sum := total(row.values())) != ONE:
                if not normalise or not row_sum:
                    raise _wrong_sum(table, rows, i)
                rows[i] = row * (ONE / row_sum)
    if symbolic:
        share_one_ring([row for rows in numbers for row in rows])
    return numbers, assumptions.with_positive(symbolic)


def _read_row(table: Table, position: int, read: EntryReader) -> Vector:
    row, values = table.rows[position], Vector()
    try:
        for j, entry in row.entries.items():
            if not _is_blank(entry) and (value := read(entry)):
                values[j] = value
    except InputError:
        with blaming(row.source, table.describe(position)):
            raise
    return values


def _is_blank(entry: object) -> bool:
    return isinstance(entry, str) and entry.strip() == "?"


def _fill_blank(table: Table, position: int, row: Vector) -> None:
    given = table.rows[position]
    blanks = [j for j, entry in given.entries.items() if _is_blank(entry)]
    if not blanks:
        return
    if len(blanks) > 1:
        raise InputError(
            f"{table.describe(position)} has {len(blanks)} blanks, but its sum can fill only one ?",
            at=_culprit(given, blanks[1]),
        )
    rest = ONE - total(row.values())
    if not isinstance(rest, RationalFunction) and rest < ZERO:
        raise InputError(
            f"{table.describe(position)} sums to {shortened(ONE - rest)} without its ?, which would be negative",
            at=_culprit(given, blanks[0]),
        )
    if rest:
        entries = row | {blanks[0]: rest}
        row.clear()
        row.update((j, entries[j]) for j in given.entries if j in entries)


def _check_signs(table: Table, position: int, row: Vector, symbolic: dict[Scalar, object]) -> None:
    for j, value in row.items():
        if isinstance(value, RationalFunction):
            symbolic.setdefault(value, _culprit(table.rows[position], j))
        elif value < ZERO:
            raise InputError(
                f"{table.describe(position)} has the negative entry {shortened(value)} "
                f"for {quoted(table.across.names[j])}",
                at=_culprit(table.rows[position], j),
            )


def _culprit(row: RawRow, column: int) -> object:
    return place_of(row.entries[column]) or place_of(row.source)


def _wrong_sum(table: Table, rows: list[Vector], position: int) -> InputError:
    found = total(rows[position].values())
    cause = f"{table.describe(position)} sums to {shortened(plain(found))}, not 1"
    columns = Matrix(rows, len(table.across)).transpose().rows
    if table.if_columns_sum_to_one and all(total(column.values()) == ONE for column in columns):
        cause += f"; {table.if_columns_sum_to_one}"
    elif isinstance(found, RationalFunction):
        cause += f"; if that is meant to be 1, assume '{shortened(plain(found))} = 1'"
    elif found == 100:
        cause += "; write percentages with a % sign"
    elif abs(found - 1) < Rational(1, 20):
        cause += "; write exact fractions such as 1/3, or set normalise to true to rescale it"
    return InputError(cause, at=table.rows[position].source)
