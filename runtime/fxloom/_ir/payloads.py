"""The types of the compile-time data that operations carry. `opcodes.py` says which carries which."""

from typing import Literal, NamedTuple, Protocol

from fxloom._base.errors import SourceLocation
from fxloom._ir.mesh import Mesh

Format = Literal["rgba32f", "rgba16f", "rgba16", "rgba8", "rg32f", "r32f", "r8"]
Filter = Literal["linear", "nearest"]
Wrap = Literal["clamp", "repeat", "mirror"]
Blend = Literal["replace", "over", "add", "multiply", "min", "max"]
Depth = Literal["off", "test", "write"]
Cull = Literal["none", "back", "front"]

RasterFormat = Literal[Format, "hdr"]
"""`hdr` is for light. It has four floats, of 16 or 32 bits, whichever the device profile prefers."""
TextureFormat = Literal[RasterFormat, "depth"]
"""A Plan has no `hdr`, since scheduling replaces it."""
SampleFilter = Literal[Filter, "mipmap", "automatic"]
"""With `mipmap` the level is an argument of the read. With `automatic` an engine chooses the level."""
WrapKind = Literal[Wrap, "endless", "undecided"]
"""How a field continues past the edges of the canvas. See `wrapping.py`."""


class Sampling(NamedTuple):
    """How an image is read."""

    filter: SampleFilter
    wrap: Wrap


class TextureDescriptor(NamedTuple):
    """How a pass's target is stored. Its size is the pass's, which is a per-frame value."""

    format: TextureFormat
    mip_levels: int = 1
    """The most levels that it has. They stop at a size of one pixel, and are made when the pass ends."""

    def levels_at(self, width: int, height: int) -> int:
        return min(self.mip_levels, max(width, height).bit_length())


Encoding = Literal["srgb", "linear", "plain"]
"""How an image's pixels are stored: as colours with straight alpha, or as numbers that blend as they are."""


class AreaRead(NamedTuple):
    """How an image is read, where it may be shrunk."""

    encoding: Encoding
    wrap: Wrap
    reader: Literal["shader", "sampler", "formula"]
    """What gives the value where it is not shrunk: the shader's own filter, the GPU's, or the formula
    that the image is drawn from."""


class Loop(NamedTuple):
    """The variables of a loop, and which of its results an expression stands for."""

    names: tuple[str, ...]
    """The name of the index, and then the name of each carried value."""
    result: int
    """A position among the carried values."""


class Repeat(NamedTuple):
    """Which image of which repeat an expression stands for. See `repeats.py`."""

    name: str
    slots: tuple[int, ...]
    """The number in the placeholder of each carried image."""
    result: int
    """One of `slots`."""
    rounds_back: int
    """0 for the image after the last round, and 1 for the image before it."""


class DrawState(NamedTuple):
    """The mesh and the fixed-function state of a draw call."""

    mesh: Mesh | None
    blend: Blend
    depth: Depth
    cull: Cull


class UserFunction(Protocol):
    """What the compiler needs to know about a function in a user's GLSL."""

    @property
    def _cost(self) -> int: ...

    @property
    def _wrap(self) -> Wrap: ...


class UserCode(NamedTuple):
    """One output of a function in a user's GLSL."""

    function: UserFunction
    output: str
    author: SourceLocation
    """The node that holds the text, for error messages."""
    portable: bool = False
    """Whether it is to be translated. Its arguments are then those that `legalize/user_code.py` gives it."""
