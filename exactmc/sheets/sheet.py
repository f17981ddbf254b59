"""Sheets: one problem or several, each a model with questions."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from exactmc.answer import Answer
from exactmc.errors import InputError, blaming, quoted, unknown
from exactmc.marking.verdict import Verdict
from exactmc.models.finite import FiniteChain
from exactmc.questions import catalogue
from exactmc.questions.frame import Question
from exactmc.sheets.model_keys import (
    DEFINING_KEYS,
    MARKING_KEYS,
    MODEL_KEYS,
    PAGE_KEYS,
    FileReader,
    build_model,
    call_with,
)
from exactmc.sheets.placed import keyed, read_words, standard_key

_QUESTION_KEYS = ("ask", "id", "title", "text", "at", "answer", *MARKING_KEYS)


@dataclass(frozen=True)
class Task:
    """One question of a problem. `keys` holds its arguments and whatever else the sheet says about it."""

    id: str
    question: Question
    model: Any
    """A `FiniteChain`, of whichever class the question takes."""
    keys: Mapping[str, Any]
    source: object = None

    @cached_property
    def answer(self) -> Answer:
        given = {key: value for key, value in self.keys.items() if key in self.question.arguments}
        with blaming(self.source):
            model = self.model.at(self.keys["at"]) if "at" in self.keys else self.model
            answer: Answer = call_with(
                self.question.function, self.question.arguments, given, self.question.name, model
            )
            return answer

    def check(self, typed: object, hint: bool = False) -> Verdict:
        """The verdict on an answer, with the digits that the sheet requires."""
        with blaming(self.source):
            return self.answer.check(typed, digits=self.keys.get("digits", 2), hint=hint)


@dataclass(frozen=True)
class Problem:
    id: str
    model: FiniteChain
    tasks: Sequence[Task]
    keys: Mapping[str, Any]


@dataclass(frozen=True)
class Sheet:
    problems: Sequence[Problem]
    keys: Mapping[str, Any]
    """What is said of the sheet as a whole, if it lists `problems`."""
    inputs: Sequence[Path]

    @property
    def tasks(self) -> list[Task]:
        return [task for problem in self.problems for task in problem.tasks]


def load(path: str | Path) -> FiniteChain:
    """The model in a model file, or in a sheet of one problem."""
    return load_with(FileReader(), Path(path), {})


def load_with(
    reader: FileReader, path: Path, overrides: Mapping[str, Any], table_key: str = "transitions"
) -> FiniteChain:
    content = reader.read(path, table_key=table_key)
    with blaming(content):
        if any(standard_key(key) == "problems" for key in content):
            raise InputError("this sheet lists problems, so it has no one model; use exactmc solve")
        keys = reader.with_included(keyed(content, (*MODEL_KEYS, *PAGE_KEYS), "a model"), path.parent)
        if table_key == "rates" and "transitions" in keys:
            raise InputError("--rates is for a bare table, but this file says that it holds transitions")
        both = {"assume": [keys["assume"], overrides["assume"]]} if "assume" in keys and "assume" in overrides else {}
        return build_model(keys | dict(overrides) | both)


def read_sheet(path: str | Path, defaults: Mapping[str, Any] | None = None) -> Sheet:
    """`defaults` holds marking keys for the questions whose sheet does not set them."""
    reader, folder = FileReader(), Path(path).parent
    content = reader.read(Path(path))
    if not any(standard_key(key) == "problems" for key in content):
        return _checked(Sheet([_problem(content, None, defaults or {}, reader, folder)], {}, reader.paths))
    keys = keyed(content, ("problems", "id", "title", "text", "symbols", "show", *MARKING_KEYS, *MODEL_KEYS), "a sheet")
    if not isinstance(keys.get("problems"), list) or not keys["problems"]:
        raise InputError("problems must be a list of problems", at=keys.get("problems", content))
    shared = {key: value for key, value in {**(defaults or {}), **keys}.items() if key in (*MODEL_KEYS, *MARKING_KEYS)}
    problems = [_problem(given, k, shared, reader, folder) for k, given in enumerate(keys["problems"], 1)]
    return _checked(Sheet(problems, _with_words(keys), reader.paths))


def _checked(sheet: Sheet) -> Sheet:
    seen = set()
    for task in sheet.tasks:
        if task.id in seen:
            raise InputError(f"two questions have the id {quoted(task.id)}", at=task.source)
        seen.add(task.id)
    return sheet


def _with_words(keys: dict[str, Any]) -> dict[str, Any]:
    return keys | {key: read_words(keys[key], key) for key in ("id", "title", "text") if key in keys}


def _problem(given: Any, number: int | None, shared: Mapping[str, Any], reader: FileReader, folder: Path) -> Problem:
    keys = _with_words(keyed(given, (*MODEL_KEYS, *PAGE_KEYS), "a problem"))
    inherited = {key: value for key, value in {**shared, **keys}.items() if key in MARKING_KEYS}
    has_own_model = any(key in keys for key in (*DEFINING_KEYS, "model"))
    with blaming(given):
        model = build_model(reader.with_included(keys if has_own_model else {**shared, **keys}, folder))
    listed = keys.get("questions") or _overview(model)
    if not isinstance(listed, list):
        listed = [listed]
    name = str(keys.get("id", number or ""))
    prefix = f"{name}." if number else ""
    return Problem(
        name, model, [_task(entry, f"{prefix}{k}", model, inherited) for k, entry in enumerate(listed, 1)], keys
    )


def _overview(model: FiniteChain) -> list[str]:
    absorption = ["absorption-probabilities"] * (len(model.structure.closed) > 1) + ["absorption-time"]
    return ["classes", "stationary", *(absorption if model.structure.transient else [])]


def _task(given: Any, default_id: str, model: FiniteChain, inherited: Mapping[str, Any]) -> Task:
    entry = {"ask": given} if isinstance(given, str) else given
    if not isinstance(entry, Mapping):
        raise InputError("a question is a mapping such as {ask: stationary}", at=given)
    name = next((value for key, value in entry.items() if standard_key(key) == "ask"), None)
    if name is None:
        raise InputError("this question has no ask: key to say what is asked", at=given)
    if standard_key(name) not in catalogue():
        raise unknown("question", name, catalogue())
    question = catalogue()[standard_key(name)]
    keys = _with_words(keyed(entry, (*question.arguments, *_QUESTION_KEYS), "a question"))
    if not isinstance(keys.get("at", {}), Mapping):
        raise InputError("at must map parameters to values, such as {p: 1/2}", at=keys["at"])
    return Task(str(keys.get("id", default_id)), question, model, {**inherited, **keys}, given)
