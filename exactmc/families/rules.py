"""What the families share whose size may be a letter, or infinite."""

from collections.abc import Iterable
from typing import NamedTuple

from exactmc.algebra.scalars import Scalar, parameters
from exactmc.errors import InputError, blaming
from exactmc.models.any_size import read_size
from exactmc.models.assumptions import Assumptions, read_statements
from exactmc.notation.entries import EntryReader, read_count


class Rule(NamedTuple):
    """A family's size and probabilities, with the assumed equations applied."""

    size: Scalar
    chances: list[Scalar]
    known: Assumptions

    @property
    def has_letter(self) -> bool:
        return bool(parameters([self.size]))


def read_rule(size: object, what: str, chances: Iterable[object], assume: object, least: int) -> Rule:
    read = EntryReader()
    values = [read(chance) for chance in chances]
    known = Assumptions.from_statements(read_statements(assume, read), read.symbols)
    rule = Rule(read_size(size, what, read, known), [known.applied(x) for x in values], known)
    if not rule.has_letter:
        with blaming(size):
            read_count(rule.size if known.definitions else size, what, least)
    return rule


def refuse_initial(initial: object) -> None:
    if initial is not None:
        raise InputError(
            "this chain has no fixed list of states for an initial law; give a question its start", initial
        )
