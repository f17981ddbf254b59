import pytest
from support.samples import EXAMPLES, ROOT
from support.tools import compile_latex, output_of, values

from exactmc.sheets.sheet import read_sheet

each_example = pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)


@each_example
def test_every_derivation_verifies(path):
    assert all(task.answer.derivation.verify() for task in read_sheet(path).tasks)


@each_example
def test_the_latex_compiles(path, tmp_path):
    assert "Answer" in compile_latex(output_of("solve", path, "--format", "latex"), tmp_path)


def test_the_umbrella_exercises_by_both_routes():
    sheet = ROOT / "worked_examples" / "umbrella.yaml"
    assert values("solve", sheet) == ["1/25", "17/50", "8/33", "2/25", "85/317", "119/1000"]
