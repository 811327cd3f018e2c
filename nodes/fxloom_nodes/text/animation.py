"""Fields that vary by letter, and the pose that they give each letter."""

from typing import NamedTuple

from fxloom.node import (
    Expr,
    Float,
    Int,
    Vec2,
    always,
    bind,
    clamp,
    convert,
    dot,
    floor,
    length,
    maximum,
    minimum,
    node,
    resolution,
    select,
    uv,
    variable,
    vector,
)
from fxloom_nodes.common.hashing import random_float, seed_key
from fxloom_nodes.common.plane import cross_2d, direction, from_plane, point
from fxloom_nodes.particles.cards import turned
from fxloom_nodes.text.glyph_field import FAR, Lookup
from fxloom_nodes.text.letter_table import placed_distance

NO_BOX = vector(FAR, FAR, -FAR, -FAR)
_SMALLEST_SCALE = 1e-3
"""A smaller letter is hidden."""


class LetterInfo(NamedTuple):
    index: Expr  # type: ignore[assignment]
    center: Expr
    """A 2D position, before the letter moves."""
    word: Expr
    line: Expr
    count: Expr  # type: ignore[assignment]

    def read(self, field: Expr) -> Expr:
        """Evaluate a field for this letter, at its centre."""
        own = {f"letter_{name}": value for name, value in self._asdict().items()}
        return bind(field, **own, uv=from_plane(self.center), target=resolution(), on_mesh=False)


class Pose(NamedTuple):
    """Where a letter is, in the text's ems."""

    center: Expr
    axis: Expr
    """The letter's x axis. Its length is the scale, and is 0 for a hidden letter."""

    @property
    def scale(self) -> Expr:
        return length(self.axis)

    def distance(self, lookup: Lookup, placement: Expr, position: Expr, within: Expr) -> Expr:
        """Return the signed distance to the letter. Its `placement` is measured from its centre."""
        scale, offset = maximum(self.scale, _SMALLEST_SCALE), position - self.center
        local = vector(dot(self.axis, offset), cross_2d(self.axis, offset)) / (scale * scale)
        is_shown = self.scale > _SMALLEST_SCALE
        distance = placed_distance(lookup, placement, local, select(is_shown, within / scale, -FAR))
        return select(is_shown, distance * scale, FAR)

    def box(self, at_rest: Expr) -> Expr:
        """Return the left, bottom, right and top of the letter, given those measured from its centre."""
        middle = self.center + turned((at_rest.xy + at_rest.zw) * 0.5, self.axis)
        half, axis = (at_rest.zw - at_rest.xy) * 0.5, abs(self.axis)
        reach = axis * half.x + axis.yx * half.y
        return select(self.scale > _SMALLEST_SCALE, vector(middle - reach, middle + reach), NO_BOX)


class Animation(NamedTuple):
    """The inputs that are read for each letter."""

    offset: Expr
    angle: Expr
    scale: Expr
    reveal: Expr

    @property
    def is_still(self) -> bool:
        changes = self.offset.x, self.offset.y, self.angle, self.scale - 1, minimum(self.reveal, 1) - 1
        return all(always(abs(change) <= 0) for change in changes)

    def pose(self, info: LetterInfo, at_rest: Pose) -> Pose:
        """Move a letter along its own axes, and turn and scale it about its centre."""
        offset, angle, scale, reveal = map(info.read, self)
        is_typed = info.index + 0.5 < reveal * info.count
        turn = direction(angle) * select(is_typed, clamp(scale, 0, 1e3), 0)
        return Pose(
            at_rest.center + turned(clamp(offset, -1e4, 1e4), at_rest.axis), turned(turn, at_rest.axis)
        )


class LetterOutputs(NamedTuple):
    index: Int  # type: ignore[assignment]
    progress: Float
    random: Float
    center: Vec2
    word: Int
    line: Int
    count: Int  # type: ignore[assignment]


@node("Input", synonyms=("per letter", "character", "glyph", "text animator", "wavy text", "range selector"))
def letter() -> LetterOutputs:
    """The letter that a field is being read for. Use it in the `letter_` inputs of `text` and `number_text`.

    `index` counts the `count` letters from 0 in reading order, without spaces, and `progress` runs from 0 at
    the first to 1 at the last. `random` is its own number from 0 to 1. `center` is its 2D position at rest.

    To colour letters, use the `index` output of `text` itself. Away from a text, this gives eight columns.
    """
    # Away from a text, letters are columns of the canvas, so that a node's preview shows what it does.
    index = variable("letter_index", "int", floor(uv().x * 8))
    count = variable("letter_count", "int", 8)
    return LetterOutputs(
        index,
        convert(index, "float") / maximum(count - 1, 1),
        random_float(seed_key(index, 0x7E57)),
        variable("letter_center", "vec2", point()),
        variable("letter_word", "int", 0),
        variable("letter_line", "int", 0),
        count,
    )
