"""Makes a scene's object out of the geometry of particles or trails."""

from dataclasses import dataclass, replace
from typing import Literal

from fxloom import node as fx
from fxloom.node import Expr
from fxloom_nodes.scene3d.meshes import Mesh3D
from fxloom_nodes.scene3d.objects import Object3D, object_3d
from fxloom_nodes.scene3d.shading import lambert

Blend3D = Literal["over", "add", "premultiplied", "multiply", "cutout"]


def shaded_as_ball(color: Expr) -> Expr:
    """Light a card or a ribbon. It stands for smoke or dust, in which light wraps round to the far side."""
    return lambert(color, wrap=fx.lift(0.6))


class Varyings:
    """Collects the values that a part carries from its vertices to its pixels."""

    def __init__(self) -> None:
        self.values: dict[str, Expr] = {}

    def __call__(self, value: Expr) -> Expr:
        """Return the variable that stands for a value of the vertex stage in the object's fields."""
        name = f"varying_{len(self.values)}"
        self.values[name] = value
        return fx.variable(name, value.type)


@dataclass(frozen=True)
class Look:
    """How particles or trails meet the rest of the scene."""

    blend: Blend3D
    soft_distance: Expr
    has_shadows: bool
    center: Expr
    sort_offset: Expr
    linger: Expr

    def object(self, mesh: Mesh3D, color: Expr, alpha: Expr, is_flat: bool) -> Object3D:
        """Flat geometry always blends. Other meshes are solid where their alpha is 1, as in `object_3d`."""
        made = object_3d(
            mesh,
            color,
            alpha=alpha,
            mode=("blend" if is_flat else "auto") if self.blend == "over" else self.blend,
            casts_shadow=self.has_shadows,
            receives_shadow=self.has_shadows,
            sort_offset=self.sort_offset,
        )
        is_soft = made.pieces and not fx.always(self.soft_distance <= 0)
        pieces = (
            replace(
                piece,
                sides="flat" if is_flat else piece.sides,
                soft_distance=self.soft_distance if is_soft and piece.mode == "blend" else None,
                sort_center=self.center,
                linger=self.linger,
            )
            for piece in made.pieces
        )
        return Object3D(tuple(pieces))
