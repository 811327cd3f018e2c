"""The work that every contender is given. Its numbers are those of the graphs in `graphs/`.

One value of each picture changes with the time, so that no frame is the one before.
"""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

HERE = Path(__file__).parent
Pixels = NDArray[Any]


class Job(NamedTuple):
    kind: str
    """`grade`, `clouds`, `bloom` or `reaction`."""
    size: tuple[int, int]
    folder: str
    """It holds the inputs, and takes the pictures to compare."""
    sigma: float = 0

    def load(self, name: str) -> Pixels:
        return np.load(Path(self.folder, f"{name}.npy"))


class Contender(ABC):
    @abstractmethod
    def draw(self, frame: int) -> None:
        """Make a frame, and wait until it is finished. Frames come in order, from 1."""

    @abstractmethod
    def read(self) -> Pixels:
        """That frame in memory, top row first: sRGB bytes, or for `reaction` two floats a cell."""

    def frame(self, frame: int) -> None:
        """What is compared: a picture drawn and in memory, or the steps of a frame finished."""
        self.draw(frame)
        self.read()


FPS = 30


def stops(frame: int) -> float:
    return 0.8 + 0.01 * frame / FPS


def coverage(frame: int) -> float:
    return 0.5 + 0.01 * frame / FPS


def threshold(frame: int) -> float:
    return 0.5 + 0.01 * frame / FPS


# The grade, in the order of its steps.
BALANCE = (1.08, 1.0, 0.9)
LINEAR_MIXER = ((0.9, 0.08, 0.02), (0.05, 0.9, 0.05), (0.02, 0.08, 0.9))
LUMINANCE, DRAIN = (0.2126, 0.7152, 0.0722), -0.25
VIGNETTE = (0.6, 0.35, 0.75)
"""Its amount, radius and softness."""
FLARE = (0.004, 0.003, 0.006)
LEVELS = (0.03, 0.85, 1.15)
"""Black, white and gamma."""
SRGB_MIXER = ((1.05, -0.03, -0.02), (-0.02, 1.04, -0.02), (0.0, -0.05, 1.05))
BRIGHTNESS, CONTRAST_SLOPE = 0.02, float(np.tan(1.12 * np.pi / 4))
FADE = 0.03
BLUE_RANGE = (0.05, 0.95)


def linear_matrix() -> Pixels:
    """Steps 2 to 4 as one."""
    saturation = (1 - DRAIN) * np.eye(3) + DRAIN * np.array([LUMINANCE] * 3)
    return saturation @ LINEAR_MIXER @ np.diag(BALANCE)


def encoded_matrix() -> tuple[Pixels, float]:
    """Steps 9 to 11 as one, with its offset. Nothing may then lie below `FADE`."""
    keep = 1 - 2 * FADE
    offset = ((BRIGHTNESS - 0.5) * CONTRAST_SLOPE + 0.5) * keep + FADE
    return np.array(SRGB_MIXER) * CONTRAST_SLOPE * keep, offset


# The clouds.
WARP, DETAIL_SHARE, SOFTNESS = 0.15, 0.32, 0.25


class Fractal(NamedTuple):
    scale: float
    octaves: int
    seed: int
    gain: float


PUSH_X, PUSH_Y = Fractal(3, 3, 1001, 0.4), Fractal(3, 3, 2001, 0.4)
SHAPE, DETAIL = Fractal(3, 3, 1, 0.5), Fractal(9, 6, 3001, 0.58)


class Octave(NamedTuple):
    cells: tuple[int, int]
    shift: tuple[float, float]
    key: int
    weight: float


def octaves(fractal: Fractal, size: tuple[int, int]) -> list[Octave]:
    """The lattices of tiling gradient noise. The pictures can agree only if the hash is the same."""
    key, found = scramble(scramble(fractal.seed + 0x9E3779B9)), []
    total = sum(fractal.gain**index for index in range(fractal.octaves))
    for index in range(fractal.octaves):
        rows = fractal.scale * 2**index
        cells = max(int(rows * size[0] / size[1] + 0.5), 1), int(rows + 0.5)
        shift = ((key >> 16) + 0.5) / 2**16, ((key & 0xFFFF) + 0.5) / 2**16
        found.append(Octave(cells, shift, key, fractal.gain**index / total))
        key = scramble(key)
    return found


def scramble(bits: Any) -> Any:
    bits = (bits ^ bits >> 16) * 0x7FEB352D & 0xFFFFFFFF
    bits = (bits ^ bits >> 15) * 0x846CA68B & 0xFFFFFFFF
    return bits ^ bits >> 16


def cloud_edge(frame: int) -> float:
    return 0.8 - 0.83 * coverage(frame)


# The bloom.
KNEE, INTENSITY = 0.3, 1.4

# Gray and Scott's reaction.
STEPS = 20
"""In a frame."""
FEED, KILL, DIFFUSION, RATE = 0.046, 0.0605, (0.3, 0.15), 2
