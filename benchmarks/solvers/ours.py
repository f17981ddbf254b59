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
