"""The built-in variables: where and when a field is being evaluated."""

from fxloom._ir.expr import Expr, Value, make
from fxloom._ir.group_rate import group_step_rate, step_rate_input
from fxloom._ir.math import clamp, ddx, ddy, length, maximum, step
from fxloom._ir.opcodes import Op
from fxloom._ir.scope import bind, variable
from fxloom._ir.typed import select, vector

PIXEL_VARIABLES = frozenset(
    {"uv", "screen", "on_mesh", "target", "mipmap_pictures", "mipmap_cutoff", "in_world", "uv_step"}
) | {"averaged", "at_vertex", "has_mipmap_level", "mipmap_level"}
"""The variables that every draw binds."""
HOST_VARIABLES = frozenset(
    {"time", "duration", "step_rate", "canvas", "resolution", "unscaled", "zoom", "margin", "pixel_art"}
) | {"picture_canvas", "tiling", "enlarged", "motion_blur", "emitting"}
HOST_VARIABLES |= {"backdrop", "has_backdrop", "world_scale"} | {
    f"{name}_{part}" for name in ("world", "backdrop") for part in ("origin", "right", "down")
}
"""The variables that the host binds around the whole graph."""
FLAT_VARIABLES = (HOST_VARIABLES | PIXEL_VARIABLES) - {"screen"}
"""A field of these alone is the same drawn into an image first as it is evaluated in place."""
IN_WORLD = variable("in_world", "bool", False)
"""Whether a field is on a 3D surface or laid over the ground, and so has no part in the canvas's padding."""


def uv() -> Expr:
    """(0, 0) at the top left of the canvas and (1, 1) at its bottom right. On a mesh, the mesh's own."""
    return variable("uv", "vec2")


def screen() -> Expr:
    """The place on the canvas, as a uv. In 2D it is `uv()`, so a warp moves both."""
    return select(variable("on_mesh", "bool"), variable("screen", "vec2"), uv())


def time() -> Expr:
    """In seconds."""
    return variable("time", "float")


def duration() -> Expr:
    """The canvas's duration, in seconds."""
    return variable("duration", "float")


def step_rate() -> Expr:
    """How many steps state takes in a second. In a group that states a rate, it is that rate."""
    rate = group_step_rate.get()
    return make(Op.INPUT, "float", (), step_rate_input(rate)) if rate else variable("step_rate", "float")


def canvas() -> Expr:
    """The canvas's size in pixels, whatever resolution it is drawn at."""
    return variable("canvas", "vec2")


def picture_canvas() -> Expr:
    """The size of a picture that fits the canvas. It stays so where a field is drawn on another canvas."""
    return variable("picture_canvas", "vec2", canvas())


def pixel() -> Expr:
    """The place on the canvas in its pixels, from the top left."""
    return screen() * canvas()


def resolution() -> Expr:
    """The size of the picture being made, in real pixels: scaled, and with the canvas's padding."""
    return variable("resolution", "vec2")


def zoom() -> Expr:
    """Real pixels to a canvas pixel: 1, unless the picture is drawn at another scale."""
    return variable("zoom", "float")


def unscaled(value: Expr) -> Expr:
    """A value as it is when the picture is drawn at the canvas's own size."""
    return bind(value, resolution=variable("unscaled", "vec2"), zoom=1)


def margin() -> Expr:
    """The canvas's padding on each side, in uv."""
    return variable("margin", "vec2")


def texel() -> Expr:
    """The size of one pixel of the present target, in uv."""
    return (1 + 2 * margin()) / variable("target", "vec2")


def pixel_art() -> Expr:
    """Whether reads are nearest and edges hard."""
    return variable("pixel_art", "bool")


def tiling() -> Expr:
    """Whether the canvas's `tile` is on, so that everything wraps round its edges."""
    return variable("tiling", "bool")


def to_image(place: Value) -> Expr:
    """Where a uv lies in an image that covers the canvas and its padding."""
    return (place + margin()) / (1 + 2 * margin())


def from_image(place: Value) -> Expr:
    return place * (1 + 2 * margin()) - margin()


def coverage(distance: Value, width: Value | None = None) -> Expr:
    """How much of this pixel lies where a signed distance is negative.

    `width` is how much the distance changes across a pixel. Give it where the distance has jumps.
    """
    if width is None:
        width = length(vector(ddx(distance), ddy(distance)))
    return select(pixel_art(), step(distance, 0), clamp(0.5 - distance / maximum(width, 1e-12)))
