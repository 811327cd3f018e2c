"""What filters share: keeping a field in an image, and reading the pixels around this one."""

from collections.abc import Callable

from fxloom.node import (
    Expr,
    Format,
    Value,
    Wrap,
    Wrapping,
    as_normal,
    clamp,
    fetch,
    fract,
    lift,
    maximum,
    rasterize,
    resolution,
    rgba,
    sample,
    select,
    size_of,
    split,
    to_image,
    unpremultiply,
    uv,
    vector,
)

AXES = ((1, 0), (-1, 0), (0, 1), (0, -1))
AROUND = (*AXES, (1, 1), (-1, 1), (1, -1), (-1, -1))
_CLAMPED = Wrapping()
_FORMATS: dict[str, Format] = {"float": "r32f", "vec2": "rg32f"}


def format_for(field: Expr) -> Format:
    """The smallest format that loses nothing of a field."""
    return _FORMATS.get(field.type, "rgba32f")


def keep(field: Expr) -> Expr:
    """A field as an image, in that format. Colours are premultiplied."""
    return rasterize(field, format=format_for(field))


def here() -> Expr:
    """This place in real pixels, from the top left of the padding."""
    return to_image(uv()) * resolution()


def nearby(image: Expr, offset: Value, edges: Wrapping = _CLAMPED) -> Expr:
    """What an image of the picture's size holds some real pixels to the right and down."""
    return edges.mark(edges.sample(image, (here() + offset) / resolution()))


def as_field(pixel: Expr, like: Expr) -> Expr:
    """A pixel that was filtered from `keep(like)`, as the type of that field."""
    if like.type != "color":
        return as_normal(vector(*split(pixel)[: len(split(like))]), like)
    return rgba(pixel.rgb) if like.a is lift(1) else unpremultiply(pixel)


def read_back(image: Expr, position: Expr, nearest: Value, wrap: Wrap = "clamp") -> Expr:
    """The pixel at a position in pixels. On a centre it is exact, which the GPU's filter is not."""
    off_center = abs(fract(position) - 0.5)
    exact = (maximum(off_center.x, off_center.y) < 4e-3) | nearest
    size = size_of(image)
    filtered = sample(image, position / size, wrap=wrap)
    return select(exact, fetch(image, clamp(position, 0.5, size - 0.5)), filtered)


def read_here(image: Expr, nearest: Value, edges: Wrapping = _CLAMPED) -> Expr:
    """`read_back` at this place, from an image of the picture's size. Past its edges it wraps."""

    def read(wrap: Wrap) -> Expr:
        position = here() if wrap == "clamp" else to_image(edges.fold(uv())) * resolution()
        return read_back(image, position, nearest, wrap)

    return edges.mark(edges.choose(read))


def slopes(at: Callable[[int, int], Expr]) -> tuple[Expr, Expr]:
    """How much `at(x, y)` rises in a step of x, and of y. Scharr's weights favour no direction."""
    weights = {-1: 3 / 32, 0: 10 / 32, 1: 3 / 32}
    across = sum((weight * (at(1, y) - at(-1, y)) for y, weight in weights.items()), lift(0))
    down = sum((weight * (at(x, 1) - at(x, -1)) for x, weight in weights.items()), lift(0))
    return across, down
