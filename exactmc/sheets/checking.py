"""Judging the answers that sheets give: homework and slide formulas alike."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from exactmc.derivation.blocks import Block, Heading, Paragraph, paragraph
from exactmc.errors import InputError, Place, blaming, shortened
from exactmc.marking.splitting import as_text
from exactmc.marking.verdict import Verdict
from exactmc.render.document import Document
from exactmc.sheets.sheet import Sheet, Task


@dataclass(frozen=True)
class Checked:
    """A question, and the verdict on its `answer:` if it has one."""

    task: Task
    verdict: Verdict | None

    def to_json(self, hint: bool) -> dict[str, Any]:
        with blaming(self.task.source):
            value = {"ask": self.task.question.name} if hint else self.task.answer.to_json()
        return {"id": self.task.id, **value, **({} if self.verdict is None else self.verdict.to_json())}


@dataclass(frozen=True)
class Report:
    sheets: Sequence[tuple[Sheet, Sequence[Checked]]]
    hint: bool

    @property
    def verdicts(self) -> list[Verdict]:
        return [item.verdict for _, items in self.sheets for item in items if item.verdict is not None]

    @property
    def passed(self) -> bool:
        return all(self.verdicts)

    def to_json(self) -> dict[str, Any]:
        return {"answers": [item.to_json(self.hint) for _, items in self.sheets for item in items]}

    def document(self) -> Document:
        return Document(tuple(self._blocks()))

    def _blocks(self) -> Iterator[Block]:
        for sheet, items in self.sheets:
            if len(self.sheets) > 1:
                yield Heading((str(sheet.inputs[0]),), 1)
            for item in items:
                if item.verdict is not None:
                    typed = shortened(" ".join(as_text(item.task.keys["answer"]).split()), 120)
                    text = (*item.task.answer.title, f": {typed}. {item.verdict.feedback}")
                    yield Paragraph(text, label=f"{item.task.id}. {item.verdict}.")
        if len(self.verdicts) > 1:
            yield paragraph(
                "{} of {} answers are accepted.", str(sum(map(bool, self.verdicts))), str(len(self.verdicts))
            )


def check_sheets(sheets: Sequence[Sheet], hint: bool = False) -> Report:
    def checked(task: Task) -> Checked:
        return Checked(task, task.check(task.keys["answer"], hint) if "answer" in task.keys else None)

    report = Report([(sheet, list(map(checked, sheet.tasks))) for sheet in sheets], hint)
    if not report.verdicts:
        raise InputError("no question has an answer: to check", at=Place(str(sheets[0].inputs[0])))
    return report
