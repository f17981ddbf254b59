"""Times the likelihood and the Viterbi path of long output sequences: `python -m benchmarks.hidden [LENGTH]`."""

import sys
from fractions import Fraction
from random import Random
from time import process_time

import exactmc as mc

STATES, OUTPUTS = 5, 4


def _law(random: Random, size: int, first: int = 0) -> list[Fraction]:
    weights = [random.randint(1, 20) if j >= first else 0 for j in range(size)]
    return [Fraction(weight, sum(weights)) for weight in weights]


def main(length: int = 10_000) -> None:
    random = Random(0)
    emissions = [_law(random, OUTPUTS) for _ in range(STATES)]
    observed = [random.randrange(OUTPUTS) for _ in range(length)]
    # In the last model the best paths never merge, so their weights share few factors.
    models = {
        "dense": [_law(random, STATES) for _ in range(STATES)],
        "left to right": [_law(random, STATES, i) for i in range(STATES)],
        "never moving": [[int(i == j) for j in range(STATES)] for i in range(STATES)],
    }
    print(f"{length:,} outputs on {STATES} states, in CPU seconds")
    print(f"{'model':15}{'question':12}{'value':>8}{'verify':>8}{'lines':>7}")
    for name, rows in models.items():
        for ask in (mc.likelihood, mc.viterbi):
            model = mc.HiddenMarkovModel(rows, emissions, initial="uniform")
            started = process_time()
            answer = ask(model, observed)
            assert answer.value
            solved = process_time()
            answer.derivation.verify()
            checking, lines = process_time() - solved, answer.text().partition("Answer.")[0].count("\n")
            print(f"{name:15}{ask.__name__:12}{solved - started:8.3f}{checking:8.3f}{lines:7}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
