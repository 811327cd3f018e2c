"""What `text` and `number_text` share: where a text lies on the canvas, and their hints."""

from typing import NamedTuple

from fxloom.node import Expr, Value, clamp, hints, maximum, minimum, select
from fxloom_nodes.common.plane import point, rotated
from fxloom_nodes.common.tiling import shortest_offset

ALIGNMENTS = {"left": 0.0, "center": 0.5, "right": 1.0}
"""The share of a line that lies left of the text's position."""
FONT_SUFFIXES = (".ttf", ".otf", ".ttc", ".otc")
POSITION_HANDLE = hints.PointHandle("position")
_FARTHEST = 1e6


def fitted_size(size: Expr, width: Value, fit_width: Expr) -> Expr:
    """Reduce a size until a width in ems is at most `fit_width` canvas heights, unless that is 0."""
    return select(fit_width > 0, minimum(size, fit_width / maximum(width, 1e-6)), size)


class TextSpace(NamedTuple):
    """Converts between 2D positions and a text's own, which are in ems."""

    position: Expr
    angle: Expr
    size: Expr
    anchor: Expr
    """The point of the text that lies at `position`."""

    @classmethod
    def of(cls, position: Expr, angle: Expr, size: Expr, anchor: Expr) -> "TextSpace":
        return cls(clamp(position, -_FARTHEST, _FARTHEST), angle, clamp(size, 1e-6, _FARTHEST), anchor)

    def current(self, middle: Value = (0, 0)) -> Expr:
        """Return the point being shaded. On a tiling canvas it is near the text's `middle`."""
        offset = shortest_offset(point() - self.to_canvas(middle))
        return clamp(rotated(offset, -self.angle) / self.size + middle, -_FARTHEST, _FARTHEST)

    def to_canvas(self, position: Value) -> Expr:
        return rotated((position - self.anchor) * self.size, self.angle) + self.position

    def shape(self, distance: Expr) -> Expr:
        """Convert a distance to canvas heights."""
        return minimum(distance * self.size, _FARTHEST)
