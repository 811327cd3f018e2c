"""Works out a canvas's automatic frame rate and duration from what moves in its graph.

The canvas's own picture gives both, if it moves. The duration then grows to hold whatever else has an end:
other moving pictures, keyframes, nodes that say when they are done, and outputs named `end_time`.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from inspect import signature
from typing import Any

from fxloom._base.errors import FxloomError
from fxloom._base.json import is_number
from fxloom._base.timeline import Timeline, frames_until
from fxloom._codegen import host_code
from fxloom._compile.flat_graph import FlatGraph, FlatNode, Written, items
from fxloom._compile.lower import host_scope
from fxloom._compile.order import upstream
from fxloom._compile.plan import STEP_RATE, TIME
from fxloom._compile.resolve import Resolver
from fxloom._compile.trace import fields_in, trace
from fxloom._ir.expr import WIDTH, Expr, on_cpu
from fxloom._ir.fold import CANVAS
from fxloom._ir.opcodes import Op
from fxloom._ir.trace_context import PictureFile
from fxloom._ir.walk import postorder
from fxloom._media.image_cache import ImageCache
from fxloom._media.picture import Clip
from fxloom._registry.structural_names import OUTPUT
from fxloom._render.auto_size import canvas_picture, decoded, is_source, pictures_of

END_TIME = "end_time"
"""The name of the output by which a graph says how long it takes."""
LOOP_TIME = "loop_time"
"""The name of the output by which a graph says after how long it repeats. That is then its whole duration."""
_MAX_LOOP_EXTENSION = 2
"""How many seconds may be added, so that a moving source is not cut in mid-loop."""


def auto_timeline(
    graph: FlatGraph,
    needed: set[str],
    canvas: Mapping[str, Any],
    size: Callable[[], tuple[int, int]],
    image_cache: ImageCache,
) -> Timeline:
    """Resolves the canvas's automatic timing. Broken nodes are ignored, since compiling reports them."""
    timeline = Timeline().with_stated(canvas)
    if "auto" not in (canvas["fps"], canvas["duration"]):
        return timeline
    lead = _leading_clip(graph, needed, image_cache)
    if lead:
        timeline = Timeline(lead.fps, lead.seconds).with_stated(canvas)
    if canvas["duration"] != "auto":
        return timeline

    def seconds_of(id: str, node: FlatNode) -> float:
        with suppress(FxloomError):
            return _evaluated({**graph, id: node}, id, size(), timeline.step_rate, image_cache)
        return 0

    if _is_output(graph.get(LOOP_TIME)):
        count = max(round(min(seconds_of(LOOP_TIME, graph[LOOP_TIME]) * timeline.fps, 1e15)), 1)
        return timeline._replace(duration=count / timeline.fps, least=count / timeline.fps)
    ends = {id: seconds_of(id, graph[id]) for id in _end_outputs(graph, needed)}
    end = max(ends.values(), default=0)
    fps, tracks = timeline.fps, list(_tracks(graph, needed))
    lengths = [
        *(track[-1][0] for track in tracks),
        *(clip.seconds for id in needed for clip in _clips_of(graph, id, image_cache) if clip is not lead),
    ]
    own_ends = {id: seconds_of(id, node) for id in sorted(needed) if (node := end_time_node(graph[id]))}
    own = round(timeline.duration * fps) if lead or not ends.get(END_TIME) else 0
    least = max(own, frames_until(max(lengths, default=0), fps))
    # Keys that lengthen it and end on a new value get a frame to show that value.
    arrivals = (frames_until(track[-1][0], fps) for track in tracks if _ends_on_new_value(track))
    least = max([least, *(frame + 1 for frame in arrivals if frame > own)])
    count = max(least, frames_until(end, fps) + 1, *(frames_until(each, fps) for each in own_ends.values()))
    if lead and own and -count % own <= _MAX_LOOP_EXTENSION * fps:
        count += -count % own
    return timeline._replace(
        duration=count / fps,
        end=end,
        least=least / fps,
        end_outputs=tuple(filter(ends.get, ends)),
        end_nodes=tuple(filter(own_ends.get, own_ends)),
    )


def comes_to_an_end(
    graph: FlatGraph, ids: Iterable[str], size: tuple[int, int], step_rate: float, image_cache: ImageCache
) -> bool:
    """Tells whether there are emitters among these nodes, and all of them stop by themselves.

    A node that gives a field, as a timer does, is no emitter. Where one leads to another, the later counts.
    """
    ending = {id: node for id in ids if (node := end_time_node(graph[id])) and not _gives_field(graph[id])}
    earlier = {each for id in ending for each in upstream(graph, [id]) if each != id}
    last = [id for id in ending if id not in earlier]
    ends = (_evaluated({**graph, id: ending[id]}, id, size, step_rate, image_cache) for id in last)
    return bool(last) and all(ends)


def _gives_field(node: FlatNode) -> bool:
    return node.type is not None and node.type.outputs.get("out") in WIDTH


def _end_outputs(graph: FlatGraph, needed: set[str]) -> list[str]:
    """Returns the `end_time` outputs of the graph, and of the groups that hold any of these nodes."""
    groups = sorted({id.rpartition("/")[0] for id in needed})
    outputs = (f"{group}/{END_TIME}" if group else END_TIME for group in groups)
    return [id for id in outputs if _is_output(graph.get(id))]


def _tracks(graph: FlatGraph, ids: Iterable[str]) -> Iterator[list[list[Any]]]:
    """Yields the keyframes of each animated input of these nodes, in order of time."""
    for item in (item for id in ids for input in graph[id].inputs.values() for item in items(input)):
        keys = item.value.get("keys") if isinstance(item, Written) and isinstance(item.value, dict) else None
        if isinstance(keys, list):
            valid = [key for key in keys if isinstance(key, list) and len(key) > 1 and is_number(key[0])]
            yield from [sorted(valid, key=lambda key: key[0])] if valid else []


def _ends_on_new_value(track: list[list[Any]]) -> bool:
    """Tells whether the last key has a new value: one that neither closes a loop nor repeats the previous."""
    return len(track) > 1 and track[-1][1] not in (track[0][1], track[-2][1])


def key_times(graph: FlatGraph, ids: Iterable[str]) -> list[float]:
    return [key[0] for track in _tracks(graph, ids) for key in track]


def _is_output(node: FlatNode | None) -> bool:
    return node is not None and node.type is not None and node.type.name == OUTPUT


def _clip(graph: FlatGraph, file: PictureFile, image_cache: ImageCache) -> Clip | None:
    with suppress(FxloomError):
        return decoded(graph, file, image_cache).clip
    return None


def _clips_of(graph: FlatGraph, id: str, image_cache: ImageCache) -> list[Clip]:
    with suppress(FxloomError):
        return [clip for file in pictures_of(graph, id) if (clip := _clip(graph, file, image_cache))]
    return []


def _leading_clip(graph: FlatGraph, needed: set[str], image_cache: ImageCache) -> Clip | None:
    """Returns the clip of the canvas's picture, if that is animated.

    One that is not the `source` leads only if nothing else moves, as it may be just a particle's sprite.
    """
    try:
        file = canvas_picture(graph, needed)
    except FxloomError:
        return None
    if not (file and (clip := _clip(graph, file, image_cache))):
        return None
    if is_source(graph, file._name.rpartition(":")[0]):
        return clip
    traced = trace(graph, needed, image_cache, lambda _: False)
    fields = fields_in([list(outputs.values()) for outputs in traced.outputs.values()])
    return None if traced.states or any("time" in field._free for field in fields) else clip


def end_time_node(node: FlatNode) -> FlatNode | None:
    """Returns a node that computes when this one ends, with only the inputs that decide that."""
    if not (node.type and node.type.ends):
        return None
    ports = {key: node.type.inputs[key] for key in signature(node.type.ends).parameters}
    type = replace(node.type, function=node.type.ends, inputs=ports, outputs={"out": "float"})
    inputs = {port.name: node.inputs[port.name] for port in ports.values() if port.name in node.inputs}
    return replace(node, type=type, inputs=inputs)


def _evaluated(
    graph: FlatGraph, id: str, size: tuple[int, int], step_rate: float, image_cache: ImageCache
) -> float:
    """Evaluates a node at the last keyframe that it reads, or else at time 0.

    It is 0 if that is no plain number, or depends on the duration itself.
    """
    traced = trace(graph, [id], image_cache, lambda _: False)
    value = traced.outputs.get(id, {}).get("out")
    if not (isinstance(value, Expr) and value.type in ("float", "int")):
        return 0
    pictures = {name: image_cache.get(use.file, use.colorspace) for name, use in traced.pictures.items()}
    time = max([0, *key_times(graph, traced.outputs)])
    inputs = {**traced.values, CANVAS: size, TIME: (float(time),), STEP_RATE: (float(step_rate),)}
    inputs |= {f"{name}:size": picture.size for name, picture in pictures.items()}
    value = Resolver({}).resolve(value, host_scope({}, scaled=False))
    if not on_cpu(value) or any(e._op is Op.INPUT and e._name not in inputs for e in postorder([value])):
        return 0
    ((seconds,),) = host_code.program([[value]])(inputs, pictures | traced.tables)
    return max(float(seconds), 0) if math.isfinite(seconds) else 0
