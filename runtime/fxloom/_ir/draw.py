"""Images and what makes them: draws and rasters."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, field
from typing import cast

from fxloom._base.errors import FxloomError
from fxloom._ir.expr import VECTOR, Expr, Value, make
from fxloom._ir.fold import FRAGMENT, build, is_constant
from fxloom._ir.math import floor, split
from fxloom._ir.mesh import Mesh
from fxloom._ir.opcodes import Op
from fxloom._ir.payloads import Blend, Cull, Depth, DrawState, Filter, Format, Sampling, Wrap
from fxloom._ir.scope import bind, variable
from fxloom._ir.space import from_image, resolution
from fxloom._ir.typed import convert, lift, select, vector

PIXEL_BYTES: dict[str, int] = {
    "rgba32f": 16,
    "rgba16f": 8,
    "rgba16": 8,
    "rgba8": 4,
    "rg32f": 8,
    "r32f": 4,
    "r8": 1,
    "mipmapped16f": 8,
}
CHANNELS: dict[str, int] = {"rg32f": 2, "r32f": 1, "r8": 1}
"""The number of channels, for the formats that have fewer than four."""
MIPMAPPED = cast(Format, "mipmapped16f")
"""Four 16-bit floats, and their mipmaps. It is not among the formats that users choose from."""
PREVIOUS = "previous"
"""The name under which a repeated pass reads its own last result."""
NO_IMAGE = make(Op.TEXTURE, "image", (lift((0, 0)),), "")
"""An empty image, which reads as transparent."""
FARTHEST = lift(2.0**100)
"""The distance of a draw that states none."""


@dataclass(frozen=True)
class Draw:
    """One draw call. With no mesh it covers the target, and `uv()` is as on the canvas."""

    color: Value
    """The four numbers to write. `over` expects them premultiplied."""
    mesh: Mesh | None = field(default=None, kw_only=True)
    vertex: Value = field(default=(0, 0, 0, 1), kw_only=True)
    """Each vertex's place in clip space, y up."""
    count: Value = field(default=1, kw_only=True)
    """How many instances, once a frame. Zero skips the draw."""
    keep: Value = field(default=True, kw_only=True)
    """Where this is false the pixel is discarded."""
    blend: Blend = field(default="replace", kw_only=True)
    depth: Depth = field(default="off", kw_only=True)
    cull: Cull = field(default="none", kw_only=True)
    distance: Value | None = field(default=None, kw_only=True)
    """Sorts draws of meshes, once a frame. Those with a distance come after the others, the farthest first,
    and equal ones keep their order."""


PLAIN = DrawState(None, "replace", "off", "none")
"""The state of a draw that simply covers its target."""


def raster(
    *draws: Draw,
    size: Value | None = None,
    format: Format = "rgba32f",
    clear: Value = 0,
    repeat: Value = 1,
    start: Expr | None = None,
) -> Expr:
    """An image made by drawing. It is the size of the final picture unless told, and a size of 0 skips it.

    Given a `start` image it is drawn `repeat` times, and each time `previous()` is the last result.
    """
    (image,) = rasters([(draw, [draw.color]) for draw in draws], [format], size, clear, repeat, start)
    return image if start is None else select(convert(repeat, "int") >= 1, image, start)


def rasters(
    draws: Sequence[tuple[Draw, Sequence[Value]]],
    formats: Sequence[Format],
    size: Value | None = None,
    clear: Value = 0,
    repeat: Value = 1,
    start: Expr | None = None,
) -> list[Expr]:
    """Several images made at once, each draw having a colour for each."""
    extent = whole_size(size)
    head = (extent, convert(clear, "vec4"), convert(repeat, "int"), NO_IMAGE if start is None else start)
    calls = (_draw_call(draw, colors, extent) for draw, colors in draws)
    made = make(Op.RASTER, "raster", (*head, *calls), tuple(formats))
    return [make(Op.TARGET, "image", (made,), index) for index in range(len(formats))]


def full_screen_color(image: Expr, formats: Container[str]) -> Expr | None:
    """Returns the vec4 that an image holds at `FRAGMENT`, as an expression.

    Returns None unless the image has one of these formats, and one plain draw covers all of it.
    """
    if image._op is not Op.TARGET:
        return None
    _, _, _, start, *draws = image._args[0]._args
    format = image._args[0]._formats[image._index]
    if len(draws) != 1 or draws[0]._draw != PLAIN or start is not NO_IMAGE or format not in formats:
        return None
    count, _, _, keep, *colors = draws[0]._args
    if not (is_constant(count, 1) and is_constant(keep, 1)):
        return None
    channels = CHANNELS.get(format, 4)
    return vector(*split(colors[image._index])[:channels], *(0, 0, 0, 1)[channels:])


def whole_size(size: Value | None) -> Expr:
    return resolution() if size is None else floor(convert(size, "vec2") + 0.5)


def _draw_call(draw: Draw, colors: Sequence[Value], size: Expr) -> Expr:
    place = from_image(FRAGMENT / size)
    own: dict[str, Value] = {
        "target": size,
        "mipmap_pictures": False,
        "mipmap_cutoff": 0,
        "in_world": False,
        "instance": make(Op.ATTRIBUTE, "int"),
        "iteration": make(Op.ITERATION, "int"),
        "previous": make(Op.TEXTURE, "image", (size,), PREVIOUS),
        "uv": place if draw.mesh is None else (0, 0),
    }
    for name, values in draw.mesh.attributes.items() if draw.mesh else ():
        own[name] = make(Op.ATTRIBUTE, VECTOR[values.shape[1]], (), name)
    vertex = bind(convert(draw.vertex, "vec4"), **own, screen=(0, 0), on_mesh=False)
    shaded = [convert(draw.keep, "bool"), *(convert(color, "vec4") for color in colors)]
    pixels = (bind(part, **own, screen=place, on_mesh=draw.mesh is not None) for part in shaded)
    state = DrawState(draw.mesh, draw.blend, draw.depth, draw.cull)
    return make(Op.DRAW, "draw", (convert(draw.count, "int"), _distance(draw), vertex, *pixels), state)


def _distance(draw: Draw) -> Expr:
    if draw.distance is None:
        return FARTHEST
    if draw.mesh is None:
        raise FxloomError("only a draw of a mesh can have a distance")
    distance = convert(draw.distance, "float")
    # NaN fails the comparison. It would make the order of all the draws undefined.
    return select(distance < FARTHEST, distance, FARTHEST)


def instance() -> Expr:
    """Which instance of its mesh a draw is on, from 0."""
    return variable("instance", "int")


def iteration() -> Expr:
    """Which repeat a raster is on, from 0."""
    return variable("iteration", "int")


def previous() -> Expr:
    """In a repeated raster, the image that the last repeat made; at first, the start image."""
    return variable("previous", "image")


def interpolate(value: Value) -> Expr:
    """Work a value out at each vertex and blend it across the triangle."""
    expr = lift(value)
    numbers = vector(expr)
    return convert(build(Op.INTERPOLATE, numbers.type, (numbers,)), expr.type)


def size_of(image: Expr) -> Expr:
    """An image's size in pixels."""
    if image._op is Op.SELECT:
        return select(image._args[0], size_of(image._args[1]), size_of(image._args[2]))
    if image._op is Op.TARGET:
        return image._args[0]._args[0]
    return (
        image._args[0] if image._op in (Op.PICTURE, Op.TEXTURE) else make(Op.SIZE, "vec2", (_image(image),))
    )


def sample(image: Expr, place: Value, filter: Filter = "linear", wrap: Wrap = "clamp") -> Expr:
    """The vec4 stored at a place, from (0, 0) at the image's top left to (1, 1), filtered by the GPU."""
    return make(Op.SAMPLE, "vec4", (_image(image), convert(place, "vec2")), Sampling(filter, wrap))


def fetch(image: Expr, place: Value, *, once: bool = False) -> Expr:
    """Exactly the vec4 stored in one pixel. `place` is in pixels from the top left, and inside the image.

    `once` says that `place` is a pixel's centre, and that each pixel is read about once. A simple raster is
    then worked out where it is read, and not drawn.
    """
    return make(Op.FETCH, "vec4", (_image(image), convert(place, "vec2")), once or None)


def _image(expr: Expr) -> Expr:
    if expr.type != "image":
        raise FxloomError(f"expected an image, not a {expr.type}")
    return expr
