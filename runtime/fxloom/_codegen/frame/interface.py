"""The records of a frame program, and what it needs from a target: a device and a host.

A record is an object in JavaScript, where names are in camel case, a Dictionary in GDScript, and a class in
C#. The aliases of `Any` stand for types that each target defines.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol, TypeAlias

Key: TypeAlias = Any
"""Identifies the content of a texture. The device makes keys, and the runtime only compares them."""
Floats: TypeAlias = Any
"""32-bit floats, in the form that the language's graphics API takes."""
Function: TypeAlias = Any
"""One of a program's generated functions. Only the host calls it."""
Number: TypeAlias = Any
"""A float, an integer or a boolean."""
DrawDescription: TypeAlias = Any
PassDescription: TypeAlias = Any


class Texture(Protocol):
    @property
    def key(self) -> Key: ...


class DrawRun(NamedTuple):
    """A draw call with this frame's values."""

    call: DrawDescription
    """The target's description of the draw. The runtime reads its `triangles`."""
    instances: int
    uniforms: Floats
    images: Sequence[str]
    """The name of the image for each sampler."""


class PassRun(NamedTuple):
    """A pass with this frame's values."""

    work: PassDescription
    """The target's description of the pass. The runtime reads its `targets`, and counts its `textures`."""
    targets: Sequence[str]
    """The names of the images that it draws. They are the very list `work.targets`, except in a repeat,
    where each round has names of its own."""
    width: float
    height: float
    clear_colors: Floats
    """Four floats for each colour attachment."""
    repeat: int
    start: str
    """The image that the first repeat reads as its previous result."""
    start_depth: str
    """The image that the depth attachment loads."""
    draws: Sequence[DrawRun]
    distances: Sequence[float] = ()
    """The distance of each draw, to sort them by. It is empty if they are in order already."""


class NumberOutput(NamedTuple):
    name: str
    numbers: Sequence[Number]


class ImageOutput(NamedTuple):
    name: str
    image: str


class Evaluation(NamedTuple):
    """What a generated function returns."""

    number_outputs: Sequence[NumberOutput]
    image_outputs: Sequence[ImageOutput]
    passes: Sequence[PassRun]
    """Every pass that the outputs could need, from the last to the first."""


@dataclass(slots=True)
class CachedPass:
    """What the runtime remembers about a pass from one call to the next."""

    evaluated: PassRun
    run: PassRun
    """The same pass, with its draws in order and without those that have no instances."""
    reads: list[str]
    input_keys: list[Key]
    target_keys: Sequence[Key]


@dataclass(slots=True)
class Values:
    """Numbers and textures by name, at one step: the states of an effect, or the results of a frame.

    Each texture is held until `runtime.release` is called.
    """

    step: int
    numbers: dict[str, Sequence[Number]]
    textures: dict[str, Any]


class PassChecker(Protocol):
    """The part of a device that culling needs. It needs no graphics API."""

    def pass_cache(self, function: Function) -> dict[str, CachedPass]:
        """Return where the runtime remembers this function's passes. Functions may share one cache."""

    def fits(self, run: PassRun) -> bool:
        """Return whether the device can make targets of this size."""

    def refuse(self, run: PassRun, triangles: int) -> None:
        """Report a pass that exceeds a limit. If this returns, the pass is skipped."""


class Device(PassChecker, Protocol):
    """A texture pool and a way to draw. A texture is not reused while it is held."""

    empty_key: Key
    """The key of a transparent texture that is always in the pool."""

    def picture_key(self, picture: Any) -> Key:
        """Return the key of one of the host's pictures."""

    def content_keys(self, cached: CachedPass) -> Sequence[Key]:
        """Return a key for each target of a pass that has changed.

        A counter will do. A hash of the pass and its input keys also finds the results of other programs.
        """

    def keep(self, function: Function, keys: Mapping[str, Key]) -> None:
        """Note the content that this function uses now. It is worth keeping until its next call."""

    def hold(self, key: Key) -> Any:
        """Hold and return the texture with this content, or return None if the pool does not have it."""

    def release(self, texture: Any) -> None: ...

    def create_target(self, run: PassRun, index: int) -> Any:
        """Return a held texture for one of `run.work.textures`. A depth attachment is the last."""

    def begin_pass(self, run: PassRun, targets: Sequence[Any], start_depth: Any) -> None:
        """Attach the textures and clear them. If `start_depth` is a depth texture, load that as the depth."""

    def draw(self, draw: DrawRun, textures: Sequence[Any], iteration: int) -> None: ...

    def end_pass(self, run: PassRun, targets: Sequence[Any]) -> None:
        """Make the mip levels of the targets that have them."""

    def store(self, texture: Any, key: Key) -> None:
        """Record what a texture now contains, so that `hold` finds it."""


class Program(Protocol):
    @property
    def starts(self) -> Sequence[Function]:
        """For each state, in order, the function that gives its initial value."""

    @property
    def steps(self) -> Sequence[Function]:
        """For each of `step_rates`, the function that advances the states of that rate."""

    @property
    def frame(self) -> Function: ...

    @property
    def step_rates(self) -> Sequence[float]: ...


class Host(Protocol):
    """Supplies a program with its parameters, pictures and controls."""

    @property
    def program(self) -> Program: ...

    @property
    def device(self) -> Device: ...

    def pictures(self, function: Function, time: float) -> Mapping[str, Any]:
        """Return the pictures that a function may read at this time, by name."""

    def evaluate(
        self, function: Function, state: Values, time: float, pictures: Mapping[str, Any]
    ) -> Evaluation:
        """Call a generated function with the host's inputs, the state's numbers and the time."""

    def latch_controls(self) -> None:
        """Read the pointer and the keys for the step that begins now."""
