"""The model that stands in where no file is named: a skittle, with a clip and a morph to try."""

from functools import cache

import numpy as np

from fxloom_nodes.models.formats.building import RigBuilder
from fxloom_nodes.models.formats.data import (
    ROTATION,
    AnimationClip,
    Floats,
    Geometry,
    Model,
    Primitive,
    Surface,
)
from fxloom_nodes.models.formats.geometry import bound, completed, taken
from fxloom_nodes.models.formats.tracks import track
from fxloom_nodes.models.formats.transforms import unit

_RINGS, _SIDES = 25, 17
_BAND = slice(13, 15)


@cache
def skittle() -> Model:
    builder, lowered = RigBuilder(), np.eye(4)
    lowered[1, 3] = -0.4
    base = builder.node("base", -1, [(0, 0, 0), (0, 0, 0, 1), (1, 1, 1)])
    neck = builder.node("neck", base, [(0, 0.4, 0), (0, 0, 0, 1), (1, 1, 1)])
    joints, morphs = (
        np.array([builder.joint(base), builder.joint(neck, lowered)]),
        (builder.morph("plump", 0),),
    )
    whole = _turned()
    rings = whole.triangles.reshape(_RINGS - 1, -1, 3)
    parts = (
        ("body", Surface("ivory", (0.85, 0.8, 0.7, 1), roughness=0.4), np.delete(rings, _BAND, axis=0)),
        ("band", Surface("red", (0.7, 0.06, 0.04, 1), roughness=0.4), rings[_BAND]),
    )
    everyone = np.arange(len(whole.positions))
    pieces = tuple(
        Primitive((name,), surface, bound(completed(taken(whole, everyone, faces)), joints, base), morphs)
        for name, surface, faces in parts
    )
    times = np.linspace(0, 2, 17)
    halves = 0.25 * np.sin(times * np.pi)
    turns = track(
        times, np.column_stack([0 * times, 0 * times, np.sin(halves), np.cos(halves)]), rotation=True
    )
    return Model(pieces, builder.rig([AnimationClip("sway", 2, {(neck, ROTATION): turns}, {})]))


def _turned() -> Geometry:
    up, around = np.meshgrid(np.linspace(0, 1, _RINGS), np.linspace(0, 1, _SIDES), indexing="ij")
    height = (1 - np.cos(up * np.pi)) / 2
    radius = abs(np.sin(up * np.pi)) ** 0.7 * (0.17 + 0.075 * np.cos((height - 0.2) * 7))
    outward = np.dstack([np.sin(around * 2 * np.pi), 0 * up, np.cos(around * 2 * np.pi)])

    def rows(across: Floats, upward: Floats) -> Floats:
        vectors: Floats = outward * across[..., None] + upward[..., None] * np.array([0, 1, 0])
        return vectors.reshape(-1, 3)

    corner = np.arange(_RINGS * _SIDES).reshape(_RINGS, _SIDES)[:-1, :-1, None]
    bent = np.clip(height * 2.5 - 0.5, 0, 1).ravel()
    return Geometry(
        (corner + np.array([0, 1, _SIDES + 1, 0, _SIDES + 1, _SIDES])).reshape(-1, 3),
        rows(radius, height),
        unit(rows(np.gradient(height, axis=0), -np.gradient(radius, axis=0))),
        uvs=np.column_stack([around.ravel(), 1 - height.ravel()]),
        joints=np.tile([0, 1], (len(bent), 1)),
        weights=np.column_stack([1 - bent, bent]),
        morph_positions=rows(radius * 0.6 * (1 - height), 0 * up)[:, None],
        morph_normals=np.zeros((len(bent), 1, 3)),
    )
