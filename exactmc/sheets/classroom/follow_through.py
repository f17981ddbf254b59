"""A student's own model, against which their later answers are also judged."""

from exactmc.algebra.scalars import ZERO, Rational, parameters
from exactmc.algebra.sparse import Matrix, Row
from exactmc.errors import InputError, TooLarge
from exactmc.models.chain import MarkovChain
from exactmc.sheets.sheet import Task

MAX_ENTRY_CHARACTERS = 100


def asks_for_the_matrix(task: Task) -> bool:
    return task.question.name == "transition-matrix" and not {"start", "at"} & set(task.keys)


def own_model(model: MarkovChain, matrix: Matrix) -> MarkovChain | None:
    """None if the matrix is no transition matrix for these states. Raises TooLarge if solving it could take long."""
    if len(matrix.rows) != len(model) or not set(parameters(matrix.entries())) <= set(model.parameters):
        return None
    if any(len(str(entry)) > MAX_ENTRY_CHARACTERS for entry in matrix.entries()):
        raise TooLarge("its entries are too long")
    try:
        return model.with_transitions(Matrix([_unrounded(row) for row in matrix.rows], len(model)))
    except TooLarge:
        raise
    except InputError:
        return None


def _unrounded(row: Row) -> Row:
    """The row rescaled, if cutting its entries to two places could explain why it does not sum to 1."""
    total = sum(row.values(), ZERO)
    if isinstance(total, Rational) and abs(total - 1) < Rational(min(len(row), 5), 100):
        return {j: entry / total for j, entry in row.items()}
    return row
