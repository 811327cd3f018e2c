"""Motion blur: a frame is the mean of several pictures, drawn while its shutter is open.

The shutter opens at the frame's time. One that opened earlier would need the time before 0, which state does
not have, and would mix the previous frame of a video or a flipbook into this one.
"""

from collections.abc import Iterable
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fxloom._base import srgb
from fxloom._base.errors import UsageError
from fxloom._media.write import quantized

DEFAULT_SAMPLES, MAX_SAMPLES = 16, 1024
_ALPHA_FLOOR = 2.0**-30
"""Keeps the colour of a pixel that is transparent throughout."""


class Shutter(NamedTuple):
    seconds: float
    samples: int

    def times(self, opening: float) -> list[float]:
        return [opening + self.seconds * (index + 0.5) / self.samples for index in range(self.samples)]


def shutter_for(share: object, samples: object, fps: float) -> Shutter | None:
    """Return the shutter that is open for a share of each frame, or None for no blur."""
    if not (isinstance(share, Real) and 0 <= float(share) <= 1):
        raise UsageError(
            f"motion blur is the share of a frame for which the shutter is open, from 0 to 1, not {share!r}"
        )
    if not (isinstance(samples, Integral) and 2 <= int(samples) <= MAX_SAMPLES):
        raise UsageError(f"motion blur takes 2 to {MAX_SAMPLES:,} samples, not {samples!r}")
    return Shutter(float(share) / fps, int(samples)) if share else None


def averaged(samples: Iterable[NDArray[Any]], color: bool, depth: int | None) -> tuple[NDArray[Any], bool]:
    """Return the mean of float pictures as a file of this depth stores it, and whether it was finite.

    Colours are weighted by alpha. They are clipped only afterwards, so a bright spark leaves a bright streak.
    """
    total: Any = np.float32(0)
    count, most_alpha = 0, total
    with np.errstate(all="ignore"):  # A graph may make NaN, and gets its notice elsewhere.
        for pixels in samples:
            if color:
                alpha = pixels[..., 3:].clip(0, 1)
                pixels = np.concatenate([pixels[..., :3] * (alpha + np.float32(_ALPHA_FLOOR)), alpha], axis=2)
                most_alpha = np.maximum(most_alpha, alpha)
            total, count = total + pixels, count + 1
        mean = total / np.float32(count)
        if color and depth:
            # Clipping would turn a bright colour of low alpha grey. More alpha keeps its light and its hue.
            needed = mean[..., :3].max(axis=2, keepdims=True)
            mean[..., 3:] = np.maximum(mean[..., 3:], np.minimum(needed, most_alpha))
        if color:
            mean[..., :3] /= mean[..., 3:] + np.float32(_ALPHA_FLOOR)
        finite = bool(np.isfinite(mean).all())
        if depth is None:
            return mean, finite
        if color:
            mean[..., :3] = srgb.encoded(mean[..., :3])
    return quantized(mean, depth), finite
