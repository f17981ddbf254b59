"""The commands that work on whole sheets."""

from typing import Any

import click

from exactmc.cli.options import Output, output_options


@click.command(params=output_options())
@click.argument("path", metavar="SHEET")
def solve(path: str, **options: Any) -> None:
    """Answer every question in a sheet, with derivations.

    A sheet without questions gets an overview of its model.
    """
    from exactmc.sheets.handout import answers_json, solutions
    from exactmc.sheets.sheet import read_sheet

    output, sheet = Output.take(options), read_sheet(path)
    output.write(lambda: solutions(sheet, output.detail), lambda: answers_json(sheet), sheet.inputs)


ALL = [solve]
