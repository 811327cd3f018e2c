"""Nodes that change 3D meshes: transform, merge, subdivide, replace normals, and levels of detail."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache

import numpy as np

from fxloom.node import Float, FxloomError, Mesh, Vec3, clamp, hints, maximum, mix, node, port
from fxloom_nodes.scene3d.mesh_arrays import (
    Array,
    at_corners,
    chunks,
    read_only,
    sum_by_index,
    triangle_areas,
    unit,
)
from fxloom_nodes.scene3d.meshes import SCREEN_SIZE, Mesh3D
from fxloom_nodes.scene3d.primitives import box_3d, check_count, check_triangle_count, sphere_3d
from fxloom_nodes.scene3d.transforms import Transform

_HULL_POINTS = 2048
_LEVEL_TINTS = ((1, 0.1, 0.08), (1, 0.75, 0.05), (0.08, 0.3, 1), (0.6, 0.1, 1))


@node("Mesh", synonyms=("move mesh", "rotate mesh", "scale mesh", "translate"), hints=[hints.Gizmo("mesh")])
def transform_3d(
    mesh: Mesh3D | None,
    position: Vec3 = port((0, 0, 0), -10, 10),
    rotation: Vec3 = port((0, 0, 0), -180, 180),
    scale: Vec3 = port((1, 1, 1), 0, 4),
) -> Mesh3D:
    """Scale a mesh, rotate it about z, x and y in that order, and move it. With no mesh, a box.

    A negative scale mirrors it.
    """
    transform = Transform.of(position, rotation, scale)
    return (mesh or box_3d()).with_each(lambda part: part.transformed(transform))


@node("Mesh", synonyms=("join", "combine meshes", "union"))
def merge_meshes(meshes: list[Mesh3D] = port([])) -> Mesh3D:
    """Several meshes as one. Each keeps its parts and their materials."""
    return Mesh3D(tuple(part for mesh in meshes for part in mesh.parts))


@node("Mesh", synonyms=("tessellate", "refine", "smooth mesh", "subsurf"))
def subdivide(mesh: Mesh3D | None, levels: int = port(2, 0, 6), roundness: float = port(0, 0, 1)) -> Mesh3D:
    """Cut each triangle in four, `levels` times, so that an offset has vertices to move.

    At a `roundness` of 0 the shape stays as it is, and at 1 new vertices bulge to follow the normals.
    On a torus, ring, arc, cone or spiral, they always lie on the true curved surface.
    """
    mesh = mesh or box_3d()
    check_triangle_count(
        sum(len(part.mesh.triangles) for part in mesh.parts) * 4 ** check_count(levels, "levels", 0, 12)
    )
    bulge = min(max(roundness, 0), 1)
    return mesh.with_each(
        lambda part: replace(part, mesh=_subdivided(part.mesh, part.discrete, levels, bulge))
    )


@lru_cache(16)
def _subdivided(mesh: Mesh, discrete: frozenset[str], levels: int, roundness: float) -> Mesh:
    triangles, attributes = mesh.triangles, dict(mesh.attributes)
    for _ in range(levels):
        normals = _shared_normals(attributes) if roundness else None
        triangles, edges = _split_in_four(triangles, count := len(attributes["position"]))
        for name, rows in attributes.items():
            attributes[name] = np.empty((count + len(edges), rows.shape[1]), np.float32)
            attributes[name][:count] = rows
        for chunk in chunks(len(edges)):
            middles = _edge_midpoints(
                attributes, *np.divmod(edges[chunk], count), discrete, normals, roundness
            )
            for name, rows in middles.items():
                attributes[name][count:][chunk] = rows
    return Mesh(read_only(triangles), **{name: read_only(rows) for name, rows in attributes.items()})


def _split_in_four(triangles: Array, count: int) -> tuple[Array, Array]:
    """Split each triangle in four, and return the new triangles and the edge of each new vertex.

    An edge is encoded as its lower index × `count` + its higher index.
    """

    def edges_of(indices: Array) -> Array:
        following = np.roll(indices, -1, axis=1).astype(np.int64)
        return np.asarray(np.minimum(indices, following) * count + np.maximum(indices, following))

    edges = np.empty(triangles.shape, np.int64)
    for chunk in chunks(len(triangles)):
        edges[chunk] = edges_of(triangles[chunk])
    (ordered := edges.ravel()).sort()
    distinct = np.concatenate([ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]])
    del edges, ordered
    quarters = np.empty((len(triangles), 12), np.uint32)
    for chunk in chunks(len(triangles)):
        (a, b, c) = triangles[chunk].T
        (ab, bc, ca) = np.searchsorted(distinct, edges_of(triangles[chunk])).T + count
        quarters[chunk] = np.column_stack([a, ab, ca, ab, b, bc, ca, bc, c, ab, bc, ca])
    return quarters.reshape(-1, 3), distinct


def _shared_normals(attributes: Mapping[str, Array]) -> Array:
    """Average the normals of vertices at the same position, so that a hard edge does not crack open."""
    groups = np.unique(attributes["position"].round(5), axis=0, return_inverse=True)[1].ravel()
    return unit(sum_by_index(groups, attributes["normal"], len(groups))).astype(np.float32)[groups]


def _edge_midpoints(
    attributes: Mapping[str, Array],
    first: Array,
    second: Array,
    discrete: frozenset[str],
    normals: Array | None,
    roundness: float,
) -> dict[str, Array]:
    points = attributes["position"]
    # Choose by position and not by index, so that both sides of a seam follow the same joints.
    leader = np.where(np.sign(points[first] - points[second]) @ (4, 2, 1) < 0, first, second)
    new = {
        name: values[leader] if name in discrete else (values[first] + values[second]) / 2
        for name, values in attributes.items()
    }
    if normals is not None:
        # The middle of a curved edge (Vlachos and others, "Curved PN triangles", 2001).
        for start, end in ((first, second), (second, first)):
            rise = ((points[end] - points[start]) * normals[start]).sum(axis=1, keepdims=True)
            new["position"] -= normals[start] * rise * (roundness / 8)
    return {**new, "normal": unit(new["normal"])}


@node("Mesh", synonyms=("transfer normals", "foliage normals", "spherical normals", "soft normals"))
def hull_normals(
    mesh: Mesh3D | None,
    hull: Mesh3D | None,
    softness: float = port(0.3, 0.02, 1),
    amount: float = port(1, 0, 1),
) -> Mesh3D:
    """Give a mesh the normals of a smooth hull around it, so that many leaves shade as one soft volume.

    With no `hull`, one is made by blurring the mesh itself. With one, each vertex takes the normals of the
    hull near it. `softness` is the width of the blur, as a fraction of the size. Both meshes are taken as
    they were built or loaded, before any node has sized, moved or posed them.
    """
    mesh = mesh or box_3d(cells=4)
    sources = tuple(part.mesh for part in (hull or mesh).parts)
    settings = hull is not None, min(max(softness, 0.01), 10), min(max(amount, 0), 1)
    return mesh.with_each(lambda part: replace(part, mesh=_with_hull_normals(part.mesh, sources, *settings)))


def _sample_surface(meshes: tuple[Mesh, ...]) -> tuple[Array, Array]:
    """Sample points uniformly by area, whatever the vertex density, and return them with their normals."""
    areas = np.cumsum(triangle_areas(meshes) + 1e-30)
    chosen = np.searchsorted(areas, (np.arange(_HULL_POINTS) + 0.5) / _HULL_POINTS * areas[-1])
    corners, normals = (at_corners(meshes, name, chosen) for name in ("position", "normal"))
    weights = np.random.default_rng(0).dirichlet((1, 1, 1), _HULL_POINTS)[..., None]
    return (corners * weights).sum(axis=1), (normals * weights).sum(axis=1)


@lru_cache(16)
def _with_hull_normals(
    mesh: Mesh, sources: tuple[Mesh, ...], has_hull: bool, softness: float, amount: float
) -> Mesh:
    points, original_normals = mesh.attributes["position"], mesh.attributes["normal"]
    if not (len(points) and any(source.triangles.size for source in sources)):
        return mesh
    (samples, sample_normals), normals = _sample_surface(sources), np.empty_like(original_normals)
    width = max(softness * float(np.ptp(samples, axis=0).max()), 1e-9) / 2
    for rows in chunks(len(points), 64):
        positions = points[rows].astype(float)
        apart = (samples**2).sum(axis=1) - 2 * positions @ samples.T
        weights = np.exp((apart.min(axis=1, keepdims=True) - apart) / (2 * width**2))
        weights /= weights.sum(axis=1, keepdims=True)
        # The blurred point cloud's density falls fastest directly away from the mean of the nearby points. On
        # a flat wall that vector is zero, so add a little of the direction from the whole mesh's centre.
        outward = positions - weights @ samples + 0.12 * (positions - samples.mean(axis=0))
        found = unit(weights @ sample_normals if has_hull else outward, original_normals[rows])
        normals[rows] = unit(original_normals[rows] * (1 - amount) + found * amount, original_normals[rows])
    return Mesh(mesh.triangles, **{**mesh.attributes, "normal": read_only(normals)})


@node("Mesh", synonyms=("lod", "lod group", "distance switch"))
def levels_of_detail(
    meshes: list[Mesh3D] = port([]),
    sizes: list[Float] = port([0.3, 0.1], 0, 1, uniform=True),
    tint: Float = port(0, 0, 1, uniform=True),
) -> Mesh3D:
    """Choose among meshes, from the finest to the coarsest, by how large they are on screen.

    Each is drawn while the first mesh's diagonal takes at least its entry of `sizes`, in canvas heights. A
    mesh with no entry is drawn however small; past the last entry of the last mesh, nothing is. Shadows and
    reflections follow the main camera's choice. Upstream of `scatter_3d`, each copy chooses for itself.

    `tint` shows which is drawn: it turns the levels' vertex colours red, yellow, blue and violet.
    """
    meshes = meshes or [sphere_3d(segments=segments) for segments in (48, 16, 8)]
    if len(sizes) < len(meshes) - 1:
        raise FxloomError(f"{len(meshes)} meshes need {len(meshes) - 1} sizes, and there are {len(sizes)}")
    size = 2 * maximum(0, *(part.radius for part in meshes[0].parts)) * SCREEN_SIZE
    parts = []
    for level, mesh in enumerate(meshes):
        for part in mesh.parts:
            shown = part.shown & (size >= sizes[level]) if level < len(sizes) else part.shown
            for larger in sizes[:level]:
                shown &= size < larger
            color = part.color * mix(1, _LEVEL_TINTS[level % len(_LEVEL_TINTS)], clamp(tint))
            parts.append(replace(part, shown=shown, color=color))
    return Mesh3D(tuple(parts))
