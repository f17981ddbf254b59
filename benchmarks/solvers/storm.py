"""Storm's exact and parametric modes, through stormpy."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import stormpy
from stormpy import Rational, datastructures, environments, models

from benchmarks.workloads import Job

_TIME_TO_GOAL = 'R=? [F "goal"]'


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


def _parametric_model(job: Job) -> Any:
    lines = ["@type: DTMC", "@parameters", " ".join(map(str, job.symbols)), "@reward_models", "steps"]
    lines += ["@nr_states", str(len(job.chain)), "@nr_choices", str(len(job.chain)), "@model"]
    for i, row in job.chain.items():
        lines += [f"state {i} [1]" + " init" * (i == 0) + " goal" * (i in job.details["to"]), "\taction 0 [0]"]
        lines += [f"\t\t{j} : {str(row[j]).replace(' ', '')}" for j in sorted(row)]
    with TemporaryDirectory() as folder:
        path = Path(folder, "model.drn")
        path.write_text("\n".join(lines) + "\n")
        return stormpy.build_model_from_drn[stormpy.RationalFunction](path)


def _environment(setting: str) -> Any:
    environment = environments.exact()
    if setting in ("eigen", "elimination"):
        environment.solver().set_linear_equation_solver_type(getattr(environments.EquationSolverType, setting.upper()))
        environment.modelchecker().steady_state_distribution_algorithm = (
            environments.SteadyStateDistributionAlgorithm.EXPECTED_VISITING_TIMES
        )
    return environment


def _values(job: Job) -> Any:
    return lambda result: [str(result.get_value(i)) for i in job.chain]


def hitting_time(job: Job, setting: str = "") -> Any:
    model = _parametric_model(job) if setting == "parametric" else _exact_model(job)
    question, environment = stormpy.parse_property(_TIME_TO_GOAL), _environment(setting)
    return lambda: stormpy.model_checking(model, question, environment=environment), _values(job)


def stationary(job: Job, setting: str = "") -> Any:
    model, environment = _exact_model(job), _environment(setting)
    return lambda: stormpy.analysis.compute_steady_state_distribution(model, environment=environment), _values(job)


def _first_value(model: Any) -> Any:
    result = stormpy.model_checking(model, stormpy.parse_property(_TIME_TO_GOAL), environment=environments.exact())
    return [str(result.get_value(model.initial_states[0]))]


def cover_time(job: Job) -> Any:
    """The time until a chain on (vertex, vertices seen) has seen them all."""
    states, everything = [(0, 1)], 2 ** len(job.chain) - 1
    numbers, chain = {states[0]: 0}, {}
    for vertex, seen in states:
        row = chain[len(chain)] = {}
        for j, p in job.chain[vertex].items():
            if (following := (j, seen | 1 << j)) not in numbers:
                numbers[following] = len(states)
                states.append(following)
            row[numbers[following]] = p
    model = _exact_model(Job("", chain, {"to": [k for (_, seen), k in numbers.items() if seen == everything]}))
    return lambda: _first_value(model), list


def cube_hitting_time(job: Job) -> Any:
    """stormpy lumps parametric models but not rational ones, so this is a parametric one without parameters."""
    model, question = _parametric_model(job), stormpy.parse_properties(_TIME_TO_GOAL)
    return lambda: _first_value(stormpy.transformations.perform_bisimulation(model, question)), list
