"""Images and what makes them: draws and rasters."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from fxloom._base.errors import FxloomError
from fxloom._ir.expr import VECTOR, Expr, Value, make
from fxloom._ir.fold import FRAGMENT, build, is_constant
from fxloom._ir.math import floor, split
from fxloom._ir.mesh import Mesh
from fxloom._ir.opcodes import Op
from fxloom._ir.payloads import (
    Blend,
    Cull,
    Depth,
    DrawState,
    Filter,
    RasterFormat,
    Sampling,
    TextureDescriptor,
    Wrap,
)
from fxloom._ir.raster_parts import DEPTH_INDEX, DrawParts, RasterParts, target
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
    "depth": 4,
}
CHANNELS: dict[str, int] = {"rg32f": 2, "r32f": 1, "r8": 1}
"""The number of channels, for the formats that have fewer than four."""
MAX_TARGETS = 4
"""The most colour attachments of a pass. OpenGL 3.3 and WebGL2 both promise this many."""
ALL_MIP_LEVELS = 32
LARGEST_HALF = 65504
"""The largest finite 16-bit float."""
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
    extra_colors: Sequence[Value] = field(default=(), kw_only=True)
    """The colours for the second attachment and later ones. An attachment without one is left as it is."""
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


@dataclass(frozen=True)
class Attachment:
    """An image that a pass draws colours into."""

    format: RasterFormat = "rgba32f"
    clear: Value = field(default=0, kw_only=True)
    """What it holds before the first draw."""
    mip_levels: int = field(default=1, kw_only=True)
    """The most mip levels that it has. Each is half the size of the one before, down to one pixel."""


class Framebuffer(NamedTuple):
    """The images that a pass has drawn."""

    colors: tuple[Expr, ...]
    """One for each attachment."""
    depth: Expr
    """In x, the depth from 0 at the near plane to 1 at the far one, and 1 where nothing wrote depth."""


def raster(
    *draws: Draw,
    size: Value | None = None,
    format: RasterFormat = "rgba32f",
    clear: Value = 0,
    repeat: Value = 1,
    start: Expr | None = None,
    mip_levels: int = 1,
) -> Expr:
    """An image made by drawing. It is the size of the final picture unless told, and a size of 0 skips it.

    Given a `start` image it is drawn `repeat` times, and each time `previous()` is the last result.
    """
    rounds = convert(repeat, "int")
    parts = _raster_parts(draws, [Attachment(format, clear=clear, mip_levels=mip_levels)], size)
    image = target(parts._replace(repeat=rounds, start=NO_IMAGE if start is None else start).joined(), 0)
    return image if start is None else select(rounds >= 1, image, start)


def render_pass(
    *draws: Draw, attachments: Sequence[Attachment] = (), size: Value | None = None, depth: Expr | None = None
) -> Framebuffer:
    """Up to four images and a depth image, made by one set of draws. Only those that are read are drawn.

    The draws are tested against a copy of `depth`, which is the depth image of an earlier pass.
    """
    if len(attachments) > MAX_TARGETS:
        raise FxloomError(f"a pass has {len(attachments)} attachments; the limit is {MAX_TARGETS}")
    parts = _raster_parts(draws, attachments, size)
    made = parts._replace(start_depth=NO_IMAGE if depth is None else _image(depth)).joined()
    colors = tuple(target(made, index) for index in range(len(attachments)))
    return Framebuffer(colors, target(made, DEPTH_INDEX))


def _raster_parts(
    draws: Sequence[Draw], attachments: Sequence[Attachment], size: Value | None
) -> RasterParts:
    if not all(isinstance(each.mip_levels, int) and each.mip_levels >= 1 for each in attachments):
        raise FxloomError("mip_levels must be a whole number, and at least 1")
    extent = whole_size(size)
    return RasterParts(
        size=extent,
        repeat=convert(1, "int"),
        start=NO_IMAGE,
        start_depth=NO_IMAGE,
        textures=tuple(TextureDescriptor(each.format, each.mip_levels) for each in attachments),
        clears=tuple(convert(each.clear, "vec4") for each in attachments),
        draws=tuple(_draw_call(draw, len(attachments), extent) for draw in draws),
    )


def full_screen_color(image: Expr, formats: Container[str]) -> Expr | None:
    """Returns the vec4 that an image holds at `FRAGMENT`, as an expression.

    Returns None unless the image has one of these formats, and one plain draw covers all of it.
    """
    if image._op is not Op.TARGET or image._index == DEPTH_INDEX:
        return None
    parts = RasterParts.of(image._args[0])
    format = parts.textures[image._index].format
    if len(parts.draws) != 1 or parts.start is not NO_IMAGE or format not in formats:
        return None
    draw = DrawParts.of(parts.draws[0])
    covers = draw.state == PLAIN and is_constant(draw.instances, 1) and is_constant(draw.keep, 1)
    if not covers or image._index >= len(draw.colors):
        return None
    channels = CHANNELS.get(format, 4)
    return vector(*split(draw.colors[image._index])[:channels], *(0, 0, 0, 1)[channels:])


def whole_size(size: Value | None) -> Expr:
    return resolution() if size is None else floor(convert(size, "vec2") + 0.5)


def _draw_call(draw: Draw, attachments: int, size: Expr) -> Expr:
    colors = (draw.color, *draw.extra_colors)[:attachments]
    place = from_image(FRAGMENT / size)
    own: dict[str, Value] = {
        "target": size,
        "mipmap_pictures": False,
        "mipmap_cutoff": 0,
        "has_mipmap_level": False,
        "mipmap_level": 0,
        "in_world": False,
        "uv_step": (0, 0),
        "averaged": False,
        "instance": make(Op.ATTRIBUTE, "int"),
        "iteration": make(Op.ITERATION, "int"),
        "previous": make(Op.TEXTURE, "image", (size,), PREVIOUS),
        "uv": place if draw.mesh is None else (0, 0),
    }
    for name, values in draw.mesh.attributes.items() if draw.mesh else ():
        own[name] = make(Op.ATTRIBUTE, VECTOR[values.shape[1]], (), name)
    vertex = bind(convert(draw.vertex, "vec4"), **own, screen=(0, 0), on_mesh=False, at_vertex=True)
    shaded = [convert(draw.keep, "bool"), *(convert(color, "vec4") for color in colors)]
    keep, *pixels = (
        bind(part, **own, screen=place, on_mesh=draw.mesh is not None, at_vertex=False) for part in shaded
    )
    state = DrawState(draw.mesh, draw.blend, draw.depth, draw.cull)
    return DrawParts(state, convert(draw.count, "int"), _distance(draw), vertex, keep, tuple(pixels)).joined()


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
    numbers = vector(bind(expr, at_vertex=True))
    return convert(build(Op.INTERPOLATE, numbers.type, (numbers,)), expr.type)


def size_of(image: Expr) -> Expr:
    """An image's size in pixels."""
    if image._op is Op.SELECT:
        return select(image._args[0], size_of(image._args[1]), size_of(image._args[2]))
    if image._op is Op.TARGET:
        return image._args[0]._args[0]
    if image._op in (Op.PICTURE, Op.TEXTURE, Op.REPEAT):
        return image._args[0]
    return make(Op.SIZE, "vec2", (_image(image),))


def sample(
    image: Expr, place: Value, filter: Filter = "linear", wrap: Wrap = "clamp", *, level: Value | None = None
) -> Expr:
    """The vec4 stored at a place, from (0, 0) at the image's top left to (1, 1), filtered by the GPU.

    With a `level`, it blends the two nearest of the image's mip levels.
    """
    args = _image(image), convert(place, "vec2")
    if level is None:
        return make(Op.SAMPLE, "vec4", args, Sampling(filter, wrap))
    if filter != "linear":
        raise FxloomError("a read at a mip level must have the linear filter")
    return make(Op.SAMPLE, "vec4", (*args, convert(level, "float")), Sampling("mipmap", wrap))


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
