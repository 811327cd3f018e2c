"""Computes the camera and the object poses of a frame, from the expressions that drew it."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fxloom._base.errors import FxloomError
from fxloom._codegen import host_code
from fxloom._compile.inputs import Arguments
from fxloom._compile.lower import host_scope
from fxloom._compile.plan import TIME
from fxloom._compile.resolve import Resolver
from fxloom._ir.expr import Expr, on_cpu
from fxloom._ir.opcodes import Op
from fxloom._ir.typed import lift
from fxloom._ir.walk import postorder
from fxloom._registry.hints import Gizmo, Vector
from fxloom._registry.ports import wire_type
from fxloom._render.compiled import Compiled
from fxloom._render.request import RenderRequest

FloatArray = NDArray[np.float64]
_IDENTITY = {"position": lift((0, 0, 0)), "rotation": lift((0, 0, 0)), "scale": lift((1, 1, 1))}
POSE_PORTS = tuple(_IDENTITY)


class CameraState(NamedTuple):
    """A camera in one frame. Its picture uses 2D positions: from the centre, y up, in canvas heights."""

    eye: Vector
    target: Vector
    right: Vector
    up: Vector
    forward: Vector
    half_height: float
    perspective: bool

    def depth_of(self, point: ArrayLike) -> float:
        return float(np.subtract(point, self.eye) @ self.forward)

    def height_at(self, point: ArrayLike) -> float:
        """Returns the height of the picture, in metres, at the depth of a point."""
        return 2 * self.half_height * (self.depth_of(point) if self.perspective else 1)

    def project(self, point: ArrayLike) -> tuple[float, float]:
        offset, height = np.subtract(point, self.eye), max(self.height_at(point), 1e-12)
        return float(offset @ self.right) / height, float(offset @ self.up) / height

    def ray(self, position: tuple[float, float]) -> tuple[FloatArray, FloatArray]:
        """Returns the origin and the direction of the ray through a 2D position."""
        side: FloatArray = (
            2 * self.half_height * (np.multiply(position[0], self.right) + np.multiply(position[1], self.up))
        )
        eye, forward = np.array(self.eye), np.array(self.forward)
        return (eye, forward + side) if self.perspective else (eye + side, forward)


class ObjectPose(NamedTuple):
    position: Vector
    rotation: Vector
    scale: Vector


class SceneState(NamedTuple):
    camera_state: CameraState
    poses: Mapping[str, Sequence[ObjectPose]]
    """For each flat id: the node's own pose, and then the poses that are applied after it."""


class SceneProbe:
    """Evaluates the scene's state for any render request that shares one trace."""

    def __init__(self, request: RenderRequest, camera: str) -> None:
        compiled = request.compiled
        self.trace, self._resolver = compiled.trace, Resolver({})
        self._scope = host_scope({"padding": compiled.compile_key.padding}, scaled=False)
        self._known = {*request.inputs, *request.pictures, TIME}
        self._known |= {
            *compiled.frame_program.controls,
            *(state.name for state in compiled.frame_program.plan.states),
        }
        lens = self.trace.outputs[camera]["out"]
        self._perspective: bool = lens.perspective
        self._chains = _chains(compiled)
        arguments = Arguments(compiled.graph, lambda wire: self.trace.outputs[wire.node][wire.port])
        fields = {camera: [getattr(lens, name) for name in CameraState._fields[:-1]]}
        for id in self._chains:
            node = compiled.graph[id]
            assert node.type
            gizmo = node.type.hint(Gizmo)
            ports = {part: node.type.ports()[name] for part in POSE_PORTS if (name := getattr(gizmo, part))}
            given = arguments.of(id, node, ports, live=id in self.trace.live)
            fields[id] = list({**_IDENTITY, **given}.values())
        self._camera, resolved = camera, {id: self._on_host(each) for id, each in fields.items()}
        groups = {id: group for id, group in resolved.items() if group}
        self._ids, self._program = list(groups), host_code.program(list(groups.values()))

    def _on_host(self, fields: Sequence[Expr]) -> list[Expr] | None:
        """Resolves fields for the CPU. Returns None unless each has a single value per frame."""
        with suppress(FxloomError):
            found = [self._resolver.resolve(field, self._scope) for field in fields]
            names = {part._name for part in postorder(found) if part._op in (Op.INPUT, Op.PICTURE)}
            if all(map(on_cpu, found)) and names <= self._known:
                return found
        return None

    def read(self, request: RenderRequest, time: float) -> SceneState | None:
        pictures = {name: picture.at(time) for name, picture in request.pictures.items()}
        rows = zip(self._ids, self._program(request.known(time), pictures), strict=True)
        values = {id: row for id, row in rows if np.isfinite(row).all()}
        if not (camera := values.pop(self._camera, None)):
            return None
        eye, target, right, up, forward = _vectors(camera)
        poses = {id: ObjectPose(*_vectors(row)) for id, row in values.items()}
        return SceneState(
            CameraState(eye, target, right, up, forward, camera[-1], self._perspective),
            {id: [poses[i] for i in chain] for id, chain in self._chains.items() if poses.keys() >= {*chain}},
        )


def _vectors(row: Sequence[float]) -> list[Vector]:
    return list(zip(row[::3], row[1::3], row[2::3], strict=False))


def _chains(compiled: Compiled) -> dict[str, tuple[str, ...]]:
    """Maps each node with a gizmo to its chain of transforms: itself, and those on the way to its object.

    A mesh that is instanced has no single position, so it gets no entry.
    """
    graph, outputs = compiled.graph, compiled.trace.outputs
    types = {id: node_type for id in outputs if (node_type := graph[id].type)}
    # Each item is a node, the chain downstream of it, and the type of the wires to follow upstream.
    todo: list[tuple[str, tuple[str, ...], str]] = [
        (id, (), types[id].ports()[gizmo.input].type)
        for id in sorted(types)
        if types[id].role("object") and (gizmo := types[id].hint(Gizmo)) and gizmo.input
    ]
    chains, visited = {}, set()
    for id, chain, followed in todo:
        if id not in visited and not types[id].role("instancer"):
            visited.add(id)
            if types[id].hint(Gizmo):
                chains[id] = chain = (id, *chain)
            for _, wire in graph[id].wires():
                if followed in map(wire_type, type(outputs[wire.node].get(wire.port)).__mro__):
                    todo.append((wire.node, chain, followed))
    alone = (id for id in types if (gizmo := types[id].hint(Gizmo)) and not gizmo.input)
    return chains | {id: (id,) for id in alone}
