"""A sheet as a page: its problems, their models, and each question with its solution."""

from collections.abc import Iterator, Mapping
from typing import Any

from exactmc.algebra.sparse import Matrix
from exactmc.derivation import layout as lay
from exactmc.derivation.blocks import Block, Heading, Paragraph, display, paragraph
from exactmc.derivation.formula import MOST_ROWS_SHOWN, Grid
from exactmc.derivation.layout import Letter, Word
from exactmc.errors import blaming
from exactmc.models.chain import MarkovChain
from exactmc.models.hidden import HiddenMarkovModel
from exactmc.render.document import Document, with_letters
from exactmc.sheets.sheet import Problem, Sheet, Task


def solutions(sheet: Sheet, detail: str = "full") -> Document:
    several = bool(sheet.keys)
    blocks = list(_text(sheet.keys))
    for problem in sheet.problems:
        blocks += with_letters(_problem(problem, several, detail), problem.model.parameters)
    title = (sheet.keys or sheet.problems[0].keys).get("title")
    return Document(tuple(blocks), (title,) if title else ())


def answers_json(sheet: Sheet) -> dict[str, Any]:
    answers = []
    for task in sheet.tasks:
        with blaming(task.source):
            answers.append({"id": task.id, **task.answer.to_json()})
    return {"answers": answers}


def _text(keys: Mapping[str, Any]) -> Iterator[Block]:
    yield from (Paragraph((" ".join(part.split()),)) for part in keys.get("text", "").split("\n\n") if part.strip())


def _problem(problem: Problem, with_heading: bool, detail: str) -> Iterator[Block]:
    if with_heading:
        yield Heading((f"Problem {problem.id}" + (f": {problem.keys['title']}" if "title" in problem.keys else ""),), 1)
    yield from _text(problem.keys)
    yield from model_blocks(problem.model)
    for task in problem.tasks:
        yield from _task(task, detail)


def _task(task: Task, detail: str) -> Iterator[Block]:
    yield Heading((f"{task.id}. ", *((task.keys["title"],) if "title" in task.keys else task.answer.title)), 2)
    yield from _text(task.keys)
    with blaming(task.source):
        yield from task.answer.blocks(detail)


def model_blocks(model: MarkovChain) -> Iterator[Block]:
    names = model.states.names
    if len(model) > MOST_ROWS_SHOWN:
        yield paragraph("The chain has {} states: {}.", f"{len(model):,}", lay.listed(names, Word))
        return
    yield paragraph("The transition matrix is")
    yield display(lay.run(Letter("P"), lay.EQUALS, Grid(model.transitions, names, names).layout()))
    if isinstance(model, HiddenMarkovModel):
        state, output = (lay.Scripts(Letter(letter), Letter("t")) for letter in "XY")
        yield paragraph("Each state {} emits an output {}, with the probabilities", state, output)
        yield display(lay.run(Letter("E"), lay.EQUALS, Grid(model.emissions, names, model.outputs.names).layout()))
    if model.start and len(model.start) == 1:
        yield paragraph("The chain starts in state {}.", Word(names[next(iter(model.start))]))
    elif model.start:
        yield paragraph("The initial distribution is {}.", Grid(Matrix([model.start], len(model))))
