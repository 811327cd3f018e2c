"""Random points on a mesh's surface.

A mesh's sizes, pose and copies are expressions of its attributes, so only the GPU knows its triangles. One
pass computes every vertex of every part, and another each triangle's area. A point is then found by a binary
search in the running total of the areas. Those are computed once, unless the mesh's sizes change.
"""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate
from typing import NamedTuple

from fxloom import node as fx
from fxloom.node import Attachment, Color, Draw, Expr, Int, Vec2, Vec3, bind, node, port, select, vector
from fxloom_nodes.common.array_textures import array_lookup
from fxloom_nodes.common.directions import unit_or
from fxloom_nodes.common.gpu_arrays import (
    array_size,
    clamped_entry,
    current_index,
    divide_whole,
    doublings,
    first_where,
)
from fxloom_nodes.particles.fields import ID, particle_random
from fxloom_nodes.particles.random_points import NO_POINT
from fxloom_nodes.scene3d.meshes import Mesh3D, Part
from fxloom_nodes.scene3d.primitives import sphere_3d
from fxloom_nodes.scene3d.surface import IN_VERTEX_STAGE, at
from fxloom_nodes.scene3d.transforms import UP

_SALT = 40


class MeshPointOutputs(NamedTuple):
    out: Vec3
    normal: Vec3
    uv: Vec2
    color: Color


class _Ranges:
    """Numbers the vertices or the triangles of all the instances of some parts, one part after another."""

    def __init__(self, parts: Sequence[Part], per_instance: Callable[[Part], int]) -> None:
        self._per_instance = [float(per_instance(part)) for part in parts]
        sizes = (
            count * (fx.lift(1) if part.count is None else fx.maximum(fx.convert(part.count, "float"), 0))
            for part, count in zip(parts, self._per_instance, strict=True)
        )
        *self.starts, self.total = accumulate(sizes, initial=fx.lift(0))

    def computed(self, entry: Callable[[int, Expr, Expr], Sequence[Expr]]) -> list[Callable[[Expr], Expr]]:
        """Compute `entry(part, instance, index within it)` for each, and return a reader of each vec4."""
        here, draws = current_index(self.total), []
        for part, (start, count) in enumerate(zip(self.starts, self._per_instance, strict=True)):
            first, *others = entry(part, *divide_whole(fx.maximum(here - start, 0), count))
            draws.append(Draw(first, extra_colors=others, keep=here >= start))
        attachments = [Attachment()] * (1 + len(others))
        images = fx.render_pass(*draws, attachments=attachments, size=array_size(self.total)).colors
        return [partial(clamped_entry, image, count=self.total) for image in images]


def _at_vertex(part: Part, formula: Expr, instance: Expr, vertex: Expr) -> Expr:
    # No camera is known here, so a mesh that depends on one is taken as seen from nearby.
    formula = at(formula, vector(0, 0, 0), uv=part.uv, viewer=(0, 0, 0), screen_size=1e6)
    attributes = {
        name: vector(*fx.split(array_lookup(rows, "the mesh")(vertex))[: rows.shape[1]])
        for name, rows in part.mesh.attributes.items()
        if fx.depends_on(formula, name)
    }
    return bind(formula, **attributes, **IN_VERTEX_STAGE, instance=fx.convert(instance, "int"))


def _vertex_count(part: Part) -> int:
    return len(part.mesh.attributes["position"])


def _weighted_index(count: Expr, weight: Callable[[Expr], Expr], random: Expr) -> tuple[Expr, Expr]:
    """Choose an index below `count` in proportion to its weight. Also return the sum of the weights."""
    here, size = current_index(count), array_size(count)
    # Hillis and Steele's scan: each pass adds the entry that is twice as far back as in the last.
    stride = fx.convert(fx.convert(1, "int") << fx.iteration(), "float")
    own, earlier = (clamped_entry(fx.previous(), index, count).x for index in (here, here - stride))
    weights = fx.raster(Draw(weight(here)), size=size, format="r32f")
    added = Draw(own + select(here >= stride, earlier, 0))
    sums = fx.raster(added, size=size, format="r32f", start=weights, repeat=doublings(count))
    total = clamped_entry(sums, count - 1, count).x
    return first_where(count, lambda index: clamped_entry(sums, index, count).x > total * random), total


@node("Particles", synonyms=("emit from mesh", "sample mesh", "skinned mesh emitter", "surface point"))
def point_on_mesh(mesh: Mesh3D | None, id: Int = port(ID)) -> MeshPointOutputs:
    """A random point on a mesh, with the normal, the uv and the material's colour there.

    Points are spread evenly by area, and follow the mesh's pose. Each `id` gives another point. By default it
    is the particle's id, so this is the point at which an `emitter_3d` with the same mesh gave birth to it.
    A mesh with no area emits nothing.
    """
    nowhere = MeshPointOutputs(fx.convert(NO_POINT, "vec3"), UP, vector(0, 0), fx.rgba(0, 0))
    if not (parts := [part for part in (mesh or sphere_3d()).parts if len(part.mesh.triangles)]):
        return nowhere
    vertices, triangles = _Ranges(parts, _vertex_count), _Ranges(parts, lambda part: len(part.mesh.triangles))

    def per_vertex(formulas: Callable[[Part], Sequence[Expr]]) -> list[Callable[[Expr], Expr]]:
        return vertices.computed(
            lambda index, *which: [_at_vertex(parts[index], each, *which) for each in formulas(parts[index])]
        )

    def at_rest(part: Part) -> list[Expr]:
        """A pose changes areas little. Leaving it out also keeps each id on the same spot of the skin."""
        return [vector(part.position if part.unposed_position is None else part.unposed_position, part.shown)]

    (rest,) = per_vertex(at_rest)

    def corners_and_area(index: int, instance: Expr, number: Expr) -> list[Expr]:
        own = array_lookup(parts[index].mesh.triangles.astype("f4"), "the mesh's triangles")(number).xyz
        corners = own + (vertices.starts[index] + instance * float(_vertex_count(parts[index])))
        a, b, c = map(rest, fx.split(corners))
        return [vector(corners, fx.length(fx.cross((b - a).xyz, (c - a).xyz)) * a.w)]

    (triangle_at,) = triangles.computed(corners_and_area)
    chosen, area = _weighted_index(
        triangles.total, lambda index: triangle_at(index).w, particle_random(id, _SALT)
    )
    root, across = fx.sqrt(particle_random(id, _SALT + 1)), particle_random(id, _SALT + 2)
    weights = 1 - root, root * (1 - across), root * across
    corners = list(zip(fx.split(triangle_at(chosen).xyz), weights, strict=True))
    posed = per_vertex(lambda p: [vector(p.position, p.uv.x), vector(p.normal, p.uv.y), vector(p.color)])
    position, normal, painted = (
        fx.lift(sum(read(index) * weight for index, weight in corners)) for read in posed
    )
    uv, material = vector(position.w, normal.w), vector(0, 0, 0, 0)
    for part, start in zip(parts, triangles.starts, strict=True):
        own = bind(part.material.color, uv=uv, second_texcoord=uv, **IN_VERTEX_STAGE)
        material = select(chosen >= start, vector(own), material)
    found = position.xyz, unit_or(normal.xyz, UP), uv, fx.convert(material * painted, "color")
    return MeshPointOutputs(*(select(area > 0, a, b) for a, b in zip(found, nowhere, strict=True)))
