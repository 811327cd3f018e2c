"""Size limits, which are checked before anything is allocated."""

from fxloom._base.errors import FxloomError

NODES = 10_000
GROUP_DEPTH = 64
GRAPH_BYTES = 64_000_000
JSON_DEPTH = 100
STEPS = 1_000_000
ROUNDS = 4096
"""Of a repeat, times those of the repeats around it."""
KEYFRAMES = 10_000
EVENTS = 1_000_000
TAKE_BYTES = 128_000_000
TEXTURE_BYTES = 2**30
SIDE = 16_384
TRIANGLES = 20_000_000
MASK_ASPECT = 0.01
"""How far a mask's aspect ratio may differ from its picture's, as a fraction."""


def require(value: float, limit: int, what: str) -> None:
    """Refuse a `value` above `limit`. `what` has a `{}` where the value goes."""
    if not value <= limit:
        shown = f"{value:,.0f}" if value < 1e30 else "more than 1e30"
        raise FxloomError(f"{what.replace('{}', shown, 1)}; the limit is {limit:,}")


def require_texture(width: float, height: float, pixel_bytes: int, side: int = SIDE) -> None:
    """Refuse a picture or render target that is too long or too large."""
    require(width, side, "the picture is {} pixels wide")
    require(height, side, "the picture is {} pixels high")
    size = f"{width:.0f}x{height:.0f}"
    require(width * height * pixel_bytes, TEXTURE_BYTES, f"a {size} texture takes {{}} bytes")
