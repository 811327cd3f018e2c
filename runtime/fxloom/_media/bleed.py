"""Spreads colour into transparent pixels, so that filtering with straight alpha shows no fringe."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def bleed_colors(pixels: NDArray[Any]) -> NDArray[Any]:
    """Give each pixel of alpha 0 the mean colour of its visible neighbours, or else of a wider area.

    The wider areas are for mip levels. No visible pixel and no alpha changes.
    """
    visible = pixels[..., 3] > 0
    if visible.all() or not visible.any():
        return pixels
    weighed = np.where(visible[..., None], pixels, 0).astype(np.float32)
    weighed[..., 3] = visible
    colors = _filled(weighed)[..., :3]
    result = pixels.copy()
    rounded = colors if pixels.dtype.kind == "f" else colors + 0.5
    np.copyto(result[..., :3], rounded, casting="unsafe", where=~visible[..., None])
    return result


def _filled(sums: NDArray[np.float32]) -> NDArray[np.float32]:
    """Return the mean colour around each pixel, given colour sums with their counts in the last channel.

    Pixels with no visible neighbour are filled from a copy of half the size.
    """
    height, width, _ = sums.shape
    padded = np.pad(sums, ((1, 1), (1, 1), (0, 0)))
    across = padded[:, :-2] + padded[:, 1:-1] + padded[:, 2:]
    near = across[:-2] + across[1:-1] + across[2:]
    known = near[..., 3:] > 0
    means: NDArray[np.float32] = near / np.maximum(near[..., 3:], 1)
    if known.all():
        return means
    quarters = (padded[y : height + y : 2, x : width + x : 2] for y in (1, 2) for x in (1, 2))
    wider = _filled(sum(quarters, np.zeros((), np.float32)))
    return np.where(known, means, wider.repeat(2, 0).repeat(2, 1)[:height, :width])
