"""The coarsest partition in which the members of a block have equal row sums over every block."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from exactmc.algebra.scalars import Scalar
from exactmc.algebra.sparse import Matrix, Row, Vector, without_zeros


def block_sums(rows: Sequence[Row], blocks: Sequence[Sequence[int]]) -> list[Vector]:
    """For each row, its sum over each block."""
    home = {i: k for k, block in enumerate(blocks) for i in block}
    found = []
    for row in rows:
        sums: dict[int, Scalar] = {}
        for j, value in row.items():
            k = home[j]
            sums[k] = sums[k] + value if k in sums else value
        found.append(without_zeros(sums))
    return found


def coarsest_refinement(rows: Sequence[Row], partition: Iterable[Iterable[int]]) -> list[list[int]]:
    """The blocks, sorted. It takes O(m log n) additions for m entries, which may have either sign.

    Sums over the largest piece of a block follow from those over the block and its other pieces (Hopcroft's idea).
    """
    columns = Matrix(rows, len(rows)).transpose().rows
    blocks = [block for block in map(set, partition) if block]
    home = {i: k for k, block in enumerate(blocks) for i in block}
    waiting = set(range(len(blocks)))
    # Popping from a set that is often refilled is slow, so a stack gives the order.
    stack = list(waiting)
    while stack:
        splitter = stack.pop()
        waiting.remove(splitter)
        sums: dict[int, Scalar] = {}
        for j in blocks[splitter]:
            for i, value in columns[j].items():
                sums[i] = sums[i] + value if i in sums else value
        touched: dict[int, dict[Scalar, set[int]]] = defaultdict(lambda: defaultdict(set))
        for i, value in sums.items():
            if value and len(blocks[home[i]]) > 1:
                touched[home[i]][value].add(i)
        for k, by_sum in touched.items():
            pieces = sorted(by_sum.values(), key=len)
            if sum(map(len, pieces)) == len(blocks[k]):
                pieces.pop()
            numbers = [k, *range(len(blocks), len(blocks) + len(pieces))]
            for number, piece in zip(numbers[1:], pieces):
                blocks[k] -= piece
                blocks.append(piece)
                home.update(dict.fromkeys(piece, number))
            numbers.remove(k if k in waiting else max(numbers, key=lambda number: len(blocks[number])))
            waiting.update(numbers)
            stack += numbers
    return sorted(map(sorted, blocks))
