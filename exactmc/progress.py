"""How far long work has got. Nothing is shown unless a caller asks, as the command line does."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from time import monotonic
from typing import TextIO, TypeVar

Item = TypeVar("Item")

_SECONDS_BETWEEN_LINES_IN_A_LOG = 10.0
_SECONDS_BETWEEN_REDRAWS = 0.2

_shown: ContextVar[tuple[TextIO, float] | None] = ContextVar("progress", default=None)


@contextmanager
def shown_on(stream: TextIO, after: float = 1.5) -> Iterator[None]:
    """Inside, work that lasts more than `after` seconds reports to the stream."""
    token = _shown.set((stream, after))
    try:
        yield
    finally:
        _shown.reset(token)


def tracked(items: Iterable[Item], what: str, total: int | None = None) -> Iterator[Item]:
    """The items, counted as they are taken. `what` names them, as in "cover time, visited sets"."""
    shown = _shown.get()
    return iter(items) if shown is None else _reporting(items, what, total, *shown)


def _reporting(items: Iterable[Item], what: str, total: int | None, stream: TextIO, after: float) -> Iterator[Item]:
    due, line, redraws = monotonic() + after, "", stream.isatty()
    try:
        for done, item in enumerate(items):
            if (now := monotonic()) >= due:
                line = f"exactmc: {what}: {done:,}" + (f" of {total:,}" if total else "")
                print(f"\r{line}" if redraws else line, end="" if redraws else "\n", file=stream, flush=True)
                due = now + (_SECONDS_BETWEEN_REDRAWS if redraws else _SECONDS_BETWEEN_LINES_IN_A_LOG)
            yield item
    finally:
        if line and redraws:
            print(f"\r{' ' * len(line)}\r", end="", file=stream, flush=True)
