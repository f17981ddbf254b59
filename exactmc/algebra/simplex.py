"""Exact linear programming, as far as proofs of signs need it. SymPy's `linprog` is too slow to call per factor."""

from collections.abc import Hashable, Mapping, Sequence

from exactmc.algebra.scalars import ZERO, Rational

Column = Mapping[Hashable, Rational]


def nonnegative_combination(columns: Sequence[Column], target: Column) -> list[Rational] | None:
    """Weights >= 0 with which the columns sum to the target, or None if there are none."""
    keys = list(dict.fromkeys(key for column in (*columns, target) for key in column))
    table = []
    for key in keys:
        row = [column.get(key, ZERO) for column in (*columns, target)]
        table.append([-entry for entry in row] if row[-1] < 0 else row)
    basis = [len(columns) + k for k in range(len(keys))]
    shortfall = [sum(entries, ZERO) for entries in zip(*table)]
    while table and shortfall[-1]:
        # Bland's rule, lowest index first, cannot cycle.
        entering = next((j for j in range(len(columns)) if shortfall[j] > 0), None)
        if entering is None:
            return None
        _, _, leaving = min((row[-1] / row[entering], basis[k], k) for k, row in enumerate(table) if row[entering] > 0)
        pivot = table[leaving][entering]
        pivot_row = table[leaving] = [entry / pivot for entry in table[leaving]]
        used = [j for j, entry in enumerate(pivot_row) if entry]
        for row in (*table, shortfall):
            if row is not pivot_row and (factor := row[entering]):
                for j in used:
                    row[j] -= factor * pivot_row[j]
        basis[leaving] = entering
    weights = dict(zip(basis, (row[-1] for row in table)))
    return [weights.get(j, ZERO) for j in range(len(columns))]
