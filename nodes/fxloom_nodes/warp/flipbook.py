"""The flipbook node, which plays a sprite sheet, and can blend its frames along motion vectors."""

from typing import Literal, NamedTuple

from fxloom import node as fx
from fxloom.node import Expr, Field, Float, FxloomError, Int, Vec2, node, port
from fxloom_nodes.common.defaults import TEST_CARD
from fxloom_nodes.common.footprint import apply_opacity, rectangle_coverage
from fxloom_nodes.generate.noise import wrap_index
from fxloom_nodes.warp.transform import window

Playback = Literal["loop", "once", "ping_pong"]
_NO_MOTION = fx.vector(0.5, 0.5, 0)
_TIE = 1e-4
"""In frames. A time that is rounded to just before a frame's start shows that frame."""


class Placement(NamedTuple):
    out: Field
    size: Vec2


@node(
    "Space",
    synonyms=("sprite sheet", "atlas", "animation", "frames", "subuv", "frame blending", "motion vectors"),
)
def flipbook(
    source: Field = port(TEST_CARD),
    columns: Int = port(4, 1, 16),
    rows: Int = port(4, 1, 16),
    fps: Float = port(12, 0, 60),
    frame: Int = port(0, 0, 63),
    count: Int = port(0, 0, 64),
    playback: Playback = "loop",
    progress: Float = port(0, 0, 1),
    blend: bool = False,
    motion: Field = port(_NO_MOTION),
    motion_scale: Float = port(0, 0, 0.2),
) -> Placement:
    """Play a sprite sheet, row by row from the top left, with each frame stretched over the canvas.

    It starts at `frame`, and with an `fps` of 0 stays there. `progress` moves it on, by the whole sheet at 1.
    `count` is how many frames there are, where the last row is not full. `size` is a frame's in pixels, for
    `place`.

    `blend` fades each frame into the next. So does a sheet of motion vectors wired to `motion`, which also
    moves the two frames towards each other. Its red and green are the motion to the right and up, with 0.5
    for none, and 1 for `motion_scale` times a frame's size. A `motion_scale` of 0 is read from its blue,
    where `fxloom render --motion-vectors` stores it.
    """
    cells = fx.clamp(fx.vector(columns, rows), 1, 2048)
    total = fx.select(count > 0, fx.minimum(count, cells.x * cells.y), cells.x * cells.y)
    # Whole frames are kept apart from the fraction, which may vary by pixel and then has only 32 bits.
    elapsed = fx.time() * fps + _TIE
    beyond = fx.fract(elapsed) + progress * total
    whole = frame + fx.floor(elapsed) + fx.floor(beyond)

    def read(sheet: Expr, tick: Expr, place: Expr) -> Expr:
        index = _frame_at(tick, total, playback)
        cell = fx.vector(wrap_index(index, cells.x), fx.floor((index + 0.5) / cells.x))
        return window(sheet, cell / cells, 1 / cells, place)

    if blend or motion is not _NO_MOTION:
        fraction, ticks = fx.maximum(fx.fract(beyond) - _TIE, 0), (whole, whole + 1)
        places = [fx.uv(), fx.uv()]
        if motion is not _NO_MOTION:
            # 1 when playing forwards, -1 on the way back, and 0 while a frame is held.
            step = _frame_at(whole + 1, total, playback) - _frame_at(whole, total, playback)
            way = abs(fx.sign(step)) if playback == "loop" else step
            now, then = (_velocity(read(motion, tick, fx.uv()), motion_scale) * way for tick in ticks)
            places = [fx.uv() - now * fraction, fx.uv() + then * (1 - fraction)]
        shown = fx.mix(read(source, ticks[0], places[0]), read(source, ticks[1], places[1]), fraction)
    else:
        shown = read(source, whole, fx.uv())
    return Placement(
        apply_opacity(shown, rectangle_coverage(fx.uv(), 0, 1, fx.texel())), fx.natural_size(source) / cells
    )


def _frame_at(tick: Expr, total: Expr, playback: Playback) -> Expr:
    """Return the frame that shows after a whole number of frame times."""
    if playback == "ping_pong":
        tick = total - 1 - abs(wrap_index(tick, fx.maximum(2 * total - 2, 1)) - (total - 1))
    return fx.clamp(wrap_index(tick, total) if playback == "loop" else tick, 0, total - 1)


def _velocity(texel: Expr, scale: Expr) -> Expr:
    """Decode a motion vector as the change of uv in one frame. A colour is taken by its stored values."""
    stored = fx.split(fx.to_srgb(texel) if texel.type == "color" else texel)
    if len(stored) < 2:
        raise FxloomError(f"`motion` takes a picture of motion vectors, and the wire carries {texel.type}")
    red, green, blue, *_ = *stored, 0
    return fx.vector(red * 2 - 1, 1 - green * 2) * fx.select(fx.equal(scale, 0), blue, scale)
