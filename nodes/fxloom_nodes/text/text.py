"""The `text` node."""

from collections.abc import Callable
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from fxloom import node as fx
from fxloom.node import Expr, Float, Int, Vec2, hints, node, port, vector
from fxloom_nodes.common.gpu_arrays import computed_arrays, entry_at
from fxloom_nodes.common.plane import clamp_magnitude, perpendicular
from fxloom_nodes.curves.spline import Spline
from fxloom_nodes.text.animation import Animation, LetterInfo, Pose
from fxloom_nodes.text.fonts import load_font
from fxloom_nodes.text.glyph_field import FAR, Lookup
from fxloom_nodes.text.layout import Layout, Letter, Style, lay_out
from fxloom_nodes.text.letter_table import Table, boxes_of, joined_outlines, placed_distance
from fxloom_nodes.text.nearest_letters import index_resting, moving_candidates, pick
from fxloom_nodes.text.text_space import ALIGNMENTS, FONT_SUFFIXES, POSITION_HANDLE, TextSpace, fitted_size

_UNJOINED_SCRIPTS = (None, "Latn", "Grek", "Cyrl", "Hani", "Kana", "Hang", "Hebr")


class TextOutputs(NamedTuple):
    out: Float
    index: Int  # type: ignore[assignment]
    center: Vec2
    word: Int
    line: Int
    count: Int  # type: ignore[assignment]


def _show_dropped(drop: hints.Drop) -> None:
    drop.finish(drop.node, show=drop.add("letters", "fill", (260, 0), shape=drop.wire(drop.node)))


@node(
    "Shape",
    synonyms=("font", "title", "label", "caption", "letters", "type", "string", "typewriter", "sdf"),
    hints=[
        POSITION_HANDLE,
        hints.MultilineText("text"),
        hints.FileDrop("font", "Fonts", FONT_SUFFIXES, on_drop=_show_dropped),
    ],
)
def text(
    text: str = "Text",
    font: Path | None = None,
    size: Float = port(0.25, 0, 1),
    position: Vec2 = port((0, 0), -1, 1),
    angle: Float = port(0, -180, 180),
    align: Literal["left", "center", "right"] = "center",
    anchor: Int = port(0, options=("middle", "top", "baseline", "bottom")),
    wrap: float = port(0, 0, 40),
    fit_width: Float = port(0, 0, 2),
    letter_spacing: float = port(0, -0.2, 1),
    line_spacing: float = port(1, 0.5, 3),
    weight: float = port(0, 0, 1000),
    face: int = port(0, 0, 8),
    path: Spline | None = None,
    path_offset: Float = port(0, -2, 2),
    reveal: Float = port(1, 0, 1),
    letter_offset: Vec2 = port((0, 0), -2, 2),
    letter_angle: Float = port(0, -180, 180),
    letter_scale: Float = port(1, 0, 2),
) -> TextOutputs:
    """The signed distance to text, in canvas heights. Draw it with `fill`, `stroke` or `shape_mask`.

    `font` is a TTF, OTF or TTC file; the bundled one has Latin, Greek and Cyrillic. `size` is the em, in
    canvas heights. Lines wrap at `wrap` ems, and the text shrinks if it is wider than `fit_width` canvas
    heights; 0 turns either off. `letter_spacing` is in ems. `weight` sets a variable font's weight, and
    `face` chooses from a collection. With a `path`, the text follows that curve, `path_offset` canvas heights
    along from where `align` puts it.

    `reveal` types the text on. The `letter_` inputs move, turn and scale each letter, and are read once for
    each: wire them from `letter`. The offset is in ems. The other outputs describe the nearest letter.
    """
    style = Style(load_font(font, face, weight), ALIGNMENTS[align], wrap, letter_spacing, line_spacing)
    layout = lay_out(text, style)
    size = fitted_size(size, max(layout.widths), fit_width)
    anchor_point = vector(0, _anchor_height(anchor, layout, style))
    space = TextSpace.of(position, angle, size, vector(0, 0) if path else anchor_point)
    if not layout.letters:
        zero = fx.convert(0, "int")
        return TextOutputs(space.shape(fx.lift(FAR) / space.size), zero, space.position, zero, zero, zero)

    def at_rest(center: Expr) -> Pose:
        if path is None:
            return Pose(center, vector(1, 0))
        start = path.length * style.align + clamp_magnitude(path_offset)
        on_path, tangent = path.point_beyond(start + center.x * space.size)
        return Pose(on_path / space.size + perpendicular(tangent) * (center - anchor_point).y, tangent)

    animation = Animation(letter_offset, letter_angle, letter_scale, reveal)
    if path is None and animation.is_still:
        return _resting(_Letters(layout.letters, style, space, moves=False))
    return _moving(_Letters(layout.letters, style, space, moves=True), animation, at_rest)


def _anchor_height(anchor: Expr, layout: Layout, style: Style) -> Expr:
    """The text reaches from the top of the first line's capitals to the last line's baseline."""
    top, bottom = style.font.cap_height, layout.last_baseline
    lower = fx.select(anchor < 3, 0, bottom)
    return fx.select(anchor < 1, (top + bottom) / 2, fx.select(anchor < 2, top, lower))


class _Letters:
    """A text's letters in a table. Those that move are placed from their own centres."""

    def __init__(self, letters: list[Letter], style: Style, space: TextSpace, moves: bool) -> None:
        self.count, self.space, self.table, self.boxes = len(letters), space, Table(), boxes_of(letters)
        height = style.font.cap_height
        self.centers = np.array([(each.x + each.advance / 2, each.y + height / 2) for each in letters])
        self.middle = tuple((self.centers.min(0) + self.centers.max(0)) / 2)
        outlines = joined_outlines(letters, [_join_reach(each, moves) for each in letters])
        origins = np.array([(each.x, each.y) for each in letters]) - self.centers * moves
        placements = [self.table.placement(each, *at) for each, at in zip(outlines, origins, strict=True)]
        self.placements = self.table.add(placements)
        self.details = self.table.add(
            np.column_stack([self.centers, [(each.word, each.line) for each in letters]])
        )
        """The first of the rows that hold a letter's centre, word and line."""

    def info(self, index: Expr, details: Expr) -> LetterInfo:
        return LetterInfo(index, self.space.to_canvas(details.xy), details.z, details.w, fx.lift(self.count))

    def nearest(
        self, candidates: list[Expr], distance: Callable[[Expr, Expr], Expr], details: Lookup
    ) -> TextOutputs:
        """Measure each candidate with `distance(index, within)`, and describe the nearest."""

        def measure(slot: Expr, least: Expr, nearest: Expr) -> list[Expr]:
            index = pick(candidates, slot)
            own = distance(index, least)
            # Joined letters share a part of their outlines, where rounding must not choose between them.
            return [fx.minimum(own, least), fx.select(own < least - 2e-3, index, nearest)]

        # A count that the compiler cannot know keeps the driver from unrolling the loop, which is slow.
        slots = fx.select(candidates[0].x >= 0, min(self.count, 4 * len(candidates)), 0)
        least, index = fx.loop(slots, [FAR, 0.0], measure)
        info = self.info(index, details(index))
        index, word, line, count = (fx.convert(each, "int") for each in (index, *info[2:]))
        return TextOutputs(self.space.shape(least), index, info.center, word, line, count)


def _join_reach(letter: Letter, moves: bool) -> float:
    """Return how far a letter reaches into one that it touches, in ems. A moving letter shows that part."""
    return (0 if letter.script in _UNJOINED_SCRIPTS else 0.03) if moves else 0.12


def _resting(letters: _Letters) -> TextOutputs:
    grid = index_resting(letters.table, letters.boxes)
    lookup, position = letters.table.upload(), letters.space.current(letters.middle)
    return letters.nearest(
        grid.candidates(lookup, position),
        lambda index, within: placed_distance(lookup, lookup(letters.placements + index), position, within),
        lambda index: lookup(letters.details + index),
    )


def _moving(letters: _Letters, animation: Animation, at_rest: Callable[[Expr], Pose]) -> TextOutputs:
    own_boxes = letters.table.add(letters.boxes - np.tile(letters.centers, 2))
    lookup, space = letters.table.upload(), letters.space
    position = space.current(letters.middle)

    def posed(index: Expr) -> list[Expr]:
        index = fx.minimum(index, letters.count - 1)
        row = lookup(letters.details + index)
        rest = at_rest(row.xy)
        details = vector(rest.center, row.zw)
        pose = animation.pose(letters.info(index, details), rest)
        return [vector(*pose), pose.box(lookup(own_boxes + index)), details]

    def distance(index: Expr, within: Expr) -> Expr:
        pose = entry_at(poses, index)
        return Pose(pose.xy, pose.zw).distance(lookup, lookup(letters.placements + index), position, within)

    poses, boxes, details = computed_arrays(fx.lift(letters.count), posed)
    candidates = moving_candidates(boxes, letters.count, position, space.size)
    return letters.nearest(candidates, distance, lambda index: entry_at(details, index))
