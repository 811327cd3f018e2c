"""The 3D object: a mesh, its transform, and the fields that displace and colour it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

from fxloom.node import (
    Color,
    Expr,
    Float,
    FxloomError,
    Vec3,
    always,
    bind,
    depends_on,
    hints,
    lift,
    node,
    port,
    rgba,
    select,
    variable,
)
from fxloom_nodes.scene3d.billboards import Billboard
from fxloom_nodes.scene3d.engine_materials import game_material, game_object
from fxloom_nodes.scene3d.meshes import Mesh3D, Part
from fxloom_nodes.scene3d.pieces import SOLID_ALPHA, Light, Mode, ObjectPiece, Sides
from fxloom_nodes.scene3d.primitives import sphere_3d
from fxloom_nodes.scene3d.scene_reads import MIRROR, OPAQUE
from fxloom_nodes.scene3d.shading import MATERIAL_SHADING
from fxloom_nodes.scene3d.surface import MATERIAL_NORMAL, POINT, at_vertex_name, given
from fxloom_nodes.scene3d.transforms import Transform, clamp_world

_MATERIAL_CUTOFF = variable("material_cutoff", "float", 0.5)


@dataclass(frozen=True)
class Object3D:
    pieces: tuple[ObjectPiece, ...]
    lights: tuple[Light, ...] = ()

    def material(self, engine: Mapping[str, Expr]) -> hints.GamePiece:
        """What an export of its material asks of it."""
        if len({(piece.color, piece.normal, piece.given_alpha, piece.offset) for piece in self.pieces}) != 1:
            raise FxloomError("this is not one object, so it has no single material; choose an object_3d")
        return game_material(self.pieces[0], engine)

    def in_game(self, engine: Mapping[str, Expr]) -> hints.GameObject:
        """What an export of the whole object asks of it."""
        if not (self.pieces or self.lights):
            raise FxloomError("there is no object here to export; wire one in")
        return game_object(self.pieces, self.lights, engine)


@node(
    "Scene",
    synonyms=("mesh renderer", "actor", "mesh instance", "surface shader", "displace"),
    hints=[hints.Gizmo("mesh"), hints.Role("object")],
)
def object_3d(
    mesh: Mesh3D | None,
    color: Color = port(MATERIAL_SHADING),
    normal: Vec3 = port(MATERIAL_NORMAL, -1, 1),
    alpha: Float = port(1, 0, 1),
    offset: Vec3 = port((0, 0, 0), -1, 1),
    position: Vec3 = port((0, 0, 0), -10, 10, uniform=True),
    rotation: Vec3 = port((0, 0, 0), -180, 180, uniform=True),
    scale: Vec3 = port((1, 1, 1), 0, 4, uniform=True),
    mode: Literal["auto", "opaque", "cutout", "blend", "add", "premultiplied", "multiply"] = "auto",
    cutoff: Float = port(_MATERIAL_CUTOFF, 0, 1, uniform=True),
    sides: Sides = "auto",
    casts_shadow: bool = True,
    receives_shadow: bool = True,
    reflected: bool = True,
    billboard: Billboard = "off",
    depth_test: bool = True,
    depth_write: Literal["auto", "on", "off"] = "auto",
    sort_offset: Float = port(0, -10, 10, uniform=True),
) -> Object3D:
    """A mesh in the scene, for a `render`. With no mesh, a sphere.

    `color` is the final colour, so wire it through a shading node to light it; by default it is the mesh's
    own material with lighting. `normal` is what shading nodes then use. `offset` moves each vertex, in the
    world, and updates the mesh's normals to match unless `normal` is set. The mesh is scaled, rotated about
    z, x and y, and put at `position`. A negative scale mirrors it.

    `alpha` multiplies the colour's. An `opaque` object ignores it, a `cutout` has holes where it is below
    `cutoff`, and `blend` is transparent. Under `auto` a cut-out material is cut out, and any other is solid
    where alpha is 1 and blended elsewhere. `add` adds light, `multiply` tints what is behind, and
    `premultiplied` adds the colour as it is while its alpha covers. `sides` draws the `front` only, the
    `back` only, or `both`, with the back's normal flipped; `foliage` is both with the same normal, and `auto`
    follows the material.

    A `billboard` turns the +z of the object, or of each copy, to the `camera`, or does so while it stays
    `upright`. Without `depth_test` it shows through solid objects. Under `auto`, only solid pixels write
    depth. What blends is drawn from far to near, as if it were `sort_offset` metres nearer.
    """
    for name, field in {"position": position, "rotation": rotation, "scale": scale}.items():
        if any(depends_on(field, each) for each in POINT):
            remedy = "move vertices with `offset`, and copies with instances_3d"
            raise FxloomError(f"`{name}` must be the same for the whole object; {remedy}")
    transform = Transform.of(position, rotation, scale)

    def piece(part: Part) -> ObjectPiece:
        material = part.material
        total_alpha = alpha * color.a
        drawn_as: Mode = "opaque" if mode == "opaque" else "cutout" if mode in ("auto", "cutout") else "blend"
        if mode == "auto" and material.mode != "cutout":
            total_alpha, drawn_as = _automatic_alpha(part, color, alpha)
        unshaded = alpha * bind(color.a, receives_shadow=False)
        if drawn_as == "mixed":
            # A shadow map is drawn before the scene, so a fade by the scene's depth cannot thin the shadow.
            fades = any(depends_on(total_alpha, name) for name in (OPAQUE, MIRROR))
            unshaded = lift(1) if fades else bind(total_alpha, receives_shadow=False)
        made = ObjectPiece(
            part,
            transform,
            color,
            normal,
            given_alpha=alpha,
            alpha=total_alpha,
            unshaded_alpha=unshaded,
            offset=offset,
            mode=drawn_as,
            cutoff=material.cutoff if cutoff is _MATERIAL_CUTOFF else cutoff,
            sides=sides if sides != "auto" else "both" if material.two_sided else "front",
            casts_shadow=casts_shadow,
            receives_shadow=receives_shadow,
            reflected=reflected,
            billboard=billboard,
            sort_offset=clamp_world(sort_offset),
        )
        if mode in ("add", "premultiplied", "multiply"):
            # Neither added light nor a tint stops the sun.
            made = replace(made, blending=mode, casts_shadow=casts_shadow and mode == "premultiplied")
        if not depth_test or depth_write == "off":
            return replace(_as_blended(made), depth="test" if depth_test else "off")
        if depth_write == "on" and drawn_as in ("blend", "mixed"):
            return replace(made, mode="blend", depth="write")
        return made

    return Object3D(tuple(map(piece, (mesh or sphere_3d()).parts)))


def _as_blended(piece: ObjectPiece) -> ObjectPiece:
    """Move a piece that writes no depth among the blended ones, since solid ones would draw over it."""
    if piece.mode == "opaque":
        return replace(piece, mode="blend", alpha=lift(1), unshaded_alpha=lift(1))
    alpha = select(piece.alpha >= piece.cutoff, 1.0, 0.0) if piece.mode == "cutout" else piece.alpha
    return replace(piece, mode="blend", alpha=alpha)


def _automatic_alpha(part: Part, color: Expr, alpha: Expr) -> tuple[Expr, Mode]:
    """Return the total alpha of a part that is not cut out, and the cheapest mode that draws it correctly."""
    base, color_alpha = part.material.color, color.a
    if part.material.mode == "opaque":  # As in glTF, such a material's own alpha is ignored.
        names = "base_color", at_vertex_name("base_color")
        color_alpha = bind(color_alpha, **{name: rgba(given(name, "color").rgb) for name in names})
    surface = {"base_color": rgba(base.rgb, base.a * part.color.a), "vertex_color": part.color}
    surface |= {at_vertex_name(name): value for name, value in surface.items()}

    def always_here(condition: Expr) -> bool:
        return always(bind(condition, **surface, margin=(0, 0)))

    # Without the colour's alpha, one that only changes with time can switch whole draws on and off.
    total_alpha = alpha if always_here(abs(color_alpha - 1) <= 1 - SOLID_ALPHA) else alpha * color_alpha
    return total_alpha, "opaque" if always_here(total_alpha >= SOLID_ALPHA) else "mixed"


@node("Scene", synonyms=("collection", "parent", "prefab", "merge objects"))
def group_objects(objects: list[Object3D] = port([])) -> Object3D:
    """Several objects and lights on one wire, so that a group can output them together."""
    pieces = tuple(piece for each in objects for piece in each.pieces)
    return Object3D(pieces, tuple(light for each in objects for light in each.lights))
