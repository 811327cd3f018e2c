"""A Plan rewritten for Godot's viewports, which hold 8-bit colours or 16-bit floats, one image each.

Half floats do for light that is filtered or blended. They ruin feedback and coordinates, so such an image
keeps each of its 32-bit floats in the four bytes of a pixel, with its channels side by side as planes.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal, NamedTuple

from fxloom._base.errors import FxloomError
from fxloom._codegen.frame.program import FrameProgram
from fxloom._codegen.syntax.gdshader import mirrored
from fxloom._codegen.syntax.glsl import intrinsic
from fxloom._compile.plan import DrawCall, Pass, Plan, images_read, texture_names
from fxloom._export.engines.code import refuse_own_code
from fxloom._export.godot.pass_shader import UNPACK
from fxloom._ir.draw import CHANNELS, MIPMAPPED, NO_IMAGE, PLAIN, PREVIOUS, size_of
from fxloom._ir.expr import Expr, make
from fxloom._ir.fold import constant, is_constant
from fxloom._ir.math import clamp, equal, floor, maximum, mod, sqrt
from fxloom._ir.opcodes import Op
from fxloom._ir.payloads import Filter, Sampling, Wrap
from fxloom._ir.reading import wrapped
from fxloom._ir.typed import apply, lift, select, vector
from fxloom._ir.walk import postorder, rewrite

_LARGEST_HALF = 65504
_WAY_OUT = "bake it to a sheet with `fxloom render`, or use the target web"


class Storage(NamedTuple):
    planes: int = 0
    """Of packed floats. With none, the pixels are the values."""
    half: bool = False


def for_viewports(playback: FrameProgram) -> tuple[Plan, dict[str, Storage]]:
    """Each pass has one target and is cleared to nothing. Also gives how each target is kept."""
    plan = playback.plan
    for work in plan.passes:
        _refuse_what_2d_lacks(work)
    remembered = {
        name
        for function in (*playback.starts, playback.step)
        for work in function.passes.values()
        for name in work.targets
    }
    filtered = {
        name
        for _, made in playback.frame.shaders()
        for name in texture_names([each.image for each in made.filtered])
    }
    storage = {
        name: _storage(work, format, name in filtered - remembered)
        for work in plan.passes
        for name, format in zip(work.targets, work.formats, strict=True)
    }
    reader = _Reader(plan, storage)
    parts = {work.targets: list(reader.passes(work)) for work in plan.passes}
    once, step, frame = (
        tuple(part for work in each for part in parts[work.targets])
        for each in (plan.once, plan.step, plan.frame)
    )
    return replace(plan, once=once, step=step, frame=frame, owners=reader.owners), storage


def _refuse_what_2d_lacks(work: Pass) -> None:
    if any(draw.state.blend in ("min", "max") for draw in work.draws):
        raise FxloomError(
            f"this node blends by minimum or maximum, which Godot's 2D cannot; {_WAY_OUT}", work.place
        )
    if MIPMAPPED in work.formats:
        raise FxloomError(f"this node draws mipmaps, which Godot's viewports lack; {_WAY_OUT}", work.place)
    refuse_own_code([part for draw in work.draws for part in draw.shaded], "Godot")


def _storage(work: Pass, format: str, is_light: bool) -> Storage:
    if (
        any(draw.state != PLAIN for draw in work.draws)
        or format == "rgba16f"
        or (format == "rgba32f" and is_light)
    ):
        return Storage(half=True)
    return Storage(0 if format in ("rgba8", "r8") else CHANNELS.get(format, 4))


class _Reader:
    def __init__(self, plan: Plan, storage: dict[str, Storage]) -> None:
        self._storage, self.owners = storage, dict(plan.owners)
        self._states = {state.name: state.next for state in plan.states}

    def passes(self, work: Pass) -> Iterator[Pass]:
        draws = list(work.draws)
        first = draws[0] if draws else None
        covered = (
            first and first.state == PLAIN and is_constant(first.keep, 1) and is_constant(first.count, 1)
        )
        if not (covered or is_constant(work.clear, 0)):
            colors = (work.clear,) * len(work.targets)
            draws.insert(
                0, DrawCall(work.place, PLAIN, constant("int", 1), lift((0, 0, 0, 1)), lift(True), colors)
            )
        for index, (name, format) in enumerate(zip(work.targets, work.formats, strict=True)):
            own = [self._draw(work, draw, index) for draw in draws]
            reads = images_read([work.start, *(part for draw in own for part in draw.shaded)])
            yield replace(work, targets=(name,), formats=(format,), draws=tuple(own), reads=reads)

    def _draw(self, work: Pass, draw: DrawCall, index: int) -> DrawCall:
        def rule(expr: Expr, args: list[Expr]) -> Expr | None:
            if expr._op is Op.INTERPOLATE and draw.state.mesh is None:
                return args[0]
            if expr._op is Op.ATTRIBUTE and draw.state.mesh is None:
                return constant("int", 0)
            return self._read(work, args[0], args[1], *expr._sampling) if expr._op is Op.SAMPLE else None

        vertex, keep, color = rewrite([draw.vertex, draw.keep, draw.colors[index]], rule, self.owners)
        if work.formats[index] == "rgba16":
            color = clamp(color)
        if work.formats[index] == "r8":
            color = vector(color.x, 0, 0, 1)
        if draw.state.blend == "add":  # Godot multiplies all four numbers by alpha first.
            factor = maximum(sqrt(maximum(color.a, 0)), 2.0**-8)
            color = vector(color.rgb / factor, factor)
        elif self._storage[work.targets[index]].half:
            color = clamp(color, -_LARGEST_HALF, _LARGEST_HALF)
        return replace(draw, vertex=vertex, keep=keep, colors=(color,))

    def _planes(self, work: Pass, image: Expr) -> Expr:
        if image._op is Op.SELECT:
            condition, *images = image._args
            yes, no = (self._planes(work, each) for each in images)
            return (
                no if images[0] is NO_IMAGE else yes if images[1] is NO_IMAGE else select(condition, yes, no)
            )
        if image._name == PREVIOUS:
            own = self._storage[work.targets[0]].planes
            return select(make(Op.ITERATION, "int") > 0, own, self._planes(work, work.start))
        if image._name in self._states:
            return self._planes(work, self._states[image._name])
        return lift(self._storage.get(image._name, Storage()).planes)

    def _read(
        self, work: Pass, image: Expr, place: Expr, filter: Literal[Filter, "mipmap", "automatic"], wrap: Wrap
    ) -> Expr:
        planes = self._planes(work, image)
        choices = postorder([planes], lambda part: part._args[1:] if part._op is Op.SELECT else ())
        reads = {
            count: _packed(image, place, count, filter, wrap) if count else _plain(image, place, filter, wrap)
            for count in (int(each._numbers[0]) for each in choices if each._op is Op.CONSTANT)
        }
        _, read = reads.popitem()
        for count, other in reads.items():
            read = select(equal(planes, count), other, read)
        return read


def _plain(image: Expr, place: Expr, filter: Literal[Filter, "mipmap", "automatic"], wrap: Wrap) -> Expr:
    """Under Compatibility, a texture has the settings of only one of its samplers, so all have the same."""
    size = size_of(image)
    if filter == "nearest":
        return make(Op.FETCH, "vec4", (image, maximum(wrapped(floor(place * size), size, wrap), 0)))
    if wrap != "repeat":
        edge = 0.5 / maximum(size, 1)
        place = clamp(mirrored(place) if wrap == "mirror" else place, edge, 1 - edge)
    return make(Op.SAMPLE, "vec4", (image, place), Sampling(filter, "repeat"))


def _packed(
    image: Expr, place: Expr, planes: int, filter: Literal[Filter, "mipmap", "automatic"], wrap: Wrap
) -> Expr:
    size = size_of(image)
    stride = size.x + mod(size.x, 2)  # Even, so that no derivative spans two planes.

    def at(cell: Expr) -> Expr:
        inside = maximum(wrapped(cell, size, wrap), 0)
        spots = (inside + vector(stride * plane, 0) for plane in range(planes))
        floats = [intrinsic("float", UNPACK, make(Op.FETCH, "vec4", (image, spot))) for spot in spots]
        return vector(*floats, *(0, 0, 0, 1)[planes:])

    if filter == "nearest":
        return at(floor(place * size))
    corner = floor(position := place * size - 0.5)
    t = position - corner
    top, bottom = (apply(Op.LERP, at(corner + vector(0, y)), at(corner + vector(1, y)), t.x) for y in (0, 1))
    return apply(Op.LERP, top, bottom, t.y)
