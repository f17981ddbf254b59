import pytest
from support.samples import EXAMPLES, ROOT
from support.tools import compile_latex, open_in_browser, output_of, values

from exactmc.sheets.reading import read_sheet

each_example = pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)


@each_example
def test_every_derivation_verifies(path):
    assert all(task.answer.derivation.verify() for task in read_sheet(path).tasks)


@each_example
@pytest.mark.parametrize("style", ["document", "beamer"])
def test_the_latex_compiles(path, style, tmp_path):
    assert "Answer" in compile_latex(output_of("solve", path, "--format", "latex", "--style", style), tmp_path)


def test_the_fragments_compile_in_a_narrow_document(tmp_path):
    for k, path in enumerate(EXAMPLES):
        output_of("solve", path, "--style", "fragment", "-o", tmp_path / f"part{k}.tex")
    inputs = "".join(f"\\input{{part{k}}}\n" for k in range(len(EXAMPLES)))
    source = f"\\documentclass[12pt]{{article}}\n{output_of('preamble')}\\begin{{document}}\n{inputs}\\end{{document}}"
    assert "Weather and umbrellas" in compile_latex(source, tmp_path)


@each_example
def test_the_html_is_typeset_and_stays_on_the_page(path, tmp_path):
    page = open_in_browser(output_of("solve", path, "--format", "html"), tmp_path)
    assert page["formulas"] and "Answer" in page["text"]
    assert (page["overflowing"], page["fetched"]) == (0, 0)


@each_example
def test_text_and_markdown_answer_every_question(path):
    count = len(read_sheet(path).tasks)
    assert output_of("solve", path).count("\nAnswer.") == count
    assert output_of("solve", path, "--format", "markdown").count("**Answer.**") == count


@each_example
def test_each_answer_accepts_its_own_value(path):
    verdicts = {task.id: task.check(task.answer.to_json()["value"]) for task in read_sheet(path).tasks}
    assert {number: verdict.feedback for number, verdict in verdicts.items() if verdict != "exact"} == {}


def test_the_umbrella_exercises_by_both_routes():
    sheet = ROOT / "worked_examples" / "umbrella.yaml"
    assert values("solve", sheet) == ["1/25", "17/50", "8/33", "2/25", "85/317", "119/1000"]
