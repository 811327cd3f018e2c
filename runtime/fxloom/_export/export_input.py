"""All that an exporter is given: a Plan for its host, with the Plan's pictures, parameters and values."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from fxloom._backends.gl import DeviceThread
from fxloom._base.errors import Problem, SourceLocation, located
from fxloom._codegen.frame.program import FrameProgram
from fxloom._compile.hosts.spec import HostSpec
from fxloom._compile.plan import DURATION, STEP_RATE, Plan
from fxloom._export.owned import EditableFile
from fxloom._files.names import file_stem
from fxloom._ir.game_objects import GameUse
from fxloom._media.image_cache import PictureUse
from fxloom._media.picture import Picture
from fxloom._registry.ports import Port

Padding = tuple[int, int]
Limit = float | tuple[float, ...] | None
"""One end of a parameter's range: a number, a number for each component, or None if it is not stated."""


@dataclass(frozen=True)
class Parameter:
    """A parameter that the host can change."""

    port: Port
    input: str
    """The name in the Plan of its value or its picture. For a ramp, it is the prefix of its stops' names."""
    switch: str | None
    """The boolean input that makes this value override the parameter's keyframes or wire."""
    help: str
    limits: tuple[Limit, Limit]
    key: str = ""
    """The key that flips it, where a host has both keys and controls."""


@dataclass(frozen=True)
class WithoutSamples:
    """The effect to change to when a user replaces a picture that a sample was made for."""

    owners: Sequence[str]
    """The pictures that samples were made for."""
    left_out: Mapping[str, str | None]
    """The parameters that lose their samples, each with its picture if that is live."""
    export_input: "ExportInput"


@dataclass(frozen=True)
class LightMapInput:
    """The effect that draws a material's light map, and the x and z that its canvas covers, in metres."""

    export_input: "ExportInput"
    center: tuple[float, float]
    size: tuple[float, float]

    @property
    def stretch(self) -> float:
        """How much wider the canvas lies on the ground than its pixels say."""
        width, height = self.export_input.size
        return self.size[0] * height / (self.size[1] * width)


@dataclass(frozen=True)
class ExportInput:
    """Pictures, values and states are keyed by their names in the Plan."""

    name: str
    description: str
    path: Path | None
    """The graph's file."""
    place: SourceLocation
    """The output or the 3D object that is exported."""

    plan: Plan
    """Its first result is the 8-bit picture of a render, or a material's draw. For a host that runs a
    script, a second result is the duration, if that follows the host's picture and values."""
    state_places: Mapping[str, SourceLocation]
    """The node that keeps each state."""

    size: tuple[int, int]
    padding: Padding
    """The padding that the graph needs for its own picture, even if the host draws none."""
    largest_padding: Padding
    """The padding that any picture may need. For a host that draws none, it equals `padding`."""
    pixel_art: bool
    duration: float
    step_rate: float

    values: Mapping[str, tuple[Any, ...]]
    parameters: tuple[Parameter, ...]
    palettes: Mapping[str, Mapping[str, Any]]
    """Each palette's values, by parameter."""

    pictures: Mapping[str, Picture]
    uses: Mapping[str, PictureUse]
    """The file and the colour space of each picture that is not a table made by a node."""
    masks: tuple[tuple[str, str], ...]
    """Pairs of a picture and a mask that must have the same aspect ratio."""
    source: str | None
    """The picture that the host replaces with its own."""
    sizer: str | None
    """The picture whose size the canvas takes."""

    notices: tuple[Problem, ...]
    device: DeviceThread
    """For baking images, and for checking users' GLSL."""
    without_samples: WithoutSamples | None = None
    game_uses: tuple[GameUse, ...] = ()
    """What nodes take from the game. The values of their own objects are per-frame values of the Plan."""
    result_names: tuple[str, ...] = ()
    """For a material, an object or a sky, the names of the Plan's results: see `_compile/hosts/world.py`."""
    animated: tuple[str, ...] = ()
    """The parameters whose present values are the Plan's last results."""
    one_shot: bool = False
    """Whether a whole object's emitters all stop by themselves, so that it is over at the `duration`."""
    light_map: LightMapInput | None = None
    growth: Padding = (0, 0)
    """The padding that a single draw has, for which the host grows its sprite's quad."""
    for_script: Callable[[], "ExportInput"] | None = None
    """For a single draw, compiles the graph for the target's script too. fxloom can play only that Plan."""

    @property
    def stem(self) -> str:
        """The start of the exported files' names, in an engine."""
        return file_stem(self.name)

    @property
    def defaults(self) -> dict[str, tuple[Any, ...]]:
        """The value of each input that does not depend on the time, the canvas or a picture."""
        return {**self.values, DURATION: (self.duration,), STEP_RATE: (self.step_rate,)}

    def notice(self, message: str, node: str | None = None) -> Problem:
        """Return a notice about the graph, or about one of its nodes."""
        return Problem(message, SourceLocation(self.path, node), "notice")

    def frame_program(self, plan: Plan) -> FrameProgram:
        """Return the frame program of a Plan that was made from `plan`."""
        with located(self.place):
            return FrameProgram(plan, self.step_rate)


class Exporter(NamedTuple):
    host: HostSpec
    files: Callable[[ExportInput, Path], tuple[Mapping[str, str | EditableFile], list[Problem]]]
    """Returns the files for a folder, the main one first, and any notices. It writes nothing."""
