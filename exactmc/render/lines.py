"""Where a displayed formula is cut into lines: before relations if that is enough, and then inside sums."""

from exactmc.derivation import layout as lay
from exactmc.derivation.layout import Layout
from exactmc.render.width import width

_CONTINUATION_EMS = 1


def broken_line(formula: Layout, room: float) -> list[Layout] | None:
    """What follows the formula's left side, in lines of at most `room` ems; None if some piece is too wide."""
    _, *members = lay.split_before(formula, lay.RELATIONS)
    lines: list[Layout] = []
    open_line = False
    for member in members:
        if width(member) <= room:
            if open_line and width(lines[-1]) + width(member) <= room:
                lines[-1] = lay.run(lines[-1], member)
            else:
                lines.append(member)
            open_line = True
            continue
        for k, term in enumerate(lay.split_before(member, frozenset([lay.PLUS, lay.MINUS]))):
            if width(term) > room - _CONTINUATION_EMS:
                return None
            if k and width(lines[-1]) + width(term) <= room - _CONTINUATION_EMS:
                lines[-1] = lay.run(lines[-1], term)
            else:
                lines.append(term)
        open_line = False
    return lines if room >= 0 else None
