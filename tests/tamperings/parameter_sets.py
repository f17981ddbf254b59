from dataclasses import replace

import exactmc as mc

COIN = mc.MarkovChain([["1 - p", "p"], [0, 1]])
SOON = mc.for_which(COIN, "hitting-time", {"to": 1, "start": 0}, below=3)

TAMPERINGS = [
    ("SignChart", SOON, lambda s: replace(s, solutions=())),
    ("SignChart", SOON, lambda s: replace(s, line=replace(s.line, cuts=s.line.cuts[1:]))),
]
