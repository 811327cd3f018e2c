"""Repeats: fields that are fed back through the same nodes several times within a frame.

The body is traced once, on placeholders for the round and for each value that it carries to the next round.
They are inputs and textures like any others, so a body may size a blur by the round. `finish` then closes the
repeat in the cheapest form that is right:

- Values that are the same at every pixel are a `LOOP` on the host.
- If each field is read only at the pixel being shaded, and no image depends on the round, the fields are a
  `LOOP` in the shader. That is exact at any scale, and needs no pass.
- Otherwise each round draws its fields into textures, which the next round reads. That is a `REPEAT`, and
  scheduling turns it into passes that the frame program runs once for each round.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from fxloom._ir.draw import Draw, fetch, raster
from fxloom._ir.expr import WIDTH, Expr, make
from fxloom._ir.fold import FRAGMENT
from fxloom._ir.math import maximum
from fxloom._ir.opcodes import Op
from fxloom._ir.payloads import Encoding, Format, Loop, Repeat
from fxloom._ir.reading import read, stored
from fxloom._ir.scope import variable
from fxloom._ir.space import resolution, to_image, uv
from fxloom._ir.typed import convert, lift
from fxloom._ir.uniform import for_cpu, is_uniform
from fxloom._ir.walk import ALL_ARGS, NO_ARGS, postorder, rewrite
from fxloom._ir.wrapping import Wrapping, wrapping_of

_FORMATS: dict[int, Format] = {1: "r32f", 2: "rg32f"}


@dataclass(frozen=True)
class OpenRepeat:
    """A repeat as its body sees it."""

    name: str
    count: Expr
    starts: tuple[Expr, ...]
    carried: tuple[Expr, ...]
    """The placeholder for each value that is fed back."""


@dataclass(frozen=True)
class ClosedRepeat:
    name: str
    results: tuple[Expr, ...]
    """Each carried value after the last round."""
    last_round: Mapping[Expr, Expr]
    """What each placeholder stands for during the last round."""

    def at_last_round(self, value: Expr) -> Expr:
        """Returns any value of the body as it is in the last round."""
        return _substituted([value], self.last_round, self.name)[0]


def round_placeholder(name: str) -> Expr:
    return make(Op.INPUT, "int", (), f"{name}:round")


def image_placeholder(name: str, slot: int, size: Expr) -> Expr:
    return make(Op.TEXTURE, "image", (size,), f"{name}:carried {slot}")


def placeholder(name: str, slot: int, start: Expr, following: Expr) -> Expr:
    """Returns what the body reads for a value that is first `start` and then `following`, of one type."""
    if is_uniform(for_cpu(start)) and is_uniform(for_cpu(following)):
        return make(Op.INPUT, start.type, (), f"{name}:carried {slot}")
    return _field_in(image_placeholder(name, slot, resolution()), start, wrapping_of(start, following))


def _field_in(image: Expr, like: Expr, edges: Wrapping) -> Expr:
    """The mark keeps the read in one piece, so that it can be found again after the body has used it."""
    encoding: Encoding = "linear" if like.type == "color" else "plain"
    value = read(image, edges.without_padding(to_image(uv())), like.type, encoding, "linear", edges.wrap)
    return make(Op.WRAPS, like.type, (value, lift(True)), edges.kind)


def finish(repeat: OpenRepeat, nexts: Sequence[Expr]) -> ClosedRepeat:
    """Closes a repeat whose body makes `nexts` of its placeholders."""
    name, count, index = repeat.name, repeat.count, round_placeholder(repeat.name)
    steps = dict(zip(repeat.carried, zip(repeat.starts, nexts, strict=True), strict=True))
    on_host = {each: (for_cpu(a), for_cpu(b)) for each, (a, b) in steps.items() if each._op is Op.INPUT}
    fields = [each for each in steps if each not in on_host]
    last = convert(maximum(count - 1, 0), "int")
    if _is_pointwise([steps[each][1] for each in fields], fields, [index, *on_host]):
        after, before = (_looped(name, rounds, steps | on_host) for rounds in (count, last))
    else:
        drawn = _substituted([steps[each][1] for each in fields], _looped(name, index, on_host), name)
        images = [_drawn(value) for value in (*(steps[each][0] for each in fields), *drawn)]
        slots = tuple(map(repeat.carried.index, fields))
        after, before = {}, {}
        for slot, field in zip(slots, fields, strict=True):
            final, earlier = (
                make(Op.REPEAT, "image", (resolution(), count, *images), Repeat(name, slots, slot, back))
                for back in (0, 1)
            )
            # A copy, so that outside the repeat the name of a texture stands for only one round.
            earlier = raster(Draw(fetch(earlier, FRAGMENT)), format=_format_of(field))
            edges = Wrapping(field._wrap_kind)
            after[field], before[field] = _field_in(final, field, edges), _field_in(earlier, field, edges)
    after |= _looped(name, count, on_host)
    before |= _looped(name, last, on_host)
    return ClosedRepeat(name, tuple(after[each] for each in repeat.carried), {index: last, **before})


def _format_of(field: Expr) -> Format:
    return _FORMATS.get(WIDTH[field.type], "rgba32f")


def _drawn(field: Expr) -> Expr:
    return raster(Draw(stored(field)), format=_format_of(field))


def _is_pointwise(nexts: Sequence[Expr], fields: Sequence[Expr], numbers: Sequence[Expr]) -> bool:
    """Whether one shader can run all the rounds: no field is read elsewhere, and no image is redrawn."""
    reads_field, changes = set(fields), {*fields, *numbers}
    for expr in postorder(nexts, skip=frozenset(changes)):
        if changes.isdisjoint(expr._args):
            continue
        if expr.type == "image" or (expr._op is Op.BIND and expr._args[0] in reads_field):
            return False
        changes.add(expr)
        if not reads_field.isdisjoint(expr._args):
            reads_field.add(expr)
    return True


def _looped(name: str, count: Expr, steps: Mapping[Expr, tuple[Expr, Expr]]) -> dict[Expr, Expr]:
    """Returns each placeholder's value after `count` rounds, given its start and its next value."""
    placeholders = [round_placeholder(name), *steps]
    names = tuple(f"#0.{name}.{slot}" for slot in range(len(placeholders)))
    variables = {each: variable(own, each.type) for each, own in zip(placeholders, names, strict=True)}
    nexts = _substituted([following for _, following in steps.values()], variables, name)
    args = count, *(start for start, _ in steps.values()), *nexts
    return {each: make(Op.LOOP, each.type, args, Loop(names, slot)) for slot, each in enumerate(steps)}


def _substituted(roots: Sequence[Expr], values: Mapping[Expr, Expr], name: str) -> list[Expr]:
    """Replaces the placeholders of a repeat, except where that repeat already encloses them."""

    def descend(expr: Expr) -> slice:
        is_closed = expr._op is Op.REPEAT and expr._repeat.name == name
        return NO_ARGS if is_closed or expr in values else ALL_ARGS

    return rewrite(roots, lambda expr, _: values.get(expr), descend=descend)
