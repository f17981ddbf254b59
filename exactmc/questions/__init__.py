"""The questions, one file per topic. A function marked `@question` in any file here is in the `catalogue`."""

from typing import Any

from exactmc.registry import Registry

_QUESTIONS: Registry[Any] = Registry("questions", "question")


def catalogue() -> Registry[Any]:
    """Every `Question`, by its name in sheets and on the command line."""
    return _QUESTIONS
