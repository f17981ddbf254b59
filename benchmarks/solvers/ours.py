"""exactmc, from the mapping to SymPy values, with validation counted."""

from typing import Any

import exactmc as mc
from benchmarks.workloads import Job


def _asking(question: Any) -> Any:
    def prepare(job: Job) -> Any:
        return lambda: question(mc.MarkovChain(job.chain), **job.details).value, list

    return prepare


stationary = _asking(mc.stationary)
hitting_time = _asking(mc.hitting_time)
fundamental_matrix = _asking(mc.fundamental_matrix)
n_step = _asking(mc.n_step)


def likelihood(job: Job) -> Any:
    def solve() -> Any:
        model = mc.HiddenMarkovModel(job.chain, job.details["emissions"], initial=0)
        return mc.likelihood(model, job.details["observed"]).value

    return solve, lambda value: [value]


def cover_time(job: Job) -> Any:
    return lambda: mc.cover_time(mc.MarkovChain(job.chain), start=0).value, lambda value: [value]


def cube_hitting_time(job: Job) -> Any:
    size = job.details["dimension"]
    return lambda: mc.hitting_time(mc.families.hypercube(size), "1" * size, "0" * size).value, lambda value: [value]
