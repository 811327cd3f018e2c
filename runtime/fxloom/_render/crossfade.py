"""Blend two finished frames as `mix` would have: colours in linear light and weighed by alpha."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray


def crossfade(a: NDArray[Any], b: NDArray[Any], t: float, color: bool) -> NDArray[Any]:
    """Integer colours are sRGB-encoded, and floats are linear."""
    integer = a.dtype.kind != "f"
    full = int(np.iinfo(a.dtype).max) if integer else 1
    with np.errstate(all="ignore"):  # A graph may make NaN, and gets its notice elsewhere.
        result: NDArray[Any] = a * np.float32(1 - t) + b * np.float32(t)
        if color:
            alpha = result[..., 3:]
            share = np.where(alpha > 0, b[..., 3:] * np.float32(t) / alpha, np.float32(t))
            first, second = (_to_linear(full)[each[..., :3]] if integer else each[..., :3] for each in (a, b))
            light = first + (second - first) * share
            result[..., :3] = _to_encoded(light) * full if integer else light
    return result.round().astype(a.dtype) if integer else result


@cache
def _to_linear(full: int) -> NDArray[np.float32]:
    encoded = np.arange(full + 1) / full
    return np.where(encoded <= 0.04045, encoded / 12.92, ((encoded + 0.055) / 1.055) ** 2.4).astype(
        np.float32
    )


def _to_encoded(light: NDArray[Any]) -> NDArray[Any]:
    curved: NDArray[Any] = 1.055 * light ** (1 / 2.4) - 0.055
    np.multiply(light, 12.92, out=curved, where=light <= 0.0031308)
    return curved
