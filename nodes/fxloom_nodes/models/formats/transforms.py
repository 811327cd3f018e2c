"""A rig's transforms as matrices, and the rest pose that they give."""

import numpy as np

from fxloom_nodes.models.formats.data import (
    ROTATION,
    SCALE,
    TRANSLATION,
    Floats,
    Geometry,
    Indices,
    Primitive,
    Rig,
)


def unit(vectors: Floats) -> Floats:
    """At length 1. Zero stays zero."""
    scaled: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-30)
    return scaled


def composed(transforms: Floats) -> Floats:
    """Matrices, from rows of `Rig.rest`."""
    rotations = unit(transforms[:, ROTATION])
    axis, w = rotations[:, None, :3], rotations[:, None, 3:]
    turned = np.eye(3) + 2 * np.cross(axis, np.cross(axis, np.eye(3)) + w * np.eye(3))
    matrices = np.tile(np.eye(4), (len(transforms), 1, 1))
    matrices[:, :3, :3] = turned.swapaxes(1, 2) * transforms[:, SCALE, None, :3]
    matrices[:, :3, 3] = transforms[:, TRANSLATION, :3]
    return matrices


def decomposed(matrix: Floats) -> tuple[Floats, Floats]:
    """Two rows of `Rig.rest`, a parent's and a child's, whose product is the matrix even if it shears."""
    outer, scale, inner = np.linalg.svd(matrix[:3, :3])
    for turn in (outer.T, inner):  # A mirror goes into the scale, since a quaternion cannot hold one.
        if np.linalg.det(turn) < 0:
            turn[0] *= -1
            scale[0] *= -1
    return (
        np.array([[*matrix[:3, 3], 0], _quaternion(outer), [*scale, 0]]),
        np.array([[0, 0, 0, 0], _quaternion(inner), [1, 1, 1, 0]]),
    )


def _quaternion(turn: Floats) -> Floats:
    """Each row of `products` is the quaternion times one of its own parts. The longest is the most exact."""
    trace, skew = np.trace(turn), turn - turn.T
    products = np.empty((4, 4))
    products[:3, :3] = turn + turn.T + (1 - trace) * np.eye(3)
    products[3] = products[:, 3] = skew[2, 1], skew[0, 2], skew[1, 0], 1 + trace
    return unit(products[products.diagonal().argmax()])


def ancestry(parents: Indices, nodes: Indices) -> Indices:
    """For each node a row: itself, its parent and so on, and past the root -1."""
    levels = [nodes]
    while (above := np.where(levels[-1] < 0, -1, parents[levels[-1]])).max(initial=-1) >= 0:
        levels.append(above)
    return np.stack(levels, axis=1)


def joint_matrices(rig: Rig, transforms: Floats) -> Floats:
    """From each joint's geometry to the model's space, with the nodes at these transforms."""
    local, matrices = np.concatenate([composed(transforms), [np.eye(4)]]), rig.joint_binds
    for level in ancestry(rig.parents, rig.joint_nodes).T:
        matrices = local[level] @ matrices
    return matrices


def placed(piece: Primitive, joints: Floats, morph_weights: tuple[float, ...]) -> Geometry:
    """A piece as its morphs and the matrices of its joints leave it."""
    given = piece.geometry
    positions, normals, tangents = given.positions, given.normals, given.tangents
    assert normals is not None and given.joints is not None and given.weights is not None
    amounts = np.array([morph_weights[index] for index in piece.morphs], np.float32)
    if given.morph_positions is not None and given.morph_normals is not None and amounts.any():
        positions = positions + amounts @ given.morph_positions
        normals = normals + amounts @ given.morph_normals
    rows = joints[:, :3].astype(np.float32)
    if given.joints.min() == given.joints.max():
        matrices = rows[given.joints[0, :1]]
    else:
        shares = zip(given.joints.T, given.weights.T, strict=True)
        matrices = np.asarray(sum(rows[joint] * weight[:, None, None] for joint, weight in shares))
    if np.array_equal(matrices, np.eye(4)[None, :3]) and normals is given.normals:  # Spares copying them.
        return Geometry(
            given.triangles, positions, normals, tangents, given.uvs, given.second_uvs, given.colors
        )
    linear = matrices[:, :, :3]
    cofactors = np.cross(linear[:, [1, 2, 0]], linear[:, [2, 0, 1]])
    hand = -1 if np.median(np.sum(cofactors[:, 0] * linear[:, 0], axis=1)) < 0 else 1
    if tangents is not None:
        tangents = np.column_stack([unit(_applied(linear, tangents[:, :3])), tangents[:, 3] * hand])
    return Geometry(
        given.triangles[:, ::hand],
        _applied(linear, positions) + matrices[:, :, 3],
        unit(_applied(cofactors, normals)) * hand,
        tangents,
        given.uvs,
        given.second_uvs,
        given.colors,
    )


def _applied(matrices: Floats, vectors: Floats) -> Floats:
    return vectors @ matrices[0].T if len(matrices) == 1 else (matrices @ vectors[:, :, None])[:, :, 0]
