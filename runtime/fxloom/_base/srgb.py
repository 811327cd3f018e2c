"""The sRGB curve (IEC 61966-2-1) for numbers and arrays. `_ir/color.py` has it for shaders."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray


def encoded(linear: ArrayLike) -> NDArray[Any]:
    light = np.asarray(linear)
    return np.asarray(
        np.where(light <= 0.0031308, 12.92 * light, 1.055 * np.maximum(light, 0) ** (1 / 2.4) - 0.055)
    )


def decoded(levels: ArrayLike) -> NDArray[Any]:
    """Convert encoded values, in which white is 1, to linear light."""
    level = np.asarray(levels)
    return np.asarray(
        np.where(level <= 0.04045, level / 12.92, ((np.maximum(level, 0) + 0.055) / 1.055) ** 2.4)
    )
