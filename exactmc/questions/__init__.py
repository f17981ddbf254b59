"""The questions, one file per topic. A function marked `@question` in any file here is found by `catalogue`."""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from exactmc.questions.frame import REGISTERED, Question


@cache
def catalogue() -> dict[str, Question]:
    """Every question, by its name in sheets and on the command line."""
    for module in iter_modules(__path__):
        import_module(f"{__name__}.{module.name}")
    return dict(sorted(REGISTERED.items()))
