"""Decides what a preview draws for a wire: a flat field directly, and anything 3D in a scene to orbit."""

from contextlib import suppress
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any, Literal, NamedTuple

from fxloom._base.errors import FxloomError
from fxloom._compile.flat_graph import FlatGraph, FlatNode, Wire, Written, find, flat_id, items
from fxloom._compile.order import upstream
from fxloom._compile.trace import trace
from fxloom._ir.expr import Expr
from fxloom._ir.opcodes import Op
from fxloom._ir.walk import postorder
from fxloom._playback.take import NO_TAKE, Take
from fxloom._registry.hints import BoundingSphere, CameraInput, FieldPreview, Orbit, Preview, Scene
from fxloom._registry.node_types import all_hints, find_role
from fxloom._registry.ports import FIELD_TYPES, record_name
from fxloom._registry.structural_names import OUTPUT
from fxloom._render.renderer import PreparedGraph
from fxloom._render.request import RenderRequest
from fxloom_editor.scene.bounds import bounding_sphere
from fxloom_editor.scene.preview_scene import PreviewScene
from fxloom_editor.scene.scene_probe import SceneProbe, SceneState
from fxloom_editor.scene.wire_kinds import has_type, is_field, is_shape, origin, wires_upstream

_CATEGORIES_3D = ("Geometry", "Shading", "Scene")
_WIRES_3D = {"mesh3d", "pose", "mat4"}
_FEATURED_TYPES = ("object3d", "mesh3d", "color")
"""The wire types that are shown by default, from the most informative to the least."""
_CACHE_SIZE = 1024
_NOTHING = record_name(type(None))
SHAPE = "shape"
"""The subject type of a signed distance, which is shown with its inside and its edge."""


class NoPictureError(FxloomError):
    """A value has no preview. Nothing is wrong with the graph, so it is only a notice."""

    def __init__(self, type: str = _NOTHING) -> None:
        what = "nothing yet" if type == _NOTHING else f"a value of the type {type}, which has no picture"
        super().__init__(f"This node gives {what}.")
        self._problem = replace(self._problem, severity="notice")


class ViewSettings(NamedTuple):
    """The viewport's settings. They are not stored in the document."""

    shape: Literal["plane", "sphere", "cube"] | Path | None = None
    """The surface on which fields are shown. With None, they are drawn flat where possible."""
    orbit: Orbit = Orbit()
    framings: int = 0
    """A counter that is increased to frame a mesh or an object again."""
    exposure: float = 0
    """In stops."""
    repeats: int = 1
    """How many times a field is tiled along each side of `shape`."""


class Subject(NamedTuple):
    """Describes the value on a wire, as found by tracing."""

    type: str
    free: frozenset[str] = frozenset()
    """The variables that it reads."""
    needs_scene: bool = False


class PreviewTarget(NamedTuple):
    prepared: PreparedGraph
    node: str
    port: str
    render: str | None = None
    """The flat id of the render whose camera is moved, if this is a scene."""
    subject_type: str = ""
    """The type of the previewed value if nodes were added to show it, and otherwise empty."""

    def request(self, scale: float = 1, depths: tuple[int, ...] = (8,)) -> RenderRequest:
        # A scene is slow to compile. Never drawn at a scale of exactly 1, it has one Plan for every size.
        return self.prepared.request(
            self.node, self.port, min(scale, 1 - 1e-9) if self.render else scale, depths
        )


class Viewer:
    """Builds previews, and caches what it learns about a wire until the wiring upstream changes."""

    def __init__(self) -> None:
        self._subjects: dict[object, Subject] = {}
        self._bounds: dict[object, BoundingSphere | None] = {}
        self._featured: tuple[PreparedGraph | None, str] = None, ""
        self._probe: SceneProbe | None = None
        self._last: tuple[object, PreviewTarget] | None = None

    def view(
        self,
        prepared: PreparedGraph,
        node: str,
        port: str,
        view_settings: ViewSettings,
        time: float = 0,
        take: Take = NO_TAKE,
        plain: bool = False,
    ) -> PreviewTarget:
        key = prepared, node, port, view_settings, plain
        if not self._last or self._last[0] != key:
            wire = Wire(node, port, prepared.graph[node].place)
            view = self._with_preview_scene(prepared, wire, view_settings, time, take, plain)
            self._last = key, _with_orbit(view, view_settings.orbit)
        return self._last[1]

    def scene(self, view: PreviewTarget, request: RenderRequest, time: float) -> SceneState | None:
        """Returns the camera and the object poses of a frame that was just drawn."""
        if not view.render:
            return None
        if not self._probe or self._probe.trace is not request.compiled.trace:
            render = view.prepared.graph[view.render]
            camera = render.inputs[_camera_input(render)]
            assert isinstance(camera, Wire)
            self._probe = SceneProbe(request, camera.node)
        return self._probe.read(request, time)

    def subject(self, prepared: PreparedGraph, node: str, port: str = "out") -> Subject:
        key = port, _wiring(prepared.graph, node)
        if key not in self._subjects:
            _cache(self._subjects, key, _traced_subject(prepared, node, port))
        return self._subjects[key]

    def is_scene(self, prepared: PreparedGraph, node: str, port: str) -> bool:
        """Tells whether a 3D scene is needed to show a wire."""
        graph, wire = prepared.graph, Wire(node, port, prepared.graph[node].place)
        if is_field(graph, wire) and not _may_need_scene(graph, node):
            return False
        if _render_of(graph, node):
            return True
        subject = self.subject(prepared, node, port)
        if not (preview := preview_of(subject.type)):
            return subject.needs_scene
        scene = PreviewScene(graph, wire, thumbnail=True)
        picture = preview.build(scene)
        return _render_of({**graph, **scene.nodes}, picture.node) is not None

    def featured(self, prepared: PreparedGraph) -> str:
        """Chooses the output to show at first. A 3D group's default is only the first by name."""
        if self._featured[0] is not prepared:
            default, ranks = prepared.output(), {}
            outputs = [] if default == "image" else [flat_id(id) for id in prepared.document.ids_of(OUTPUT)]
            for id in outputs if len(outputs) > 1 else ():
                with suppress(FxloomError):
                    if (
                        self.is_scene(prepared, id, "out")
                        and (type := self.subject(prepared, id).type) in _FEATURED_TYPES
                    ):
                        ranks[id] = _FEATURED_TYPES.index(type), id != default
            self._featured = prepared, min(ranks, key=ranks.__getitem__, default=default)
        return self._featured[1]

    def is_3d_field(self, prepared: PreparedGraph, output: str) -> bool:
        """Tells whether an output can only be drawn in a scene, which the group's caller provides."""
        try:
            return (
                output != "image"
                and _may_need_scene(prepared.graph, output)
                and self.subject(prepared, output).needs_scene
            )
        except FxloomError:
            return False

    def _with_preview_scene(
        self,
        prepared: PreparedGraph,
        wire: Wire,
        view_settings: ViewSettings,
        time: float,
        take: Take,
        plain: bool,
    ) -> PreviewTarget:
        """Builds a preview scene for a wire, unless it can be shown as it is."""
        graph, node, port = prepared.graph, wire.node, wire.port
        flat = PreviewTarget(prepared, node, port)
        # The graph's own outputs are shown as they are rendered.
        is_result = "/" not in node and has_type(graph[node], OUTPUT)
        as_shape = not is_result and is_shape(graph, wire)
        if is_field(graph, wire) and (
            _render_of(graph, node) or not (as_shape or view_settings.shape or _may_need_scene(graph, node))
        ):
            return flat
        subject = self.subject(prepared, node, port)
        if as_shape and subject.type == "float" and not (subject.needs_scene or view_settings.shape):
            subject = subject._replace(type=SHAPE)

        def measure(scene: PreviewScene, objects: Wire) -> BoundingSphere | None:
            key = (
                objects.port,
                _wiring({**prepared.graph, **scene.nodes}, objects.node),
                view_settings.framings,
            )
            if key not in self._bounds:
                _cache(self._bounds, key, bounding_sphere(prepared, scene, objects, time, take))
            return self._bounds[key]

        scene = PreviewScene(graph, wire, plain, measure)
        if preview := preview_of(subject.type):
            picture = preview.build(scene)
        elif (subject.needs_scene or (view_settings.shape and subject.type in FIELD_TYPES)) and (
            build := next((hint.preview_field for _, hint in all_hints(Scene) if hint.preview_field), None)
        ):
            picture = build(
                scene,
                FieldPreview(
                    subject.type,
                    subject.free,
                    subject.needs_scene,
                    view_settings.shape,
                    view_settings.repeats,
                ),
            )
        elif subject.type in (*FIELD_TYPES, SHAPE):
            return flat
        else:
            raise NoPictureError(subject.type)
        return PreviewTarget(
            prepared.with_nodes(scene.nodes), picture.node, picture.port, subject_type=subject.type
        )


def preview_of(wire: str) -> Preview | None:
    return next((hint for _, hint in all_hints(Preview) if hint.wire == wire), None)


def _camera_input(node: FlatNode) -> str:
    """Returns the name of the input that follows the viewport's orbit, or an empty string."""
    hint = node.type and (node.type.hint(Scene) or node.type.hint(CameraInput))
    return hint.input if hint else ""


def _cache(cache: dict[object, Any], key: object, value: Any) -> None:
    if len(cache) >= _CACHE_SIZE:
        cache.clear()
    cache[key] = value


def _may_need_scene(graph: FlatGraph, node: str) -> bool:
    """Rules out plain 2D graphs quickly, so that they are not traced twice."""
    types = (find(graph, id).type for id in upstream(graph, [node]))
    return any(
        type.category in _CATEGORIES_3D or not _WIRES_3D.isdisjoint(type.outputs.values())
        for type in types
        if type
    )


def _wiring(graph: FlatGraph, node: str) -> object:
    """Returns a cache key for everything upstream of a node, apart from numbers and colours."""

    def key_of(item: Wire | Written) -> object:
        if isinstance(item, Wire):
            return item.node, item.port
        return item.value if isinstance(item.value, str) and not item.value.startswith("#") else None

    nodes = ((id, find(graph, id)) for id in upstream(graph, [node]))
    return node, frozenset(
        (id, each.type and each.type.name, name, found)
        for id, each in nodes
        for name, found in [
            ("", None),
            *((n, m) for n, i in each.inputs.items() for m in map(key_of, items(i)) if m),
        ]
    )


def _traced_subject(prepared: PreparedGraph, node: str, port: str) -> Subject:
    traced = trace(
        prepared.graph, [node], prepared.renderer.image_cache, prepared.fits, prepared.renderer.all_live
    )
    if traced.errors:
        raise traced.errors[0]
    value = traced.outputs[node][port]
    if not isinstance(value, Expr):
        return Subject(record_name(type(value)))
    variables = [part for part in postorder([value]) if part._op is Op.VARIABLE and part._name in value._free]
    refused = any(part._op is Op.REFUSAL for part in postorder(variables))
    own = prepared.graph[node]
    must_be_flat = node == "image" and own.type is not None and own.type.name == OUTPUT
    return Subject(
        value.type, frozenset(value._free), refused and not must_be_flat and _fails(prepared, node, port)
    )


def _fails(prepared: PreparedGraph, node: str, port: str) -> bool:
    """Tells whether a wire fails to compile. A `REFUSAL` may be on a branch that is never taken."""
    try:
        prepared.request(node, port)
    except FxloomError:
        return True
    return False


def _render_of(graph: FlatGraph, node: str) -> str | None:
    """Returns the id of the nearest node upstream that draws a scene."""
    ids = chain([node], (wire.node for wire in wires_upstream(graph, node)))
    return next((id for id in ids if (type := find(graph, id).type) and type.hint(Scene)), None)


def _camera_of(graph: FlatGraph, node: FlatNode) -> tuple[str, str] | None:
    """Returns the source of a node's camera."""
    if not isinstance(wire := node.inputs.get(_camera_input(node)), Wire):
        return None
    source = origin(graph, wire)
    return source.node, source.port


def _with_orbit(view: PreviewTarget, orbit: Orbit) -> PreviewTarget:
    """Applies the orbit to every node that uses the scene's camera, so that picking stays correct."""
    graph = view.prepared.graph
    if not (render := _render_of(graph, view.node)):
        return view
    own = graph[render].inputs.get(_camera_input(graph[render]))
    preview = PreviewScene(graph, Wire(render, "", graph[render].place))
    if own is not None and not isinstance(own, Wire):
        return view  # That is an error, which drawing will report.
    mover, camera_input = find_role("camera_mover")
    moved = preview.add("orbit", mover, **{camera_input: own}, **orbit._asdict())
    source = _camera_of(graph, graph[render])
    for id in upstream(graph, [view.node]) - (upstream(graph, [own.node]) if own else set()):
        if (input := _camera_input(node := find(graph, id))) and _camera_of(graph, node) == source:
            preview.nodes[id] = replace(node, inputs={**node.inputs, input: moved})
    return view._replace(prepared=view.prepared.with_nodes(preview.nodes), render=render)
