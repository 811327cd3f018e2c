"""Masks: choosing the parts of a picture that an effect applies to."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from fxloom.node import (
    Bool,
    Field,
    Int,
    bind,
    convert,
    dot,
    inspect_pictures,
    node,
    port,
    step,
    to_srgb,
    vector,
)

_THRESHOLD = 0.1


@node("Mask", synonyms=("id map", "regions"))
def region_mask(mask: Field = port(0), alpha: Bool = port(False)) -> Int:
    """Which of 8 regions a mask marks here: 1 for red, plus 2 for green, plus 4 for blue.

    A channel counts from 0.1 up, in the file's stored values, and the mask is never filtered. With `alpha`
    on, that adds 8, for 16 regions.
    """
    inspect_pictures(mask, _soft_edges)
    nearest = bind(mask, pixel_art=True)
    stored = vector(to_srgb(nearest), nearest.a) if mask.type == "color" else convert(nearest, "vec4")
    return convert(dot(step(_THRESHOLD, stored), vector(1, 2, 4, 8 * alpha)), "int")


def _soft_edges(pixels: NDArray[Any]) -> str | None:
    """A soft pixel lies strictly between its two neighbours, which are on either side of the threshold."""
    threshold = _THRESHOLD * (1 if pixels.dtype.kind == "f" else np.iinfo(pixels.dtype).max)
    soft = np.zeros(pixels.shape[:2], bool)
    for channel in range(3):
        plane = np.ascontiguousarray(pixels[..., channel])
        for values, marks in ((plane, soft), (plane.T, soft.T)):
            low, high = np.minimum(values[:-2], values[2:]), np.maximum(values[:-2], values[2:])
            marks[1:-1] |= (
                (low < values[1:-1]) & (values[1:-1] < high) & (low < threshold) & (high >= threshold)
            )
    if count := np.count_nonzero(soft):
        return (
            f"the mask has soft edges ({count:,} pixels), and its rim may fall in the wrong region; "
            "paint it without antialiasing and save it as PNG"
        )
    return None
