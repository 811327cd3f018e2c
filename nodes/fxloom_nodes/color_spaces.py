"""HSV and Oklab."""

from fxloom.node import (
    Expr,
    clamp,
    dot,
    fract,
    maximum,
    minimum,
    nonzero,
    power,
    select,
    shared,
    sign,
    vector,
)

# Björn Ottosson, "A perceptual color space for image processing" (2020).
_RGB_TO_LMS = (
    (0.4122214708, 0.5363325363, 0.0514459929),
    (0.2119034982, 0.6806995451, 0.1073969566),
    (0.0883024619, 0.2817188376, 0.6299787005),
)
_LMS_TO_LAB = (
    (0.2104542553, 0.7936177850, -0.0040720468),
    (1.9779984951, -2.4285922050, 0.4505937099),
    (0.0259040371, 0.7827717662, -0.8086757660),
)
_LAB_TO_LMS = (
    (1.0, 0.3963377774, 0.2158037573),
    (1.0, -0.1055613458, -0.0638541728),
    (1.0, -0.0894841775, -1.2914855480),
)
_LMS_TO_RGB = (
    (4.0767416621, -3.3077115913, 0.2309699292),
    (-1.2684380046, 2.6097574011, -0.3413193965),
    (-0.0041960863, -0.7034186147, 1.7076147010),
)


def times(rows: tuple[tuple[float, float, float], ...], column: Expr) -> Expr:
    return vector(*(dot(row, column) for row in rows))


@shared
def to_oklab(linear: Expr) -> Expr:
    cones = times(_RGB_TO_LMS, linear)
    return times(_LMS_TO_LAB, sign(cones) * power(maximum(abs(cones), 1e-30), 1 / 3))


@shared
def from_oklab(lab: Expr) -> Expr:
    roots = times(_LAB_TO_LMS, lab)
    return times(_LMS_TO_RGB, roots * roots * roots)


@shared
def to_hsv(rgb: Expr) -> Expr:
    """Hue in turns, from red."""
    r, g, b = rgb.r, rgb.g, rgb.b
    value = maximum(r, g, b)
    chroma = value - minimum(r, g, b)
    sixths = select(r >= value, g - b, select(g >= value, b - r + 2 * chroma, r - g + 4 * chroma))
    return vector(fract(sixths / nonzero(6 * chroma)), select(value > 0, chroma / nonzero(value), 0), value)


@shared
def from_hsv(hsv: Expr) -> Expr:
    pure = clamp(abs(fract(hsv.x + vector(0, 2 / 3, 1 / 3)) * 6 - 3) - 1)
    return hsv.z * (1 + hsv.y * (pure - 1))
