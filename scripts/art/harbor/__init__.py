"""What stands on and round the gallery's island, in metres, with the sea at y = 0.

The parts `crag` (the lighthouse on its rocks), `hamlet` and `isles` (far away) are in their places. `boat`,
`flower` and `gull` are at the origin.
"""

import numpy as np
from gltf import Buffer, binary

from harbor import buildings, wildlife
from harbor.solids import Solid, boulder, joined

CRAG, CRAG_TOP = np.array([6.2, -2.6]), 2.9
# Each is x, z, radius and top.
_SEA_STACKS = [
    *[(12.4, 0.6, 0.95, 2.1), (13.5, 1.5, 0.55, 0.7), (11.3, 2.2, 0.45, 0.35), (15.5, -9, 1.2, 3.2)],
    *[
        (-15, -8, 1.5, 3.9),
        (-13.2, -7, 0.9, 1.5),
        (-17, -7.2, 0.7, 0.8),
        (-8.9, 9.3, 0.85, 0.75),
        (-7.8, 10, 0.42, 0.25),
    ],
]
_SHORE_ROCKS = [
    (-9.2, 2.6, 0.9, 1.3),
    (-8.3, 3.7, 0.55, 0.75),
    (-10.2, 3.4, 0.45, 0.45),
    (-2.6, 6.4, 0.3, 0.5),
]
_ISLES = [
    (-62, -150, 15, 13),
    (-100, -170, 9, 6),
    (118, -210, 22, 17),
    (22, -260, 12, 7),
    (-190, -60, 25, 16),
]
_ISLES += [(190, 40, 20, 14), (60, 220, 24, 13), (-120, 170, 18, 15)]


def _rocks(rng: np.random.Generator, rocks: list[tuple[float, float, float, float]]) -> list[Solid]:
    return [boulder(rng, (x, z), radius, -1.2 - radius, top) for x, z, radius, top in rocks]


def _crag(rng: np.random.Generator) -> Solid:
    columns = [(*CRAG, 2.3, CRAG_TOP)]
    for count, reach, radius, top in ((8, 1.8, 1.15, 2.6), (11, 2.9, 0.9, 1.6), (9, 3.8, 0.6, 0.6)):
        for angle in (np.arange(count) + rng.uniform(0, 0.6, count)) * 2 * np.pi / count:
            spot = CRAG + reach * np.array([np.cos(angle), np.sin(angle)])
            columns.append((*spot, radius * rng.uniform(0.8, 1.15), top + rng.uniform(-0.5, 0.4)))
    tower = buildings.lighthouse().at((CRAG[0], CRAG_TOP, CRAG[1]))
    return joined(tower, *_rocks(rng, columns + _SEA_STACKS))


def _isles(rng: np.random.Generator) -> Solid:
    peaks = []
    for x, z, radius, top in _ISLES:
        for share in (1, 0.8, 0.62, 0.5, 0.4, 0.3, 0.22, 0.15):
            away = rng.normal(0, radius * 0.9 * (1.05 - share), 2)
            peaks.append(
                boulder(rng, (x + away[0], z + away[1]), radius * (0.22 + 0.2 * share), -2, top * share)
            )
    far = joined(*peaks)
    return far.tinted("#3d6a9c", np.full(len(far.points), 0.72))


def build() -> bytes:
    """The whole GLB file."""
    rng, buffer = np.random.default_rng(5), Buffer()
    parts = {
        "crag": _crag(rng),
        "hamlet": joined(
            buildings.cottage().at((-0.4, 1.45, -2.6), 14),
            buildings.jetty(rng).at((3.6, 0, 5.4), 32),
            *_rocks(rng, _SHORE_ROCKS),
        ),
        "boat": buildings.boat(),
        "isles": _isles(rng),
        "flower": wildlife.flower(),
        "gull": wildlife.gull(),
    }
    meshes = [
        {"name": name, "primitives": [buffer.primitive(s.points, s.normals, s.colors, s.triangles)]}
        for name, s in parts.items()
    ]
    nodes = [{"name": name, "mesh": index} for index, name in enumerate(parts)]
    return binary(buffer, "paint", scenes=[{"nodes": list(range(len(nodes)))}], nodes=nodes, meshes=meshes)
