"""Models built from a story. A function marked `@family` in any file here is a name for `family:` in sheets."""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import Any

from exactmc.families.frame import REGISTERED


@cache
def catalogue() -> dict[str, Callable[..., Any]]:
    for module in iter_modules(__path__):
        import_module(f"{__name__}.{module.name}")
    return dict(sorted(REGISTERED.items()))


def __getattr__(name: str) -> Callable[..., Any]:
    if name.startswith("_") or name.replace("_", "-") not in catalogue():
        raise AttributeError(f"there is no family {name!r}")
    return catalogue()[name.replace("_", "-")]


def __dir__() -> list[str]:
    return [name.replace("-", "_") for name in catalogue()]
