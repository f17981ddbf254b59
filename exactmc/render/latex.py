"""LaTeX. Displays are ordinary align* where they fit, and flow over several lines where they do not."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from exactmc.derivation import layout as lay
from exactmc.derivation.blocks import Block, Bullets, Display, DisplayLine, Heading, Paragraph, Prose, Table
from exactmc.derivation.layout import Layout, Word
from exactmc.render.document import Document
from exactmc.render.latex_maths import LatexMaths
from exactmc.render.latex_text import CYRILLIC, escape
from exactmc.render.lines import broken_line
from exactmc.render.width import text_width, width

_PAGE_EMS = 40
_TAG_EMS = 3


def preamble(cyrillic: bool) -> str:
    lines = [
        r"\usepackage[T2A,T1]{fontenc}" if cyrillic else r"\usepackage[T1]{fontenc}",
        r"\usepackage{lmodern}",
        r"\usepackage{amsmath,amssymb,graphicx}",
        r"\allowdisplaybreaks",
        r"\setlength{\emergencystretch}{20em}",
    ]
    if cyrillic:
        lines.append(r"\providecommand{\cyrillictext}[1]{{\fontencoding{T2A}\fontfamily{cmr}\selectfont #1}}")
    return "\n".join(lines) + "\n"


@dataclass(frozen=True)
class LatexBlocks:
    """Prints blocks for lines that are `room` ems wide."""

    room: float

    def prose(self, text: Prose) -> str:
        maths = LatexMaths(self.room / 3)

        def part(piece: str | Layout) -> str:
            if isinstance(piece, Word) and len(piece.text) > 1 and not piece.text.lstrip("-").isdecimal():
                return rf"\emph{{{escape(piece.text)}}}"
            return escape(piece) if isinstance(piece, str) else f"${maths(piece)}$"

        return "".join(map(part, text))

    def block(self, block: Block) -> str:
        match block:
            case Heading(text, level):
                return rf"\{'sub' * (level - 1)}section*{{\raggedright\boldmath {self.prose(text)}}}"
            case Paragraph(text, label):
                return (rf"\textbf{{{escape(label)}}} " if label else "") + self.prose(text)
            case Bullets(items):
                return "\n".join(
                    [r"\begin{itemize}", *(rf"  \item {self.prose(item)}" for item in items), r"\end{itemize}"]
                )
            case Display(lines):
                return self._aligned(lines) or self._flowing(lines)
            case Table():
                return self._table(block)

    def _aligned(self, lines: Sequence[DisplayLine]) -> str | None:
        maths = LatexMaths()
        lefts = [lay.split_before(line.formula, lay.RELATIONS)[0] for line in lines]
        reasons = max(text_width(line.reason) + 2 * bool(line.reason) for line in lines)
        tags = _TAG_EMS * any(line.tag is not None for line in lines)
        rows = []
        for line, left in zip(lines, lefts):
            pieces = broken_line(line.formula, self.room - reasons - tags - max(map(width, lefts)))
            if pieces is None:
                return None
            for k, piece in enumerate(pieces or [None]):
                reason = rf"&\text{{{escape(line.reason)}}}\quad & " if line.reason and not k else "&& " * bool(reasons)
                right = (
                    "" if piece is None else (r"\quad " * (lay.items_of(piece)[0] not in lay.RELATIONS) + maths(piece))
                )
                rows.append(f"  {reason}{'' if k else maths(left) + ' '}&{right}")
            if line.tag is not None:
                rows[-1] += rf" \tag{{{line.tag}}}"
        opening, closing = (
            (r"\begin{alignat*}{2}", r"\end{alignat*}") if reasons else (r"\begin{align*}", r"\end{align*}")
        )
        return "\n".join([opening, " \\\\\n".join(rows), closing])

    def _flowing(self, lines: Sequence[DisplayLine]) -> str:
        maths = LatexMaths(self.room - 7)
        rows = []
        for line in lines:
            tag = "" if line.tag is None else rf" \hspace*{{\fill}}({line.tag})"
            rows.append(rf"  \item {escape(line.reason)} $\displaystyle {maths(line.formula)}${tag}")
        opening = r"\begin{list}{}{\leftmargin=3em \itemindent=-2em}\raggedright\lineskip=4pt \lineskiplimit=3pt"
        return "\n".join([opening, *rows, r"\end{list}"])

    def _table(self, table: Table) -> str:
        rows = [table.header, *table.rows]
        widths = [
            max(sum(text_width(x) if isinstance(x, str) else width(x) for x in cell) for cell in column)
            for column in zip(*rows)
        ]
        spare = self.room - 1.3 * len(widths)
        share = [w if w <= spare / len(widths) else None for w in widths]
        wide = (spare - sum(w for w in share if w)) / max(share.count(None), 1)
        columns = "".join("l" if w <= wide else rf"p{{{wide:.1f}em}}" for w in widths)
        cells = LatexBlocks(min(self.room, 3 * wide))
        lines = [
            "  "
            + " & ".join(
                rf"\raggedright\arraybackslash {cells.prose(c)}" if w > wide else cells.prose(c)
                for c, w in zip(row, widths)
            )
            + r" \\"
            for row in rows
        ]
        body = [rf"\begin{{tabular}}{{{columns}}}", lines[0] + r" \hline", *lines[1:], r"\end{tabular}"]
        return "\n".join([r"\begin{center}", *body, r"\end{center}"])

    def blocks(self, blocks: Iterable[Block]) -> str:
        return "".join(self._separated(list(blocks))) + "\n"

    def _separated(self, blocks: list[Block]) -> Iterator[str]:
        for before, block in zip([None, *blocks], blocks):
            # A blank line before a display would leave a gap above it, and allow a page break there.
            yield (
                ""
                if before is None
                else "\n"
                if isinstance(block, Display) and isinstance(before, Paragraph)
                else "\n\n"
            )
            yield self.block(block)


def to_latex(document: Document) -> str:
    printer = LatexBlocks(_PAGE_EMS)
    title = (
        rf"\begin{{center}}\LARGE\boldmath {printer.prose(document.title)}\end{{center}}" + "\n\n"
        if document.title
        else ""
    )
    body = title + printer.blocks(document.blocks)
    return "".join(
        [
            "\\documentclass[11pt,a4paper]{article}\n",
            "\\usepackage[margin=2.4cm]{geometry}\n\\usepackage{parskip,array}\n",
            preamble(bool(CYRILLIC.search(body))),
            f"\n\\begin{{document}}\n\n{body}\n\\end{{document}}\n",
        ]
    )
