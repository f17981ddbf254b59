"""The commands that work on whole sheets."""

from typing import Any

import click

from exactmc.cli.options import Output, choice, output_options
from exactmc.errors import InputError


@click.command(
    params=[
        choice("--part", ["solutions", "paper", "key"], "Solutions, question paper or answer key."),
        *output_options(),
    ]
)
@click.argument("path", metavar="SHEET")
def solve(path: str, part: str, **options: Any) -> None:
    """Answer every question in a sheet, with derivations.

    A sheet without questions gets an overview of its model.
    """
    from exactmc.sheets.handout import Handout, answers_json
    from exactmc.sheets.sheet import read_sheet

    output, sheet = Output.take(options), read_sheet(path)
    if (part, output.format) == ("paper", "json"):
        raise InputError("JSON holds the answers, so it cannot be a question paper")
    output.write(Handout(sheet, part, output.detail).document, lambda: answers_json(sheet), sheet.inputs)


@click.command()
def preamble() -> None:
    """Print the LaTeX preamble that --style fragment needs."""
    from exactmc.render import latex

    click.echo(latex.preamble(), nl=False)


ALL = [solve, preamble]
