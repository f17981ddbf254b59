"""Every question that a plain chain or HMM answers, timed for its value, its page and verify().

It has no peer: it is for finding the slowest question, and those whose cost grows faster than their input.
"""

import multiprocessing
import sys
from collections.abc import Callable
from random import Random
from time import process_time
from typing import Any

import click

import exactmc as mc
from benchmarks import workloads
from benchmarks.workloads import Chain
from exactmc.questions import catalogue

_SHAPES: dict[str, Callable[[Random], Chain]] = {
    "dense 5": lambda random: workloads.dense(random, 5),
    "dense 60": lambda random: workloads.dense(random, 60),
    "queue in λ, μ 12": lambda random: workloads.queue(12),
    "grid 400": lambda random: workloads.grid(20),
    "small classes 2,001": lambda random: workloads.small_classes(random, 2001),
    "small classes 20,001": lambda random: workloads.small_classes(random, 20_001),
}
_WHOLE_MATRIX_STATES = 500


def _arguments(name: str, size: int) -> dict[str, Any] | None:
    """Values for the question's required arguments, and a start on large chains; None if one is not known here."""
    usual = {"to": size - 1, "steps": 20, "of": "X7 = X3 or X5 = 1", "state": 0, "reward": list(range(size))}
    usual |= {"observed": [0, 1, 1] * 30, "discount": "9/10", "function": list(range(size))}
    arguments = catalogue()[name].arguments
    wanted = [argument.name for argument in arguments.values() if argument.required]
    narrowed = {"start": 0} if size > _WHOLE_MATRIX_STATES and "start" in arguments else {}
    return {key: usual[key] for key in wanted} | narrowed if usual.keys() >= set(wanted) else None


def _seconds(name: str, shape: str, seed: int) -> list[float] | None:
    chain = _SHAPES[shape](Random(seed))
    emissions = [["1/3", "2/3"], ["3/4", "1/4"]] * len(chain)
    model, arguments = mc.HiddenMarkovModel(chain, emissions[: len(chain)], initial=0), _arguments(name, len(chain))
    if arguments is None:
        return None
    marks = [process_time()]
    try:
        answer = catalogue()[name].function(model, **arguments)
        for work in (lambda: answer.value, answer.text, lambda: answer.derivation.verify()):
            work()
            marks.append(process_time())
    except mc.InputError:
        return None
    return [later - earlier for earlier, later in zip(marks, marks[1:])]


@click.command()
@click.option("--seed", default=0)
@click.option("--limit", default=20.0, help="Seconds for one question on one chain.")
@click.option("--over", default=0.5, help="List only what takes longer than this in all.")
@click.option("--only", default="", help="Only the questions or chains whose names contain this.")
def main(seed: int, limit: float, over: float, only: str) -> None:
    """Print CPU seconds for the value, the page and verify()."""
    catalogue().load_everything()
    answered = 0
    for shape in _SHAPES:
        for name in (name for name in catalogue() if only in name or only in shape):
            with multiprocessing.get_context("fork").Pool(1) as pool:
                try:
                    times = pool.apply_async(_seconds, (name, shape, seed)).get(limit)
                except multiprocessing.TimeoutError:
                    click.echo(f"{name:28}{shape:24}over {limit:g}")
                    continue
            answered += times is not None
            if times and sum(times) > over:
                click.echo(f"{name:28}{shape:24}" + "".join(f"{seconds:8.2f}" for seconds in times))
    click.echo(f"{answered} answered.", file=sys.stderr)


if __name__ == "__main__":
    main()
