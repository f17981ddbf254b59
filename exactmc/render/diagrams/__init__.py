"""State diagrams and trellises. Each is placed once, as a scene, which TikZ, SVG and dot all print."""

from exactmc.render.diagrams.dot import to_dot, to_unplaced_dot
from exactmc.render.diagrams.placement import shows_labels
from exactmc.render.diagrams.svg import to_svg
from exactmc.render.diagrams.tikz import to_tikz

__all__ = ["shows_labels", "to_dot", "to_svg", "to_tikz", "to_unplaced_dot"]
