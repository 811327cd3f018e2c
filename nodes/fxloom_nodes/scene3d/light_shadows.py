"""The shadow maps of point and spot lights, as the tiles of one atlas.

A point light has a map for each face of a cube. A narrow spot light has only the first face, turned and
narrowed to fit its cone.
"""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from fxloom import node as fx
from fxloom.node import Draw, Expr, FxloomError, clamp, dot, select, variable, vector
from fxloom_nodes.common.plane import direction
from fxloom_nodes.common.quads import CORNER, quad_mesh
from fxloom_nodes.scene3d.cameras import Camera, axes_towards
from fxloom_nodes.scene3d.pieces import Light
from fxloom_nodes.scene3d.shadow_maps import lift_off_surface, lit_fraction
from fxloom_nodes.scene3d.surface import NORMAL

MAX_SHADOWED_LIGHTS = 8
RECEIVES = "receives_light_shadows"
"""The name of the variable that is true where the atlas is bound, and is to be used."""

_WIDEST_SPOT = 60
"""A cone that may reach farther from its axis, in degrees, gets a whole cube."""
_BORDER = 3
"""Each map sees this many pixels past its face, for the filter."""
_NEAR = 0.02
_ATLAS = variable("light_shadow_atlas", "image")
_COLUMNS = variable("light_shadow_columns", "float")
_TILE = quad_mesh(1)


class _Cube(NamedTuple):
    """The frame in which a light's faces lie. The first face looks along z."""

    x: Expr
    y: Expr
    z: Expr
    slope: Expr
    """The tangent of the angle from the middle of a map to its edge."""
    side: Expr
    """A map's size in pixels."""
    faces: int


def _cube(light: Light) -> _Cube:
    assert light.shadow_size is not None
    side = light.shadow_size
    widened = side / (side - 2 * _BORDER)
    if light.direction is None or not fx.always(light.outer_angle <= _WIDEST_SPOT):
        return _Cube(vector(1, 0, 0), vector(0, 1, 0), vector(0, 0, -1), widened, side, 6)
    edge = direction(fx.maximum(light.outer_angle, 0.1))
    return _Cube(*axes_towards(light.direction), widened * edge.y / edge.x, side, 1)


def _faces(x: Expr, y: Expr, z: Expr) -> list[tuple[Expr, Expr, Expr]]:
    """Return each face's right, up and forward, given a cube's axes or a point's coordinates along them."""
    return [(x, y, z), (-x, y, -z), (-z, y, x), (z, y, -x), (x, -z, y), (x, z, -y)]


def shadow_casting(lights: Sequence[Light]) -> list[Light]:
    found = [light for light in lights if light.shadow_size is not None]
    if len(found) > MAX_SHADOWED_LIGHTS:
        raise FxloomError(
            f"{len(found)} point and spot lights have `shadows` on; the limit is {MAX_SHADOWED_LIGHTS}"
        )
    return found


def shadow_rows(lights: Sequence[Light]) -> list[list[Expr]]:
    """Return the four vectors that `visibility` needs of each shadow-casting light."""
    rows, first_tile = [], 0
    for cube in map(_cube, lights):
        axes = (vector(axis, 0) for axis in (cube.x, cube.y, cube.z))
        rows.append([*axes, vector(cube.slope, cube.side, first_tile, cube.faces)])
        first_tile += cube.faces
    return rows


def atlas_variables(lights: Sequence[Light], depths: Callable[[Camera, Expr], Expr]) -> dict[str, Expr]:
    """Draw the atlas. `depths(camera, size)` draws the casters' distances along a camera's axis."""
    maps = []
    for light in lights:
        cube, eye = _cube(light), light.position
        near, far = fx.lift(_NEAR), fx.maximum(light.range, 2 * _NEAR)
        for right, up, forward in _faces(cube.x, cube.y, cube.z)[: cube.faces]:
            camera = Camera(eye, eye + forward, right, up, forward, cube.slope, near, far, True, fx.lift(1))
            maps.append(depths(camera, select(light.is_on, cube.side, 0)))
    columns = math.ceil(math.sqrt(len(maps)))
    tile = fx.maximum(1, *(_cube(light).side for light in lights))
    size = vector(columns, math.ceil(len(maps) / columns)) * tile

    def copied(index: int, image: Expr) -> Draw:
        corner = vector(index % columns, index // columns) * tile
        vertex = ((corner + CORNER * fx.size_of(image)) / size * 2 - 1) * (1, -1)
        depth = fx.sample(image, fx.interpolate(CORNER), "nearest")
        return Draw(depth, mesh=_TILE, vertex=vector(vertex, 0, 1))

    atlas = fx.raster(*(copied(*each) for each in enumerate(maps)), size=size, format="r32f")
    return {"light_shadow_atlas": atlas, "light_shadow_columns": fx.lift(columns)}


def visibility(rows: Sequence[Expr], from_light: Expr, towards_light: Expr) -> Expr:
    """Return how much of a light reaches the point that lies at `from_light` from it."""
    *axes, numbers = rows
    slope, side, first_tile, faces = fx.split(numbers)

    def along_axes(point: Expr) -> list[Expr]:
        return [dot(point, axis.xyz) for axis in axes]

    texel = 2 * slope / side * fx.maximum(*map(abs, along_axes(from_light)), 1e-6)
    lifted = from_light + NORMAL * lift_off_surface(dot(NORMAL, towards_light), texel)
    # The point is on the face along which it lies deepest.
    place, *others = (vector(*face, index) for index, face in enumerate(_faces(*along_axes(lifted))))
    for other in others:
        place = select((other.z > place.z) & (faces > 1), other, place)
    in_map = clamp(place.xy * (0.5, -0.5) / (slope * fx.maximum(place.z, 1e-6)) + 0.5) * side
    size, tile = fx.size_of(_ATLAS), first_tile + place.w
    row = fx.floor((tile + 0.5) / _COLUMNS)
    spot = vector(tile - row * _COLUMNS, row) * (size.x / _COLUMNS) + clamp(in_map, 2, side - 2) - 0.5
    return lit_fraction(_ATLAS, spot, 1 / size, lambda depths: (depths - place.z) / texel + 1.5)
