"""What a node can ask of the trace that it is part of: pictures, state and notices."""

from collections.abc import Callable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from hashlib import blake2b, sha256
from pathlib import Path
from typing import Any, Literal, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fxloom import _limits
from fxloom._lang.color import from_srgb
from fxloom._lang.draw import Draw, Filter, Format, Wrap, raster, size_of, whole_size
from fxloom._lang.expr import WIDTH, Expr, Rate, Type, Value, make
from fxloom._lang.mipmaps import minifiable, unminified
from fxloom._lang.reading import inside, loaded, read, stored
from fxloom._lang.space import canvas, margin, to_image, unscaled, uv
from fxloom._lang.typed import convert, lift, rgba, select, wider
from fxloom._lang.walk import postorder
from fxloom._problems import FxloomError, Place

Colorspace = Literal["auto", "srgb", "linear", "data"]
Inspection = Callable[[NDArray[Any]], str | None]


@dataclass(frozen=True, eq=False)
class PictureFile:
    """The picture that an input names. Give it to `picture()`."""

    _source: Path | bytes | NDArray[Any]
    _name: str
    _place: Place


@dataclass(frozen=True)
class State:
    """Something remembered from step to step: a value on the host, or an image."""

    name: str
    type: Type
    """Of the field that it stands for."""
    initial: Expr
    next: Expr


class Site(Protocol):
    place: Place

    def add_table(self, name: str, pixels: NDArray[np.float32]) -> None: ...

    def open_picture(self, file: PictureFile, colorspace: Colorspace) -> tuple[Expr, bool]:
        """The file's image, and whether it is sRGB-encoded."""

    def read_pixels(self, file: PictureFile) -> NDArray[Any]: ...

    def watch_file(self, path: Path) -> None: ...

    def name_state(self) -> str: ...

    def declare(self, state: State) -> None: ...

    def notice(self, message: str) -> None: ...

    def inspect(self, picture_name: str, inspection: Inspection) -> None: ...


current: ContextVar[Site] = ContextVar("site")


def picture(
    file: PictureFile | None, colorspace: Colorspace = "auto", filter: Filter = "linear", wrap: Wrap = "clamp"
) -> Expr:
    """A picture stretched over the canvas: a colour, or for `data` a vec4. With no file it is transparent."""
    if file is None:
        return convert((0, 0, 0, 0), "vec4" if colorspace == "data" else "color")
    image, srgb = current.get().open_picture(file, colorspace)

    def decode(pixel: Expr) -> Expr:
        return pixel if colorspace == "data" else rgba(from_srgb(pixel.rgb) if srgb else pixel.rgb, pixel.a)

    value = read(image, uv(), decode, filter, wrap)
    if wrap == "clamp":
        value = select((margin().x > 0) & ~inside(uv()), convert((0, 0, 0, 0), value.type), value)
    return minifiable(value, image, wrap) if filter == "linear" else value


def embedded_picture(content: bytes) -> PictureFile:
    """The bytes of a picture file that a node found, as in a model. It never sizes an `auto` canvas."""
    return PictureFile(content, f"embedded:{sha256(content).hexdigest()[:32]}", current.get().place)


def watch_file(path: Path) -> None:
    """Trace the node again when a file that no input names changes, appears or goes."""
    current.get().watch_file(path)


def stored_pixels(file: PictureFile) -> NDArray[Any]:
    """A picture's stored values as (height, width, 4), to build a mesh from: uint8, uint16 or float32.

    The node is traced again whenever they change.
    """
    pixels = current.get().read_pixels(file).view()
    pixels.flags.writeable = False
    return pixels


def table(rows: ArrayLike) -> Expr:
    """Numbers of the node's own, as (height, width, 4), in an image to `fetch` or `sample`."""
    pixels = np.array(rows, np.float32, order="C")
    if pixels.shape[2:] != (4,) or not pixels.size:
        raise FxloomError(f"a table must have the shape (height, width, 4), not {pixels.shape}")
    height, width, _ = pixels.shape
    _limits.require_texture(width, height, 16)
    name = f"table:{width}:{blake2b(pixels.data, digest_size=16).hexdigest()}"
    current.get().add_table(name, pixels)
    return make("picture", "image", (lift((width, height)),), name)


def natural_size(field: Expr) -> Expr:
    """The size in pixels of the first picture file that a field reads. If it reads none, the canvas's."""
    return next((each._args[0] for each in _pictures_in(field)), canvas())


def _pictures_in(field: Expr) -> Iterator[Expr]:
    """A table's size is a constant, and a file's is not."""
    return (e for e in postorder([field]) if e._op == "picture" and e._args[0]._op != "constant")


def state(
    initial: Value,
    update: Callable[[Expr], Value],
    size: Value | None = None,
    format: Format = "rgba32f",
    filter: Filter = "linear",
    wrap: Wrap = "clamp",
    reset: Value = False,
) -> Expr:
    """A field that is `initial` at step 0, and after that `update` of what it was a step before.

    Its type widens to fit. It lives on the host unless it varies by pixel, reads a raster or has a `size`.
    Where `reset` is true, the next step is `initial` again. If `initial` is an image, so are the result
    and what `update` takes and gives, all of one size.
    """
    site = current.get()
    name, first, again = site.name_state(), lift(initial), convert(reset, "bool")
    if first.type == "image":
        now = make("texture", "image", (unscaled(size_of(first)),), name)
        site.declare(State(name, "vec4", first, select(again, first, update(now))))
        return now
    type: Type = first.type
    home = max(_home(first), _home(again), key=_HOMES.index) if size is None else "canvas"
    while True:
        extent = (1, 1) if home == "texel" else size
        if home == "host":
            now = make("input", type, (), name)
        else:
            place = lift((0.5, 0.5)) if home == "texel" else to_image(uv())
            image = make("texture", "image", (unscaled(whole_size(extent)),), name)
            now = read(image, place, partial(loaded, type=type), filter, wrap)
        after = lift(update(now))
        settled = wider(type, after.type), max(home, _home(after), key=_HOMES.index)
        if settled == (type, home):
            break
        type, home = settled
    first, after = convert(first, type), convert(after, type)
    if home != "host" and WIDTH[type] > (channels := _CHANNELS.get(format, 4)):
        site.notice(f"a {type} has {WIDTH[type]} numbers, and the format {format} keeps only {channels}")

    def kept(value: Expr) -> Expr:
        return value if home == "host" else raster(Draw(stored(value)), size=extent, format=format)

    # A choice between whole images leaves `initial` out of the shader that runs at every step.
    whole = _home(again) == "host"
    following = select(again, kept(first), kept(after)) if whole else kept(select(again, first, after))
    site.declare(State(name, type, kept(first), following))
    return now


_CHANNELS = {"rg32f": 2, "r32f": 1, "r8": 1}
_HOMES = ("host", "texel", "canvas")


def _home(value: Expr) -> str:
    if "uv" in value._free:
        return "canvas"
    return "host" if value._rate <= Rate.FRAME and "target" not in unminified(value)._free else "texel"


def notice(message: str) -> None:
    """Tell the user something about this node, without failing."""
    current.get().notice(message)


def inspect_pictures(field: Expr, inspection: Inspection) -> None:
    """Look over the stored pixels of each picture in a field. What `inspection` returns is a notice."""
    for each in _pictures_in(field):
        current.get().inspect(each._data, inspection)
