"""Slide claims about ranks, series and sums over paths, which no sheet states well."""

from itertools import pairwise, product
from math import prod

import pytest
import sympy

import exactmc as mc
from exactmc.sheets.loops import cases
from exactmc.testing import assert_claim


def rank_with_ones(chain):
    size = len(chain)
    return (chain.matrix - sympy.eye(size)).row_join(sympy.ones(size, 1)).rank()


def test_the_rank_is_full_exactly_with_one_closed_class():
    """B-rank-lemma"""
    for case in cases({"M": "chains 2..3"}, {}):
        chain = mc.MarkovChain(case["M"])
        closed = sum(found["recurrent"] for found in mc.classes(chain).value)
        assert (rank_with_ones(chain) == len(chain)) == (closed == 1), case
    assert rank_with_ones(mc.families.gamblers_ruin(4, "1/2")) == 4


@pytest.mark.parametrize(("targets", "total", "mean"), [([0, 4], 4, 4), ([4], 2, sympy.oo)])
def test_the_series_is_the_mean_only_if_arrival_is_certain(targets, total, mean):
    """A-hitting-sum: the sum of t r(t) is the slope of the generating function at 1."""
    walk = mc.families.gamblers_ruin(4, "1/2")
    series = mc.first_passage_generating_function(walk, to=targets, start=2).value
    (z,) = series.free_symbols
    assert series.diff(z).subs(z, 1) == total
    assert mc.hitting_time(walk, to=targets, start=2).value == mean


def test_the_tail_and_the_partial_sums_of_the_null_recurrent_chain():
    """A-null-tail and A-null-mean"""
    chain = mc.families.climb_or_reset("i/(i + 1)", first=1)
    law = {t: mc.first_passage(chain, to=1, steps=t, returning=True).value for t in range(1, 11)}
    for last in law:
        assert 1 - sum(law[t] for t in range(1, last + 1)) == sympy.Rational(1, last + 1)
    assert sum(t * chance for t, chance in law.items()) == sympy.Rational(55991, 27720)


@pytest.mark.parametrize("length", range(1, 5))
def test_the_forward_algorithm_sums_over_all_paths(length):
    """A-hmm-likelihood"""
    start = sympy.Matrix([6, 4]) / 10
    moves, emits = sympy.Matrix([[7, 3], [4, 6]]) / 10, sympy.Matrix([[1, 4, 5], [6, 3, 1]]) / 10
    model = mc.HiddenMarkovModel(moves, emits, initial=list(start))

    def path_sum(outputs):
        return sum(
            start[path[0]] * prod(moves[step] for step in pairwise(path)) * prod(emits[x] for x in zip(path, outputs))
            for path in product(range(2), repeat=length)
        )

    assert_claim(
        lambda outputs: mc.likelihood(model, list(outputs)), path_sum, outputs=product(range(3), repeat=length)
    )
