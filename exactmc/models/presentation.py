"""A model as it is set out before its questions."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from exactmc.algebra.sparse import Matrix
from exactmc.derivation import layout as lay
from exactmc.derivation.blocks import Block, display, enumerated, paragraph
from exactmc.derivation.conditions import Conditions
from exactmc.derivation.formula import MOST_ROWS_SHOWN, Grid
from exactmc.derivation.layout import Letter, Word
from exactmc.models.chain import MarkovChain
from exactmc.models.hidden import HiddenMarkovModel
from exactmc.models.pictures import MOST_STATES_DRAWN, state_diagram

VIEWS = ("matrix", "diagram", "classes")
"""What may be shown of a model. `classes` marks them in the diagram."""


def model_blocks(model: MarkovChain, views: Collection[str] = VIEWS) -> Iterator[Block]:
    names = model.states.names
    if "matrix" in views and len(model) <= MOST_ROWS_SHOWN:
        yield paragraph("The transition matrix is")
        yield display(lay.run(Letter("P"), lay.EQUALS, Grid(model.transitions, names, names).layout()))
    else:
        yield paragraph(
            "The {} {}.", f"{len(model):,} states are" if len(model) > 1 else "only state is", lay.listed(names, Word)
        )
    if "diagram" in views and 1 < len(model) <= MOST_STATES_DRAWN:
        diagram = state_diagram(model)
        yield diagram if "classes" in views else replace(diagram, classes=())
    if isinstance(model, HiddenMarkovModel):
        state, output = (lay.Scripts(Letter(letter), Letter("t")) for letter in "XY")
        yield paragraph("Each state {} emits an output {}, with the probabilities", state, output)
        yield display(lay.run(Letter("E"), lay.EQUALS, Grid(model.emissions, names, model.outputs.names).layout()))
    if model.start and len(model.start) == 1:
        yield paragraph("The chain starts in state {}.", Word(names[next(iter(model.start))]))
    elif model.start:
        yield paragraph("The initial distribution is {}.", Grid(Matrix([model.start], len(model))))
    assumptions = model.assumptions
    if assumed := Conditions(assumptions.definitions, assumptions.stated, assumptions.taken, ()).layouts():
        yield paragraph("Assume that {}.", enumerated(assumed, most=30))
