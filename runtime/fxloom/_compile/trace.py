"""Tracing: calling each node's function once, in order, to get the graph's fields as expressions.

Feedback is traced to a fixed point. A node is first given None for what has not been traced yet, then what
the last round made of it, until a round changes nothing. Interning makes that test exact.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from traceback import walk_tb
from typing import Any, Literal, NamedTuple
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

from fxloom._base import limits
from fxloom._base.errors import FxloomError, Problem, SourceLocation, located
from fxloom._compile.assumptions import Assumption, present_values
from fxloom._compile.flat_graph import FlatGraph, FlatNode, Wire, find
from fxloom._compile.inputs import Arguments, Values
from fxloom._compile.order import order, upstream
from fxloom._compile.per_pixel import MaskFinder
from fxloom._compile.repeat_nodes import end_of, outside
from fxloom._files.stamps import stamp
from fxloom._ir import trace_context
from fxloom._ir.draw import size_of
from fxloom._ir.expr import Expr, make
from fxloom._ir.game_objects import MAX_READERS, GameObject, GameTable, GameUse
from fxloom._ir.group_rate import group_step_rate, step_rate_input
from fxloom._ir.light_map import LightMap
from fxloom._ir.math import mod
from fxloom._ir.opcodes import Op
from fxloom._ir.space import picture_canvas, time
from fxloom._ir.trace_context import STATE_MARK, Colorspace, Inspection, PictureFile, State
from fxloom._ir.typed import convert, lift
from fxloom._ir.uniform import is_uniform
from fxloom._ir.walk import postorder
from fxloom._media.image_cache import ImageCache, PictureUse
from fxloom._media.picture import Picture
from fxloom._registry.ports import FIELD_TYPES, Curve, Gradient
from fxloom._registry.structural_names import PARAMETER

Game = Literal["canvas", "ground"] | None
"""Where a game's objects lie, if nodes are to take them: on the canvas, or on the ground under a material."""
_MAX_ROUNDS = 32
_tables: WeakValueDictionary[str, Picture] = WeakValueDictionary()
"""By a hash of their content. Another object for the same numbers would pass for an edit."""


class SmallFilter(NamedTuple):
    """A filter that can work in one draw while its size is small. Both lengths are in canvas pixels."""

    place: SourceLocation
    size: Expr
    reach: Expr


@dataclass
class _NodeRequests:
    """What nodes have requested from the trace context, apart from state."""

    pictures: dict[str, PictureUse] = field(default_factory=dict)
    tables: dict[str, Picture] = field(default_factory=dict)
    pixels_read: dict[PictureFile, Picture] = field(default_factory=dict)
    """The pictures whose pixels decided what a node traced."""
    files: dict[Path, Any] = field(default_factory=dict)
    """The other files that nodes were given, and the stamp that each had."""
    barred: dict[Path, str] = field(default_factory=dict)
    """Those of `files` that no pack or export may take, and why."""
    inspections: list[tuple[str, Inspection, SourceLocation]] = field(default_factory=list)
    notices: list[Problem] = field(default_factory=list)
    assumptions: list[Assumption] = field(default_factory=list)
    drawn_around: set[str] = field(default_factory=set)
    """The inputs whose pictures a node draws around, as an outline does."""
    adds_light: bool = False
    small_filters: list[SmallFilter] = field(default_factory=list)
    asks_for_game: bool = False
    """Whether a node would take objects from a game."""
    game_uses: list[GameUse] = field(default_factory=list)
    light_maps: list[LightMap] = field(default_factory=list)

    def add(self, other: "_NodeRequests") -> None:
        self.pictures |= other.pictures
        self.tables |= other.tables
        self.pixels_read |= other.pixels_read
        self.files |= other.files
        self.barred |= other.barred
        self.inspections += other.inspections
        self.notices += other.notices
        self.assumptions += other.assumptions
        self.drawn_around |= other.drawn_around
        self.adds_light |= other.adds_light
        self.small_filters += other.small_filters
        self.asks_for_game |= other.asks_for_game
        self.game_uses += other.game_uses
        self.light_maps += other.light_maps


class _Call(NamedTuple):
    arguments: dict[str, Any]
    outputs: dict[str, Any]
    requests: _NodeRequests


@dataclass
class Trace(_NodeRequests):
    outputs: dict[str, dict[str, Any]] = field(default_factory=dict)
    """What each node gave, in the order of tracing."""
    owners: dict[Expr, SourceLocation] = field(default_factory=dict)
    """The first node to make each expression."""
    states: dict[str, State] = field(default_factory=dict)
    state_rates: dict[str, float] = field(default_factory=dict)
    """The step rate of each state that does not step at the canvas's."""
    has_group_rates: bool = False
    """Whether any node is in a group with a step rate of its own."""
    stateful: set[str] = field(default_factory=set)
    values: Values = field(default_factory=dict)
    live: set[str] = field(default_factory=set)
    """The nodes whose literals are inputs of the Plan."""
    frozen: set[str] = field(default_factory=set)
    errors: list[FxloomError] = field(default_factory=list)
    masks: MaskFinder = field(default_factory=MaskFinder)


def trace(
    graph: FlatGraph,
    roots: Iterable[str],
    image_cache: ImageCache,
    fits_canvas: Callable[[PictureFile], bool],
    all_live: bool = False,
    overridable: bool = False,
    game: Game = None,
    one_draw: bool = False,
) -> Trace:
    """Trace the roots and what they need. Errors are collected, and what lies downstream of one is skipped.

    Only parameters stay live, unless `all_live` makes every literal so. What a state depends on is always
    live and traced first, so that a chaotic loop runs the very same shaders either way. With
    `overridable`, a parameter that has keyframes or a wire also gets inputs that can take their place.
    With `one_draw`, small filters take the form that can be merged into one draw.
    """
    roots = list(roots)
    needed = upstream(graph, roots)
    needed |= upstream(graph, filter(None, map(end_of, needed)))
    ordered, cycles = order(graph, needed)
    last, stepped, calls = Trace(), set[str](), dict[str, _Call]()
    for _ in range(_MAX_ROUNDS):
        round = _Round(graph, image_cache, fits_canvas, last, calls, overridable, game, one_draw)
        round.result.errors += cycles
        for in_loop in (True, False):
            for id in ordered:
                if (id in stepped) == in_loop:
                    round.call(id, all_live or in_loop)
            round.own_states()
        last, was_stepped = round.result, stepped
        stepped = stepped | upstream(graph, last.stateful)
        unsettled = [wire for wire, used in round.guesses if _output(last, wire) is not used]
        if last.errors or (not unsettled and stepped == was_stepped):
            _close_repeats(last, graph, roots, settled=not unsettled)
            return last
    last.errors.append(FxloomError("the type of this feedback never settles", unsettled[0].place))
    return last


def _close_repeats(trace: Trace, graph: FlatGraph, roots: Sequence[str], settled: bool) -> None:
    """Give each root that is inside a repeat its value in the last round, and refuse state that is inside."""
    ends = [end for id in trace.outputs if (end := end_of(id)) in trace.outputs]
    for end in sorted(ends, key=len, reverse=True):  # An inner repeat has the longer id.
        closed = trace.outputs[end]["out"]
        inside = _nodes_inside(end, trace, graph)
        for id in roots:
            if id in inside and not end_of(id):
                trace.outputs[id] = {port: outside(closed, each) for port, each in trace.outputs[id].items()}
                for expr in postorder(fields_in(list(trace.outputs[id].values())), skip=trace.owners):
                    trace.owners[expr] = graph[id].place
        for name, state in trace.states.items() if settled else ():
            parts = [state.initial, state.next]
            if name.startswith(closed.name) and outside(closed, parts) is not parts:
                message = (
                    "inside a repeat, a node that remembers earlier steps cannot take the round or a value "
                    "that is fed back; move it out of the repeat, and wire it in as a parameter"
                )
                trace.errors.append(FxloomError(message, graph[name.rpartition(STATE_MARK)[0]].place))


def _nodes_inside(end: str, trace: Trace, graph: FlatGraph) -> set[str]:
    """Return the traced nodes that read a repeat's head, other than through its end."""
    inside = set[str]()
    for id in trace.outputs:
        sources = {wire.node for _, wire in graph[id].wires()}
        if end_of(id) == end or (id != end and end not in sources and not inside.isdisjoint(sources)):
            inside.add(id)
    return inside


def _output(trace: Trace, wire: Wire) -> Any:
    return trace.outputs.get(wire.node, {}).get(wire.port)


class _Round:
    """One trace of the graph. It is also the context that nodes ask for pictures and state."""

    def __init__(
        self,
        graph: FlatGraph,
        image_cache: ImageCache,
        fits_canvas: Callable[[PictureFile], bool],
        last: Trace,
        calls: dict[str, _Call],
        overridable: bool,
        game: Game,
        one_draw: bool,
    ) -> None:
        """`calls` is kept from round to round, so that a node with the same arguments is not called again."""
        self._calls, self._overridable, self._requests = calls, overridable, _NodeRequests()
        self._graph, self._image_cache, self._fits_canvas, self._last = graph, image_cache, fits_canvas, last
        self._in_game, self.draws_light_map = game is not None, game == "ground"
        self._arguments, self._one_draw = Arguments(graph, self._output_of), one_draw
        self.result = Trace(values=self._arguments.values, frozen=self._arguments.frozen, masks=last.masks)
        self.guesses: list[tuple[Wire, Any]] = []
        self._id, self.place, self._states = "", SourceLocation(), 0
        self._declared: list[tuple[State, SourceLocation]] = []

    def _output_of(self, wire: Wire) -> Any:
        if wire.node in self.result.outputs:
            return _output(self.result, wire)
        self.guesses.append((wire, _output(self._last, wire)))
        return self.guesses[-1][1]

    def call(self, id: str, live: bool) -> None:
        node = find(self._graph, id)
        if node.type is None:
            if node.error and node.error not in self.result.errors:
                self.result.errors.append(node.error)
            return
        ports = node.type.ports()
        if any(
            w.node not in self.result.outputs and ports[name].type != "feedback" for name, w in node.wires()
        ):
            return
        self._id, self.place, self._states = id, node.place, 0
        if node.step_rate:
            self.result.has_group_rates = True
            self.result.values[step_rate_input(node.step_rate)] = (node.step_rate,)
        if live := live or _is_own_parameter(node):
            self.result.live.add(id)
        token, rate_token = trace_context.current.set(self), group_step_rate.set(node.step_rate)
        try:
            with located(node.place):
                outputs = self._run(node, live)
        except FxloomError as error:
            self.result.errors.append(error)
            return
        finally:
            trace_context.current.reset(token)
            group_step_rate.reset(rate_token)
        self.result.outputs[id] = outputs
        self._own(fields_in(list(outputs.values())), node.place)

    def own_states(self) -> None:
        """Runs last. Otherwise a delay would be recorded as the owner of its whole loop."""
        for state, place in self._declared:
            self._own([state.initial, state.next], place)

    def _own_size(self, state: State, arguments: Mapping[str, Any]) -> None:
        """Where one input sets the size of a state, an error in that size is reported on that input."""
        if state.initial.type == "image":
            size = size_of(state.initial)
            parts = {part for part in postorder([size]) if part._op not in (Op.CONSTANT, Op.VARIABLE)}
            inputs = [name for name, value in arguments.items() if isinstance(value, Expr) and value in parts]
            if len(inputs) == 1:
                self._own(size._args, self.place)
                self._own([size], self.place.at(inputs[0]))

    def _own(self, roots: Iterable[Expr], place: SourceLocation) -> None:
        owners = self.result.owners
        for expr in postorder(roots, skip=owners):
            owners[expr] = place

    def _run(self, node: FlatNode, live: bool) -> dict[str, Any]:
        assert node.type
        arguments = self._arguments.of(self._id, node, node.type.inputs, live)
        if self._overridable and _is_own_parameter(node):
            arguments["value"] = self._arguments.overridable(self._id, node, arguments["value"])
        self.result.files.update({path: stamp(path) for path in arguments.values() if isinstance(path, Path)})
        call = self._calls.get(self._id)
        if call and all(map(_same, call.arguments.values(), arguments.values())):
            self.result.add(call.requests)
            return call.outputs
        self._requests = _NodeRequests()
        try:
            outputs = self.result.masks.marked(self._outputs(node, arguments))
        finally:
            self.result.add(self._requests)
        if self._id not in self.result.stateful:
            self._calls[self._id] = _Call(arguments, outputs, self._requests)
        return outputs

    def _outputs(self, node: FlatNode, arguments: dict[str, Any]) -> dict[str, Any]:
        assert node.type
        try:
            declared = len(self._declared)
            returned = node.type.function(**arguments)
            for state, _ in self._declared[declared:]:
                self._own_size(state, {port.name: arguments[key] for key, port in node.type.inputs.items()})
            types = node.type.outputs
            values = returned if hasattr(returned, "_fields") else [returned]
            values = [returned[name] for name in types] if isinstance(returned, Mapping) else values
            return {name: _as(types[name], node, value) for name, value in zip(types, values, strict=True)}
        except FxloomError:
            raise
        except Exception as error:
            line = _line_in(node.type.function.__module__, error)
            raise FxloomError(f"the node's own code failed{line}: {type(error).__name__}: {error}") from error

    def open_picture(self, file: PictureFile, colorspace: Colorspace) -> tuple[Expr, bool]:
        picture = self._image_cache.get(file, colorspace)
        name = f"{file._name}:{colorspace}"
        fits = self._fits_canvas(file)
        self._requests.pictures[name] = PictureUse(
            file, colorspace, picture.srgb, fits, picture.clip is not None
        )
        size = picture_canvas() if fits else make(Op.INPUT, "vec2", (), f"{name}:size")
        return make(Op.PICTURE, "image", (size,), name), picture.srgb

    def read_pixels(self, file: PictureFile) -> NDArray[Any]:
        self._requests.pixels_read[file] = self._image_cache.get(file, "data")
        return self._requests.pixels_read[file].pixels

    def read_frames(self, file: PictureFile) -> Iterator[tuple[NDArray[Any], Expr]]:
        pixels = self.read_pixels(file)
        if (clip := self._requests.pixels_read[file].clip) is None:
            yield pixels, lift(True)
            return
        now = mod(time() + clip.slack, clip.seconds)
        for index, (start, end) in enumerate(pairwise(clip.times)):
            yield clip.frame(index).pixels, (now >= start) & (now < end)

    def add_table(self, name: str, pixels: NDArray[np.float32]) -> None:
        table = _tables.setdefault(name, Picture(pixels, srgb=False, deep=False))
        # Keyframes add theirs while the arguments are read, before the node's own call.
        self._requests.tables[name] = self.result.tables[name] = table

    def watch_file(self, path: Path, barred: str) -> None:
        self._requests.files[path] = self._image_cache.found_files[path] = stamp(path)
        if barred:
            self._requests.barred[path] = barred

    def always(self, condition: Expr) -> bool:
        parameters = tuple(f"{id}:" for id in self.result.live if _is_own_parameter(self._graph[id]))
        exported, cheap_either_way = self._overridable, is_uniform(condition)

        def trusts(leaf: Expr) -> bool:
            """An export cannot trace again, and the slider of a parameter should not have to."""
            if not leaf._name.startswith(parameters):
                return True
            return not exported and (leaf.type == "color" or not cheap_either_way)

        return self._assume(condition, trusts)

    def holds_now(self, condition: Expr) -> bool:
        return self._assume(condition, lambda _: True)

    def _assume(self, condition: Expr, trusts: Callable[[Expr], bool]) -> bool:
        def is_opaque(name: str) -> bool:
            use = self.result.pictures.get(name)
            return use is not None and self._image_cache.get(use.file, use.colorspace).opaque

        assumption = Assumption.of(condition, present_values(self.result.values, is_opaque), trusts)
        self._requests.assumptions.append(assumption)
        return assumption.proved

    def name_state(self) -> str:
        self._states += 1
        return f"{self._id}{STATE_MARK}{self._states}"

    def declare(self, state: State) -> None:
        self.result.states[state.name] = state
        if rate := group_step_rate.get():
            self.result.state_rates[state.name] = rate
        self.result.stateful.add(self._id)
        self._declared.append((state, self.place))

    def notice(self, message: str) -> None:
        self._requests.notices.append(Problem(message, self.place, "notice"))

    def inspect(self, picture_name: str, inspection: Inspection) -> None:
        self._requests.inspections.append((picture_name, inspection, self.place))

    def draw_around(self, picture_name: str) -> None:
        self._requests.drawn_around.add(picture_name.rpartition(":")[0])

    def add_light(self) -> None:
        self._requests.adds_light = True

    def small_filter(self, size: Expr, reach: Expr) -> bool:
        self._requests.small_filters.append(SmallFilter(self.place, size, reach))
        return self._one_draw

    def in_game(self) -> bool:
        self._requests.asks_for_game = True
        return self._in_game

    def add_light_map(self, light_map: LightMap) -> None:
        self._requests.light_maps.append(light_map)

    def use_game_objects(self, table: GameTable, own: tuple[tuple[GameObject, ...], ...]) -> int:
        type = self._graph[self._id].type
        alike = [id for id, node in self._graph.items() if node.type is type]
        limits.require(len(alike), MAX_READERS, "{} nodes of this type take objects from the game")
        self._requests.game_uses.append(GameUse(table, alike.index(self._id), own))
        return alike.index(self._id)


def _is_own_parameter(node: FlatNode) -> bool:
    """Whether a node is a parameter of the graph itself, and not of a group."""
    return node.type is not None and node.type.name == PARAMETER and node.depth == 0


def _same(a: Any, b: Any) -> bool:
    """A record is the same only if it is the very one, since comparing it may be slow or impossible."""
    if isinstance(a, list) and isinstance(b, list):
        return len(a) == len(b) and all(map(_same, a, b))
    if isinstance(a, PictureFile) and isinstance(b, PictureFile):
        return a._name == b._name and _same(a._source, b._source)
    return a is b or (isinstance(a, str | float | int | Path | Gradient | Curve) and a == b)


def _line_in(module: str, error: Exception) -> str:
    """Return " at FILE:LINE" for the module's innermost line in the traceback, or "" if it has none."""
    for frame, line in reversed(list(walk_tb(error.__traceback__))):
        if frame.f_globals.get("__name__") == module:
            return f" at {Path(frame.f_code.co_filename).name}:{line}"
    return ""


def _as(type: str, node: FlatNode, value: Any) -> Any:
    """A node's result as the type that it declares. A parameter passes on whatever picture it was given."""
    if type in FIELD_TYPES and node.type and node.type.name != PARAMETER:
        return convert(value, type)  # type: ignore[arg-type]
    return lift(value) if type in ("number", "field") else value


def fields_in(value: Any) -> Iterable[Expr]:
    """The expressions in a value, however a record holds them."""
    if isinstance(value, Expr):
        yield value
    elif isinstance(value, tuple | list):
        for item in value:
            yield from fields_in(item)
    elif hasattr(value, "__dataclass_fields__"):
        yield from fields_in([getattr(value, name) for name in value.__dataclass_fields__])
