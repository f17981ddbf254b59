from dataclasses import replace

import exactmc as mc

MODEL = mc.HiddenMarkovModel("[0.7 0.3; 0.4 0.6]", "[0.1 0.4 0.5; 0.7 0.2 0.1]", initial="0.6, 0.4")
BEST = mc.viterbi(MODEL, "010201020102")


def with_found(step, **changes):
    return replace(step, found=step.found._replace(**changes))


def with_value(step, field, value):
    return replace(step, **{field: replace(getattr(step, field), value=value)})


TAMPERINGS = [
    ("BackPointers", BEST, lambda s: with_found(s, pointers=[{0: [0], 1: [1]}, *s.found.pointers[1:]])),
    ("BackPointers", BEST, lambda s: with_found(s, ends=[0, 1])),
    ("BackPointers", BEST, lambda s: with_value(s, "count", 2)),
    ("BackPointers", BEST, lambda s: with_value(s, "paths", ((0,) * 12,))),
    ("BackPointers", BEST, lambda s: with_value(s, "probability", s.probability.value * 2)),
]
