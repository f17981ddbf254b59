"""A model as a figure."""

from exactmc.derivation.blocks import Edge, MarkedClass, StateDiagram
from exactmc.derivation.spell import spell
from exactmc.models.chain import MarkovChain

MOST_STATES_DRAWN = 12


def state_diagram(model: MarkovChain) -> StateDiagram:
    """An edge for each possible step, labelled with its probability."""
    structure = model.structure
    edges = tuple(Edge(i, j, spell(row[j])) for i, row in enumerate(model.rows) for j in sorted(row))
    classes = tuple(MarkedClass(tuple(states), states[0] in structure.recurrent) for states in structure.classes)
    return StateDiagram(model.states.names, edges, classes if len(classes) > 1 else ())
