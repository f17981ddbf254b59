"""The inputs. A chain is a mapping of mappings on 0, 1, ..., with Fractions or SymPy expressions as entries."""

from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from random import Random
from typing import Any

import sympy

Chain = dict[int, dict[int, Any]]


@dataclass(frozen=True)
class Job:
    kind: str
    chain: Chain
    details: dict[str, Any] = field(default_factory=dict)

    @property
    def symbols(self) -> list[sympy.Symbol]:
        entries = (p for row in self.chain.values() for p in row.values() if isinstance(p, sympy.Basic))
        return sorted({symbol for p in entries for symbol in p.free_symbols}, key=str)


@dataclass(frozen=True)
class Workload:
    name: str
    build: Callable[[Random], Job]
    peers: tuple[str, ...]
    target: float


def _law(weights: dict[int, int]) -> dict[int, Fraction]:
    total = sum(weights.values())
    return {j: Fraction(weight, total) for j, weight in weights.items()}


def dense(random: Random, size: int) -> Chain:
    return {i: _law({j: random.randint(1, 9) for j in range(size)}) for i in range(size)}


def grid(side: int) -> Chain:
    def neighbours(x: int, y: int) -> dict[int, int]:
        around = ((x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1))
        return {a * side + b: 1 for a, b in around if 0 <= a < side and 0 <= b < side}

    return {x * side + y: _law(neighbours(x, y)) for x in range(side) for y in range(side)}


def hitting(chain: Chain, *targets: int) -> Job:
    return Job("hitting_time", chain, {"to": list(targets)})


WORKLOADS = [
    Workload("stationary, 10 states", lambda r: Job("stationary", dense(r, 10)), ("sympy_stats",), 30),
    Workload("hitting time, 40 x 40 grid", lambda r: hitting(grid(40), 1599), ("storm",), 10),
]
