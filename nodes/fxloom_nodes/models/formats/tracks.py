"""Keys of any interpolation as keys to blend linearly, so that one small shader plays them all."""

import numpy as np

from fxloom_nodes.models.formats.data import Floats, Indices, Track, damaged, require, require_finite
from fxloom_nodes.models.formats.transforms import unit

_MAX_KEYS = 4_000_000
_CURVE_PARTS = 64
_WIDEST_ARC = 0.1
"""Radians between quaternions, within which a straight blend strays from the arc by under 0.002 degrees."""


def track(times: Floats, values: Floats, interpolation: str = "LINEAR", rotation: bool = False) -> Track:
    """`values` has a row for each key, or for a CUBICSPLINE three: the slope in, the value, the slope out."""
    require(len(times), _MAX_KEYS, "keys in one track")
    if not len(times) or len(values) != len(times) * (3 if interpolation == "CUBICSPLINE" else 1):
        raise damaged(f"a clip has {len(values):,} values for {len(times):,} times")
    require_finite("a clip", times, values)
    if (np.diff(times) < 0).any():
        raise damaged("a clip's keys are out of order")
    times, values = times.astype(float), np.pad(values.astype(float), ((0, 0), (0, 4 - values.shape[1])))
    if interpolation == "CUBICSPLINE":
        times, values = _hermite(times, values.reshape(-1, 3, 4))
    if rotation:
        values = _same_way_round(unit(values))
    if interpolation == "STEP":
        times, values = np.repeat(times, 2)[1:], np.repeat(values, 2, axis=0)[:-1]
    elif rotation:
        times, values = _arcs(times, values)
    if (values == values[0]).all():
        times, values = times[:1], values[:1]
    return Track(times.astype(np.float32), values.astype(np.float32))


def _divided(times: Floats, parts: Indices) -> tuple[Floats, Indices, Floats]:
    """The times with each gap cut in parts; for all but the last, its gap and its place in that."""
    gap = np.repeat(np.arange(len(parts)), parts)
    along = (np.arange(len(gap)) - (np.cumsum(parts) - parts)[gap]) / parts[gap]
    return np.append(times[gap] + np.diff(times)[gap] * along, times[-1]), gap, along[:, None]


def _hermite(times: Floats, keys: Floats) -> tuple[Floats, Floats]:
    """The glTF specification's appendix C."""
    spans = np.diff(times)
    finer, gap, t = _divided(times, np.ceil(spans * 120).clip(2, _CURVE_PARTS).astype(int))
    start, end, span = keys[gap], keys[gap + 1], spans[gap, None]
    eased = t * t * (3 - 2 * t)
    slopes = t * (1 - t) * span * ((1 - t) * start[:, 2] - t * end[:, 0])
    return finer, np.vstack([start[:, 1] * (1 - eased) + end[:, 1] * eased + slopes, keys[-1:, 1]])


def _same_way_round(turns: Floats) -> Floats:
    flips = np.where(np.sum(turns[1:] * turns[:-1], axis=1) < 0, -1, 1)
    signed: Floats = turns * np.cumprod(np.append(1, flips))[:, None]
    return signed


def _arcs(times: Floats, turns: Floats) -> tuple[Floats, Floats]:
    angles = np.maximum(np.arccos(np.sum(turns[1:] * turns[:-1], axis=1).clip(-1, 1)), 1e-6)
    finer, gap, t = _divided(times, np.ceil(angles / _WIDEST_ARC).astype(int))
    angle = angles[gap, None]
    between = unit(turns[gap] * np.sin((1 - t) * angle) + turns[gap + 1] * np.sin(t * angle))
    return finer, np.vstack([between, turns[-1:]])
