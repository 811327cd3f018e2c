"""The data that every model reader returns. It is y up and in metres, with uv (0, 0) at the top left."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fxloom.node import Filter, FxloomError, Wrap

Floats = NDArray[np.floating[Any]]
Indices = NDArray[np.integer[Any]]

MAX_TRIANGLES = 20_000_000
MAX_MORPHED_VERTICES = 30_000_000
"""The limit on vertices × morph targets, which is about what one texture holds."""
TRANSLATION, ROTATION, SCALE = range(3)


def check_limit(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise FxloomError(f"it has {count:,} {what}; the limit is {limit:,}")


def check_finite(what: str, *arrays: ArrayLike) -> None:
    """Reject arrays whose values are not finite as the 32-bit floats that a GPU takes."""
    if not all((np.abs(numbers) <= np.finfo(np.float32).max).all() for numbers in arrays):
        raise damaged_file_error(f"{what} holds NaN or infinity")


def damaged_file_error(reason: str) -> FxloomError:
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
    """A 2×3 matrix that maps (u, v, 1) to the texture coordinate."""
    channel: int = 0
    """The channel to read, if the material needs only one number."""
    ignore_metadata: bool = False
    """Whether the picture's colour profile and EXIF orientation are to be ignored, as glTF requires."""


@dataclass(frozen=True)
class ModelMaterial:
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
    occlusion_strength: float = 1
    textures: Mapping[str, ModelTexture] = field(default_factory=dict)
    """The textures by use: color, opacity, metallic, roughness, emission, occlusion, normal and bump."""


DEFAULT_MATERIAL, VERTEX_COLOR_MATERIAL = ModelMaterial(), ModelMaterial(color=(1, 1, 1, 1))
"""The materials of a mesh that has none, without and with vertex colours."""


@dataclass(frozen=True, eq=False)
class Geometry:
    """An indexed triangle mesh with counter-clockwise front faces. Each attribute has one row per vertex."""

    triangles: Indices
    positions: Floats
    normals: Floats | None = None
    tangents: Floats | None = None
    """The tangent is in xyz, and the bitangent's sign in w."""
    uvs: Floats | None = None
    second_uvs: Floats | None = None
    colors: Floats | None = None
    joints: Indices | None = None
    weights: Floats | None = None
    morph_positions: Floats | None = None
    """The position offsets, with the shape (vertices, targets, 3)."""
    morph_normals: Floats | None = None


@dataclass(frozen=True, eq=False)
class ModelPrimitive:
    """The geometry that one node of the file draws with one material."""

    names: tuple[str, ...]
    """Its own name, followed by other names that select it, such as its mesh's."""
    material: ModelMaterial
    geometry: Geometry
    """The geometry before skinning and morphing. Without a skin, its node is its only joint."""
    morphs: tuple[int, ...] = ()
    """The index in the rig of each of its morph targets."""


@dataclass(frozen=True, eq=False)
class Track:
    """Keyframes of four numbers each, for linear interpolation. A repeated time makes a jump."""

    times: Floats
    values: Floats


@dataclass(frozen=True, eq=False)
class AnimationClip:
    name: str
    duration: float
    nodes: Mapping[tuple[int, int], Track]
    """The tracks, by node index and one of TRANSLATION, ROTATION and SCALE."""
    morphs: Mapping[int, Track]


@dataclass(frozen=True, eq=False)
class Rig:
    """A model's node hierarchy, joints, morphs and animation clips."""

    names: tuple[str, ...]
    parents: Indices
    """The index of each node's parent, or -1 for a root."""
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
    primitives: tuple[ModelPrimitive, ...]
    rig: Rig
    notices: tuple[str, ...] = ()
