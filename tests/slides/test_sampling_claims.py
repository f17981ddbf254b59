"""Claims about every path of a coupling, which no sheet states well."""

import pytest

import exactmc as mc


def moves(coupling):
    """The states that can follow each joint state, each split into its parts."""
    parts = [tuple(name.strip("()").split(", ")) for name in coupling.states]
    return {state: [parts[j] for j in row] for state, row in zip(parts, coupling.rows)}


@pytest.mark.parametrize("n", [1, 2, 3])
def test_a_coordinate_that_agrees_stays_so(n):
    """A-coupling-valid: no step parts the walks in a coordinate, and a step can join them in any other."""

    def differing(pair):
        return {k for k in range(n) if pair[0][k] != pair[1][k]}

    steps = moves(mc.families.hypercube_coupling(n))
    assert len(steps) == 4**n
    for pair, following in steps.items():
        assert {frozenset(differing(after)) for after in following} == {
            frozenset(differing(pair) - {k}) for k in range(n)
        }


@pytest.mark.parametrize("n", [2, 3, 4])
def test_picked_cards_form_matching_blocks(n):
    """A-alternating-coupling: from any two orders, the packs differ only in one block of cards never picked."""
    steps = moves(mc.families.top_and_bottom_coupling(n))
    waiting = [(state, frozenset()) for state in steps if state[0] == "top"]
    seen = set(waiting)
    while waiting:
        (side, first, second), picked = waiting.pop()
        masked = ["".join(card if card in picked else "." for card in pack) for pack in (first, second)]
        assert masked[0] == masked[1]
        assert "." * (n - len(picked)) in masked[0]
        assert first == second or len(picked) < n - 1
        following = {(after, picked | {after[1][0 if side == "top" else -1]}) for after in steps[side, first, second]}
        waiting += following - seen
        seen |= following
    assert {len(picked) for _, picked in seen} == set(range(n + 1))
