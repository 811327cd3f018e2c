"""State: a field that is kept from one simulation step to the next.

A state is stored in the cheapest place that can hold it: on the host if the CPU can compute it, in a single
texel if it needs the GPU but is the same everywhere, and otherwise in a texture. Its type and its storage
depend on what `update` returns, which depends on them in turn. So `update` is traced until both settle.
"""

from collections.abc import Callable, Sequence
from functools import partial

from fxloom._ir.draw import CHANNELS, Draw, raster, size_of, whole_size
from fxloom._ir.expr import WIDTH, Expr, Rate, Type, Value, make
from fxloom._ir.math import maximum
from fxloom._ir.mipmaps import unminified
from fxloom._ir.opcodes import Op
from fxloom._ir.payloads import Encoding, Filter, Format, Wrap
from fxloom._ir.reading import read, stored
from fxloom._ir.scope import bind
from fxloom._ir.space import to_image, unscaled, uv
from fxloom._ir.trace_context import STATE_MARK, State, current
from fxloom._ir.typed import convert, lift, select, wider
from fxloom._ir.uniform import for_cpu

_STORAGE = ("host", "texel", "canvas")
"""From the cheapest to the most general."""


def state(
    initial: Value,
    update: Callable[[Expr], Value],
    size: Value | None = None,
    format: Format = "rgba32f",
    filter: Filter = "linear",
    wrap: Wrap = "clamp",
    reset: Value = False,
    padded: bool = True,
    grows: bool = False,
) -> Expr:
    """A field that is `initial` at step 0, and after that `update` of what it was a step before.

    Its type widens to fit. It lives on the host unless it varies by pixel, needs the GPU or has a `size`.
    Where `reset` is true, the next step is `initial` again. If `initial` is an image, so are the result
    and what `update` takes and gives, all of one size. Unless it is `padded`, a field's texture covers uv
    from 0 to 1 exactly, whatever the canvas's padding. If it `grows`, a `size` that becomes larger during
    play enlarges the texture at the next step, and a smaller one leaves it as it is.
    """
    context = current.get()
    name, first, resets = context.name_state(), lift(initial), for_cpu(convert(reset, "bool"))
    if first.type == "image":
        now = make(Op.TEXTURE, "image", (unscaled(size_of(first)),), name)
        context.declare(State(name, "vec4", first, select(resets, first, update(now))))
        return now
    first, unpadded = for_cpu(first), {} if padded else {"margin": (0, 0)}
    type: Type = first.type
    storage = (
        max(_storage_for(first), _storage_for(resets), key=_STORAGE.index)
        if size is None and not grows
        else "canvas"
    )
    largest = state(wanted := unscaled(whole_size(size)), partial(maximum, wanted)) if grows else None
    while True:
        extent = (1, 1) if storage == "texel" else size
        if storage == "host":
            now = make(Op.INPUT, type, (), name)
        else:
            place = lift((0.5, 0.5)) if storage == "texel" else to_image(uv())
            image = make(
                Op.TEXTURE, "image", (unscaled(whole_size(extent)) if largest is None else largest,), name
            )
            encoding: Encoding = "linear" if type == "color" else "plain"
            now = bind(read(image, place, type, encoding, filter, wrap), **unpadded)
        after = for_cpu(lift(update(now)))
        settled = wider(type, after.type), max(storage, _storage_for(after), key=_STORAGE.index)
        if settled == (type, storage):
            break
        type, storage = settled
    first, after = convert(first, type), convert(after, type)
    if storage != "host" and WIDTH[type] > (channels := CHANNELS.get(format, 4)):
        context.notice(f"a {type} has {WIDTH[type]} numbers, and the format {format} keeps only {channels}")

    def kept(value: Expr, size: Value | None) -> Expr:
        if storage == "host":
            return value
        return bind(raster(Draw(stored(value)), size=size, format=format), **unpadded)

    # A choice between whole images leaves `initial` out of the shader that runs at every step.
    whole = _storage_for(resets) == "host"
    later = extent if largest is None else maximum(wanted, largest)
    if whole:
        following = select(resets, kept(first, later), kept(after, later))
    else:
        following = kept(select(resets, first, after), later)
    context.declare(State(name, type, kept(first, extent), following, grows))
    return now


def state_images(
    initial: Sequence[Expr], update: Callable[..., Sequence[Expr]], grows: bool = False
) -> tuple[Expr, ...]:
    """Images of one size that are kept from step to step together, so that one pass can draw them all.

    `update` takes the images, and returns them as they are a step later. If they `grow`, it may return them
    at another size.
    """
    context, size = current.get(), unscaled(size_of(initial[0]))
    names = [context.name_state() for _ in initial]

    def images(size: Expr) -> tuple[Expr, ...]:
        return tuple(make(Op.TEXTURE, "image", (size,), name) for name in names)

    def declare(size: Expr) -> Expr:
        following = update(*images(size))
        for name, first, after in zip(names, initial, following, strict=True):
            context.declare(State(name, "vec4", first, after, grows))
        return unscaled(size_of(following[0]))

    if grows:
        return images(state(size, declare))
    declare(size)
    return images(size)


def is_state(name: str) -> bool:
    """Whether an input or a texture of this name is a state."""
    return STATE_MARK in name


def _storage_for(value: Expr) -> str:
    if "uv" in value._free:
        return "canvas"
    return "host" if value._rate <= Rate.FRAME and "target" not in unminified(value)._free else "texel"
