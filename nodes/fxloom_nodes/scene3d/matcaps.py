"""Shading by a picture of a lit sphere."""

from fxloom import node as fx
from fxloom.node import Color, Expr, Vec3, clamp, dot, node, normalize, port, rgba, vector
from fxloom_nodes.scene3d.mapping import evaluate_on_surface
from fxloom_nodes.scene3d.surface import CAMERA_FORWARD, CAMERA_RIGHT, CAMERA_UP, NORMAL, VIEW
from fxloom_nodes.scene3d.transforms import clamp_world

_RADIUS = 0.495
"""In uv. It stops short of the sphere's edge, where a picture blends with what is around it."""


def _clay_sphere() -> Expr:
    """A sphere of glazed red clay, with a warm key light, a cool fill and a rim light."""
    across = (fx.uv() - 0.5) * (2, -2)
    normal = normalize(vector(across, fx.sqrt(clamp(1 - dot(across, across)))))

    def facing(*direction: float) -> Expr:
        return clamp(dot(normal, normalize(vector(*direction))), 1e-6, 1)

    light = vector(1, 0.94, 0.85) * facing(-0.5, 0.65, 0.6) + vector(0.1, 0.14, 0.22) * facing(0.7, -0.4, 0.5)
    half = facing(-0.28, 0.37, 0.89)
    gloss = 0.45 * fx.power(half, 120) + 0.1 * fx.power(half, 14)
    rim = vector(0.4, 0.5, 0.65) * fx.power(facing(0.8, 0.3, -0.4), 3)
    return rgba(vector(0.56, 0.2, 0.11) * (light + 0.08) + gloss + rim)


@node("Shading", synonyms=("material capture", "lit sphere", "sphere map", "clay", "spherical environment"))
def matcap(source: Color = port(_clay_sphere()), normal: Vec3 = port(NORMAL, -1, 1)) -> Color:
    """Shade with a picture of a sphere: each point takes the colour where the sphere has the same normal.

    The sphere fills the picture. It turns with the camera, and takes no light from the scene. An object looks
    the same at the edge of a wide view as in its middle.
    """
    unit = normalize(clamp_world(normal))
    # The camera's axes are turned by the shortest rotation from its own direction to this pixel's.
    lean = dot(unit, VIEW - CAMERA_FORWARD) / fx.maximum(1 - dot(VIEW, CAMERA_FORWARD), 1e-6)
    right, up = (dot(unit, axis) - dot(VIEW, axis) * lean for axis in (CAMERA_RIGHT, CAMERA_UP))
    return evaluate_on_surface(source, vector(right, -up) * _RADIUS + 0.5)
