"""What makes a function a question. Its signature and docstring give the command, its help and its sheet keys."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, wraps
from typing import Annotated, Any, NamedTuple, ParamSpec, TypeAlias, get_args

from exactmc.answer import Answer, Asked
from exactmc.errors import InputError

Arguments = ParamSpec("Arguments")

Start: TypeAlias = Annotated[object, "only from this state"]
State: TypeAlias = Annotated[object, "only for this state"]
Targets: TypeAlias = Annotated[object, "the target: a state, or several"]


class Argument(NamedTuple):
    name: str
    help: str
    required: bool
    is_flag: bool


def arguments_of(function: Callable[..., Any], skip: int = 0) -> dict[str, Argument]:
    """The parameters, each annotated as `Annotated[type, help]`, by their names in sheets."""
    found = {}
    for parameter in list(inspect.signature(function).parameters.values())[skip:]:
        kind, help_text = get_args(parameter.annotation)
        required = parameter.default is inspect.Parameter.empty
        found[parameter.name.replace("_", "-")] = Argument(parameter.name, help_text, required, kind is bool)
    return found


@dataclass(frozen=True)
class Question:
    name: str
    function: Callable[..., Answer]

    @cached_property
    def arguments(self) -> dict[str, Argument]:
        return arguments_of(self.function, skip=1)

    @property
    def description(self) -> str:
        """The docstring, without its examples."""
        return (inspect.getdoc(self.function) or "").partition(">>>")[0].strip()


REGISTERED: dict[str, Question] = {}


def question(function: Callable[Arguments, Answer]) -> Callable[Arguments, Answer]:
    """Register a function whose first parameter is a model, annotated with the class that it needs."""
    name = function.__name__.replace("_", "-")
    model_parameter, *others = inspect.signature(function).parameters.values()
    names, needed = [model_parameter.name, *(other.name for other in others)], model_parameter.annotation

    @wraps(function)
    def ask(*given: Arguments.args, **named: Arguments.kwargs) -> Answer:
        arguments = dict(zip(names, given), **named)
        model = arguments.pop(names[0], None)
        if not isinstance(model, needed):
            kinds = " or a ".join(kind.__name__ for kind in get_args(needed) or [needed])
            raise InputError(f"{name} is a question about a {kinds}, not a {type(model).__name__}")
        answer = function(*given, **named)
        answer.asked = Asked(name, ask, arguments)
        return answer

    REGISTERED[name] = Question(name, ask)
    return ask
