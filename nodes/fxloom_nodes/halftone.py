"""Printing screens."""

from fxloom.node import (
    Color,
    Float,
    canvas,
    coverage,
    ddx,
    ddy,
    dot,
    fract,
    from_srgb,
    length,
    maximum,
    minimum,
    mix,
    node,
    pixel,
    port,
    rgba,
    sqrt,
    to_srgb,
)


@node("Stylize", synonyms=("dots", "comic", "ben-day", "screen tone"))
def halftone(
    color: Color = port("#ffffff"),
    scale: Float = port(0.02, 0.001, 0.1),
    radius: Float = port(0.3, 0, 0.75),
    darken: Float = port(0.5, 0, 1),
) -> Color:
    """Print round dots on a grid that is fixed to the screen.

    A cell is `scale` times the canvas's width, and `radius` is in cells. Inside a dot, the encoded colour is
    multiplied by `darken`.
    """
    cells = pixel() / maximum(scale * canvas().x, 1e-3)
    width = sqrt((dot(ddx(cells), ddx(cells)) + dot(ddy(cells), ddy(cells))) / 2)
    # A dot smaller than a pixel fades out, where its antialiased rim alone would leave a speck.
    ink = coverage(length(fract(cells) - 0.5) - radius, width) * minimum(
        maximum(radius, 0) * 2 / maximum(width, 1e-12), 1
    )
    return rgba(from_srgb(to_srgb(color) * mix(1, darken, ink)), color.a)
