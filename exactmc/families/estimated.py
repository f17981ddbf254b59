"""Models estimated from observed paths, by counting."""

from dataclasses import replace
from typing import Annotated, Any, TypeAlias

from exactmc.algebra.scalars import Rational
from exactmc.errors import InputError, blaming, quoted
from exactmc.families.frame import Initial, family
from exactmc.labels import Labels
from exactmc.models.chain import as_given
from exactmc.models.estimated import UNSEEN_RULES, EstimatedChain, EstimatedHiddenModel, Sample
from exactmc.models.sequences import is_missing, read_outputs, split_sequences
from exactmc.models.tables import read_labels
from exactmc.notation.entries import EntryReader, read_choice

Paths: TypeAlias = Annotated[object, "a sequence of states, or several"]
States: TypeAlias = Annotated[object, "the states in order; without it, in the order in which they first occur"]
Pseudocount: TypeAlias = Annotated[object, "a number to add to every count"]
Unseen: TypeAlias = Annotated[object, "for a state that is never left: refuse (the default), stay or uniform"]


def _labelled(given: object, names: object, kind: str) -> tuple[Labels, list[list[Any]]]:
    labels = None if names is None else read_labels(names, kind)
    sequences = split_sequences(given, labels)
    if labels is None:
        found = {str(item): item for sequence in sequences for item in sequence if not is_missing(item, None)}
        if not found:
            raise InputError(f"no {kind} is named", at=given)
        labels = read_labels(list(found.values()), kind)
    return labels, sequences


def _sample(paths: object, states: object, pseudocount: object, unseen: object) -> Sample:
    labels, sequences = _labelled(paths, states, "state")
    extra = EntryReader()(pseudocount)
    if not isinstance(extra, Rational) or extra < 0:
        raise InputError(f"the pseudocount must be a number, 0 or more, not {quoted(pseudocount)}", at=pseudocount)
    if any(is_missing(state, labels) for sequence in sequences for state in sequence):
        raise InputError("a state is missing from a path, but counting needs them all", at=paths)
    with blaming(paths):
        positions = [list(map(labels.index, sequence)) for sequence in sequences]
    return Sample(labels, positions, extra, read_choice(unseen, UNSEEN_RULES, "rule for unseen states"))


def _start(sample: Sample, initial: object) -> object:
    return as_given(sample.laws("initial"))[0] if initial is None else initial


@family
def estimated_chain(
    paths: Paths,
    states: States = None,
    pseudocount: Pseudocount = 0,
    unseen: Unseen = "refuse",
    initial: Initial = None,
) -> EstimatedChain:
    """The chain under which the paths are most likely: each row holds the frequencies of the steps from its state.

    >>> estimated_chain("a a b a b b a").matrix.tolist()
    [[1/3, 2/3], [2/3, 1/3]]
    """
    sample = _sample(paths, states, pseudocount, unseen)
    chain = EstimatedChain(as_given(sample.laws("transitions")), sample.states, _start(sample, initial))
    return chain.remembering(sample)


@family
def estimated_hmm(
    paths: Paths,
    observed: Annotated[object, "the outputs along each path, with ? for a missing one"],
    states: States = None,
    outputs: Annotated[object, "the outputs in order; without it, in the order in which they first occur"] = None,
    pseudocount: Pseudocount = 0,
    unseen: Unseen = "refuse",
    initial: Initial = None,
) -> EstimatedChain:
    """The hidden model under which the paths and their outputs are most likely.

    >>> estimated_hmm("a a b a", "x y y x").emission_matrix.tolist()
    [[2/3, 1/3], [0, 1]]
    """
    sample = _sample(paths, states, pseudocount, unseen)
    labels, sequences = _labelled(observed, outputs, "output")
    if len(sequences) != len(sample.paths):
        raise InputError(f"{len(sample.paths)} sequences of states need as many of outputs", at=observed)
    for number, (path, sequence) in enumerate(zip(sample.paths, sequences), 1):
        if len(path) != len(sequence):
            raise InputError(f"path {number} has the length {len(path)}, but its outputs {len(sequence)}", at=observed)
    sample = replace(sample, outputs=labels, emitted=[read_outputs(sequence, labels) for sequence in sequences])
    moves, emissions = (as_given(sample.laws(part)) for part in ("transitions", "emissions"))
    return EstimatedHiddenModel(moves, emissions, sample.states, labels, _start(sample, initial)).remembering(sample)
