"""Nodes that give a field the attributes of the 3D surface that it is evaluated on."""

from typing import NamedTuple

from fxloom import node as fx
from fxloom.node import Bool, Color, Field, Float, Vec3, node, port
from fxloom_nodes.scene3d import surface
from fxloom_nodes.scene3d.surface import (
    MESH_NORMAL,
    NORMAL,
    POINT,
    POSITION,
    TANGENT,
    VIEW,
    at_vertex_name,
    given,
)


class PositionOutputs(NamedTuple):
    out: Vec3
    rest: Vec3
    local: Vec3
    origin: Vec3


class NormalOutputs(NamedTuple):
    out: Vec3
    mesh: Vec3
    tangent: Vec3
    bitangent: Vec3


class ViewOutputs(NamedTuple):
    out: Vec3
    ray: Vec3
    distance: Float


@node("Geometry", synonyms=("world position", "object position", "pivot", "vertex position"))
def position_3d() -> PositionOutputs:
    """Where this point of the surface is in the world, in metres.

    `rest` is where it was before the object's `offset`, and in an offset the two are the same. `local` is in
    the object's own space, and `origin` is the position of the object, or of this copy of its mesh.
    """
    return PositionOutputs(POSITION, surface.REST, surface.LOCAL, surface.ORIGIN)


@node("Geometry", synonyms=("world normal", "tangent", "binormal", "tbn"))
def normal_3d() -> NormalOutputs:
    """The surface's normal, in world space.

    `out` is the object's `normal`, and `mesh` is the mesh's own, which an `offset` turns unless `normal` is
    set. `tangent` points to the right of a picture on the surface, and `bitangent` to its top.
    """
    return NormalOutputs(NORMAL, MESH_NORMAL, TANGENT.xyz, surface.bitangent(MESH_NORMAL, TANGENT))


@node("Geometry", synonyms=("view vector", "camera ray", "eye direction", "camera distance", "skybox"))
def view_direction() -> ViewOutputs:
    """The unit vector from this point to the camera, and how far that is.

    `ray` is the opposite direction. In a render's background, it is the direction of the sky that is seen.
    """
    return ViewOutputs(VIEW, -VIEW, surface.DISTANCE)


@node("Geometry", synonyms=("is front face", "back face", "two sided sign", "facing", "inside"))
def front_face() -> Bool:
    """Whether this pixel shows the side that the mesh's normals point to. In an `offset` it is always true.

    The other side shows only where the object's `sides` draws it.
    """
    return surface.FRONT_FACE


@node("Geometry", synonyms=("vertex colour", "color attribute", "vertex paint"))
def vertex_color() -> Color:
    """The colour painted on the mesh's vertices. Where there is none, white."""
    return surface.VERTEX_COLOR


@node("Geometry", synonyms=("varying", "vertex stage", "gouraud", "interpolator"))
def per_vertex(value: Field = port(POSITION)) -> Field:
    """Compute a field at each vertex and interpolate it, which is faster than computing it per pixel."""
    vertex_variables = {name: given(at_vertex_name(name), each.type) for name, each in POINT.items()}
    at_vertex = fx.bind(value, **vertex_variables, **surface.IN_VERTEX_STAGE)
    # An interpolated value in an offset would have the whole position computed again at each pixel.
    return fx.select(fx.variable("on_mesh", "bool"), fx.interpolate(at_vertex), at_vertex)


@node("Geometry", synonyms=("sample at", "ground height", "evaluate at", "probe"))
def at_position(source: Field = port(POSITION.y), position: Vec3 = port((0, 0, 0), -10, 10)) -> Field:
    """A field of `position_3d`, read at another position, such as the ground's height under a player.

    It needs no render. The result can move objects and cameras, also if the field reads a picture or a
    `ground_map`, but not if it reads a blur, a render or a `delay`'s texture.
    """
    return surface.at(source, position)
