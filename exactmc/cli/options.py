"""Options that several commands share, and the writing of what they ask for."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from exactmc.errors import InputError

if TYPE_CHECKING:
    from exactmc.render.document import Document

_ENDINGS = {".txt": "text", ".tex": "latex", ".json": "json"}


def output_options() -> list[click.Parameter]:
    formats = click.Choice(list(dict.fromkeys(_ENDINGS.values())), case_sensitive=False)
    return [
        click.Option(["--format", "-f"], type=formats, help="The output format; by default text, or as FILE ends."),
        click.Option(["--output", "-o"], type=click.Path(path_type=Path), metavar="FILE", help="Write to this file."),
        click.Option(
            ["--detail"],
            type=click.Choice(["answer", "outline", "full"], case_sensitive=False),
            default="full",
            help="Only the answer, the argument without its algebra, or every step (the default).",
        ),
    ]


@dataclass(frozen=True)
class Output:
    format: str
    path: Path | None
    detail: str

    @staticmethod
    def take(options: dict[str, Any]) -> Output:
        """Remove the output options from a command's."""
        chosen, path = options.pop("format"), options.pop("output")
        path = None if str(path) == "-" else path
        if chosen is None and path is not None and path.suffix.lower() not in _ENDINGS:
            raise InputError(f"cannot tell the format of {path}; end it in {', '.join(_ENDINGS)}, or give --format")
        return Output(chosen or (_ENDINGS[path.suffix.lower()] if path else "text"), path, options.pop("detail"))

    def write(self, page: Callable[[], Document], data: Callable[[], object], inputs: Iterable[Path]) -> None:
        from exactmc.render.latex import to_latex
        from exactmc.render.text import to_text
        from exactmc.sheets.files import write_bytes

        if self.format == "json":
            text = json.dumps(data(), ensure_ascii=False, indent=2) + "\n"
        else:
            text = {"text": to_text, "latex": to_latex}[self.format](page())
        if self.path is None:
            click.echo(text, nl=False)
        else:
            write_bytes(self.path, text.encode(errors="replace"), inputs)
