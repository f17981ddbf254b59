"""The one solver: x = c + Ax, for sparse or dense A over rationals or rational functions.

The unknowns are split into strongly connected components, which are solved one after another. Inside one, the
cheapest unknown (Markowitz's rule) is eliminated for as long as that is cheap; the core that remains goes to the
dense solver; and the rest is filled in over the core's common denominator, which avoids a large gcd per term.

Pivots stay on the diagonal. That is safe when A is non-negative and its powers tend to 0: every principal minor
of I - A is then positive, so no pivot, symbolic or not, can vanish.
"""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any, TypeVar

from exactmc.algebra.dense import dense_fixed_vector, solve_dense, solve_rational
from exactmc.algebra.elimination import eliminate
from exactmc.algebra.graphs import components, search
from exactmc.algebra.scalars import ONE, ZERO, Scalar, common_denominator, is_rational, total
from exactmc.algebra.sparse import Matrix, Rows, Vector, transposed

Value = TypeVar("Value", Scalar, Vector)

# Up to this many rational unknowns, FLINT is done before elimination has set up its tables.
_SMALL = 8


def solve_fixed_point(rows: Rows, constants: Mapping[int, Value]) -> dict[int, Value]:
    """Solve x[i] = constants[i] + Σ rows[i][j]·x[j], where i and j range over the keys of `constants`.

    Constants that are vectors stand for several systems with the same matrix.

    >>> half = ONE / 2
    >>> solve_fixed_point([{1: half}, {0: half}], {0: ONE, 1: ONE})
    {0: 2, 1: 2}
    """
    solution: dict[int, Any] = {}
    for component in components(rows, constants):
        couplings, sides = {}, {}
        for i in component:
            side: Any = constants[i]
            coupling = {}
            for j, weight in rows[i].items():
                if j in solution:
                    side = side + solution[j] * weight
                elif j in constants:
                    coupling[j] = weight
            couplings[i], sides[i] = coupling, side
        solution.update(_solve_component(couplings, sides))
    return {i: solution[i] for i in constants}


def _solve_component(rows: dict[int, dict[int, Scalar]], sides: dict[int, Any]) -> dict[int, Any]:
    small = len(rows) == 1 or (
        len(rows) <= _SMALL and is_rational(chain.from_iterable(map(dict.values, rows.values())))
    )
    eliminated = [] if small else eliminate(rows, sides)
    core = _solve_core(rows, sides)
    if not eliminated:
        return core
    values = [x for value in core.values() for x in (value.values() if isinstance(value, Vector) else [value])]
    common = common_denominator(values)
    scaled = {i: value * common for i, value in core.items()}
    for i, row in reversed(eliminated):
        value = sides[i] * common
        for j, weight in row.items():
            value = value + scaled[j] * weight
        scaled[i] = value
    shrink = ONE / common
    return core | {i: scaled[i] * shrink for i, _ in eliminated}


def _solve_core(rows: dict[int, dict[int, Scalar]], sides: dict[int, Any]) -> dict[int, Any]:
    unknowns = list(rows)
    first = unknowns[0]
    if len(unknowns) == 1:
        return {first: sides[first] * (ONE / (ONE - rows[first][first])) if rows[first] else sides[first]}
    for i, row in rows.items():
        row[i] = row.get(i, ZERO) - ONE
    if not isinstance(sides[first], Vector) and (found := solve_rational(rows, [-sides[i] for i in unknowns])):
        return dict(zip(unknowns, found))
    position = {i: k for k, i in enumerate(unknowns)}
    left = Matrix([{position[j]: weight for j, weight in row.items()} for row in rows.values()], len(rows))
    if not isinstance(sides[first], Vector):
        solved = solve_dense(left, Matrix([{0: -sides[i]} for i in unknowns], 1))
        return {i: solved[k, 0] for i, k in position.items()}
    systems = sorted({j for i in unknowns for j in sides[i]})
    if not systems:
        return {i: Vector() for i in unknowns}
    right = -Matrix([sides[i] for i in unknowns], systems[-1] + 1).select(range(len(unknowns)), systems)
    solved = solve_dense(left, right)
    return {i: Vector({systems[j]: value for j, value in solved.rows[k].items()}) for i, k in position.items()}


def balancing_weights(rows: Rows, component: Sequence[int]) -> Vector | None:
    """Weights w with w[i]·rows[i][j] = w[j]·rows[j][i] on a closed component, 1 at its first index, if any exist."""
    weights = Vector({component[0]: ONE})
    reached = [component[0]]
    finished: set[int] = set()
    for i in reached:
        finished.add(i)
        for j, forward in rows[i].items():
            if i not in rows[j]:
                return None
            if j not in weights:
                weights[j] = weights[i] * (forward / rows[j][i])
                reached.append(j)
            elif j not in finished and weights[i] * forward != weights[j] * rows[j][i]:
                return None
    return weights


def fixed_vector(rows: Rows, component: Sequence[int]) -> Vector:
    """The row vector x = xA that sums to 1, on a closed component of a matrix whose rows sum to 1."""
    weights = balancing_weights(rows, component)
    if weights is None and (solved := dense_fixed_vector(rows, component)) is not None:
        return Vector(zip(component, solved))
    if weights is None:
        # In the unknowns x[i]/scale[i] each equation has one small denominator, not the lcm of every row's.
        scale = {i: common_denominator(rows[i].values()) for i in component}
        columns = transposed({i: Vector(rows[i]) * scale[i] for i in component}, component)
        equations = {j: column * (ONE / scale[j]) for j, column in columns.items()}
        anchor, *others = component
        ratios = solve_fixed_point(equations, {j: equations[j].get(anchor, ZERO) for j in others})
        weights = Vector({anchor: scale[anchor]} | {j: value * scale[j] for j, value in ratios.items()})
    weights = weights * common_denominator(weights.values())
    shrink = ONE / total(weights.values())
    return Vector({i: weights[i] * shrink for i in component})


def inverse_rows(rows: Rows, indices: Sequence[int], wanted: int | None = None) -> dict[int, Vector]:
    """The rows of the inverse of I - A, for the submatrix A on these indices; or only the `wanted` one."""
    if wanted is None:
        return solve_fixed_point(rows, {i: Vector({i: ONE}) for i in indices})
    inside = set(indices)
    columns = transposed(rows, (i for i in search(rows, [wanted]) if i in inside))
    solved = solve_fixed_point(columns, {j: ONE if j == wanted else ZERO for j in columns})
    return {wanted: Vector({j: value for j, value in solved.items() if value})}
