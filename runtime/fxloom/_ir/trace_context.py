"""What a node can ask of the trace that it is part of: pictures, state and notices."""

from collections.abc import Callable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass
from hashlib import blake2b, sha256
from pathlib import Path
from typing import Any, Literal, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fxloom._base import limits
from fxloom._base.errors import FxloomError, SourceLocation
from fxloom._ir.expr import Expr, Type, Value, make
from fxloom._ir.opcodes import Op
from fxloom._ir.space import canvas
from fxloom._ir.typed import lift
from fxloom._ir.walk import postorder

Colorspace = Literal["auto", "srgb", "linear", "data"]
Inspection = Callable[[NDArray[Any]], str | None]
STATE_MARK = ":state:"
"""Stands between a node's id and a number in the name of a state."""


@dataclass(frozen=True, eq=False)
class PictureFile:
    """The picture that an input names. Give it to `picture()`."""

    _source: Path | bytes | NDArray[Any]
    _name: str
    _place: SourceLocation
    _ignore_metadata: bool = False


@dataclass(frozen=True)
class State:
    """Something remembered from step to step: a value on the host, or an image."""

    name: str
    type: Type
    """Of the field that it stands for."""
    initial: Expr
    next: Expr
    grows: bool = False
    """Whether its image may be of another size than `initial`. Another state then holds that size."""


class TraceContext(Protocol):
    place: SourceLocation
    draws_light_map: bool
    """Whether the host can draw a `LightMap`."""

    def add_table(self, name: str, pixels: NDArray[np.float32]) -> None: ...

    def open_picture(self, file: PictureFile, colorspace: Colorspace) -> tuple[Expr, bool]:
        """The file's image, and whether it is sRGB-encoded."""

    def read_pixels(self, file: PictureFile) -> NDArray[Any]: ...

    def read_frames(self, file: PictureFile) -> Iterator[tuple[NDArray[Any], Expr]]: ...

    def watch_file(self, path: Path, barred: str) -> None: ...

    def always(self, condition: Expr) -> bool: ...

    def holds_now(self, condition: Expr) -> bool:
        """As `always`, but it trusts the present value of every parameter."""

    def name_state(self) -> str: ...

    def declare(self, state: State) -> None: ...

    def notice(self, message: str) -> None: ...

    def inspect(self, picture_name: str, inspection: Inspection) -> None: ...

    def draw_around(self, picture_name: str) -> None: ...

    def add_light(self) -> None: ...
    def in_game(self) -> bool: ...

    def add_light_map(self, light_map: Any) -> None: ...

    def use_game_objects(self, table: Any, own: Any) -> int:
        """Takes the parts of a `GameUse`, and returns the node's number among the table's readers."""

    def small_filter(self, size: Expr, reach: Expr) -> bool: ...


current: ContextVar[TraceContext] = ContextVar("trace_context")


def embedded_picture(content: bytes, ignore_metadata: bool = False) -> PictureFile:
    """The bytes of a picture file that a node found, as in a model. It never sizes an `auto` canvas.

    With `ignore_metadata`, its colour profile and its EXIF orientation are not applied.
    """
    name = f"embedded:{sha256(content).hexdigest()[:32]}{':raw' * ignore_metadata}"
    return PictureFile(content, name, current.get().place, ignore_metadata)


def always(condition: Expr) -> bool:
    """Whether a condition is certain to hold at every place and time, so that a node can leave work out.

    False means only that this could not be proved. The node is traced again if an edit changes the answer.
    """
    return current.get().always(condition)


def watch_file(path: Path, barred: str = "") -> None:
    """Trace the node again when a file that no input names changes, appears or goes.

    `barred` is a reason why `pack` and `export` must refuse to take the file, wherever it lies.
    """
    current.get().watch_file(path, barred)


def stored_pixels(file: PictureFile) -> NDArray[Any]:
    """A picture's stored values as (height, width, 4), to build a mesh from: uint8, uint16 or float32.

    The node is traced again whenever they change.
    """
    pixels = current.get().read_pixels(file).view()
    pixels.flags.writeable = False
    return pixels


def stored_frames(file: PictureFile) -> Iterator[tuple[NDArray[Any], Expr]]:
    """Each frame's `stored_pixels`, and whether that frame is the one on show. A still has one."""
    return current.get().read_frames(file)


def table(rows: ArrayLike) -> Expr:
    """Numbers of the node's own, as (height, width, 4), in an image to `fetch` or `sample`."""
    pixels = np.array(rows, np.float32, order="C")
    if pixels.shape[2:] != (4,) or not pixels.size:
        raise FxloomError(f"a table must have the shape (height, width, 4), not {pixels.shape}")
    height, width, _ = pixels.shape
    limits.require_texture(width, height, 16)
    name = f"table:{width}:{blake2b(pixels.data, digest_size=16).hexdigest()}"
    current.get().add_table(name, pixels)
    return make(Op.PICTURE, "image", (lift((width, height)),), name)


def natural_size(field: Expr) -> Expr:
    """The size in pixels of the first picture file that a field reads. If it reads none, the canvas's."""
    return next((each._args[0] for each in _pictures_in(field)), canvas())


def _pictures_in(field: Expr) -> Iterator[Expr]:
    """A table's size is a constant, and a file's is not."""
    return (e for e in postorder([field]) if e._op is Op.PICTURE and e._args[0]._op is not Op.CONSTANT)


def node_id() -> str:
    """The id of the node that is being traced, to name something that it makes."""
    context = current.get(None)
    return (context and context.place.node) or ""


def notice(message: str) -> None:
    """Tell the user something about this node, without failing."""
    current.get().notice(message)


def draws_around(field: Expr) -> None:
    """Say that this node draws around a picture, so that even an opaque one gets automatic padding."""
    for each in _pictures_in(field):
        current.get().draw_around(each._name)


def small_filter(size: Value, reach: Value | None = None) -> bool:
    """Say that this node is a filter `size` canvas pixels wide. Returns whether it must work in one draw.

    That is so in an export to a sprite's material, where `size` is at most 8 and `zoom()` is 1. The node's
    images are then computed wherever they are read, so it should draw plain ones, and `fetch` few pixels.
    `reach` is how far it may draw past its picture, if that is not `size`.
    """
    context = current.get(None)
    return context is not None and context.small_filter(lift(size), lift(size if reach is None else reach))


def adds_light() -> None:
    """Say that this node makes translucent pixels of light, which are right only if blended in linear light.

    An export then corrects them for an engine that blends sRGB-encoded values.
    """
    current.get().add_light()


def inspect_pictures(field: Expr, inspection: Inspection) -> None:
    """Look over the stored pixels of each picture in a field. What `inspection` returns is a notice."""
    for each in _pictures_in(field):
        current.get().inspect(each._name, inspection)
