"""The slide suite is complete, and each of its claims can fail."""

import copy
import re
from collections.abc import Iterator
from pathlib import Path

import pytest
import yaml

from exactmc.errors import InputError
from exactmc.marking.splitting import as_text
from exactmc.marking.verdict import WRONG
from exactmc.sheets.claims.judging import applies, judged
from exactmc.sheets.claims.report import CheckedClaim, claims_in
from exactmc.sheets.reading import read_sheet

HERE = Path(__file__).parent
SHEETS = sorted((HERE.parents[1] / "worked_examples" / "slides").glob("*.yaml"))
CHECKABLE = """
A-chapman-kolmogorov A-distribution-power B-step-update A-eating-shares A-ehrenfest A-drunkard A-canonical-power
A-weather-stationary A-k3-formula A-k3-limit A-line-position A-martingale-mean A-first-passage A-irreducible-recurrent
A-visits-geometric A-hitting-sum A-null-dichotomy A-trichotomy A-period-equivalent A-null-tail A-null-mean
A-finite-recurrent A-ergodic-primitive B-table-persistent B-table-ergodic B-table-reversible A-converges
A-ergodic-limit A-return-time A-visit-frequency B-rank-lemma B-unique-vector B-running-average B-detailed-balance
A-queue-matrix A-queue-ergodic A-queue-stationary A-pagerank A-graph-aperiodic A-graph-stationary B-graph-stationary
A-graph-return A-kn-hitting A-edge-commute A-edge-chain A-network-example A-commute-resistance A-hitting-potential
A-derivation-indices A-reverse-potential A-resistance-distance A-commute-bounds A-line-hitting A-lollipop-hitting
A-kn-cover A-coupon A-kn-cover-asymptotic A-star-cover A-line-cover A-cover-orders A-lollipop-remark A-cover-upper
A-cover-resistance A-ustcon A-uts-bound A-uts-exponent A-2sat-time A-2sat-half A-pi-mean A-pi-chernoff A-sample-thirds
A-sample-boxes A-thinning A-uniform-lemma A-independent-sets A-metropolis B-mh-stationary B-mh-example B-mh-proof-line
B-gibbs-table B-gibbs-normalised B-gibbs-marginal B-gibbs-correct B-estimator-index B-estimator-error A-tv-half-l1
A-stopping-definition A-roulette A-sst-bound A-hypercube-rule A-hypercube-tail A-coupling-valid A-coupling-time
A-top-random-sst A-top-random-geometric A-top-random-last-step A-alternating-coupling A-alternating-uniform
B-seven-shuffles B-mixing-time A-weather3-path A-weather3-two-step A-umbrella-prior A-umbrella-day2 A-umbrella-day3
A-hmm-likelihood A-hmm-filter A-hmm-identifiable B-volume-telescope B-volume-ratio B-volume-e-bound B-volume-count
B-volume-error B-volume-radius-index B-volume-fraction B-polya A-secretary-cutoff A-secretary-limit
"""

OPPOSITE_SIGNS = {"<=": ">", "≤": ">", ">=": "<", "≥": "<", "<": ">=", ">": "<=", "!=": "=", "≠": "=", "=": "!="}
SIGN = re.compile("|".join(OPPOSITE_SIGNS))
OTHER_WORDS = {
    "yes": "no",
    "no": "yes",
    "true": "false",
    "false": "true",
    "oo": "1",
    "∞": "1",
    "does not exist": "0",
    "null": "positive",
    "positive": "null",
    "transient": "null recurrent",
}
WORD = re.compile(rf"(?<!\w)(?:{'|'.join(OTHER_WORDS)})(?!\w)")


def test_every_checkable_claim_is_in_the_suite():
    ids = CHECKABLE.split()
    assert len(set(ids)) == len(ids) == 118
    found = {problem.get("id") for path in SHEETS for problem in yaml.safe_load(path.read_bytes())["problems"]}
    for path in HERE.glob("test_*_claims.py"):
        found.update(re.findall(r"\b[AB](?:-[a-z0-9]+)+", path.read_text(encoding="utf-8")))
    assert [name for name in ids if name not in found] == []


def changed_relations(typed) -> Iterator[list[str]]:
    """Each sign is negated, and each finite equality gets another right side.

    A change comes as a list of ways to make it, since 1 cannot be added to a vector, and doubling leaves 0 as it is.
    """
    for text in map(str, typed if isinstance(typed, list) else [typed]):
        for sign in SIGN.finditer(text):
            left, right = text[: sign.start()], text[sign.end() :].strip()
            yield [f"{left}{OPPOSITE_SIGNS[sign[0]]} {right}"]
            if sign[0] == "=" and not re.search(r"\boo\b|∞", text):
                yield [f"{left}= 1 + {right}", f"{left}= 2 * {right}", f"{left}= {right} + 1"]


def changed_values(typed) -> Iterator[str]:
    """Other values, in the order to try them: another word, one more, a larger last number, another order."""
    text = as_text(typed).strip()
    if WORD.search(text):
        yield WORD.sub(lambda word: OTHER_WORDS[word[0]], text, count=1)
    yield f"({text}) + 1"
    for number in reversed(list(re.finditer(r"(?<![\w.])\d+", text))):
        yield f"{text[: number.start()]}{2 * int(number[0]) + 1}{text[number.end() :]}"
    yield " ".join(reversed(text.replace(",", " ").split()))


def is_refuted(claim: CheckedClaim, typed: str) -> bool:
    """Whether some case proves it wrong. What cannot be read is not refuted."""
    for item in filter(applies, claim.items):
        try:
            verdict = judged(item, typed).verdict
        except InputError:
            return False
        if verdict.kind == "unreadable":
            return False
        if verdict == WRONG:
            return True
    return False


def with_printed(claim: CheckedClaim, key: str, typed) -> CheckedClaim:
    """The copies keep the answers that were computed."""
    items = [copy.copy(item) for item in claim.cases]
    for item in items:
        vars(item)["keys"] = {**item.keys, key: typed}
    return CheckedClaim(claim.id, items)


def unnoticed_changes(claim: CheckedClaim) -> Iterator[str]:
    key = "claim" if "claim" in claim.keys else "answer"
    if claim.is_erratum and "correction" not in claim.keys:
        yield "an erratum needs a correction"
        return
    right = claim.keys["correction" if claim.is_erratum else key]
    for ways in changed_relations(right) if key == "claim" else [list(changed_values(right))]:
        if not any(is_refuted(claim, text) for text in ways):
            yield ways[0]
    if claim.is_erratum and with_printed(claim, key, right).passed:
        yield "the correction in place of the printed value"


@pytest.mark.parametrize("path", SHEETS, ids=lambda path: path.stem)
def test_changing_a_printed_value_changes_the_result(path):
    claims = claims_in(read_sheet(path))
    assert claims
    assert [f"{claim.id}: {change}" for claim in claims for change in unnoticed_changes(claim)] == []
