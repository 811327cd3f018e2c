"""The NumPy meaning of expressions, and of a Plan: the slow, plain reference that the GPU is tested against.

A value is an array of (height, width, components), in which the first two may be 1.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fxloom._backends.numpy.triangles import fragments, layers
from fxloom._codegen.frame import runtime
from fxloom._codegen.frame.interface import Evaluation, NumberOutput, Values
from fxloom._codegen.host_code import Inputs
from fxloom._compile.plan import TIME, DrawCall, Pass, Plan
from fxloom._ir.draw import PREVIOUS
from fxloom._ir.expr import WIDTH, Expr, on_cpu
from fxloom._ir.fold import FRAGMENT
from fxloom._ir.opcodes import Op
from fxloom._ir.ops import OPS
from fxloom._ir.scope import loop_parts, loop_results
from fxloom._ir.walk import operands, postorder
from fxloom._media.picture import Picture

Array = NDArray[Any]
_INTEGERS = {"bool": np.bool_, "int": np.int32, "uint": np.uint32}
_NOTHING = np.zeros((1, 1, 4), np.float32)
_BLENDS: dict[str, Callable[[Array, Array], Array]] = {
    "replace": lambda new, _: new,
    "over": lambda new, old: new + old * (1 - new[..., 3:]),
    "add": np.add,
    "multiply": np.multiply,
    "min": np.minimum,
    "max": np.maximum,
}


def play(
    plan: Plan, inputs: Inputs, pictures: Mapping[str, Picture], step_rate: float, time: float
) -> list[Array]:
    """Return the Plan's results at a time. `step_rate` is the canvas's."""
    named: dict[str, Array] = {name: np.reshape(value, (1, 1, -1)) for name, value in inputs.items()}
    for name, picture in pictures.items():
        full = 1 if picture.pixels.dtype.kind == "f" else np.iinfo(picture.pixels.dtype).max
        named[name] = (picture.pixels / full).astype(np.float32)
    clocks = plan.states_by_rate(step_rate)
    program = _Program(
        starts=[{state.name: state.initial} for state in plan.states],
        steps=[{state.name: state.next for state in states} for states in clocks.values()],
        frame={str(index): result for index, result in enumerate(plan.results)},
        step_rates=list(clocks),
    )
    host, state = _Host(plan, named, program), runtime.no_state()
    with np.errstate(all="ignore"):
        runtime.seek(host, state, time, runtime.LAST_STEP, False)
        return [array for (array,) in runtime.frame(host, state, time).numbers.values()]


class _Program(NamedTuple):
    """A frame program in which a function is just its outputs, by name."""

    starts: Sequence[Mapping[str, Expr]]
    steps: Sequence[Mapping[str, Expr]]
    frame: Mapping[str, Expr]
    step_rates: Sequence[float]


class _Host(NamedTuple):
    """Lets the shared runtime do the stepping. It returns every array as a number, so it needs no device."""

    plan: Plan
    named: Mapping[str, Array]
    program: _Program
    device: Any = None

    def pictures(self, function: Mapping[str, Expr], time: float) -> Mapping[str, Any]:
        return {}

    def evaluate(
        self, function: Mapping[str, Expr], state: Values, time: float, pictures: Mapping[str, Any]
    ) -> Evaluation:
        states = {name: array for name, (array,) in state.numbers.items()}
        moment = _Evaluator(self.plan, {**self.named, **states, TIME: np.full((1, 1, 1), time)})
        arrays = zip(function, moment.evaluate(list(function.values()), {}), strict=True)
        return Evaluation([NumberOutput(name, [array]) for name, array in arrays], (), ())

    def latch_controls(self) -> None:
        """The controls are among the inputs, and never change."""


class _Evaluator:
    def __init__(self, plan: Plan, named: dict[str, Array]) -> None:
        self._named = {"": _NOTHING, **named}
        self._mip_levels: dict[int, int] = {}
        """By the identity of each image that a pass has drawn."""
        self._makers = {name: each for each in plan.passes for name in each.targets}
        self._rounds: dict[Expr, int] = {}
        """The rounds that the present pass is drawn for."""

    def evaluate(self, roots: Sequence[Expr], given: Mapping[Expr, Array], index: int = 0) -> list[Array]:
        known = dict(given)
        for expr in postorder(roots, operands, given):
            value = self._value(expr, known, index)
            if expr.type != "image":
                # Per-frame work is done in 64 bits, and handed to the GPU in 32.
                value = np.asarray(value).astype(
                    _INTEGERS.get(expr.type, float if on_cpu(expr) else np.float32)
                )
            known[expr] = value
        return [known[root] for root in roots]

    def _value(self, expr: Expr, known: dict[Expr, Array], index: int) -> Any:
        op = expr._op
        if op is Op.LOOP:
            if expr in known:  # Another of the loop's results has run it.
                return known[expr]
            own, count, starts, steps = loop_parts(expr)
            outside = {
                part: value for part, value in known.items() if part._free.isdisjoint(expr._loop.names)
            }
            carried = [known[start] for start in starts]
            for turn in range(int(known[count].max())):
                values = dict(zip(own, [np.full((1, 1, 1), turn, np.int32), *carried], strict=True))
                after = self.evaluate(steps, outside | values, index)
                carried = [np.where(turn < known[count], a, b) for a, b in zip(after, carried, strict=True)]
            known.update(zip(loop_results(expr), carried, strict=True))
            return known[expr]
        args = [known[arg] for arg in expr._args]
        if not on_cpu(expr):
            args = [arg.astype(np.float32) if arg.dtype == float else arg for arg in args]
        match op:
            case Op.CONSTANT:
                return np.reshape(expr._numbers, (1, 1, -1))
            case Op.ITERATION | Op.ATTRIBUTE:
                return np.full((1, 1, 1), index if op is Op.ITERATION else 0)
            case Op.ROUND:
                return np.full((1, 1, 1), self._rounds[expr])
            case Op.TEXTURE if len(args) > 1:
                return self._in_round(expr._name, [arg.item() for arg in args[1:]])
            case Op.INPUT | Op.PICTURE | Op.TEXTURE:
                if expr._name not in self._named:
                    self._draw(self._makers[expr._name])
                return self._named[expr._name]
            case Op.CONSTRUCT | Op.MATRIX:
                shape = np.broadcast_shapes(*(arg.shape[:2] for arg in args))
                return np.concatenate([np.broadcast_to(a, (*shape, a.shape[2])) for a in args], axis=2)
            case Op.SWIZZLE:
                return args[0][..., list(expr._indices)]
            case Op.COLUMN:
                return args[0][..., 4 * expr._index : 4 * expr._index + 4]
            case Op.CAST | Op.INTERPOLATE:
                return args[0]
            case Op.SELECT:
                return args[1 if args[0].item() else 2] if expr.type == "image" else np.where(*args)
            case Op.DOT:
                return (args[0] * args[1]).sum(axis=2, keepdims=True)
            case Op.TRANSFORM:  # Columns lie along the last axis, so the product is taken transposed.
                matrix, columns = (arg.reshape(*arg.shape[:2], -1, 4) for arg in args)
                return (product := columns @ matrix).reshape(*product.shape[:2], WIDTH[expr.type])
            case Op.DDX | Op.DDY:
                return _derivative(args[0], axis=1 if op is Op.DDX else 0)
            case Op.FETCH:
                return _texels(args[0], args[1], "clamp")
            case Op.SAMPLE if len(args) > 2:
                most = self._mip_levels.get(id(args[0]), 1)
                return _sample_levels(args[0], most, args[1], args[2], expr._sampling.wrap)
            case Op.SAMPLE:
                return _sample(args[0], args[1], *expr._sampling)
            case Op.CODE:
                raise NotImplementedError("a user's own GLSL has no NumPy meaning")
            case Op.CALL:
                function = expr._function
                return self.evaluate([function.body], dict(zip(function.parameters, args, strict=True)))[0]
        return _primitive(op)(*args)

    def _in_round(self, name: str, rounds: list[int]) -> Array:
        """Return an image of a repeat. Earlier rounds are drawn first, which keeps the recursion shallow."""
        work, outside, image = self._makers[name], self._rounds, _NOTHING
        for last in range(rounds[-1] + 1):
            suffix = f"@{rounds[:-1]}{last}"
            if name + suffix not in self._named:
                self._rounds = dict(zip(work.rounds, [*rounds[:-1], last], strict=True))
                self._draw(work)
                self._named |= {target + suffix: self._named.pop(target) for target in work.targets}
            image = self._named[name + suffix]
        self._rounds = outside
        return image

    def _draw(self, work: Pass) -> None:
        size, repeat, start, start_depth = self.evaluate(
            [work.size, work.repeat, work.start, work.start_depth], {}
        )
        width, height = (int(side) for side in size.flat)
        if min(width, height) < 1:
            self._named.update(dict.fromkeys(work.targets, _NOTHING))
            return
        clears = self.evaluate([color.clear for color in work.colors], {})
        # Derivatives are taken in blocks of 2×2 pixels, which reach past an odd edge.
        x, y = np.meshgrid(np.arange(width + width % 2), np.arange(height + height % 2))
        centers = (np.stack([x, y], axis=2) + 0.5).astype(np.float32)
        images = [start]
        draws = sorted(work.draws, key=lambda draw: -self.evaluate([draw.distance], {})[0].item())
        for index in range(repeat.item()):
            earlier = {image: images[0] for image in postorder(work.reads) if image._name == PREVIOUS}
            images = [np.array(np.broadcast_to(clear, (*x.shape, 4)), np.float32) for clear in clears]
            depth = np.ones(x.shape)  # From −1 at the near plane to 1, as in clip space.
            if start_depth is not _NOTHING:
                depth = 2.0 * _sample(start_depth, centers / (width, height), "nearest", "clamp")[..., 0] - 1
            for draw in draws:
                if draw.state.mesh is None:
                    self._cover(draw, images, depth, {FRAGMENT: centers, **earlier}, index)
                else:
                    self._draw_mesh(draw, images, depth[:height, :width], earlier, index)
            images += [np.broadcast_to(depth[..., None] / 2 + 0.5, (*x.shape, 4))] * work.has_depth
            images = [_stored(i[:height, :width], f) for i, f in zip(images, work.formats, strict=False)]
        self._named.update(zip(work.targets, images, strict=False))
        self._mip_levels.update((id(i), t.mip_levels) for i, t in zip(images, work.textures, strict=False))

    def _cover(
        self, draw: DrawCall, images: Sequence[Array], depth: Array, given: dict[Expr, Array], index: int
    ) -> None:
        """Run a draw that has no mesh. It lies halfway between the near and the far plane."""
        count, keep, *colors = self.evaluate([draw.count, draw.keep, *draw.colors], given, index)
        if draw.state.depth != "off":
            keep = keep & (depth[..., None] >= 0)
        for _ in range(count.item()):
            for image, color in zip(images, colors, strict=False):
                image[:] = np.where(keep, _BLENDS[draw.state.blend](color, image), image)
            if draw.state.depth == "write":
                depth[keep[..., 0]] = 0

    def _draw_mesh(
        self, draw: DrawCall, images: Sequence[Array], depth: Array, given: dict[Expr, Array], index: int
    ) -> None:
        """Draw into `images` and `depth`. In the vertex stage, a value has a row for each instance."""
        mesh, count = draw.state.mesh, self.evaluate([draw.count], {})[0].item()
        if mesh is None or count < 1 or not mesh.triangles.size:
            return
        vertices = int(mesh.triangles.max()) + 1
        own = {name: values[None, :vertices] for name, values in mesh.attributes.items()}
        at_vertices = dict(given)
        for expr in postorder(draw.shaded):
            if expr._op is Op.ATTRIBUTE:
                at_vertices[expr] = own.get(
                    expr._attribute or "", np.arange(count, dtype=np.int32)[:, None, None]
                )
            elif expr._op in (Op.DDX, Op.DDY):
                at_vertices[expr] = np.zeros((1, 1, WIDTH[expr.type]), np.float32)

        def is_varying(expr: Expr) -> bool:
            return expr._op is Op.ATTRIBUTE or (expr._op is Op.INTERPOLATE and not expr._free)

        shaded = [draw.keep, *draw.colors]
        varyings = list(filter(is_varying, postorder(shaded, lambda e: () if is_varying(e) else e._args)))
        clip, *values = (
            np.broadcast_to(value, (count, vertices, value.shape[2])).reshape(count * vertices, -1)
            for value in self.evaluate([draw.vertex, *varyings], at_vertices, index)
        )
        triangles = (mesh.triangles + np.arange(count)[:, None, None] * vertices).reshape(-1, 3)
        found = fragments(clip, triangles, (depth.shape[1], depth.shape[0]), draw.state.cull)
        if not found.x.size:
            return
        at_pixels = dict(zip(varyings, map(found.blended, values), strict=True))
        at_pixels[FRAGMENT] = (np.stack([found.x, found.y], axis=2) + 0.5).astype(np.float32)
        keep, *colors = self.evaluate(shaded, given | at_pixels, index)
        for at in layers(found, found.covered & keep[..., 0]):
            if draw.state.depth != "off":
                nearer = found.depth[at] <= depth[found.y[at], found.x[at]]
                at = at[0][nearer], at[1][nearer]
            pixels = found.y[at], found.x[at]
            if draw.state.depth == "write":
                depth[pixels] = found.depth[at]
            for image, color in zip(images, colors, strict=False):
                new = np.broadcast_to(color, (*found.x.shape, 4))[at]
                image[pixels] = _BLENDS[draw.state.blend](new, image[pixels])


@cache
def _primitive(op: Op) -> Callable[..., Array]:
    function: Callable[..., Array] = eval(f"lambda a, b=0, c=0: {OPS[op].numpy.format(*'abc')}", {"np": np})
    return function


def _stored(image: Array, format: str) -> Array:
    if format == "depth":
        return _stored(image, "r32f")
    if format.endswith("f"):
        image = image.astype(np.float16 if format.endswith("16f") else np.float32)
    else:
        full = 65535 if format.endswith("16") else 255
        image = np.round(np.clip(np.nan_to_num(image), 0, 1) * full) / full
    channels = len(format.rstrip("0123456789f"))
    return np.where(np.arange(4) < channels, image, (0, 0, 0, 1)).astype(np.float32)


def _derivative(value: Array, axis: int) -> Array:
    if value.shape[axis] == 1:
        return np.zeros_like(value)
    first = np.arange(value.shape[axis]) & ~1
    difference: Array = value.take(first + 1, axis) - value.take(first, axis)
    return difference


def _texels(image: Array, position: Array, wrap: str) -> Array:
    size = np.array([image.shape[1], image.shape[0]])
    cell = np.floor(np.clip(np.nan_to_num(position), -1e9, 1e9)).astype(np.int64)
    if wrap == "mirror":
        cell = np.minimum(cell % (2 * size), 2 * size - 1 - cell % (2 * size))
    cell = cell % size if wrap == "repeat" else np.clip(cell, 0, size - 1)
    texels: Array = image[cell[..., 1], cell[..., 0]]
    return texels


def _sample(image: Array, place: Array, filter: str, wrap: str) -> Array:
    position = place * (image.shape[1], image.shape[0])
    if filter == "nearest":
        return _texels(image, position, wrap)
    corner = np.floor(position - 0.5)
    t = position - 0.5 - corner
    total = np.zeros(())
    for offset in np.array([(0, 0), (1, 0), (0, 1), (1, 1)]):
        weight = np.where(offset, t, 1 - t).prod(axis=2, keepdims=True)
        total = total + weight * _texels(image, corner + offset, wrap)
    return total


def _sample_levels(image: Array, most: int, place: Array, level: Array, wrap: str) -> Array:
    """Between the two nearest mipmaps, each the last one halved."""
    levels = min(most, max(image.shape[:2]).bit_length())
    level, total = np.clip(np.nan_to_num(level), 0, levels - 1), np.zeros(())
    for index in range(levels):
        if (weight := np.maximum(1 - abs(level - index), 0)).any():
            total = total + weight * _sample(image, place, "linear", wrap)
        height, width = (max(side // 2, 1) for side in image.shape[:2])
        x, y = np.meshgrid((np.arange(width) + 0.5) / width, (np.arange(height) + 0.5) / height)
        image = _sample(image, np.stack([x, y], axis=2), "linear", "clamp")
    return total
