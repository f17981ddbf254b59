"""Running the command line, and the outside programs that read its output."""

import json
import os
import re
import shutil
import subprocess

import pytest
from click.testing import CliRunner

from exactmc.cli import exactmc


def run(*arguments, stdin=None):
    return CliRunner().invoke(exactmc, list(map(str, arguments)), input=stdin, catch_exceptions=False)


def output_of(*arguments, stdin=None):
    result = run(*arguments, stdin=stdin)
    assert result.exit_code == 0, result.output
    return result.stdout


def values(*arguments, stdin=None):
    return [answer["value"] for answer in json.loads(output_of(*arguments, "--format", "json", stdin=stdin))["answers"]]


def refusal(*arguments, stdin=None):
    """The one line with which bad input is refused."""
    result = run(*arguments, stdin=stdin)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1), result.output
    return result.stderr


def program(name):
    """Its path. Without it the test is skipped, except in CI, which installs everything."""
    path = shutil.which(name)
    if path is None and not os.environ.get("CI"):
        pytest.skip(f"{name} is not installed")
    assert path, f"{name} is not installed"
    return path


def compile_latex(source, folder):
    """The text of the PDF. Any error, overfull line or missing character fails the test."""
    (folder / "page.tex").write_text(source, "utf-8")
    command = [program("pdflatex"), "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "page.tex"]
    done = subprocess.run(command, cwd=folder, capture_output=True, timeout=120)
    log = (folder / "page.log").read_text("latin-1")
    assert done.returncode == 0, log[-2000:]
    assert not re.findall(r"Overfull \\[hv]box.*\n.*|Missing character.*", log)
    return subprocess.run([program("pdftotext"), "page.pdf", "-"], cwd=folder, capture_output=True).stdout.decode()
