"""The `text` node."""

from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from fxloom import node as fx
from fxloom.node import Expr, Float, Int, Vec2, hints, node, port, vector
from fxloom_nodes.common.gpu_arrays import computed_arrays, entry_at
from fxloom_nodes.text.animation import Animation, LetterInfo, Pose
from fxloom_nodes.text.fonts import load_font
from fxloom_nodes.text.glyph_field import FAR
from fxloom_nodes.text.layout import Layout, Letter, Style, lay_out
from fxloom_nodes.text.letter_table import Nearest, Table, boxes_of, joined_outlines, placed_distance
from fxloom_nodes.text.nearest_letters import index_resting, moving_candidates, pick
from fxloom_nodes.text.text_space import ALIGNMENTS, FONT_SUFFIXES, POSITION_HANDLE, TextSpace

_UNJOINED_SCRIPTS = (None, "Latn", "Grek", "Cyrl", "Hani", "Kana", "Hang", "Hebr")
_RESTING_JOIN, _MOVING_JOIN = 0.12, 0.03
"""How far a letter reaches into one that it touches, in ems. A moving letter shows that part."""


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
    letter_spacing: float = port(0, -0.2, 1),
    line_spacing: float = port(1, 0.5, 3),
    weight: float = port(0, 0, 1000),
    face: int = port(0, 0, 8),
    reveal: Float = port(1, 0, 1),
    letter_offset: Vec2 = port((0, 0), -2, 2),
    letter_angle: Float = port(0, -180, 180),
    letter_scale: Float = port(1, 0, 2),
) -> TextOutputs:
    """The signed distance to text, in canvas heights. Draw it with `fill`, `stroke` or `shape_mask`.

    `font` is a TTF, OTF or TTC file; the bundled one has Latin, Greek and Cyrillic. `size` is the em, in
    canvas heights. Lines wrap at `wrap` ems, unless that is 0, and `letter_spacing` is in ems too. `weight`
    sets a variable font's weight, and `face` chooses from a collection.

    `reveal` types the text on. The `letter_` inputs move, turn and scale each letter, and are read once for
    each: wire them from `letter`. The offset is in ems. The other outputs describe the nearest letter.
    """
    style = Style(load_font(font, face, weight), ALIGNMENTS[align], wrap, letter_spacing, line_spacing)
    layout = lay_out(text, style)
    space = TextSpace.of(position, angle, size, vector(0, _anchor_height(anchor, layout, style)))
    if not layout.letters:
        zero = fx.convert(0, "int")
        return TextOutputs(space.shape(fx.lift(FAR) / space.size), zero, space.position, zero, zero, zero)
    animation = Animation(letter_offset, letter_angle, letter_scale, reveal)
    return _shape_of(layout.letters, style, space, animation)


def _anchor_height(anchor: Expr, layout: Layout, style: Style) -> Expr:
    """The text reaches from the top of the first line's capitals to the last line's baseline."""
    top, bottom = style.font.cap_height, layout.last_baseline
    return fx.select(
        anchor < 1, (top + bottom) / 2, fx.select(anchor < 2, top, fx.select(anchor < 3, 0, bottom))
    )


def _shape_of(letters: list[Letter], style: Style, space: TextSpace, animation: Animation) -> TextOutputs:
    count, is_still = len(letters), animation.is_still
    table, boxes = Table(), boxes_of(letters)
    centers = np.array([(each.x + each.advance / 2, each.y + style.font.cap_height / 2) for each in letters])
    position = space.current(tuple((centers.min(0) + centers.max(0)) / 2))
    resting = index_resting(table, boxes) if is_still else None
    reaches = [
        _RESTING_JOIN if is_still else _MOVING_JOIN * (each.script not in _UNJOINED_SCRIPTS)
        for each in letters
    ]
    origins = np.array([(each.x, each.y) for each in letters]) - (0 if is_still else centers)
    outlines = joined_outlines(letters, reaches)
    placements = table.add([table.placement(each, *at) for each, at in zip(outlines, origins, strict=True)])
    details = table.add(np.column_stack([centers, [(each.word, each.line) for each in letters]]))
    own_boxes = table.add(boxes - np.tile(centers, 2))
    lookup = table.upload()

    def info(index: Expr) -> LetterInfo:
        row = lookup(details + index)
        return LetterInfo(index, space.to_canvas(row.xy), row.z, row.w, fx.lift(count))

    def posed(index: Expr) -> list[Expr]:
        index = fx.minimum(index, count - 1)
        moved = animation.pose(info(index), Pose(lookup(details + index).xy, vector(1, 0)))
        return [vector(*moved), moved.box(lookup(own_boxes + index))]

    def pose(index: Expr) -> Pose:
        entry = entry_at(poses, index)
        return Pose(entry.xy, entry.zw)

    if resting:
        candidates = resting.candidates(lookup, position)
    else:
        poses, moved_boxes = computed_arrays(fx.lift(count), posed)
        candidates = moving_candidates(moved_boxes, count, position, space.size)

    def measure(slot: Expr, *so_far: Expr) -> Nearest:
        index, nearest = pick(candidates, slot), Nearest(*so_far)
        measured = placed_distance if resting else pose(index).distance
        return nearest.or_nearer(
            measured(lookup, lookup(placements + index), position, nearest.distance), index
        )

    distance, index = fx.loop(min(count, 4 * len(candidates)), [FAR, 0.0], measure)
    nearest = info(index)
    index, word, line, total = (
        fx.convert(each, "int") for each in (index, nearest.word, nearest.line, count)
    )
    return TextOutputs(space.shape(distance), index, nearest.center, word, line, total)
