"""The cells of an xlsx workbook, as the text that was typed into them."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from exactmc.errors import InputError, Place, TooLarge, shortened
from exactmc.sheets.placed import PlacedText

MAX_UNZIPPED_BYTES = 64 * 2**20
MAX_CELLS = 1_000_000

_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
# Excel reads -2^2 and 2^3^2 otherwise than mathematics does, so only a lone power counts as plain.
_ARITHMETIC = re.compile(r"=\+?([-+*/().%\d ]+|(?:\d+/)?\d+\^-?\d+)")


class DateText(PlacedText):
    """A cell that holds a date or a time, in ISO form. Excel makes one of a typed fraction such as 1/2."""

    __slots__ = ()


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_OFFICE))


def workbook_rows(data: bytes, name: str) -> list[list[PlacedText]]:
    """The rows that are not empty, from the first visible worksheet that holds a table and not only a cover note."""
    if data.startswith(_OLD_OFFICE):
        raise InputError("this is an xls file, or has a password; save it as plain xlsx or CSV", at=Place(name))
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNZIPPED_BYTES:
                raise TooLarge(f"the workbook unzips to more than {MAX_UNZIPPED_BYTES >> 20} MB", at=Place(name))
        with warnings.catch_warnings(action="ignore"):
            return _first_table(data, name)
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever a damaged part happens to raise.
        raise InputError(
            f"cannot read this as xlsx ({shortened(error)}); save it again as xlsx or CSV", at=Place(name)
        ) from None


def _first_table(data: bytes, name: str) -> list[list[PlacedText]]:
    import openpyxl

    typed, stored = (
        openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=values, keep_links=False)
        for values in (False, True)
    )
    first_filled: list[list[PlacedText]] = []
    for sheet, results in zip(typed.worksheets, stored.worksheets):
        if sheet.sheet_state == "visible":
            rows = [row for row in _rows(sheet, results, name) if any(row)]
            if sum(sum(map(bool, row)) > 1 for row in rows) > 1:
                return rows
            first_filled = first_filled or rows
    return first_filled


def _rows(sheet: Any, results: Any, name: str) -> Iterator[list[PlacedText]]:
    # The size that a sheet declares is often wrong, and would cut rows short or pad them.
    sheet.reset_dimensions()
    results.reset_dimensions()
    stored_rows, count = enumerate(results.iter_rows(), 1), 0
    for line, cells in enumerate(sheet.iter_rows(), 1):
        place, count = Place(name, line), count + max(len(cells), 1)
        if count > MAX_CELLS:
            raise TooLarge(f"the worksheet spans more than {MAX_CELLS:,} cells; save it as CSV", at=place)
        computed = any(cell.data_type == "f" for cell in cells)
        stored = next(row for number, row in stored_rows if number == line) if computed else cells
        yield [_text(cell, result, place) for cell, result in zip(cells, stored)]


def _text(cell: Any, result: Any, place: Place) -> PlacedText:
    value = result.value
    if cell.data_type == "f":
        formula = str(getattr(cell.value, "text", cell.value))
        if arithmetic := _ARITHMETIC.fullmatch(formula):
            return PlacedText.at(arithmetic[1].strip(), place)
        if value is None and result.data_type != "str":
            return PlacedText.at(formula, place)
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        date = DateText(str(value).removesuffix(" 00:00:00"))
        date.place = place
        return date
    if isinstance(value, float):
        value = format(Decimal(f"{value:.15g}"), "f")
    return PlacedText.at("" if value is None else str(value).strip(), place)
