"""The cells of a matrix as NumPy, R or MATLAB prints it, or as it is typed with spaces."""

import re
from collections.abc import Iterator

from exactmc.errors import InputError, Place, quoted
from exactmc.models.tables import split_entries
from exactmc.sheets.placed import PlacedText
from exactmc.sheets.tables.cells import is_wordy, usual_width
from exactmc.sheets.tables.grids import Grid
from exactmc.sheets.tables.latex_matrices import scaled

R_INDEX = re.compile(r"\[\d+,\]|\[,\d+\]")
BRACKET_OPENING = re.compile(r"^[ \t]*(?:(?:Out\[\d+\]:|[\w. ]+(?:=|<-))\s*)?(?:[\w.]+\(\s*)?(?=\[)", re.MULTILINE)
_BRACKET_TAIL = re.compile(r"(?:,\s*dtype=[^()]*)?\s*\)?\s*;?")
_ELISION = re.compile(r"(?<![^\s,\[&])(?:\.\.\.|…|\\[lcvd]?dots)(?![^\s,\]&\\])|reached getOption")
_PROMPT = re.compile(r"^[ \t]*(?:>+ [A-Za-z].*|\w+ ?=[ \t]*)$", re.MULTILINE)
_COLUMNS = re.compile(r"Columns? \d+(?: (?:through|and) \d+)?:?")
_SCALE = re.compile(r"(?:Common scale factor is )?(\d\.\d+e[-+]\d+) ?\*?")


def refuse_elision(text: str, name: str) -> None:
    for line, content in enumerate(text.split("\n"), 1):
        if (gap := _ELISION.search(content)) and (len(gap[0]) > 10 or not is_wordy(content.replace("array", ""))):
            raise InputError(
                f"entries are left out at {quoted(gap[0])}; print the whole matrix, or save it as CSV",
                at=Place(name, line),
            )


def without_prompts(text: str) -> str:
    return _PROMPT.sub("", text)


def bracketed_rows(text: str, start: int, name: str) -> Grid:
    """The rows of `[[a, b], [c, d]]`, `[[a b] [c d]]` or `[a b; c d]`, which opens at `start`."""
    end, line = text.rfind("]"), text.count("\n", 0, start) + 1
    inner = text[start + 1 : end]
    if end < start or inner.count("[") != inner.count("]"):
        raise InputError("the brackets of this matrix do not match", at=Place(name, line))
    tail = text[end + 1 :].split("\n")[0].strip()
    if not _BRACKET_TAIL.fullmatch(tail):
        raise InputError(
            f"{quoted(tail)} follows the matrix; remove it, and for a transpose set orientation to columns",
            at=Place(name, line + inner.count("\n")),
        )
    if inner.find("]") < inner.find("["):
        inner = f"[{inner}]"  # Each row has brackets, but the whole has none.
    pattern = r"\[([^\[\]]*)\]" if "[" in inner else r"([^;\n]+)"
    rows, position = [], 0
    for row in re.finditer(pattern, inner):
        line += inner.count("\n", position, row.start())
        if stray := re.sub(pattern, "", inner[position : row.start()]).strip(",; \t\n"):
            raise InputError(f"{quoted(stray)} stands between the rows; give one matrix only", at=Place(name, line))
        position = row.start()
        if entries := row[1].strip().rstrip(","):
            rows.append(
                [PlacedText.at(cell.strip().strip("'\""), Place(name, line)) for cell in split_entries(entries)]
            )
    return rows


def spaced_rows(text: str, name: str) -> Grid:
    """The rows of a table laid out with spaces, with any blocks of columns put side by side again."""
    lines = [PlacedText.at(line.strip(), Place(name, k)) for k, line in enumerate(text.split("\n"), 1) if line.strip()]
    factor = next((scale for line in lines[:3] if (scale := _SCALE.fullmatch(line)) and len(lines) > 1), None)
    blocks: list[Grid] = [[]]
    for line in lines:
        if _COLUMNS.fullmatch(line):
            blocks.append([])
        elif not factor or line is not factor.string:
            blocks[-1].append([PlacedText.at(cell, line.place) for cell in _words(line)])
    rows = _side_by_side(blocks[1:]) if len(blocks) > 1 else _unwrapped(_with_whole_phrases(blocks[0]))
    if factor:
        return [[scaled(cell, factor[1]) for cell in row] for row in rows]
    return [[cell for cell in row if not R_INDEX.fullmatch(cell)] for row in rows if not R_INDEX.fullmatch(row[-1])]


def _words(line: str) -> Iterator[str]:
    joined = re.sub(r" ?([*/^+]) (?! )| ([-−]) (?! )| (%)", r"\1\2\3", line.rstrip(";"))
    return (word.strip('"') for word in re.findall(r'"[^"]*"|\S+', joined))


def _with_whole_phrases(rows: Grid) -> Grid:
    """A title or a note becomes one cell, as it is in a spreadsheet."""
    width = usual_width([row for row in rows if not is_wordy(row[-1])])
    names = {row[0] for row in rows}

    def is_phrase(k: int, row: list[PlacedText]) -> bool:
        if not any(map(is_wordy, row[1:])) or names.issuperset(row[1:]) or re.fullmatch(r"[01]|.*\d[./,]\d+", row[-1]):
            return False
        set_apart = k + 1 < len(rows) and rows[k + 1][0].place.line != (row[0].place.line or 0) + 1
        return len(row) != width or set_apart or row[0] == "#" or ":" in row[0] + row[-1]

    return [[PlacedText.at(" ".join(row), row[0].place)] if is_phrase(k, row) else row for k, row in enumerate(rows)]


def _side_by_side(blocks: list[Grid]) -> Grid:
    for block in blocks:
        if len(block) != len(blocks[0]):
            raise InputError(
                f"one block of columns has {len(block)} rows, but the first has {len(blocks[0])}",
                at=block[0][0] if block else None,
            )
    return [[cell for part in parts for cell in part] for parts in zip(*blocks)]


def _unwrapped(rows: Grid) -> Grid:
    """R repeats the names of the rows under each block's header."""
    headers = (k for k in range(len(rows) - 2) if len(rows[k]) + 1 == len(rows[k + 1]) == len(rows[k + 2]))
    table = rows[next(headers, len(rows)) :]
    height = next(
        (k - 1 for k in range(3, len(table)) if table[k][0] == table[1][0] and len(table[k - 1]) < len(table[k])), 0
    )
    if not height:
        return rows
    blocks = [table[k : k + height] for k in range(0, len(table), height)]
    for block in blocks[1:]:
        if [row[0] for row in block[1:]] != [row[0] for row in blocks[0][1:]]:
            raise InputError("this block of columns does not have the rows of the first", at=block[0][0])
    return _side_by_side([blocks[0], *([block[0], *(row[1:] for row in block[1:])] for block in blocks[1:])])
