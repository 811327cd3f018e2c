"""An object: a mesh, where it stands, and the fields that move and colour it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from fxloom.node import Color, Draw, Expr, Float, FxloomError, Vec3, bind, depends_on, node, port, variable
from fxloom_nodes.engine_materials import material_draw
from fxloom_nodes.meshes_3d import Mesh3D, Part
from fxloom_nodes.pieces import Piece, Sides
from fxloom_nodes.primitives_3d import sphere_3d
from fxloom_nodes.shading import AS_AUTHORED
from fxloom_nodes.surface import MATERIAL_NORMAL, POINT
from fxloom_nodes.transforms_3d import Transform

_OWN_CUTOFF = variable("material_cutoff", "float", 0.5)


@dataclass(frozen=True)
class Object3D:
    pieces: tuple[Piece, ...]

    def material(self, engine: Mapping[str, Expr]) -> Draw:
        """What an export asks of it."""
        if len({(piece.color, piece.normal, piece.alpha, piece.offset) for piece in self.pieces}) != 1:
            raise FxloomError("this is not one object, so it has no one material; name an object_3d")
        return material_draw(self.pieces[0], engine)


@node("Scene", synonyms=("mesh renderer", "actor", "mesh instance", "surface shader", "displace"))
def object_3d(
    mesh: Mesh3D | None,
    color: Color = port(AS_AUTHORED),
    normal: Vec3 = port(MATERIAL_NORMAL, -1, 1),
    alpha: Float = port(1, 0, 1),
    offset: Vec3 = port((0, 0, 0), -1, 1),
    position: Vec3 = port((0, 0, 0), -10, 10, uniform=True),
    rotation: Vec3 = port((0, 0, 0), -180, 180, uniform=True),
    scale: Vec3 = port((1, 1, 1), 0, 4, uniform=True),
    mode: Literal["auto", "opaque", "cutout", "blend"] = "auto",
    cutoff: Float = port(_OWN_CUTOFF, 0, 1, uniform=True),
    sides: Sides = "auto",
    casts_shadow: bool = True,
    receives_shadow: bool = True,
    reflected: bool = True,
) -> Object3D:
    """A mesh in the scene, for a `render`. With no mesh, a sphere.

    `color` is the finished colour, so wire it through a shading node to light it; unwired, it is the mesh's
    own material, lit. `normal` is what shading nodes then use. `offset` moves each vertex, in the world.
    The mesh is scaled, turned about z, x and y, and put at `position`.

    `alpha` multiplies the colour's. An `opaque` object ignores it, a `cutout` has holes where it is below
    `cutoff`, and `blend` lets the scene through. `sides` draws the `front` only, or `both` with the back's
    normal turned round, or both with the same normal for `foliage`. `auto` follows the material.
    """
    for name, field in {"position": position, "rotation": rotation, "scale": scale}.items():
        if any(depends_on(field, each) for each in POINT):
            remedy = "move vertices with `offset`, and copies with instances_3d"
            raise FxloomError(f"`{name}` must be the same for the whole object; {remedy}")
    transform = Transform.of(position, rotation, scale)

    def piece(part: Part) -> Piece:
        own = part.material
        return Piece(
            *(
                part,
                transform,
                color,
                normal,
                alpha * color.a,
                alpha * bind(color.a, receives_shadow=False),
                offset,
            ),
            own.mode if mode == "auto" else mode,
            own.cutoff if cutoff is _OWN_CUTOFF else cutoff,
            sides if sides != "auto" else "both" if own.two_sided else "front",
            *(casts_shadow, receives_shadow, reflected),
        )

    return Object3D(tuple(map(piece, (mesh or sphere_3d()).parts)))


@node("Scene", synonyms=("collection", "parent", "prefab", "merge objects"))
def group_objects(objects: list[Object3D] = port([])) -> Object3D:
    """Several objects on one wire, so that a group can give them as one."""
    return Object3D(tuple(piece for each in objects for piece in each.pieces))
