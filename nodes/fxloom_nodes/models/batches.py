"""A model's pieces gathered into few meshes, once for each reading of its file.

Vertices are stored where the file's rest pose puts them, so a model that is not posed costs no more than any
other mesh, and nodes that work on the arrays see its true shape. The joints' matrices make up for that.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from fxloom.node import Mesh
from fxloom_nodes.models.formats.data import Floats, Geometry, Model, Primitive, Rig, Surface
from fxloom_nodes.models.formats.transforms import joint_matrices, placed
from fxloom_nodes.scene3d.mesh_arrays import Array, chunks, frozen
from fxloom_nodes.scene3d.meshes import part_of

_Layout = tuple[int, bool, bool, int]


@dataclass(frozen=True, eq=False)
class DrawBatch:
    """The pieces that one draw can take.

    Besides a part's usual attributes, its mesh has `piece`, an index of `names`; `joints_0`, `weights_0` and
    so on, in fours; and with morphs `morphed`: where the vertex's entries of `offsets` start, and how many.
    """

    mesh: Mesh
    names: tuple[tuple[str, ...], ...]
    surface: Surface
    radius: float
    resting: bool
    """Whether the vertices are in the rest pose. A skin that was bound in another one has to be posed."""
    offsets: Floats | None
    """Pairs of rows: the position's offset and the morph's number, then the normal's."""


@dataclass(frozen=True, eq=False)
class Batches:
    batches: tuple[DrawBatch, ...]
    skeleton: Rig
    """The model's rig, with the joints that these meshes number."""
    low: tuple[float, ...]
    high: tuple[float, ...]
    radius: float
    """From the middle of the box to the farthest vertex."""


_known: WeakKeyDictionary[Model, Batches] = WeakKeyDictionary()


def batches_of(model: Model) -> Batches:
    if model not in _known:
        with np.errstate(all="ignore"):
            _known[model] = _gathered(model)
    return _known[model]


def _gathered(model: Model) -> Batches:
    rig, groups = model.rig, defaultdict[_Layout, list[tuple[Primitive, bool]]](list)
    matrices = joint_matrices(rig, rig.rest)
    numbers: dict[tuple[int, bytes], int] = {}
    points: list[Floats] = [] if model.pieces else [np.zeros((1, 3))]
    for piece in model.pieces:
        joints, weights = piece.geometry.joints, piece.geometry.weights
        assert joints is not None and weights is not None
        used = np.unique(joints[weights > 0])
        base = matrices[used[0]]
        if not np.isfinite(base).all() or np.linalg.cond(base[:3, :3]) > 1e6:  # Hidden by a scale of 0.
            base = np.eye(4)
        renumbered = [numbers.setdefault((joint, base.tobytes()), len(numbers)) for joint in used.tolist()]
        geometry = replace(
            _rebased(piece, base),
            joints=np.array(renumbered, np.float32)[np.searchsorted(used, joints).clip(max=len(used) - 1)],
            weights=weights,
        )
        at_rest = np.nan_to_num(placed(piece, matrices, rig.morph_weights).positions).clip(-1e9, 1e9)
        resting = bool(abs(at_rest - geometry.positions).max() <= 1e-4 * np.ptp(at_rest, axis=0).max())
        layout = id(piece.surface), geometry.tangents is None, geometry.second_uvs is None, joints.shape[1]
        groups[layout].append((replace(piece, geometry=geometry), resting))
        points.append(at_rest)
    originals = [joint for joint, _ in numbers]
    bases = np.reshape([np.frombuffer(base) for _, base in numbers], (-1, 4, 4))
    binds = rig.joint_binds[originals] @ np.linalg.inv(bases)
    low = np.array([each.min(axis=0) for each in points], float).min(axis=0)
    high = np.array([each.max(axis=0) for each in points], float).max(axis=0)
    distances = (
        np.linalg.norm(each[some] - (low + high) / 2, axis=1) for each in points for some in chunks(len(each))
    )
    radius = max(float(each.max()) for each in distances)
    del points
    return Batches(
        tuple(_batch([piece for piece, _ in group], all(at for _, at in group)) for group in groups.values()),
        replace(rig, joint_nodes=rig.joint_nodes[originals], joint_binds=binds),
        tuple(low.tolist()),
        tuple(high.tolist()),
        radius,
    )


def _rebased(piece: Primitive, base: Floats) -> Geometry:
    """Its vertices and its morphs' offsets, moved by one matrix."""
    given, linear = piece.geometry, base[:3, :3]
    rigid = replace(given, joints=np.zeros((1, 1), int), morph_positions=None)
    moved = placed(replace(piece, geometry=rigid, morphs=()), base[None], ())
    if given.morph_positions is None or given.morph_normals is None or given.normals is None:
        return moved
    inverse = np.linalg.inv(linear)
    stretch = np.linalg.norm(given.normals @ inverse, axis=1)[:, None, None]
    offsets, turns = given.morph_positions @ linear.T, given.morph_normals @ inverse / stretch
    return replace(moved, morph_positions=offsets, morph_normals=turns)


def _batch(pieces: Sequence[Primitive], resting: bool) -> DrawBatch:
    shapes = [piece.geometry for piece in pieces]
    counts = [len(shape.positions) for shape in shapes]

    def joined(name: str, absent: Sequence[float] = ()) -> Any:
        arrays = [getattr(shape, name) for shape in shapes]
        if all(array is None for array in arrays):
            return None
        pairs = zip(arrays, counts, strict=True)
        return _stacked([np.tile(absent, (count, 1)) if array is None else array for array, count in pairs])

    joints, weights = joined("joints"), joined("weights")
    others = {"color": joined("colors", (1, 1, 1, 1)), "second_texcoord": joined("second_uvs")}
    others["piece"] = frozen(np.repeat(np.arange(len(pieces), dtype=np.float32), counts))
    for index, start in enumerate(range(0, joints.shape[1], 4)):
        others[f"joints_{index}"] = joints[:, start : start + 4]
        others[f"weights_{index}"] = weights[:, start : start + 4]
    moving, rows = (np.concatenate(each) for each in zip(*map(_offsets, pieces), strict=True))
    if len(rows):
        others["morphed"] = np.column_stack([2 * (np.cumsum(moving) - moving), moving])
    starts = (np.cumsum(counts) - counts).tolist()
    mesh = part_of(
        _stacked(
            [
                shape.triangles + start if start else shape.triangles
                for shape, start in zip(shapes, starts, strict=True)
            ]
        ),
        joined("positions"),
        joined("normals"),
        joined("uvs", (0, 0)),
        joined("tangents"),
        **{name: values for name, values in others.items() if values is not None},
    ).mesh
    radius = float(np.linalg.norm(np.ptp(mesh.attributes["position"], axis=0).astype(float))) / 2
    names = tuple(piece.names for piece in pieces)
    return DrawBatch(mesh, names, pieces[0].surface, radius, resting, rows if len(rows) else None)


def _stacked(arrays: Sequence[Array]) -> Array:
    """A single array is shared with the model, not copied."""
    return frozen(np.vstack(arrays) if len(arrays) > 1 else arrays[0])


def _offsets(piece: Primitive) -> tuple[Floats, Floats]:
    """How many morphs move each vertex, and their rows. Of a face's dozens, few move any one vertex."""
    moves, turns = piece.geometry.morph_positions, piece.geometry.morph_normals
    if moves is None or turns is None:
        return np.zeros(len(piece.geometry.positions), np.float32), np.zeros((0, 4), np.float32)
    matters = moves.any(axis=2) | (abs(turns) > 1e-5).any(axis=2)
    rows = np.zeros((np.count_nonzero(matters), 2, 4), np.float32)
    rows[:, 0, :3], rows[:, 1, :3] = moves[matters], turns[matters]
    rows[:, 0, 3] = np.array(piece.morphs)[np.nonzero(matters)[1]]
    return matters.sum(axis=1).astype(float), rows.reshape(-1, 4)
