"""SymPy's own Markov chains."""

from typing import Any

import sympy
from sympy.stats import DiscreteMarkovChain

from benchmarks.workloads import Job


def sympy_matrix(job: Job) -> sympy.Matrix:
    size = len(job.chain)
    return sympy.Matrix(size, size, lambda i, j: job.chain[int(i)].get(int(j), 0))


def stationary(job: Job) -> Any:
    return DiscreteMarkovChain("X", trans_probs=sympy_matrix(job)).stationary_distribution, list
