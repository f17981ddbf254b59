from dataclasses import replace

import exactmc as mc

ANSWER = mc.transition_function(mc.ContinuousChain("[-1 1; 2 -2]"), "t", start=0)


def with_functions_swapped(step):
    ((stay, move),) = step.table
    return replace(step, table=[[replace(stay, function=move.function), move]])


def without_an_eigenvalue(step):
    return replace(step, factors=dict(list(step.factors.items())[:1]))


TAMPERINGS = [("DerivativeFit", ANSWER, with_functions_swapped), ("DerivativeFit", ANSWER, without_an_eigenvalue)]
