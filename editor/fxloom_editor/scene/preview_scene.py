"""Small scenes that show what is no picture by itself: a 3D field, a mesh, an object, a camera or a light.

They are nodes added to a flat graph, for a preview alone. No document ever holds them.
"""

from pathlib import Path
from typing import Any, Literal, NamedTuple

from fxloom._base.errors import SourceLocation
from fxloom._compile.flat_graph import FlatNode, Input, Wire, Written
from fxloom._registry.node_types import node_types

Vector = tuple[float, float, float]
Shape = Literal["plane", "sphere", "ground", "sky"] | Path
"""What a field is shown on. `ground` is a plane too wide to see the end of, and a path is a model's."""

_BACKDROP = "#3b4352"
_DISTANCE = 3.6
"""In radii. At the default field of view, a ball this far away nearly fills the picture's height."""


class BoundingSphere(NamedTuple):
    """What a camera frames."""

    center: Vector = (0, 0, 0)
    radius: float = 1


LANDSCAPE = BoundingSphere(radius=8)
BALLS: dict[Shape, BoundingSphere] = {
    "plane": BoundingSphere(radius=1.15),
    "sphere": BoundingSphere(radius=0.75),
    "ground": LANDSCAPE,
    "sky": BoundingSphere(),
}


class PreviewScene:
    """With `plain`, as for a thumbnail, it leaves out whatever is slow to compile."""

    def __init__(self, subject: Wire, plain: bool = False) -> None:
        self.subject, self._plain = subject, plain
        self.nodes: dict[str, FlatNode] = {}

    def add(self, name: str, type: str, /, **inputs: Any) -> Wire:
        """A fault in the node counts as the subject's. Its id has a `%` that no flat id has."""
        place = SourceLocation(self.subject.place.file, self.subject.place.node)
        id, ports = f"{self.subject.node}%%{self.subject.port}%%{name}", node_types()[type].ports()

        def input(value: Any) -> Wire | Written:
            if isinstance(value, Wire):
                return value
            return Written(list(value) if isinstance(value, tuple) else value, Path(), place)

        given: dict[str, Input] = {
            port: tuple(map(input, value)) if ports[port].many else input(value)
            for port, value in inputs.items()
            if value is not None
        }
        self.nodes[id] = FlatNode(place, node_types()[type], given)
        return Wire(id, "out", place)

    def object_of(self, mesh: Wire, **inputs: Any) -> Wire:
        return self.add("object", "object_3d", mesh=mesh, **inputs)

    def mesh_of(self, shape: Shape) -> Wire:
        if isinstance(shape, Path):
            return self.add("mesh", "model", file=shape.as_posix())
        if shape in ("sphere", "sky"):
            return self.add("mesh", "sphere_3d")
        return self.add("mesh", "plane_3d", size=(2, 2) if shape == "plane" else (1000, 1000))

    def field_on(self, shape: Shape, ball: BoundingSphere, lit: bool, see_through: bool) -> Wire:
        if shape == "sky":
            camera = self.add("camera", "orbit_camera", elevation=-15, field_of_view=70)
            # A render with no objects draws a sphere, so it is given one of no size.
            nothing = self.object_of(self.mesh_of(shape), scale=(0, 0, 0))
            return self._render([nothing], ball, False, camera=camera, background=self.subject)
        color = self.add("lit", "lambert", color=self.subject) if lit else self.subject
        level = {"elevation": 50, "azimuth": 20} if shape in ("plane", "ground") else {}
        camera = self._stand(ball, **level)
        # The fourth component of data is not an alpha. A model keeps the cut-outs of its materials.
        mode = "blend" if see_through else "auto" if isinstance(shape, Path) else "opaque"
        thing = self.object_of(self.mesh_of(shape), color=color, sides="both", mode=mode)
        return self._render([thing], ball, False, camera=camera)

    def objects(self, objects: Wire, ball: BoundingSphere) -> Wire:
        camera = self._stand(ball, elevation=12 if ball == LANDSCAPE else 25)
        return self._render([objects], ball, not self._plain, camera=camera)

    def still_life(self, role: str) -> Wire:
        """Balls in a row on a chequered floor, with the subject as the render's input of this name."""
        squares = self.add("squares", "project_down", source=self.add("checker", "checker"), size=(8, 8))
        tiles = self.add("tiles", "mix", a="#8d9099", b="#a9acb3", t=squares)
        color = self.add("floor color", "lambert", color=tiles)
        floor = self.add("floor", "object_3d", mesh=self.mesh_of("ground"), color=color, casts_shadow=False)
        spot = self.add("spot", "multiply", a=self.add("number", "instance"), b=(0, 0, -4))
        row = self.add("row", "instances_3d", mesh=self.add("ball", "sphere_3d"), count=12, position=spot)
        balls = self.object_of(row, position=(0, 0.7, 0))
        return self._render(
            [floor, balls], BoundingSphere((0, 0.7, -1.5), 2.5), not self._plain, **{role: self.subject}
        )

    def _stand(self, ball: BoundingSphere, **angles: float) -> Wire:
        return self.add(
            "stand", "orbit_camera", target=ball.center, distance=_DISTANCE * ball.radius, **angles
        )

    def _render(self, objects: list[Wire], ball: BoundingSphere, shadows: bool, **given: Any) -> Wire:
        radius = ball.radius
        defaults = {
            "camera": given.get("camera") or self._stand(ball),
            "sun": self.add("sun", "sun", shadows=shadows, reach=2 * radius, softness=radius / 50),
            "background": None if self._plain else _BACKDROP,
        }
        return self.add("scene", "render", objects=objects, smooth_edges=not self._plain, **defaults | given)
