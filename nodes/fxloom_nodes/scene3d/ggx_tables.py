"""The two small tables that image-based lighting needs of the GGX distribution. NumPy computes them once."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
BRDF_SIDE = 32


def _masking(n_dot_l: Floats, n_dot_v: Floats | float, alpha_squared: Floats | float) -> Floats:
    """Smith's height-correlated visibility is a half over this."""
    of_view, of_light = (
        np.sqrt(each**2 * (1 - alpha_squared) + alpha_squared) for each in (n_dot_v, n_dot_l)
    )
    return np.asarray(n_dot_l * of_view + n_dot_v * of_light)


@cache
def brdf_table() -> Floats:
    """Return what a surface reflects of uniform white light, as red × F0 + green.

    Columns are √(N·V) and rows are roughness, both from 0 to 1. It is the second factor of the split sum
    (Karis, "Real shading in Unreal Engine 4", 2013).
    """
    steps, index = np.linspace(0, 1, BRDF_SIDE), np.arange(512)
    alpha_squared, n_dot_v = steps[:, None, None] ** 4, np.maximum(steps**2, 1e-3)[:, None]
    # Half vectors in proportion to the distribution, on a golden spiral.
    share, turn = (index + 0.5) / len(index), index * np.pi * (3 - np.sqrt(5))
    n_dot_h = np.sqrt((1 - share) / (1 + (alpha_squared - 1) * share))
    v_dot_h = np.sqrt((1 - n_dot_v**2) * np.maximum(1 - n_dot_h**2, 0)) * np.cos(turn) + n_dot_v * n_dot_h
    n_dot_l = np.maximum(2 * v_dot_h * n_dot_h - n_dot_v, 0)
    masking = _masking(n_dot_l, n_dot_v, alpha_squared)
    weight, grazing = 2 * n_dot_l * v_dot_h / (np.maximum(masking, 1e-12) * n_dot_h), (1 - v_dot_h) ** 5
    table = np.zeros((BRDF_SIDE, BRDF_SIDE, 4))
    table[..., 0], table[..., 1] = (weight * (1 - grazing)).mean(axis=2), (weight * grazing).mean(axis=2)
    return table


def lobe_weights(lobes: Sequence[Callable[[Floats], Floats]], roughness: float) -> Floats:
    """Return the weights with which some lobes best add up to the GGX lobe of a surface seen head on.

    A lobe is a function of the angle from its axis. The weights are positive and sum to 1. They are found by
    expectation maximization, which fits the faint tail as closely as the peak.
    """
    angle = np.geomspace(1e-4, np.pi / 2, 256, endpoint=False)
    area = np.sin(angle) * angle
    alpha_squared = max(roughness, 0.01) ** 4
    n_dot_l, spread = np.cos(angle), np.cos(angle / 2) ** 2 * (alpha_squared - 1) + 1
    wanted = area * n_dot_l / (spread**2 * _masking(n_dot_l, 1, alpha_squared))
    shapes = np.array([area * lobe(angle) for lobe in lobes])
    shapes /= shapes.sum(axis=1, keepdims=True)
    weights = np.full(len(lobes), 1 / len(lobes))
    for _ in range(200):
        weights *= shapes @ (wanted / (weights @ shapes)) / wanted.sum()
    return weights
