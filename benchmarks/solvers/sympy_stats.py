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


def fundamental_matrix(job: Job) -> Any:
    return DiscreteMarkovChain("X", trans_probs=sympy_matrix(job)).fundamental_matrix, list


def n_step(job: Job) -> Any:
    matrix, n = sympy_matrix(job), sympy.Symbol("n", integer=True, nonnegative=True)
    return lambda: matrix**n, lambda power: list(power.subs(n, sympy.Symbol("n")))
