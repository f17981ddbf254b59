"""The command line. It imports the mathematics only when a command runs, so that --help is instant."""

import io
import re
import sys
from importlib.resources import files
from typing import Any

import click

from exactmc import progress
from exactmc.cli import commands
from exactmc.errors import ExactMCError, unknown

BAD_INPUT = 2


def _question_summaries() -> dict[str, str]:
    """Each question's name and first sentence, read from the source because importing it would load SymPy."""
    pattern = re.compile(r'^@question\ndef (\w+)\(.*?"""(.*?)(?:"""|\n)', re.MULTILINE | re.DOTALL)
    sources = (
        path.read_text("utf-8") for path in (files("exactmc") / "questions").iterdir() if path.name.endswith(".py")
    )
    return dict(
        sorted((name.replace("_", "-"), summary) for source in sources for name, summary in pattern.findall(source))
    )


class _Commands(click.Group):
    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in self.commands or cmd_name.startswith("-"):
            return self.commands.get(cmd_name)
        from exactmc.cli.asking import command_for
        from exactmc.questions import catalogue

        name = cmd_name.lower().replace("_", "-")
        if name not in catalogue():
            raise unknown("command", cmd_name, [*self.commands, *catalogue()])
        return command_for(catalogue()[name])

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        super().format_commands(ctx, formatter)
        with formatter.section("Questions (exactmc QUESTION MODEL)"):
            formatter.write_dl(list(_question_summaries().items()))

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with progress.shown_on(sys.stderr):
                return super().invoke(ctx)
        except ExactMCError as error:
            click.echo(f"exactmc: {error}", err=True)
            ctx.exit(BAD_INPUT)


@click.group(cls=_Commands, commands=commands.ALL, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="exactmc")
def exactmc() -> None:
    """Exact answers about Markov chains and hidden Markov models, with derivations.

    MODEL is a file or a matrix such as "[0.9 0.1; 0.5 0.5]". A file name of - is standard input.
    """


def main() -> None:
    # Answers hold signs such as π and →, whatever the locale says.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    exactmc(prog_name="exactmc")
