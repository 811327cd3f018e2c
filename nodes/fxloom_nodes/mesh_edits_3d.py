"""Changing 3D meshes: moving, joining, subdividing, new normals, and levels of detail."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from fxloom.node import Float, FxloomError, Mesh, Vec3, clamp, maximum, mix, node, port
from fxloom_nodes.mesh_arrays import Array, summed, unit
from fxloom_nodes.meshes_3d import SCREEN_SIZE, Mesh3D, Part
from fxloom_nodes.model_files.data import MAX_TRIANGLES
from fxloom_nodes.primitives_3d import box_3d, counted, sphere_3d
from fxloom_nodes.transforms_3d import Transform

_HULL_POINTS = 2048
_LEVEL_TINTS = ((1, 0.1, 0.08), (1, 0.75, 0.05), (0.08, 0.3, 1), (0.6, 0.1, 1))


@node("Mesh", synonyms=("move mesh", "rotate mesh", "scale mesh", "translate"))
def transform_3d(
    mesh: Mesh3D | None,
    position: Vec3 = port((0, 0, 0), -10, 10),
    rotation: Vec3 = port((0, 0, 0), -180, 180),
    scale: Vec3 = port((1, 1, 1), 0, 4),
) -> Mesh3D:
    """Scale a mesh, turn it about z, x and y in that order, and move it. With no mesh, a box."""
    transform = Transform.of(position, rotation, scale)
    return (mesh or box_3d()).with_each(lambda part: part.moved(transform))


@node("Mesh", synonyms=("join", "combine meshes", "union"))
def merge_meshes(meshes: list[Mesh3D] = port([])) -> Mesh3D:
    """Several meshes as one. Each keeps its parts and their materials."""
    return Mesh3D(tuple(part for mesh in meshes for part in mesh.parts))


@node("Mesh", synonyms=("tessellate", "refine", "smooth mesh", "subsurf"))
def subdivide(mesh: Mesh3D | None, levels: int = port(2, 0, 6), roundness: float = port(0, 0, 1)) -> Mesh3D:
    """Cut each triangle in four, `levels` times, so that an offset has vertices to move.

    At a `roundness` of 0 the shape stays as it is, and at 1 new vertices bulge to follow the normals.
    """
    mesh = mesh or box_3d()
    count = sum(len(part.mesh.triangles) for part in mesh.parts) * 4 ** counted(levels, "levels", 0, 12)
    if count > MAX_TRIANGLES:
        raise FxloomError(f"the mesh would have {count:,} triangles; the limit is {MAX_TRIANGLES:,}")

    def finer(part: Part) -> Part:
        for _ in range(levels):
            part = replace(part, mesh=_quartered(part.mesh, part.discrete, min(max(roundness, 0), 1)))
        return part

    return mesh.with_each(finer)


@lru_cache(16)
def _quartered(mesh: Mesh, discrete: frozenset[str], roundness: float) -> Mesh:
    points, corners = mesh.attributes["position"], mesh.triangles.astype(np.int64)
    following = np.roll(corners, -1, axis=1)
    keys = np.minimum(corners, following) * len(points) + np.maximum(corners, following)
    edges, middles = np.unique(keys, return_inverse=True)
    first, second = np.divmod(edges, len(points))
    (a, b, c), (ab, bc, ca) = corners.T, middles.reshape(-1, 3).T + len(points)
    # Chosen by place and not by number, so that both sides of a seam follow the same joints.
    leader = np.where(np.sign(points[first] - points[second]) @ (4, 2, 1) < 0, first, second)
    new = {
        name: values[leader] if name in discrete else (values[first] + values[second]) / 2
        for name, values in mesh.attributes.items()
    }
    if roundness:
        # The middle of a curved edge (Vlachos and others, "Curved PN triangles", 2001). Vertices in one
        # place share their normals here, or a hard edge would open.
        places = np.unique(points.round(5), axis=0, return_inverse=True)[1].ravel()
        normals = unit(summed(places, mesh.attributes["normal"], len(points)))[places]
        for start, end in ((first, second), (second, first)):
            rise = ((points[end] - points[start]) * normals[start]).sum(axis=1, keepdims=True)
            new["position"] -= normals[start] * rise * (roundness / 8)
    new["normal"] = unit(new["normal"])
    triangles = np.column_stack([a, ab, ca, ab, b, bc, ca, bc, c, ab, bc, ca]).reshape(-1, 3)
    return Mesh(triangles, **{name: np.vstack([mesh.attributes[name], new[name]]) for name in new})


@node("Mesh", synonyms=("transfer normals", "foliage normals", "spherical normals", "soft normals"))
def hull_normals(
    mesh: Mesh3D | None,
    hull: Mesh3D | None,
    softness: float = port(0.3, 0.02, 1),
    amount: float = port(1, 0, 1),
) -> Mesh3D:
    """Give a mesh the normals of a smooth hull round it, so that many leaves shade as one soft volume.

    With no `hull`, one is made by blurring the mesh itself. With one, each vertex takes the normals
    of the hull near it. `softness` is the width of the blur, as a share of the size. Both meshes are taken as
    they were built or loaded, before any node has sized, moved or posed them.
    """
    mesh = mesh or box_3d(cells=4)
    sources = tuple(part.mesh for part in (hull or mesh).parts)
    settings = hull is not None, min(max(softness, 0.01), 10), min(max(amount, 0), 1)
    return mesh.with_each(lambda part: replace(part, mesh=_wrapped(part.mesh, sources, *settings)))


def _sprinkled(meshes: tuple[Mesh, ...]) -> tuple[Array, Array]:
    """Points spread evenly by area, however the vertices crowd, and the normals there."""
    corners, normals = (
        np.vstack([mesh.attributes[name][mesh.triangles] for mesh in meshes]).astype(float)
        for name in ("position", "normal")
    )
    sides = corners[:, 1:] - corners[:, :1]
    areas = np.cumsum(np.linalg.norm(np.cross(sides[:, 0], sides[:, 1]), axis=1) + 1e-30)
    chosen = np.searchsorted(areas, (np.arange(_HULL_POINTS) + 0.5) / _HULL_POINTS * areas[-1])
    shares = np.random.default_rng(0).dirichlet((1, 1, 1), _HULL_POINTS)[..., None]
    return (corners[chosen] * shares).sum(axis=1), (normals[chosen] * shares).sum(axis=1)


@lru_cache(16)
def _wrapped(mesh: Mesh, sources: tuple[Mesh, ...], given: bool, softness: float, amount: float) -> Mesh:
    points, own = mesh.attributes["position"], mesh.attributes["normal"]
    if not (len(points) and any(source.triangles.size for source in sources)):
        return mesh
    (anchors, pointing), found = _sprinkled(sources), []
    width = max(softness * float(np.ptp(anchors, axis=0).max()), 1e-9) / 2
    for some in np.array_split(points.astype(float), len(points) // 1024 + 1):
        apart = (anchors**2).sum(axis=1) - 2 * some @ anchors.T
        weights = np.exp((apart.min(axis=1, keepdims=True) - apart) / (2 * width**2))
        weights /= weights.sum(axis=1, keepdims=True)
        # The blurred cloud thins fastest straight away from the mean of its points nearby.
        # On a flat wall that is nowhere, so the way from the middle of it all counts a little too.
        outward = some - weights @ anchors + 0.12 * (some - anchors.mean(axis=0))
        found.append(weights @ pointing if given else outward)
    normals = unit(own * (1 - amount) + unit(np.vstack(found), own) * amount, own)
    return Mesh(mesh.triangles, **{**mesh.attributes, "normal": normals})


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
