"""What a node works on while nothing is wired to it, so that it shows what it does."""

from fxloom.node import clamp, from_srgb, lift, rgba, uv, vector
from fxloom_nodes.generate.patterns import checker
from fxloom_nodes.generate.shape_drawing import fill, shape_mask
from fxloom_nodes.generate.shapes import box, circle

_place = clamp(uv())
_tint = vector(0.2 + 0.8 * _place.x, 0.85 - 0.55 * _place.y, 1 - 0.75 * _place.x)
# A square lies in the middle: an edge there would be drawn as a hairline by every mirror.
_squares = checker(center=vector(1 / 16, 1 / 16))

CARD = rgba(from_srgb(_tint * (0.55 + 0.45 * _squares)))
"""A checkerboard with a different colour in each corner."""
RAMP = _place.x
SPRITE = fill()
STAR = shape_mask()
BAR = shape_mask(box(size=vector(0.9, 0.3), center=vector(0, -0.15)))
DISCS = [shape_mask(circle(vector(*at), lift(0.27))) for at in ((0, 0.14), (-0.16, -0.14), (0.16, -0.14))]
"""Three that overlap. As red, green and blue they mark all eight regions."""
