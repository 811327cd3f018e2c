"""A model as any of its file formats gives it: y up, in metres, with uv (0, 0) at the top left."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fxloom.node import Filter, FxloomError, Wrap

Floats = NDArray[np.floating[Any]]
Indices = NDArray[np.integer[Any]]

MAX_TRIANGLES = 20_000_000
MAX_MORPHED = 30_000_000
"""Vertices times morph targets: about what one texture holds."""
TRANSLATION, ROTATION, SCALE = range(3)


def require(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise FxloomError(f"it has {count:,} {what}; the limit is {limit:,}")


def require_finite(what: str, *arrays: ArrayLike) -> None:
    """As the 32-bit floats that a GPU takes."""
    if not all((np.abs(numbers) <= np.finfo(np.float32).max).all() for numbers in arrays):
        raise damaged(f"{what} holds NaN or infinity")


def damaged(reason: str) -> FxloomError:
    return FxloomError(f"the file is damaged ({reason})")


@dataclass(frozen=True)
class ModelTexture:
    name: str
    content: bytes = field(repr=False)
    """The picture's file, not yet decoded."""
    wrap: tuple[Wrap, Wrap] = ("repeat", "repeat")
    filter: Filter = "linear"
    uv_set: int = 0
    transform: tuple[tuple[float, ...], ...] = ((1, 0, 0), (0, 1, 0))
    """Two rows that take (u, v, 1) to the place to read."""
    channel: int = 0
    """Where one number is wanted of it."""
    ignore_metadata: bool = False
    """Whether the picture's colour profile and EXIF orientation are to be ignored, as glTF requires."""


@dataclass(frozen=True)
class Surface:
    """A metal-roughness material. Colours are linear, and each texture multiplies the value of its name."""

    name: str = ""
    color: tuple[float, ...] = (0.8, 0.8, 0.8, 1)
    metallic: float = 0
    roughness: float = 0.7
    emission: tuple[float, ...] = (0, 0, 0)
    alpha: Literal["opaque", "cutout", "blend"] = "opaque"
    cutoff: float = 0.5
    two_sided: bool = True
    unlit: bool = False
    normal_strength: float = 1
    textures: Mapping[str, ModelTexture] = field(default_factory=dict)
    """By use: color, opacity, metallic, roughness, emission, normal and bump."""


PLAIN, PAINTED = Surface(), Surface(color=(1, 1, 1, 1))
"""For a mesh with no material, without and with colours on its vertices."""


@dataclass(frozen=True, eq=False)
class Geometry:
    """Triangles, counter-clockwise from the front, and a row of each other array for each vertex."""

    triangles: Indices
    positions: Floats
    normals: Floats | None = None
    tangents: Floats | None = None
    """xyz, and the bitangent's sign."""
    uvs: Floats | None = None
    second_uvs: Floats | None = None
    colors: Floats | None = None
    joints: Indices | None = None
    weights: Floats | None = None
    morph_positions: Floats | None = None
    """Offsets, as (vertices, targets, 3)."""
    morph_normals: Floats | None = None


@dataclass(frozen=True, eq=False)
class Primitive:
    """What one node of the file draws with one material."""

    names: tuple[str, ...]
    """Its own, then others that it answers to, such as its mesh's."""
    surface: Surface
    geometry: Geometry
    """Before any joint or morph moves it. A piece with no skin has its node as its one joint."""
    morphs: tuple[int, ...] = ()
    """Which of the rig's morphs each of its targets is."""


@dataclass(frozen=True, eq=False)
class Track:
    """Keys to blend linearly, four numbers each. A time given twice is a jump."""

    times: Floats
    values: Floats


@dataclass(frozen=True, eq=False)
class AnimationClip:
    name: str
    duration: float
    nodes: Mapping[tuple[int, int], Track]
    """By node and one of TRANSLATION, ROTATION and SCALE."""
    morphs: Mapping[int, Track]


@dataclass(frozen=True, eq=False)
class Rig:
    """All that can move a model."""

    names: tuple[str, ...]
    parents: Indices
    """Of each node, or -1."""
    rest: Floats
    """Each node's translation, rotation (a quaternion, w last) and scale, as (nodes, 3, 4)."""
    joint_nodes: Indices
    joint_binds: Floats
    """For each joint, the matrix from its geometry's space to its node's."""
    morph_names: tuple[str, ...] = ()
    morph_weights: tuple[float, ...] = ()
    clips: tuple[AnimationClip, ...] = ()


@dataclass(frozen=True, eq=False)
class Model:
    pieces: tuple[Primitive, ...]
    rig: Rig
    notices: tuple[str, ...] = ()
