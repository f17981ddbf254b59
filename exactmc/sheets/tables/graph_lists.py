"""Tables with one row for each edge of a graph: its two ends, and perhaps a conductance or a resistance."""

from exactmc.algebra.convert import plain
from exactmc.errors import InputError, quoted
from exactmc.notation.entries import EntryReader
from exactmc.sheets.placed import PlacedList, PlacedText
from exactmc.sheets.tables.cells import is_name, is_whole, is_wordy, refuse_spoiled, sums_to_one
from exactmc.sheets.tables.edge_lists import (
    PROBABILITIES,
    RATES,
    column_headed,
    end_columns,
    plain_headers,
)
from exactmc.sheets.tables.grids import Grid

_ELECTRICAL = ("conductance", "conductances", "resistance", "resistances")
_NOT_CONDUCTANCES = {*PROBABILITIES, *RATES} - {"weight"}


class GraphEdges(PlacedList):
    """Edges [u, v] or [u, v, conductance], as opposed to the rows of a matrix."""


def _header(table: Grid) -> tuple[list[int], list[str]]:
    """The columns of the two ends and of any strength, if the first row names them; and its plain words."""
    headers = plain_headers(table[0])
    if (ends := end_columns(table, headers)) is None:
        return [], headers
    strength = column_headed(table[0], headers, (*_ELECTRICAL, "weight"))
    return [*ends, *([] if strength is None else [strength])], headers


def is_graph(table: Grid) -> bool:
    """Whether a table that might hold transition probabilities plainly holds a graph instead."""
    if _NOT_CONDUCTANCES.intersection(plain_headers(table[0])) and len(table[0]) > 2:
        return False
    columns, headers = _header(table)
    if not columns:
        return _is_pairs(table)
    if len(columns) == 2:
        return all(len(row) == 2 for row in table)
    if headers[columns[2]] != "weight":
        return True
    weights = [cell for row in table[1:] for cell in row[columns[2] : columns[2] + 1]]
    return (
        all(map(is_whole, weights))
        and any(int(weight) > 1 for weight in weights)
        and not _are_percentages(table, columns)
    )


def _are_percentages(table: Grid, columns: list[int]) -> bool:
    sums: dict[str, int] = {}
    for row in table[1:]:
        if len(row) > max(columns):
            sums[row[columns[0]]] = sums.get(row[columns[0]], 0) + int(row[columns[2]])
    return set(sums.values()) == {100}


def _is_pairs(table: Grid) -> bool:
    """Whether these are lines `u v`, which cannot be a 2 × 2 matrix with or without the names of its states."""
    if not all(len(row) == 2 and all(is_name(cell) or is_whole(cell) for cell in row) for row in table):
        return False
    if len(table) == 3 and not {*table[0]}.isdisjoint([*table[1], *table[2]]):
        return not all(map(sums_to_one, table[1:]))
    return len(table) > 3 or all(is_wordy(cell) for row in table for cell in row)


def read_graph(table: Grid) -> GraphEdges:
    columns, headers = _header(table)
    if columns and (wrong := _NOT_CONDUCTANCES.intersection(headers)):
        raise InputError(
            f"the column {quoted(min(wrong))} does not belong to a graph; head it conductance or resistance, "
            "or give this file as a model and not as edges",
            at=table[0][0],
        )
    if len(columns) == 2 and len(headers) > 2:
        raise InputError("head the third column conductance, weight or resistance, or remove it", at=table[0][0])
    rows = table[bool(columns) :]
    if not rows:
        raise InputError("there are no edges under this header", at=table[0][0])
    are_resistances = len(columns) == 3 and headers[columns[2]].startswith("resistance")
    edges = GraphEdges()
    edges.place = table[0][0].place
    for row in rows:
        if columns and (len(row) <= max(columns) or not all(row[j] for j in columns) or any(row[len(headers) :])):
            raise InputError(f"the edge {quoted(', '.join(row))} does not match the header", at=row[0])
        edge = PlacedList([row[j] for j in columns] or filter(None, row))
        edge.place = row[0].place
        edge[2:] = [_inverse(cell) if are_resistances else cell for cell in map(refuse_spoiled, edge[2:])]
        edges.append(edge)
    return edges


def _inverse(resistance: PlacedText) -> object:
    value = EntryReader()(resistance)
    if not value:
        raise InputError("a resistance cannot be 0; make the two vertices one", at=resistance)
    return PlacedText.at(plain(1 / value), resistance.place)
