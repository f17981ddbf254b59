"""Any text as LaTeX that prints it and does nothing else, under pdflatex."""

import re
import unicodedata

from exactmc.greek import NAME_OF_GREEK
from exactmc.render.document import printable

MATH_SIGNS = {
    "−": "-",
    "·": r"\cdot",
    "•": r"{\cdot}",
    "×": r"\times",
    "±": r"\pm",
    "≈": r"\approx",
    "≠": r"\ne",
    "≤": r"\le",
    "≥": r"\ge",
    "→": r"\to",
    "←": r"\leftarrow",
    "↔": r"\leftrightarrow",
    "↑": r"\uparrow",
    "↓": r"\downarrow",
    "∈": r"\in",
    "∉": r"\notin",
    "∅": r"\emptyset",
    "∞": r"\infty",
    "⋮": r"\vdots",
    "√": r"\surd",
    "′": r"\prime",
    "✓": r"\checkmark",
    "♠": r"\spadesuit",
    "♥": r"\heartsuit",
    "♦": r"\diamondsuit",
    "♣": r"\clubsuit",
    "𝟏": r"\mathbf{1}",
    "ς": r"\varsigma",
    **{letter: "\\" + name for letter, name in NAME_OF_GREEK.items()},
    **{letter: rf"\mathrm{{{latin}}}" for letter, latin in zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧ", "ABEZHIKMNOPTX")},
    "ο": "o",
}
_ESCAPES = {
    **{character: "\\" + character for character in "#$%&_{}"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "`": r"\textasciigrave{}",
    '"': r"\textquotedbl{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "…": r"\ldots{}",
    **{small: rf"\textsubscript{{{digit}}}" for digit, small in enumerate("₀₁₂₃₄₅₆₇₈₉")},
    **{small: rf"\textsuperscript{{{plain}}}" for plain, small in zip("0123456789n", "⁰¹²³⁴⁵⁶⁷⁸⁹ⁿ")},
}
# What LaTeX's own UTF-8 tables can set in the T1 and T2A encodings.
_LATIN = re.compile("(?![ĦħĸĿŀŉŦŧſ])[ -~¡-¬®-žȘ-ț–—‘’‚“”„€]")
CYRILLIC = re.compile("[Ѐ-џҐґ]+")
_LONGEST_UNBROKEN = 18


def _character(character: str) -> str:
    if character in _ESCAPES:
        return _ESCAPES[character]
    if _LATIN.match(character) or CYRILLIC.match(character):
        return character
    if character in MATH_SIGNS:
        return rf"\ensuremath{{{MATH_SIGNS[character]}}}"
    base = unicodedata.normalize("NFD", character)[0]
    if base in NAME_OF_GREEK:
        return _character(base)
    return rf"\texttt{{\small U+{ord(character):04X}}}\allowbreak{{}}"


def escape(text: str) -> str:
    """LaTeX for the text. A character that pdflatex has no glyph for is shown by its code point."""
    pieces = re.findall(rf"\S{{1,{_LONGEST_UNBROKEN}}}|\s", unicodedata.normalize("NFC", printable(text)))
    escaped = ""
    for before, piece in zip([" ", *pieces], pieces):
        escaped += r"\allowbreak{}" * (not before.isspace() and not piece.isspace()) + "".join(map(_character, piece))
    escaped = re.sub(r"([-',])(?=\1)", r"\1{}", escaped)
    return CYRILLIC.sub(lambda word: rf"\cyrillictext{{{word[0]}}}", escaped)
