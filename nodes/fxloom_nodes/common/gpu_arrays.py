"""Arrays that the GPU computes. Each entry is one pixel of an image, in rows of a fixed length."""

from collections.abc import Callable, Sequence

from fxloom.node import (
    Attachment,
    Draw,
    Expr,
    Format,
    Value,
    ceil,
    clamp,
    fetch,
    floor,
    lift,
    log,
    loop,
    maximum,
    mod,
    raster,
    render_pass,
    select,
    to_image,
    uv,
    vector,
)

ROW_LENGTH = 512


def remainder(number: Expr, divisor: Value) -> Expr:
    """Return the remainder of whole numbers, corrected for the rounding of a GPU's division."""
    rest = mod(number, divisor)
    return rest + select(rest < 0, divisor, select(rest >= divisor, -lift(divisor), 0))


def divide_whole(number: Expr, divisor: Value) -> tuple[Expr, Expr]:
    """Return the exact quotient and remainder of whole numbers."""
    rest = remainder(number, divisor)
    return floor((number - rest) / divisor + 0.5), rest


def doublings(count: Expr) -> Expr:
    """Return how often 1 must be doubled to reach `count`, which is at most 2²⁴."""
    return clamp(ceil(log(maximum(count, 1)) / log(2) - 1e-9), 0, 24)


def first_where(count: Expr, is_reached: Callable[[Expr], Expr]) -> Expr:
    """Search for the first index below `count` from which a condition holds. If none does, give the last."""

    def halve(_: Expr, low: Expr, high: Expr) -> list[Expr]:
        middle = floor((low + high) * 0.5)
        reached = is_reached(middle)
        return [select(reached, low, middle + 1), select(reached, middle, high)]

    return loop(doublings(count), [0.0, count - 1], halve)[1]


def array_size(count: Expr) -> Expr:
    """Return the size of the image that holds `count` entries."""
    return vector(ROW_LENGTH, ceil(count / ROW_LENGTH))


def current_cell(size: Value) -> Expr:
    """Return the column and row of the pixel that is being drawn, in an image of this size."""
    return floor(to_image(uv()) * size)


def current_index(count: Expr) -> Expr:
    """Return the index of the entry that is being drawn, in a pass over an array of `count` entries."""
    cell = current_cell(array_size(count))
    return cell.y * ROW_LENGTH + cell.x


def entry_at(image: Expr, index: Expr) -> Expr:
    """Read an entry, which must be within the array."""
    return fetch(image, vector(mod(index, ROW_LENGTH), floor(index / ROW_LENGTH)) + 0.5)


def clamped_entry(image: Expr, index: Expr, count: Expr) -> Expr:
    """Read an entry of an array of `count` entries, or the nearest one that there is."""
    return entry_at(image, clamp(index, 0, maximum(count - 1, 0)))


def computed_array(count: Expr, entry: Callable[[Expr], Value], format: Format = "rgba32f") -> Expr:
    """Return the image of a function's values for the indices below `count`."""
    return raster(Draw(entry(current_index(count))), size=array_size(count), format=format)


def computed_arrays(count: Expr, entry: Callable[[Expr], Sequence[Expr]]) -> tuple[Expr, ...]:
    """As `computed_array`, for a function that gives up to four vec4s. One pass draws an image of each."""
    first, *others = values = entry(current_index(count))
    draw = Draw(first, extra_colors=others)
    return render_pass(draw, attachments=[Attachment()] * len(values), size=array_size(count)).colors
