"""A field of stars.

The canvas is a grid with about twice as many cells as stars. The cells are shuffled, and the first `count`
get a star, wholly inside. So the number is exact, no two touch, and a pixel need look only at its cell.
"""

from fxloom.node import (
    Color,
    Expr,
    Float,
    Int,
    canvas,
    ceil,
    clamp,
    convert,
    dot,
    exp,
    floor,
    fract,
    maximum,
    minimum,
    mix,
    mod,
    node,
    port,
    rgba,
    select,
    sqrt,
    uv,
    vector,
)
from fxloom_nodes.common.hashing import halves, scramble, stream, unit, whole
from fxloom_nodes.generate.noise import as_texture

_CELLS_A_STAR = 2.2
_LEAST_CELL = 4
_REACH = 3.2
"""In sigmas."""


@node("Pattern", synonyms=("starfield", "night sky", "sparkles"))
def stars(
    count: Int = port(300, 0, 2000),
    seed: Int = port(0, 0, 100),
    size: Float = port(1.1, 0.3, 4),
    warm: Color = port("#ffe2bd"),
    cool: Color = port("#c4d8ff"),
) -> Color:
    """Exactly `count` stars on transparency, apart from one another, and one in ten brighter. It tiles.

    Each is a Gaussian of about `size` canvas pixels, or less where they are crowded, in a colour between
    `warm` and `cool`. There is room for one star in every 16 pixels.
    """
    most = maximum(floor(canvas() / _LEAST_CELL), 1)
    wanted = maximum(count, 1) * _CELLS_A_STAR
    columns = clamp(ceil(sqrt(wanted * canvas().x / canvas().y)), 1, most.x)
    grid = vector(columns, clamp(ceil(wanted / columns), 1, most.y))
    pixel = fract(uv()) * canvas()
    # A cell's edges lie between pixels.
    cell = minimum(floor((floor(pixel) + 0.5) * grid / canvas()), grid - 1)
    low, high = (ceil(corner * canvas() / grid - 0.5) for corner in (cell, cell + 1))

    rank = _shuffled(cell, grid, seed)
    bits = scramble(stream(seed, 9) + whole(rank))
    luck, tint = halves(scramble(bits))
    bright = mod(rank + 0.5, 10) > 9
    room = minimum(high.x - low.x, high.y - low.y) / 2 - 0.5
    sigma = minimum(maximum(size, 0.05) * select(bright, 1.5 + 0.4 * luck, 0.7 + 0.35 * luck), room / _REACH)
    inset = floor(sigma * _REACH - 0.01) + 1
    centre = low + inset + 0.5 + floor(vector(*halves(bits)) * maximum(high - low - 2 * inset, 0))
    away = (pixel - minimum(centre, high - 1.5)) / maximum(sigma, 0.05)
    rim = exp(-0.5 * _REACH**2)
    glow = maximum(exp(-0.5 * dot(away, away)) - rim, 0) / (1 - rim)
    color = mix(warm, cool, tint)
    alpha = select(rank < count, glow * select(bright, 1, 0.4 + 0.25 * luck) * color.a, 0)
    return as_texture(rgba(color, alpha), False)


def _shuffled(cell: Expr, grid: Expr, seed: Expr) -> Expr:
    """A different number for each cell. Turning each row and each column at random is a Feistel network."""
    x, y = cell.x, cell.y
    for turn in range(4):
        side = grid.y if turn % 2 else grid.x
        moved = x + floor(unit(scramble(stream(seed, turn) + whole(y))) * side)
        x, y = y, select(moved >= side, moved - side, moved)
    return convert(y * grid.x + x, "float")
