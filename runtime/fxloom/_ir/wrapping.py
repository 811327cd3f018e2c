"""Tracks how a field continues past its edges, so that a filter can read there.

A picture, a buffer or a tiling noise marks its field with how it wraps. A field made of marked fields alone
wraps as they all do, so the mark carries through any chain of nodes. Anything else that varies with `uv`,
such as a shape, a gradient or a clamped picture, makes the whole field clamp. On a tiling canvas all fields
repeat.

The mark is the operation `WRAPS`. Resolving removes it, so it leaves no trace in a shader.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from fxloom._ir.area_reads import area_filtered
from fxloom._ir.draw import sample
from fxloom._ir.expr import Expr, Value, make
from fxloom._ir.fold import is_constant
from fxloom._ir.math import fract, mod
from fxloom._ir.opcodes import Op
from fxloom._ir.payloads import Filter, Wrap, WrapKind
from fxloom._ir.space import from_image, margin, tiling, to_image
from fxloom._ir.trace_context import current
from fxloom._ir.typed import convert, dot, lift, rgba, select
from fxloom._ir.walk import postorder


@dataclass(frozen=True)
class Wrapping:
    """How a field carries on past the canvas's edges.

    Two kinds are filtered as `clamp` is. An `endless` field, such as a noise, has no edge and no repeat.
    An `undecided` one, such as a constant, wraps as whatever it is combined with.
    """

    kind: WrapKind = "clamp"

    @property
    def wrap(self) -> Wrap:
        """The wrap mode on a canvas that does not tile."""
        return self.kind if self.kind in ("repeat", "mirror") else "clamp"

    @property
    def wraps(self) -> Expr:
        """Whether it repeats or is mirrored, for its own sake or the canvas's."""
        return tiling() if self.wrap == "clamp" else lift(True)

    def choose(self, read: Callable[[Wrap], Expr]) -> Expr:
        """`read` of the wrap that holds: `repeat` on a tiling canvas, and otherwise the field's own."""
        return read("repeat") if self.wrap == "repeat" else select(tiling(), read("repeat"), read(self.wrap))

    def fold(self, place: Expr) -> Expr:
        """The uv on the canvas at which the field has the value that it has at `place`."""
        return self.choose(lambda wrap: folded(place, wrap))

    def sample(self, image: Expr, place: Expr, filter: Filter = "linear") -> Expr:
        """As `sample`, from an image of the field that covers the canvas and its padding."""
        place = self.without_padding(place)
        return self.choose(lambda wrap: sample(image, place, filter, wrap))

    def sample_area(self, image: Expr, place: Expr) -> Expr:
        """As `sample`, and `area_filtered` where a later node shrinks the result."""
        place = self.without_padding(place)
        return self.choose(lambda wrap: area_filtered(sample(image, place, wrap=wrap), image, place, wrap))

    def without_padding(self, place: Expr) -> Expr:
        """A place in such an image. The field wraps at the canvas's edges, and not at the padding's."""
        on_canvas = select(dot(margin(), 1) > 0, to_image(self.fold(from_image(place))), place)
        return select(self.wraps, on_canvas, place)

    def mark(self, field: Value, condition: Value = True) -> Expr:
        """The same field, known to wrap this way. Unless `condition` always holds, it is only endless."""
        expr = lift(field)
        if self.kind == "clamp" or "uv" not in expr._free:
            return expr
        if expr.type == "color":  # Apart, so that a constant alpha stays a constant.
            return rgba(self.mark(expr.rgb, condition), self.mark(expr.a, condition))
        return make(Op.WRAPS, expr.type, (expr, convert(condition, "bool")), self.kind)


def folded(place: Expr, wrap: Wrap) -> Expr:
    """Returns the place between 0 and 1 that a place wraps to. A clamped one stays as it is."""
    if wrap == "clamp":
        return place
    return fract(place) if wrap == "repeat" else 1 - abs(mod(place, 2) - 1)


def wrapping_of(*fields: Value) -> Wrapping:
    """How these fields wrap, taken together."""
    marks = []
    for expr in postorder(map(lift, fields), _parts):
        if expr._op is Op.VARIABLE and expr._name == "uv":
            return Wrapping()
        if _is_mark(expr):
            marks.append(expr)
    kinds = {_kind_of(mark) for mark in marks} - {"undecided"}
    if "clamp" in kinds:
        return Wrapping()
    return Wrapping("endless" if len(kinds) > 1 else kinds.pop() if kinds else "undecided")


def wraps_like(field: Value, source: Expr) -> Expr:
    """A field that is `source` with something laid on it, such as grain, and that wraps as `source` does."""
    return wrapping_of(source).mark(field) if "uv" in source._free else lift(field)


def untiled_operands(expr: Expr) -> Sequence[Expr]:
    """An expression's arguments, without what only a tiling canvas uses."""
    return expr._args[2:] if expr._op is Op.SELECT and expr._args[0] is tiling() else expr._args


def _is_mark(expr: Expr) -> bool:
    return expr._op is Op.WRAPS and "uv" in expr._args[0]._free


def _parts(expr: Expr) -> Sequence[Expr]:
    if "uv" not in expr._free or _is_mark(expr):
        return ()
    if expr._op is Op.BIND and "uv" in expr._args[0]._free:  # A warp wraps as its source does.
        return expr._args[:1]
    return untiled_operands(expr)


def _kind_of(mark: Expr) -> WrapKind:
    condition, context = mark._args[1], current.get(None)
    if condition._op is Op.CONSTANT or context is None:
        holds = is_constant(condition, 1)
    else:
        holds = context.always(condition)
    return mark._wrap_kind if holds else "endless"
