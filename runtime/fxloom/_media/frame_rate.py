"""Chooses a frame rate that preserves an animation's timing."""

import math
from collections.abc import Sequence
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

_NTSC_RATES = tuple(rate * 1000 / 1001 for rate in (24, 30, 48, 60, 120))
_COMMON_RATES = (12, 15, 24, 25, 30, 48, 50, 60, 90, 120, *_NTSC_RATES)
_SLOWEST, _FASTEST = 0.01, 1000
"""The range of frame rates that every animated format can store."""
_FASTEST_FOR_UNEVEN = 200
"""Frames of uneven length are repeated to fill a steady rate. Above this rate, their starts are rounded."""
_MILLISECOND_ERROR = 0.0016
"""Encoders that count milliseconds may round down, and guess the length of the last frame."""


def without_jitter(times: Sequence[float], fps: float) -> Sequence[float]:
    """Return evenly spaced times if they are a steady `fps`.

    Jitter would make a render skip and repeat frames.
    """
    steps = np.arange(len(times))
    return (steps / fps).tolist() if np.array_equal(np.round(np.multiply(times, fps)), steps) else times


def frame_rate(times: Sequence[float], slack: float, stated: float | None = None) -> float:
    """Return a rate at which every frame starts on a frame and the whole lasts a whole number of frames.

    `times` are the frames' starts and then the end. Each may be off by `slack`, as the file's clock is
    coarse. `stated` is the rate that the file gives, if it gives one.
    """
    rate = _best_rate(np.asarray(times, float), slack + 1e-7, stated)
    return min(rate * math.ceil(_SLOWEST / rate), _FASTEST)


def _best_rate(times: NDArray[np.float64], slack: float, stated: float | None) -> float:
    durations, seconds = np.diff(times), float(times[-1])
    average = float(Fraction(min(len(durations) / seconds, 1e9)).limit_denominator(10**6)) or 1 / seconds

    def is_steady(rate: float, tolerance: float) -> bool:
        error = times - np.arange(len(times)) / rate
        return bool((error <= tolerance).all() and (error > 2e-7 - tolerance).all())  # Halves round up.

    if stated and is_steady(stated, slack + 1e-6):
        return common_rate(stated)
    if is_steady(average, 1e-6):
        return common_rate(average)
    # A steady rate on a coarse clock, such as 30 frames a second stored as 3, 4 and 3 hundredths.
    for rate in (*_COMMON_RATES, average):
        if is_steady(rate, max(slack, _MILLISECOND_ERROR)):
            return float(rate)
    if (exact := _exact_rate(durations)) is not None:
        return exact
    # Frames held for several steps of a steady rate, again on a coarse clock.
    for rate in sorted(_COMMON_RATES, key=lambda rate: (rate != stated, round(rate), -rate)):
        steps = np.round(times * rate)
        if np.abs(times - steps / rate).max() <= slack and np.diff(steps).min() > 0:
            return float(rate)
    if stated:
        # Video whose frames jitter has their average rate. One that pauses has that of its busy parts.
        low, high = np.quantile(durations, [0.25, 0.75])
        steady = high < 1.75 * low and 1 / average <= 1.1 * high
        pace = average if steady else 1 / float(low)
        nearest = min(_COMMON_RATES, key=lambda rate: abs(math.log(rate / pace)))
        return float(nearest if abs(math.log(nearest / pace)) < 0.1 else math.ceil(pace))
    return max(round(seconds * 100), 1) / seconds


def common_rate(rate: float) -> float:
    """Undo the rounding of a common rate: Matroska stores 60000/1001 as 19001/317."""
    return float(next((common for common in _COMMON_RATES if math.isclose(common, rate, rel_tol=1e-6)), rate))


def _exact_rate(durations: NDArray[np.float64]) -> float | None:
    """Return one over the greatest common divisor of the durations, unless that is too fast."""
    divisor = Fraction(0)
    for duration in np.unique(durations.round(11)):
        fraction = Fraction(duration).limit_denominator(100_000)
        denominator = math.lcm(divisor.denominator, fraction.denominator)
        divisor = Fraction(math.gcd(int(divisor * denominator), int(fraction * denominator)), denominator)
        if divisor * _FASTEST_FOR_UNEVEN < 1:
            return None
    return float(1 / divisor)
