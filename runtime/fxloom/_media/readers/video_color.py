"""The curves and primaries of HDR and wide-gamut video. The codes are those of ITU-T H.273."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from fxloom._base import srgb

_PQ, _HLG = 16, 18
_D65 = 0.3127, 0.3290
_BT709 = 0.64, 0.33, 0.30, 0.60, 0.15, 0.06, *_D65
_WIDE_PRIMARIES = {
    9: (0.708, 0.292, 0.170, 0.797, 0.131, 0.046, *_D65),  # BT.2020
    12: (0.680, 0.320, 0.265, 0.690, 0.150, 0.060, *_D65),  # Display P3
}
_REFERENCE_WHITE, _PEAK = 203, 1000
"""In cd/m², from ITU-R BT.2408."""
_KNEE = 0.5


def chromaticities(primaries: int, transfer: int) -> tuple[float, ...]:
    """Return the x and y of red, green, blue and white, or nothing if the values can be taken as sRGB."""
    return _WIDE_PRIMARIES.get(primaries, _BT709 if transfer in (_PQ, _HLG) else ())


@cache
def linear_light(transfer: int, bits: int) -> NDArray[np.float32]:
    """Return the linear light, from 0 to 1, of each stored value. HDR highlights are compressed to fit."""
    signal = np.linspace(0, 1, 2**bits)
    if transfer not in (_PQ, _HLG):
        return srgb.decoded(signal).astype(np.float32)
    light = (_pq(signal) if transfer == _PQ else _hlg(signal)) / _REFERENCE_WHITE
    # Above the knee, Reinhard's curve with a white point takes the peak to 1.
    over = np.maximum(light - _KNEE, 0) / (1 - _KNEE)
    white = (_PEAK / _REFERENCE_WHITE - _KNEE) / (1 - _KNEE)
    shoulder = np.minimum(over * (1 + over / white**2) / (1 + over), 1)
    return np.asarray(np.minimum(light, _KNEE) + (1 - _KNEE) * shoulder, np.float32)


def _pq(signal: NDArray[np.float64]) -> NDArray[np.float64]:
    """The PQ EOTF of ITU-R BT.2100, in cd/m²."""
    power = signal ** (32 / 2523)
    return 10_000 * (np.maximum(power - 107 / 128, 0) / (2413 / 128 - 2392 / 128 * power)) ** (8192 / 1305)


def _hlg(signal: NDArray[np.float64]) -> NDArray[np.float64]:
    """The HLG EOTF of ITU-R BT.2100, in cd/m², with the system gamma applied to each channel."""
    scene = np.where(
        signal <= 0.5, signal**2 / 3, (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
    )
    return _PEAK * scene**1.2
