"""Instancing: many copies of a 3D mesh in one draw, placed by fields or scattered over the ground."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from fxloom import node as fx
from fxloom.node import Expr, Float, Int, Mesh, Vec2, Vec3, hints, instance, node, port, select, vector
from fxloom_nodes.common.hashing import random_float, random_pair, scramble, seed_key, to_uint
from fxloom_nodes.scene3d.mesh_arrays import read_only
from fxloom_nodes.scene3d.meshes import SLOT, Mesh3D, Part
from fxloom_nodes.scene3d.primitives import blade_3d, box_3d
from fxloom_nodes.scene3d.surface import at
from fxloom_nodes.scene3d.transforms import Transform, clamp_world, on_ground, rotate_about

_BATCH_VERTICES = 1024
"""Software OpenGL is slow with small instances, so each one holds copies of up to this many vertices."""
_TRIES = 64
_TABLE_WIDTH = 256
_R2_STEPS = (0xC13FA9A9, 0x91E10DA5)
"""Roberts's R2 sequence, in 32-bit fractions. Any run of it covers a square evenly."""


@lru_cache(16)
def repeated(mesh: Mesh, times: int) -> Mesh:
    """Return a batch of copies at the same position, numbered by the attribute `slot`."""
    count = len(mesh.attributes["position"])
    if times == 1:
        return Mesh(mesh.triangles, **mesh.attributes, slot=read_only(np.zeros(count, np.float32)))
    tiled = {name: np.tile(values, (times, 1)) for name, values in mesh.attributes.items()}
    triangles = mesh.triangles + np.arange(times)[:, None, None] * count
    return Mesh(triangles.reshape(-1, 3), **tiled, slot=np.repeat(np.arange(times), count))


@lru_cache(16)
def _stacked(meshes: tuple[Mesh, ...]) -> Mesh:
    counts = [len(mesh.attributes["position"]) for mesh in meshes]
    starts = np.cumsum([0, *counts]).tolist()
    triangles = read_only(
        np.vstack([mesh.triangles + start for mesh, start in zip(meshes, starts, strict=False)])
    )
    attributes = {
        name: read_only(np.concatenate([mesh.attributes[name] for mesh in meshes]))
        for name in meshes[0].attributes
    }
    return Mesh(triangles, **attributes, stacked=np.repeat(np.arange(len(meshes)), counts))


def _merge_detail_levels(mesh: Mesh3D) -> Mesh3D:
    """Merge the levels of detail that are shaded alike into one draw, because instancing draws them all."""
    groups: dict[object, list[Part]] = {}
    for index, part in enumerate(mesh.parts):
        layout = tuple(sorted((name, values.shape[1:]) for name, values in part.mesh.attributes.items()))
        expressions = (
            part.position,
            part.normal,
            part.tangent,
            part.uv,
            part.origin,
            part.spread,
            part.mirrored,
        )
        is_level = part.count is None and fx.depends_on(part.shown, "screen_size")
        groups.setdefault((part.name, part.material, layout, expressions) if is_level else index, []).append(
            part
        )

    def joined(parts: list[Part]) -> Part:
        first = parts[0]
        for index, part in enumerate(parts[1:]):
            later = fx.variable("stacked", "float") > index + 0.5
            shown, color = select(later, part.shown, first.shown), select(later, part.color, first.color)
            first = replace(first, shown=shown, color=color)
        return replace(first, mesh=_stacked(tuple(part.mesh for part in parts))) if parts[1:] else first

    return replace(mesh, parts=tuple(map(joined, groups.values())))


class Copies(NamedTuple):
    """A part that is drawn many times, all in one place so far."""

    part: Part
    number: Expr
    """Which copy a vertex belongs to. The last instance may have some past the total, to be hidden."""
    inner_index: Expr
    """The value of `instance()` in the part's own expressions."""


def copies_of(part: Part, total: Expr) -> Copies:
    if part.count is None:
        times = max(_BATCH_VERTICES // max(len(part.mesh.attributes["position"]), 1), 1)
        number = instance() * float(times) + SLOT
        part = replace(part, mesh=repeated(part.mesh, times), count=fx.ceil(total / times))
        return Copies(replace(part, copies_per_instance=fx.minimum(total, times)), number, number)
    number = fx.floor((instance() + 0.5) / fx.maximum(part.count, 1))
    return Copies(replace(part, count=part.count * total), number, instance() - number * part.count)


def _instance_part(part: Part, count: Expr, placement: Callable[[Expr], tuple[Transform, Expr]]) -> Part:
    """Instance a part. `placement` takes a copy's index, and returns its transform and whether it exists."""
    total = fx.maximum(fx.convert(count, "float"), 0)
    part, number, inner_index = copies_of(part, total)
    # The clamp changes no visible copy. It lets the compiler prove that a scale by the index is positive.
    transform, present = placement(fx.clamp(number, 0, fx.maximum(total - 1, 0)))
    on_screen = fx.variable("screen_size", "float") * transform.max_scale
    part = part.rewritten(
        lambda expression: at(expression, transform.position, instance=inner_index, screen_size=on_screen)
    )
    shown = part.shown & present & (number < total)
    return replace(part.transformed(transform), shown=shown, copy=fx.convert(number, "int"))


@node(
    "Mesh",
    synonyms=("copies 3d", "instancing", "array", "clone", "duplicate"),
    hints=[hints.Role("instancer")],
)
def instances_3d(
    mesh: Mesh3D | None,
    count: Int = port(5, 0, 256, uniform=True),
    position: Vec3 = port(rotate_about(vector(0, 0, 1.3), 1, instance() * 72.0), -10, 10),
    rotation: Vec3 = port((0, 0, 0), -180, 180),
    scale: Vec3 = port((1, 1, 1), 0, 4),
) -> Mesh3D:
    """`count` copies of a mesh, each scaled, rotated and moved by fields of the `instance` node.

    A negative scale mirrors a copy.
    """

    def placement(number: Expr) -> tuple[Transform, Expr]:
        translation = fx.bind(position, instance=number)
        angles, size = (at(field, translation, instance=number) for field in (rotation, scale))
        return Transform.of(translation, angles, size), fx.lift(True)

    mesh = _merge_detail_levels(mesh or box_3d(vector(0.6, 0.6, 0.6)))
    return mesh.with_each(lambda part: _instance_part(part, count, placement))


@node(
    "Mesh",
    synonyms=("foliage", "distribute points", "sow", "populate", "grass", "forest"),
    hints=[hints.Role("instancer")],
)
def scatter_3d(
    mesh: Mesh3D | None,
    count: Int = port(100, 0, 20000, uniform=True),
    density: Float = port(1, 0, 1),
    height: Float = port(0, -10, 10),
    scale: Float = port(1, 0, 4),
    center: Vec2 = port((0, 0), -50, 50, uniform=True),
    size: Vec2 = port((3, 3), 0, 100, uniform=True),
    jitter: Float = port(1, 0, 1, uniform=True),
    turn: Float = port(360, 0, 360),
    seed: Int = port(0, 0, 100, uniform=True),
) -> Mesh3D:
    """Scatter `count` copies of a mesh over a rectangle of ground, each rotated at random by up to `turn`.

    `density`, from 0 to 1, controls where they are placed, `height` is the ground's height, and `scale` is a
    copy's size. These are fields of `position_3d` and `instance`, and are computed once unless they change.
    Their uv runs over the rectangle, so a picture can be the density. Without `jitter`, and at a density of
    1, they are evenly spaced. A copy that finds no position in 64 tries is not drawn.
    """
    key, rows = seed_key(seed), fx.ceil(fx.maximum(count, 1) / _TABLE_WIDTH)
    cell = fx.floor(fx.to_image(fx.uv()) * vector(_TABLE_WIDTH, rows))
    number = cell.y * _TABLE_WIDTH + cell.x

    def read(field: Expr, coord: Expr, up: Expr) -> Expr:
        xz = clamp_world(center) + (coord - 0.5) * clamp_world(size)
        return at(field, on_ground(xz, up), uv=coord, instance=number)

    def attempt(try_index: Expr, best: Expr, score: Expr) -> list[Expr]:
        """Keep the first position that passes the density test, or else the one that came nearest."""
        index = to_uint(number) + to_uint(try_index) * to_uint(count)
        bits = scramble(key ^ scramble(index))
        even = vector(*(random_float((index + key) * step) for step in _R2_STEPS))
        shift = (vector(*random_pair(bits)) - 0.5) * fx.clamp(jitter) * 2 / fx.sqrt(fx.maximum(count, 1))
        # Later tries are independent of the first, or its failure would bias their positions.
        coord = select(try_index < 1, fx.fract(even + shift), vector(*random_pair(bits)))
        local_density = read(density, coord, read(height, coord, fx.lift(0)))
        chance = local_density / (random_float(scramble(bits)) + 2.0**-25)
        better = (score < 1) & (chance > score)
        return [select(better, coord, best), select(better, chance, score)]

    coord, score = fx.loop(_TRIES, [(0, 0), 0], attempt)
    up = clamp_world(read(height, coord, fx.lift(0)))
    found = vector(coord, up, select(score > 0, clamp_world(read(scale, coord, up)), 0))
    placements = fx.raster(fx.Draw(found), size=vector(_TABLE_WIDTH, rows))

    def placement(number: Expr) -> tuple[Transform, Expr]:
        row = fx.floor((number + 0.5) / _TABLE_WIDTH)
        stored = fx.fetch(placements, vector(number - row * _TABLE_WIDTH, fx.minimum(row, rows - 1)) + 0.5)
        root = on_ground(clamp_world(center) + (stored.xy - 0.5) * clamp_world(size), stored.z)
        angle = (random_float(scramble(key + to_uint(number))) - 0.5) * at(turn, root, instance=number)
        return Transform(root, vector(0, angle, 0), fx.convert(stored.w, "vec3")), abs(stored.w) > 0

    return _merge_detail_levels(mesh or blade_3d()).with_each(
        lambda part: _instance_part(part, count, placement)
    )
