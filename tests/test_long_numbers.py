"""Results of more than 4,300 digits, which Python's int refuses to print or read."""

import json
import pickle
import re
from decimal import Decimal
from fractions import Fraction

import pytest
import sympy
from support.tools import compile_latex, output_of, run

import exactmc as mc

BIG = 10**4400 + 7


def written(number):
    return "/".join(str(Decimal(part)) for part in number.as_integer_ratio()).removesuffix("/1")


B, OTHER = written(BIG), written(BIG + 1)
WEATHER = mc.MarkovChain("[0.9 0.1; 0.3 0.7]", initial=0)
SUNNY = Fraction(3, 4) + Fraction(3, 5) ** 6400 / 4
RAINY = 1 - SUNNY


def sticky(leak="1"):
    return mc.MarkovChain([[f"1 - {leak}/{B}", f"{leak}/{B}"], [0, 1]], initial=0)


# The question, digits that every page must hold, a right answer and a wrong one.
CASES = {
    "whole number": (lambda: mc.hitting_time(sticky(), 1, 0), B, B, written(BIG + 2)),
    "fraction": (
        lambda: mc.n_step(WEATHER, 6400, 0, 0),
        written(SUNNY.numerator),
        written(SUNNY),
        written(SUNNY + Fraction(1, BIG)),
    ),
    "vector": (
        lambda: mc.distribution(WEATHER, 6400),
        written(RAINY.numerator),
        f"({written(SUNNY)}, {written(RAINY)})",
        f"({written(RAINY)}, {written(SUNNY)})",
    ),
    "formula": (lambda: mc.hitting_time(sticky("p"), 1, 0), B, f"{B}/p", f"{OTHER}/p"),
    "formula with a sum": (
        lambda: mc.n_step(sticky("p"), 1, 0),
        B,
        f"({B} - p)/{B}, p/{B}",
        f"1 - p/{OTHER}, p/{OTHER}",
    ),
    "closed form": (lambda: mc.n_step(sticky(), "n", 0, 1), B, f"1 - (1 - 1/{B})^n", f"1 - (1 - 1/{OTHER})^n"),
}


@pytest.mark.parametrize(("ask", "digits", "right", "wrong"), CASES.values(), ids=CASES)
def test_long_results_print_parse_and_compare(ask, digits, right, wrong):
    answer = ask()
    assert answer.derivation.verify()
    for page in (answer.text(), answer.latex(), answer.html(), answer.markdown(), json.dumps(answer.to_json())):
        assert digits in re.sub(r"<[^>]*>|\\penalty\d+|\D", "", page)
    verdicts = [answer.check(typed) for typed in (right, answer.value, answer.to_json()["value"], wrong)]
    assert verdicts == ["exact", "exact", "exact", "wrong"]
    assert pickle.loads(pickle.dumps((answer, verdicts)))[1] == verdicts


def test_long_python_numbers_go_in_and_come_out():
    answer = mc.hitting_time(mc.MarkovChain([[1 - Fraction(1, BIG), Fraction(1, BIG)], [0, 1]]), 1, 0)
    assert answer.value == BIG
    assert [answer.check(x) for x in (BIG, Fraction(BIG), sympy.Integer(BIG))] == ["exact"] * 3
    assert answer.check(Fraction(BIG, 3)) == "wrong"
    assert mc.hitting_time(mc.MarkovChain("[1-p p; 0 1]"), 1, 0).at(p=Fraction(1, BIG)).value == BIG
    assert mc.total_reward(sticky(), [BIG, 0], start=0).value == BIG**2
    with pytest.raises(mc.InputError):
        mc.MarkovChain([[BIG]])


def test_functions_of_long_numbers_accept_their_own_value():
    rate = mc.entropy_rate(mc.MarkovChain([[f"1 - 1/{B}", f"1/{B}"], [1, 0]]))
    for answer in (rate, mc.transition_function(mc.ContinuousChain([[0, B], [0, 0]]), "t", 0, 0)):
        assert answer.derivation.verify() and answer.text() and answer.check(answer.value) == "exact"


def test_a_long_count():
    answer = mc.viterbi(mc.HiddenMarkovModel([["1/10"] * 10] * 10, [[1]] * 10, initial="uniform"), [0] * 4301)
    count = "1" + "0" * 4301
    assert answer["count"] == 10**4301 and answer.to_json()["value"]["count"] == count
    assert all("4302" in page("answer") for page in (answer.text, answer.latex, answer.html, answer.markdown))
    assert [answer.check(f"{'0 ' * 4301}; count: {typed}") for typed in (count, count + "0")] == ["exact", "wrong"]


SHEET = "transitions: [[0.9, 0.1], [0.3, 0.7]]\nquestions:\n"
ASKED = "ask: n-step, steps: 6400, start: 0, to: 0"


@pytest.mark.parametrize(("typed", "status"), [(SUNNY, 0), (RAINY, 1)], ids=["right", "wrong"])
def test_keys_and_claims(typed, status, tmp_path):
    questions = [f"{ASKED}, answer: {written(typed)}", f"let: {{x: {{{ASKED}}}}}, claim: x = {written(typed)}"]
    for question in questions:
        (tmp_path / "sheet.yaml").write_text(f"{SHEET}- {{{question}}}\n")
        for style in ("text", "json", "html"):
            assert run("check", tmp_path / "sheet.yaml", "--format", style).exit_code == status


def test_a_class_is_marked(tmp_path):
    (tmp_path / "sheet.yaml").write_text(f"{SHEET}- {{{ASKED}}}\n")
    (tmp_path / "class.csv").write_text(f"student,1\nAda,{written(SUNNY)}\nBo,{written(RAINY)}\nCy,0.75\n")
    output_of("mark", tmp_path / "sheet.yaml", tmp_path / "class.csv", "-o", tmp_path / "marked")
    rows = (tmp_path / "marked" / "gradebook.csv").read_text("utf-8-sig").splitlines()[1:]
    assert [row.split(",")[:2] for row in rows] == [["Ada", "1"], ["Bo", "0"], ["Cy", "1"]]


def test_a_long_number_stays_on_the_printed_page(tmp_path):
    assert "Answer" in compile_latex(mc.n_step(WEATHER, 6400, 0, 0).latex(), tmp_path)
