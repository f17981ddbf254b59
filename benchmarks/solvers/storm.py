"""Storm's exact mode, through stormpy."""

from typing import Any

import stormpy
from stormpy import Rational, datastructures, environments, models

from benchmarks.workloads import Job


def _exact_model(job: Job) -> Any:
    size = len(job.chain)
    builder = datastructures.SparseMatrixBuilder[Rational](size, size, force_dimensions=False)
    for i, row in job.chain.items():
        for j in sorted(row):
            builder.add_next_value(i, j, Rational(str(row[j])))
    labels = models.StateLabeling(size)
    for label, states in (("init", [0]), ("goal", job.details.get("to", []))):
        labels.add_label(label)
        for state in states:
            labels.add_label_to_state(label, state)
    steps = {"steps": models.SparseRewardModel[Rational]([Rational(1)] * size)}
    return models.SparseDtmc[Rational](models.SparseModelComponents[Rational](builder.build(), labels, steps))


def _values(job: Job) -> Any:
    return lambda result: [str(result.get_value(i)) for i in job.chain]


def hitting_time(job: Job) -> Any:
    model, question = _exact_model(job), stormpy.parse_property('R=? [F "goal"]')
    return lambda: stormpy.model_checking(model, question, environment=environments.exact()), _values(job)
