"""Reading and writing whole files."""

import shutil
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from exactmc.errors import InputError, Place, TooLarge

MAX_FILE_BYTES = 64 * 2**20
STANDARD_INPUT = "-"


def display_name(path: str | Path) -> str:
    return "standard input" if str(path) == STANDARD_INPUT else str(path)


def read_bytes(path: str | Path, named_at: object = None) -> bytes:
    try:
        if str(path) == STANDARD_INPUT:
            data = sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
        else:
            with open(path, "rb") as file:
                data = file.read(MAX_FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', error)}", at=named_at) from None
    if len(data) > MAX_FILE_BYTES:
        raise TooLarge(f"the file is larger than {MAX_FILE_BYTES >> 20} MB", at=Place(display_name(path)))
    return data


def check_not_input(path: Path, inputs: Iterable[Path]) -> None:
    if path.exists() and any(source.exists() and path.samefile(source) for source in inputs):
        raise InputError(f"{path} is an input, and will not be overwritten; choose another name for the output")


@contextmanager
def on_stop(react: Callable[[int], object]) -> Iterator[None]:
    """Inside, Ctrl-C or a request to terminate only calls `react` with the signal's number."""
    stops = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
    before = {stop: signal.signal(stop, lambda number, _: react(number)) for stop in stops}
    try:
        yield
    finally:
        for stop, handler in before.items():
            signal.signal(stop, handler or signal.SIG_DFL)


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Hold Ctrl-C and --timeout back until the end, so that no draft is left behind."""
    held: list[int] = []
    try:
        with on_stop(held.append):
            yield
    finally:
        if held:
            signal.raise_signal(held[0])


def write_bytes(path: Path, data: bytes, inputs: Iterable[Path] = ()) -> None:
    """Replace the file in one step, so that a failure leaves an earlier version whole."""
    try:
        check_not_input(path, inputs)
        if path.exists() and not path.is_file():
            path.write_bytes(data)
            return
        with uninterrupted(), TemporaryDirectory(dir=path.resolve().parent, prefix=".exactmc-") as folder:
            draft = Path(folder, "draft")
            draft.write_bytes(data)
            if path.exists():
                shutil.copymode(path, draft)
            draft.replace(path.resolve())
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
