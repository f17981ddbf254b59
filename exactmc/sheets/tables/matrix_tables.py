"""A square matrix in a table that names its states above, to the left, in both places or in neither."""

import re
from collections.abc import Iterable, Sequence

from exactmc.errors import InputError, quoted
from exactmc.labels import Labels
from exactmc.sheets.placed import PlacedList, PlacedMapping, PlacedText
from exactmc.sheets.tables.cells import is_name, is_whole, is_wordy, number_in, refuse_spoiled, sums_to_one, usual_width
from exactmc.sheets.tables.grids import Grid

_TOTAL = re.compile(r"((row|column|col|grand)[ _]?)?(totals?|sums?|summe|somme|suma|gesamt|Σ|∑)", re.IGNORECASE)


def read_matrix(table: Grid) -> PlacedList | PlacedMapping:
    """Rows, or {from: {to: entry}} if the states are named. An empty cell is 0."""
    corner = table[0][0]
    if _lacks_corner(table):
        table = [[PlacedText.at("", corner.place), *table[0]], *table[1:]]
    table = _without_totals(table)
    width = usual_width(table)
    if uneven := next((row for row in table if len(row) != width), None):
        raise InputError(
            f"{quoted(' | '.join(uneven))} has {len(uneven)} cells, but other rows have {width}; "
            "give each row one entry for each state",
            at=uneven[0],
        )
    above, left = table[0], [row[0] for row in table]
    if _is_named_twice(table):
        return _by_name(left[1:], above[1:], [row[1:] for row in table[1:]])
    if len(table) == width + 1 and _are_names(above):
        return _by_name(above, above, table[1:])
    if len(table) == width - 1 and _are_names(left):
        return _by_name(left, left, [row[1:] for row in table])
    if len(table) != width or any(all(map(is_wordy, filter(None, side))) and any(side[1:]) for side in (above, left)):
        raise _not_square(table)
    return as_placed_rows(table)


def as_placed_rows(table: Grid) -> PlacedList:
    rows = PlacedList()
    rows.place = table[0][0].place
    for cells in table:
        rows.append(PlacedList(refuse_spoiled(cell) or "0" for cell in cells))
        rows[-1].place = cells[0].place
    return rows


def _lacks_corner(table: Grid) -> bool:
    """R and pandas print nothing above the names of the rows."""
    above, body = table[0], table[1:]
    if not body or any(len(row) != len(above) + 1 for row in body):
        return False
    return all(is_name(cell) for cell in above) or set(above) == {row[0] for row in body}


def _without_totals(table: Grid) -> Grid:
    has_row = len(table) > 1 and _TOTAL.fullmatch(table[-1][0])
    has_column = len(table) > 1 and len(table[0]) > 1 and _TOTAL.fullmatch(table[0][-1])
    if has_row and has_column and not all(sums_to_one(row[-1:]) for row in table[1:-1]):
        return table  # A state may be called Sum.
    rows = table[:-1] if has_row else table
    return [row[:-1] if len(row) == len(table[0]) else row for row in rows] if has_column else rows


def _is_named_twice(table: Grid) -> bool:
    corner, above, left = table[0][0], table[0][1:], [row[0] for row in table[1:]]
    if not above or not left or not all(above):
        return False
    agree = sorted(above) == sorted(left)
    if not corner or is_wordy(corner):
        if agree:
            return not sums_to_one(above) or sorted(above) in (["0", "1"], ["1"])
        return _are_names(sorted(above), in_order=False) and _are_names(left, in_order=False) and all(left)
    # The corner could be an entry, as in a symmetric matrix, so nothing else may look like one.
    if not agree or not all(is_name(cell) or is_whole(cell) for cell in above):
        return False
    if not is_name(corner) and "\\" not in corner:
        return all(map(is_wordy, above))
    parameters = {word for row in table[1:] for cell in row[1:] for word in re.findall(r"[^\W\d]\w*", cell)}
    return parameters.isdisjoint([corner, *above]) and len(set(above)) == len(above)


def _are_names(cells: Sequence[str], in_order: bool = True) -> bool:
    """Numbers count only if they are whole and could not be a row that was typed by mistake."""
    if all(map(is_whole, cells)):
        numbers = [int(cell) for cell in cells]
        return not in_order or numbers == sorted(set(numbers))
    return any(map(is_name, cells)) and all(
        cell and cell != "?" and (is_whole(cell) or number_in(cell) is None) for cell in cells
    )


def _by_name(down: Sequence[PlacedText], across: Sequence[PlacedText], body: Grid) -> PlacedMapping:
    if down is across and across[0].place.line != body[0][0].place.line and sums_to_one(across):
        raise InputError(
            f"{quoted(', '.join(across))} could be a row or the names of the states; "
            "remove it, or name the states to the left as well",
            at=across[0],
        )
    if unnamed := [cell for cell in down if not cell]:
        raise InputError("this row has no name, but the others have", at=unnamed[0])
    rows, columns = Labels(down), Labels(across)
    _check_all_in(across, rows, "column", "row")
    _check_all_in(down, columns, "row", "column")
    matrix = PlacedMapping()
    matrix.place = across[0].place
    for name, cells in zip(down, body):
        matrix[name] = PlacedMapping((to, refuse_spoiled(cell)) for to, cell in zip(across, cells) if cell)
        matrix[name].place = cells[0].place
    return matrix


def _check_all_in(names: Iterable[PlacedText], others: Labels, kind: str, other_kind: str) -> None:
    if stray := next((name for name in names if name not in others), None):
        raise InputError(
            f"the {kind} {quoted(stray)} has no {other_kind} of that name; "
            "rows and columns must name the same states, with no totals or notes among them",
            at=stray,
        )


def _not_square(table: Grid) -> InputError:
    height, width = len(table), len(table[0])
    if width == height + 1 and all(sums_to_one(row[-1:]) for row in table):
        advice = "if the last column holds totals, remove it"
    elif width == 2 * height and all(cell.isdecimal() for row in table for cell in row):
        advice = "with decimal commas, separate the entries by semicolons"
    elif width == height:
        advice = "names must stand above every column and to the left of every row"
    elif width == 3 and height > 4:
        advice = "if these are edges, put the header from,to,probability above them"
    else:
        advice = "a transition matrix has one row and one column for each state, besides any that hold their names"
    return InputError(
        f"the table that starts with {quoted(next(filter(None, table[0])))} is {height} × {width}; {advice}",
        at=table[0][0],
    )
