"""Ambient occlusion, baked into the vertex colours from depth maps taken all round the model."""

from dataclasses import replace

import numpy as np

from wanderer.lofting import Surface, unit

_VIEWS, _CELL, _CELLS = 160, 0.014, 256
_SHADOW = np.array([0.5, 0.34, 0.42])
"""What full occlusion multiplies by: warm, since grey would make the cloth look dirty."""


def _directions() -> np.ndarray:
    """A Fibonacci spiral over the sphere."""
    y = 1 - (2 * np.arange(_VIEWS) + 1) / _VIEWS
    angle, level = np.arange(_VIEWS) * np.pi * (3 - np.sqrt(5)), np.sqrt(1 - y * y)
    return np.column_stack([level * np.cos(angle), y, level * np.sin(angle)])


def _cell(points: np.ndarray, view: np.ndarray) -> np.ndarray:
    across = unit(np.cross(view, (0, 1, 0)))
    x, y = (np.floor(points @ axis / _CELL).astype(int) % _CELLS for axis in (across, np.cross(view, across)))
    return y * _CELLS + x


def baked(model: Surface) -> Surface:
    grid = np.array([(a, b, 6 - a - b) for a in range(7) for b in range(7 - a)]) / 6
    dust = np.einsum("sk,tkx->tsx", grid, model.points[model.triangles]).reshape(-1, 3)
    probes = model.points + model.normals * 1.2 * _CELL
    seen, total = np.zeros(len(probes)), np.zeros(len(probes))
    for view in _directions():
        nearest = np.full(_CELLS**2, -np.inf)
        np.maximum.at(nearest, _cell(dust, view), dust @ view)
        weight = np.maximum(model.normals @ view, 0)
        seen += weight * (nearest[_cell(probes, view)] < probes @ view + _CELL)
        total += weight
    hidden = np.clip(1.15 * (1 - seen / np.maximum(total, 1e-9)) - 0.1, 0, 1) * model.exposure
    return replace(model, colors=model.colors * (1 + (_SHADOW - 1) * hidden[:, None]))
