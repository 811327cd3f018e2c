"""What a node works on while nothing is wired to it, so that it shows what it does."""

from fxloom.node import clamp, from_srgb, rgba, uv, vector
from fxloom_nodes.painting import shape_mask
from fxloom_nodes.patterns import checker
from fxloom_nodes.shapes import box

_place = clamp(uv())
_tint = vector(0.2 + 0.8 * _place.x, 0.85 - 0.55 * _place.y, 1 - 0.75 * _place.x)

CARD = rgba(from_srgb(_tint * (0.55 + 0.45 * checker())))
"""A checkerboard with a different colour in each corner."""
STAR = shape_mask()
BAR = shape_mask(box(size=vector(0.9, 0.3), center=vector(0, -0.15)))
