"""The point light and the spot light, which stand in a scene as objects do."""

from dataclasses import replace

from fxloom import node as fx
from fxloom.node import Color, Expr, Float, Int, Vec3, clamp, hints, node, port, select
from fxloom_nodes.scene3d.lights import light_color
from fxloom_nodes.scene3d.objects import Object3D
from fxloom_nodes.scene3d.pieces import Light
from fxloom_nodes.scene3d.transforms import UP, Transform, clamp_world


class Light3D(Object3D):
    """An object that is only a light. It has a class of its own so that it can have its own preview."""

    wire_type = "object3d"


def _light(
    position: Expr, color: Expr, intensity: Expr, reach: Expr, shadow_size: Expr | None, *cone: Expr
) -> Object3D:
    side = None if shadow_size is None else clamp(fx.convert(shadow_size, "float"), 16, 1024)
    light = Light(clamp_world(position), light_color(color, intensity), clamp(reach, 0, 1e6), *cone)
    return Light3D((), lights=(replace(light, shadow_size=side),))


@node(
    "Scene",
    synonyms=("omni light", "lamp", "bulb", "torch", "fire light", "flash"),
    hints=[hints.Gizmo(None, rotation=None, scale=None)],
)
def point_light(
    position: Vec3 = port((1, 1, 1), -10, 10, uniform=True),
    color: Color = port("#ffffff", uniform=True),
    intensity: Float = port(1, 0, 20, uniform=True),
    range_: Float = port(10, 0.1, 50, uniform=True),
    shadows: bool = False,
    shadow_size: Int = port(512, 32, 1024, uniform=True),
) -> Object3D:
    """A light that shines in all directions from `position`. Wire it into a render's `objects`.

    At an `intensity` of 1, a white surface that faces it from 1 m is white. It falls with the square of the
    distance, and fades to nothing at `range` metres.

    `shadows` draws the scene six more times, into maps of `shadow_size` pixels. Smaller ones are softer.
    """
    return _light(position, color, intensity, range_, shadow_size if shadows else None)


@node(
    "Scene",
    synonyms=("spotlight", "flashlight", "headlight", "cone light", "lamp"),
    hints=[hints.Gizmo(None, scale=None)],
)
def spot_light(
    position: Vec3 = port((0, 2, 0), -10, 10, uniform=True),
    direction: Vec3 = port((0, -1, 0), -1, 1, uniform=True),
    rotation: Vec3 = port((0, 0, 0), -180, 180, uniform=True),
    color: Color = port("#ffffff", uniform=True),
    intensity: Float = port(2, 0, 20, uniform=True),
    range_: Float = port(10, 0.1, 50, uniform=True),
    inner_angle: Float = port(20, 0, 90, uniform=True),
    outer_angle: Float = port(35, 0, 90, uniform=True),
    shadows: bool = False,
    shadow_size: Int = port(512, 32, 1024, uniform=True),
) -> Object3D:
    """A cone of light from `position`, along `direction`. Wire it into a render's `objects`.

    Within `inner_angle` degrees of its axis it is as bright as a `point_light`, and past `outer_angle` it is
    dark. `rotation` turns the direction, as it turns an object.

    `shadows` draws the scene again, into a map of `shadow_size` pixels a side. A smaller one is softer.
    """
    aim = select(fx.equal(direction, 0), -UP, fx.normalize(clamp_world(direction)))
    outer = clamp(outer_angle, 0, 90)
    cone = Transform.of(0, rotation, 1).vector(aim), clamp(inner_angle, 0, outer), outer
    return _light(position, color, intensity, range_, shadow_size if shadows else None, *cone)
