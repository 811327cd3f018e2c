"""Images and what makes them: meshes, draws and rasters."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from types import MappingProxyType
from typing import Any, Literal, NamedTuple, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fxloom._base import limits
from fxloom._base.errors import FxloomError
from fxloom._ir.expr import VECTOR, Expr, Value, make
from fxloom._ir.fold import FRAGMENT, build
from fxloom._ir.math import floor
from fxloom._ir.scope import bind, variable
from fxloom._ir.space import from_image, resolution
from fxloom._ir.typed import convert, lift, select, vector

Format = Literal["rgba32f", "rgba16f", "rgba16", "rgba8", "rg32f", "r32f", "r8"]
Filter = Literal["linear", "nearest"]
Wrap = Literal["clamp", "repeat", "mirror"]
Blend = Literal["replace", "over", "add", "multiply", "min", "max"]
Depth = Literal["off", "test", "write"]
Cull = Literal["none", "back", "front"]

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
"""Of the formats that have fewer than four."""
MIPMAPPED = cast(Format, "mipmapped16f")
"""Four 16-bit floats, and their mipmaps. It is not among the formats that users choose from."""
PREVIOUS = "previous"
"""The name under which a repeated pass reads its own last result."""
NO_IMAGE = make("texture", "image", (lift((0, 0)),), "")
"""Reads as transparent."""


class Mesh:
    """Triangles, counter-clockwise from the front, and named values of 1 to 4 floats for each vertex.

    In a draw of the mesh, each attribute is the variable of that name.
    """

    def __init__(self, triangles: ArrayLike, **attributes: ArrayLike) -> None:
        limits.require(np.size(triangles) // 3, limits.TRIANGLES, "the mesh has {} triangles")
        corners = np.asarray(triangles)
        if corners.size % 3 or (corners.ndim > 1 and corners.shape[-1] % 3):
            raise FxloomError("a mesh's triangles must have three corners each")
        if corners.size and not (corners.dtype.kind in "iu" and 0 <= corners.min() <= corners.max() < 2**32):
            raise FxloomError("the corners of a mesh's triangles must be whole numbers, from 0 to 2^32 - 1")
        if corners.dtype == np.int32:  # None is negative, so the bits are the same.
            corners = corners.view(np.uint32)
        self.triangles: NDArray[np.uint32] = _kept(corners, np.uint32).reshape(-1, 3)
        columns = {name: _kept(values, np.float32) for name, values in sorted(attributes.items())}
        self.attributes: Mapping[str, NDArray[np.float32]] = MappingProxyType(
            {name: values[:, None] if values.ndim == 1 else values for name, values in columns.items()}
        )
        digest = blake2b(repr([(name, values.shape) for name, values in columns.items()]).encode())
        for name, values in self.attributes.items():
            if values.ndim != 2 or values.shape[1] not in VECTOR:
                raise FxloomError(f"the mesh's {name!r} must have 1 to 4 numbers a vertex")
            if self.triangles.size and self.triangles.max() >= len(values):
                raise FxloomError(f"the mesh's {name!r} has too few vertices for its triangles")
        for array in (self.triangles, *self.attributes.values()):
            array.flags.writeable = False
            digest.update(array.reshape(-1).data)
        self._digest = digest.digest()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Mesh) and self._digest == other._digest

    def __hash__(self) -> int:
        return hash(self._digest)


def _kept(values: ArrayLike, dtype: type[np.generic]) -> NDArray[Any]:
    """A copy that nobody else can change. A read-only array, such as another mesh's, needs none."""
    read_only = isinstance(values, np.ndarray) and not values.flags.writeable
    return np.array(values, dtype, order="C", copy=None if read_only else True)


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


class DrawState(NamedTuple):
    mesh: Mesh | None
    blend: Blend
    depth: Depth
    cull: Cull


PLAIN = DrawState(None, "replace", "off", "none")
"""That of a draw which simply covers its target."""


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
    made = make("raster", "raster", (*head, *calls), tuple(formats))
    return [make("target", "image", (made,), index) for index in range(len(formats))]


def whole_size(size: Value | None) -> Expr:
    return resolution() if size is None else floor(convert(size, "vec2") + 0.5)


def _draw_call(draw: Draw, colors: Sequence[Value], size: Expr) -> Expr:
    place = from_image(FRAGMENT / size)
    own: dict[str, Value] = {
        "target": size,
        "mipmap_pictures": False,
        "mipmap_cutoff": 0,
        "in_world": False,
        "instance": make("attribute", "int", (), None),
        "iteration": make("iteration", "int"),
        "previous": make("texture", "image", (size,), PREVIOUS),
        "uv": place if draw.mesh is None else (0, 0),
    }
    for name, values in draw.mesh.attributes.items() if draw.mesh else ():
        own[name] = make("attribute", VECTOR[values.shape[1]], (), name)
    vertex = bind(convert(draw.vertex, "vec4"), **own, screen=(0, 0), on_mesh=False)
    shaded = [convert(draw.keep, "bool"), *(convert(color, "vec4") for color in colors)]
    pixels = (bind(part, **own, screen=place, on_mesh=draw.mesh is not None) for part in shaded)
    state = DrawState(draw.mesh, draw.blend, draw.depth, draw.cull)
    return make("draw", "draw", (convert(draw.count, "int"), vertex, *pixels), state)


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
    return convert(build("interpolate", numbers.type, (numbers,)), expr.type)


def size_of(image: Expr) -> Expr:
    """An image's size in pixels."""
    if image._op == "select":
        return select(image._args[0], size_of(image._args[1]), size_of(image._args[2]))
    if image._op == "target":
        return image._args[0]._args[0]
    return image._args[0] if image._op in ("picture", "texture") else make("size", "vec2", (_image(image),))


def sample(image: Expr, place: Value, filter: Filter = "linear", wrap: Wrap = "clamp") -> Expr:
    """The vec4 stored at a place, from (0, 0) at the image's top left to (1, 1), filtered by the GPU."""
    return make("sample", "vec4", (_image(image), convert(place, "vec2")), (filter, wrap))


def fetch(image: Expr, place: Value, *, once: bool = False) -> Expr:
    """Exactly the vec4 stored in one pixel. `place` is in pixels from the top left, and inside the image.

    `once` says that `place` is a pixel's centre, and that each pixel is read about once. A simple raster is
    then worked out where it is read, and not drawn.
    """
    return make("fetch", "vec4", (_image(image), convert(place, "vec2")), once or None)


def _image(expr: Expr) -> Expr:
    if expr.type != "image":
        raise FxloomError(f"expected an image, not a {expr.type}")
    return expr
