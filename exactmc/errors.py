"""The one family of exceptions, and the places in users' files that they point to."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from typing import NamedTuple


class Place(NamedTuple):
    """Where something was written. Values read from a file carry one as their `place` attribute."""

    file: str
    line: int | None = None

    def __str__(self) -> str:
        return self.file if self.line is None else f"{self.file}, line {self.line}"


class ExactMCError(Exception):
    """Everything that exactmc raises on purpose."""


class InputError(ExactMCError, ValueError):
    """A model, question or file that cannot be used as given. `at` is the culprit, or its place."""

    def __init__(self, cause: str, at: object = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.place = place_of(at)

    def __str__(self) -> str:
        """One line, even where it quotes text of several."""
        return " ".join((f"{self.place}: {self.cause}" if self.place else self.cause).splitlines())


class TooLarge(InputError):
    """Input past a limit that docs/limits.md states."""


class FalseStep(ExactMCError):
    """A step of a derivation failed its check."""


def place_of(culprit: object) -> Place | None:
    place = culprit if isinstance(culprit, Place) else getattr(culprit, "place", None)
    return place if isinstance(place, Place) else None


@contextmanager
def blaming(culprit: object, context: str = "") -> Iterator[None]:
    """Give errors raised inside the culprit's place, unless they know a closer one."""
    try:
        yield
    except InputError as error:
        error.place = error.place or place_of(culprit)
        if context:
            error.cause = f"{context}: {error.cause}"
        raise


def shortened(value: object, length: int = 60) -> str:
    try:
        text = str(value)
    except ValueError:  # Python will not write an int of more than 4,300 digits
        return "a very long number"
    return text if len(text) <= length else f"{text[: length - 20]}...{text[-17:]}"


def quoted(value: object) -> str:
    return f"'{shortened(value)}'"


def unknown(kind: str, name: object, known: Iterable[str]) -> InputError:
    """The error for a name that is not among the known ones, with the nearest of them."""
    choices = list(known)
    folded = {choice.casefold(): choice for choice in choices[:5000]}
    if near := get_close_matches(str(name).casefold()[:100], folded, n=1):
        advice = f"did you mean {quoted(folded[near[0]])}?"
    elif choices:
        advice = "choose from " + ", ".join(map(shortened, choices[:15])) + (", ..." if len(choices) > 15 else "")
    else:
        advice = "there are none here"
    return InputError(f"unknown {kind} {quoted(name)}; {advice}", at=name)
