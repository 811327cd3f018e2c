"""Hints: what a node tells the editor and the exporters about itself, with `@node(..., hints=[...])`.

Hints never change what a node draws. They name inputs as a graph file does. This module is public, as
`fxloom.node.hints`.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Literal, NamedTuple, Protocol

from fxloom._ir.expr import Expr
from fxloom._registry.game_records import Game as Game
from fxloom._registry.game_records import GameGround as GameGround
from fxloom._registry.game_records import GameLight as GameLight
from fxloom._registry.game_records import GameObject as GameObject
from fxloom._registry.game_records import GamePiece as GamePiece
from fxloom._registry.game_records import GamePlayer as GamePlayer
from fxloom._registry.game_records import GameSky as GameSky
from fxloom._registry.game_records import GameSurface as GameSurface
from fxloom._registry.game_records import GameTransform as GameTransform

Vector = tuple[float, float, float]


class Hint:
    """The base class of all hints."""

    _input_fields: ClassVar[tuple[str, ...]] = ("input",)
    """The fields that hold the name of one of the node's inputs."""

    def _input_names(self) -> list[str]:
        return [name for field in self._input_fields if (name := getattr(self, field))]


# The viewport


@dataclass(frozen=True)
class PointHandle(Hint):
    """A draggable point for a 2D position."""

    input: str


@dataclass(frozen=True)
class RadiusHandle(Hint):
    """A draggable circle for a distance, in canvas heights, around the position in the input `center`."""

    input: str
    center: str = "center"
    _input_fields = ("input", "center")


@dataclass(frozen=True)
class PolygonHandle(Hint):
    """Draggable corners for a list of 2D positions. The other fields name inputs that place the polygon."""

    input: str
    position: str | None = None
    angle: str | None = None
    scale: str | None = None
    _input_fields = ("input", "position", "angle", "scale")


@dataclass(frozen=True)
class Pen(Hint):
    """The pen draws a Bézier curve through the 2D positions at `input`. All the fields name inputs.

    `handles` is a list of Vec4s: the offsets of each point's handle before it and after it. A point with no
    entry is a corner, unless `smooth` is on, when they are a sixth of the way between its neighbours.
    """

    input: str
    handles: str
    closed: str
    smooth: str | None = None
    position: str | None = None
    angle: str | None = None
    scale: str | None = None
    _input_fields = ("input", "handles", "closed", "smooth", "position", "angle", "scale")


@dataclass(frozen=True)
class Gizmo(Hint):
    """3D handles that move, rotate and scale what arrives at `input`. The other fields name Vec3 inputs.

    With no `input`, they place the node itself in the world, as for a light. A field of None has no handles.
    """

    input: str | None
    position: str | None = "position"
    rotation: str | None = "rotation"
    scale: str | None = "scale"
    _input_fields = ("input", "position", "rotation", "scale")


@dataclass(frozen=True)
class Paint(Hint):
    """The picture at `input` is painted in the viewport. The setting `kind` is mask, regions or flow."""

    input: str
    kind: str
    _input_fields = ("input", "kind")


# The inspector


@dataclass(frozen=True)
class Eyedropper(Hint):
    """The eyedropper of this colour input reads the picture before the effect, not after it."""

    input: str


@dataclass(frozen=True)
class CodeEditor(Hint):
    """This text input holds GLSL, and gets a code editor."""

    input: str


@dataclass(frozen=True)
class MultilineText(Hint):
    """This text input may have several lines, and the picture follows as it is typed."""

    input: str


@dataclass(frozen=True)
class Formula(Hint):
    """This text input is shown whole on the node, and is edited there."""

    input: str


@dataclass(frozen=True)
class Dye(Hint):
    """A choice that is computed from two colours, and is pinned while either colour is dragged.

    The first option of the input `pin` means automatic. `solve(source, target)` gives the index of the option
    that it stands for. Groups and parameters with these three names, plus any one suffix, are dyes too.
    """

    source: str
    target: str
    pin: str
    solve: Callable[[Expr, Expr], Expr]
    _input_fields = ("source", "target", "pin")


# Dropped files


class Drop(Protocol):
    """The graph into which a file was dropped. Inputs are written as in a graph file."""

    node: str
    """The id of the new node, which reads the file."""
    focus: Vector
    """The point that the viewport's 3D camera looks at."""

    def add(self, name: str, type: str, offset: tuple[float, float], /, **inputs: Any) -> str:
        """Adds a node at an offset from the new one, and returns its id."""

    def wire(self, node: str, output: str = "out") -> Any:
        """Returns the value that connects an input to a node's output."""

    def find(self, type: str) -> str | None:
        """Returns the id of a node of this type, preferring one that leads to the graph's output."""

    def append(self, node: str, input: str, value: Any) -> None:
        """Adds an item to a list input."""

    def suggest_canvas(self, width: int, height: int) -> None:
        """Sets the canvas's size, if the graph was empty and states none."""

    def finish(self, select: str, show: str | None = None, message: str = "") -> None:
        """Chooses the node to select, the node to show in the viewport, and a line for the status bar."""


@dataclass(frozen=True)
class FileDrop(Hint):
    """A dropped file with one of these suffixes becomes this node. `label` names them in file dialogs."""

    input: str
    label: str
    suffixes: tuple[str, ...]
    companions: tuple[str, ...] = ()
    """The suffixes of files that belong to a main file of the same name, and are dropped with it."""
    on_drop: Callable[[Drop], None] | None = None
    """Adds any other nodes that are needed to see the file."""


# Previews


class BoundingSphere(NamedTuple):
    """The region that a camera frames."""

    center: Vector = (0, 0, 0)
    radius: float = 1


class PreviewGraph(Protocol):
    """Temporary nodes that turn a value into a picture. They are never saved."""

    subject: Any
    """The wire that is being previewed."""
    thumbnail: bool
    """Whether to leave out whatever is slow to compile."""

    def add(self, name: str, type: str, /, **inputs: Any) -> Any:
        """Adds a node, and returns the wire from its `out`. An input is a literal, a wire or a list."""

    def upstream(self, type: str) -> Any:
        """Returns the nearest wire of a type that leads to the subject, or None."""

    def bounds(self, objects: Any) -> BoundingSphere | None:
        """Measures the 3D objects on a wire. Returns None if they are too large to frame, as a sea is."""


@dataclass(frozen=True)
class Preview(Hint):
    """How to show a wire of a record type. `build` adds nodes, and returns the wire of the picture.

    The wire `shape` stands for the distances that nodes of the category `Shape` give.
    """

    wire: str
    build: Callable[[PreviewGraph], Any]
    thumbnail: bool = False
    """Whether a node that gives such a wire is added with its thumbnail open."""
    _input_fields = ()


# 3D scenes


class FieldPreview(NamedTuple):
    """A field that is to be shown on a 3D surface."""

    type: str
    variables: frozenset[str]
    """The names of the variables that it reads."""
    needs_scene: bool
    """Whether it cannot be drawn flat."""
    shape: Literal["plane", "sphere", "cube"] | Path | None
    """The surface or the model file that the user chose, if any."""
    repeats: int = 1
    """How many times the field is to be tiled along each side of the surface."""


class Orbit(NamedTuple):
    """How far the user has moved the view from a scene's own camera. Angles are in degrees."""

    azimuth: float = 0
    elevation: float = 0
    zoom: float = 1
    shift: Vector = (0, 0, 0)


class View(NamedTuple):
    """A view that the user has found by orbiting."""

    orbit: Orbit
    eye: Vector
    target: Vector
    height: float
    """The metres that an orthographic camera sees from the bottom of the picture to its top."""
    inputs: Mapping[str, Any]
    """The camera node's inputs, as the graph file has them."""


@dataclass(frozen=True)
class KeepView(Hint):
    """For a camera: `inputs` returns the values that give it a view, or none if it cannot take the view."""

    inputs: Callable[[View], Mapping[str, Any]]
    _input_fields = ()


@dataclass(frozen=True)
class CameraInput(Hint):
    """This input follows the viewport's orbit, if it has the same camera as the scene that is shown."""

    input: str


@dataclass(frozen=True)
class Scene(Hint):
    """The node draws a 3D scene through the camera at `input`, and the viewport can orbit it."""

    input: str
    preview_field: Callable[[PreviewGraph, FieldPreview], Any] | None = None
    """Builds a scene that shows a field, and returns the wire of its picture."""
    draw_depth: Callable[[PreviewGraph, Any, Vector, Vector, float, int], tuple[Any, Any]] | None = None
    """Given `(graph, objects, eye, target, size, pixels)`, returns the wires of an orthographic camera and of
    its square depth picture. The camera sees `size` metres across, and to a depth of twice that."""


# Objects and skies in a game


@dataclass(frozen=True)
class _StandIn(Hint):
    function: Callable[..., Any]
    replaces: tuple[str, ...] = ()
    """Inputs that stay at their defaults, so that what is wired to them is left out of the export."""

    def _input_names(self) -> list[str]:
        return list(self.replaces)


@dataclass(frozen=True)
class GameInput(_StandIn):
    """In an object that is exported to a game, `function(game, **inputs)` gives the node's outputs."""


@dataclass(frozen=True)
class Sky(_StandIn):
    """`export --sky` exports the record that `function(**inputs)` gives for this node."""


# Roles and stored graphs

RoleName = Literal[
    "picture_reader", "loop_breaker", "curve_sampler", "default_camera", "camera_mover", "instancer", "object"
]


@dataclass(frozen=True)
class Role(Hint):
    """A job for which the editor or an exporter uses this node. `docs/writing-nodes.md` lists them."""

    name: RoleName
    input: str | None = None


@dataclass(frozen=True)
class Migration(Hint):
    """Updates a node's inputs when a graph of the given format version is brought to the next version."""

    version: int
    update: Callable[[Mapping[str, Any]], Mapping[str, Any]]
    """Given the stored inputs, returns those that change."""
    _input_fields = ()


CONVENTIONAL: tuple[Hint, ...] = (
    *map(PointHandle, ("center", "position", "start", "end")),
    *(
        RadiusHandle(radius, center)
        for center in ("center", "position")
        for radius in ("radius", "inner_radius", "outer_radius")
    ),
    *map(Eyedropper, ("from", "colors")),
)
"""Hints for a node whose inputs the user names, such as a group. Those for inputs it lacks are ignored."""
