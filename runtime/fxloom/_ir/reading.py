"""Converts between fields and images: reads an image exactly, and draws a field into one."""

from collections.abc import Callable
from functools import partial, reduce

from fxloom._ir.area_reads import TARGET_PIXEL, area_read, decoded
from fxloom._ir.color import mix, premultiply, unpremultiply
from fxloom._ir.draw import Draw, fetch, raster, sample, size_of
from fxloom._ir.expr import WIDTH, Expr, Type, Value
from fxloom._ir.fold import build
from fxloom._ir.math import clamp, floor, minimum, split, step
from fxloom._ir.normals import as_normal
from fxloom._ir.opcodes import Op
from fxloom._ir.payloads import AreaRead, Encoding, Filter, Format, RasterFormat, Wrap
from fxloom._ir.space import FLAT_VARIABLES, IN_WORLD, canvas, margin, pixel_art, texel, tiling, to_image, uv
from fxloom._ir.typed import apply, components, convert, dot, lift, rgba, select, vector
from fxloom._ir.wrapping import Wrapping, wrapping_of


def read(image: Expr, place: Expr, type: Type, encoding: Encoding, filter: Filter, wrap: Wrap) -> Expr:
    """Reads an image at a uv. A linear filter averages it by area where it is shrunk."""
    value = read_decoded(image, place, type, encoding, filter, wrap)
    if filter == "linear" and type not in ("bool", "int"):
        pixel_size = texel() if image._op is Op.PICTURE else TARGET_PIXEL
        value = area_read(value, image, place, pixel_size, AreaRead(encoding, wrap, "shader"))
    return Wrapping(wrap).mark(value)


def read_decoded(
    image: Expr, place: Expr, type: Type, encoding: Encoding, filter: Filter, wrap: Wrap
) -> Expr:
    """Reads the nearest pixel of an image, or blends the nearest four.

    The GPU's own filter would blend encoded values, ignore alpha, and spoil 16-bit pixels even at their
    centres. So this decodes four pixels and blends those, or just one where that gives the same.
    """
    size = size_of(image)
    position = place * size

    def decode(pixel: Expr) -> Expr:
        return loaded(pixel, type) if encoding == "plain" else decoded(pixel, encoding)

    def wrapping(value: Callable[[Wrap], Expr]) -> Expr:
        """A mirrored picture stays so on a tiling canvas, since that is how it is made to tile."""
        return select(tiling(), value("repeat"), value(wrap)) if wrap == "clamp" else value(wrap)

    def at(cell: Expr) -> Expr:
        return decode(fetch(image, wrapping(partial(wrapped, cell, size))))

    blended = nearest = at(floor(position))
    if filter == "linear" and nearest.type not in ("bool", "int"):
        # Within rounding error of a pixel's centre is on it, so that moves by whole pixels are exact.
        slack = size * 2.0**-21
        corner = floor(position - 0.5 + slack)
        t = position - 0.5 - corner
        t *= step(slack, t)
        weigh, unweigh = (premultiply, unpremultiply) if nearest.type == "color" else (lift, lift)
        rows = [mix(weigh(at(corner + (0, y))), weigh(at(corner + (1, y))), t.x) for y in (0, 1)]  # noqa: RUF005
        blended = select(pixel_art(), nearest, unweigh(mix(rows[0], rows[1], t.y)))
    if image._op in (Op.TEXTURE, Op.REPEAT):  # The host never reads these, so the GPU can do the wrapping.
        beside = decode(wrapping(partial(sample, image, position * (1 / size), "nearest")))
        blended = select(build(Op.ON_GRID, "bool", (position,)), beside, blended)
    return select(_on_pixel(position), decode(fetch(image, position)), blended)


def wrapped(cell: Expr, size: Expr, wrap: Wrap) -> Expr:
    """Applies a wrap mode to whole pixel coordinates."""
    if wrap != "clamp":
        period = size if wrap == "repeat" else size * 2
        cell -= period * floor((cell + 0.5) / period)
        if wrap == "mirror":
            cell = minimum(cell, period - 1 - cell)
    return clamp(cell, 0, size - 1)


def _on_pixel(position: Expr) -> Expr:
    """Whether a position turns out, once every `bind` is known, to be the very pixel being shaded."""
    return build(Op.ON_PIXEL, "bool", (position,))


def is_unwarped() -> Expr:
    """A condition that is a constant in the shader. It is true only if no warp has moved `uv`."""
    return _on_pixel(uv() * canvas())


def inside(place: Expr) -> Expr:
    """Whether a place lies within 0 to 1 both ways."""
    return reduce(Expr.__and__, (apply(Op.AT_MOST, abs(part - 0.5), 0.5) for part in split(place)))


def clear_in_padding(picture: Expr) -> Expr:
    """Makes a clamped picture transparent in the canvas's padding."""
    in_padding = (dot(margin(), 1) > 0) & ~tiling() & ~IN_WORLD & ~inside(uv())
    return select(in_padding, convert((0, 0, 0, 0), picture.type), picture)


def stored(value: Expr) -> Expr:
    """Pads any field to the vec4 that an image stores. `loaded` is the inverse."""
    return vector(value, *[0] * (4 - WIDTH[value.type]))


def loaded(pixel: Expr, type: Type) -> Expr:
    return convert(components(pixel, range(WIDTH[type])), type)


def filterable(value: Expr) -> Expr:
    """Returns a field as a vec4 that can be blended: a colour premultiplied, and anything else padded."""
    return premultiply(value) if value.type == "color" else stored(value)


def rasterize(field: Value, size: Value | None = None, format: RasterFormat = "rgba32f") -> Expr:
    """A field drawn into an image that covers the canvas and its padding. Colours are premultiplied."""
    return raster(Draw(filterable(lift(field))), size=size, format=format)


def buffered(
    field: Value,
    size: Value | None = None,
    format: Format = "rgba32f",
    filter: Filter = "linear",
    wrap: Wrap | None = None,
) -> Expr:
    """The same field, drawn once into an image, so that reading it in many places is cheap.

    Unless a `wrap` is given, it wraps as the field does.
    """
    expr = lift(field)
    image, place = rasterize(expr, size, format), to_image(uv())
    position = place * size_of(image)
    edges = wrapping_of(expr) if wrap is None else Wrapping(wrap)
    nearest = edges.sample(image, place, "nearest")
    is_hard = filter == "nearest" or expr.type in ("bool", "int")
    filtered = nearest if is_hard else edges.sample_area(image, place)
    pixel = select(_on_pixel(position), fetch(image, position), select(pixel_art(), nearest, filtered))
    pixel = edges.mark(pixel)
    return unpremultiply(pixel) if expr.type == "color" else as_normal(loaded(pixel, expr.type), expr)


def averaged_if_shrunk(field: Expr) -> Expr:
    """The same field. If a later node shrinks it, it is drawn at the canvas's size first, and then averaged.

    Use it for a result that is not linear in the images that it reads, such as a threshold of a distance.
    """
    if not field._free <= FLAT_VARIABLES:
        return field
    edges, image = wrapping_of(field), rasterize(field)
    place = edges.without_padding(to_image(uv()))

    def read(wrap: Wrap) -> Expr:
        return area_read(field, image, place, TARGET_PIXEL, AreaRead("plain", wrap, "formula"))

    averaged = edges.mark(edges.choose(read))
    return rgba(averaged.rgb) if field.type == "color" and field.a is lift(1) else averaged
