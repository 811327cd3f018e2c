"""What the pictures of the nodes for 3D light show in the reference."""

from typing import Any

from uses import Use, use

_BALL = use("object_3d")
_FLOOR = use("object_3d", mesh=use("plane_3d", size=[8, 8]), position=[0, -0.7, 0])
_NIGHT = {"sun": use("sun", intensity=0, shadows=False), "ambient": use("ambient_light", intensity=0.1)}
_WARM = use("point_light", position=[1.2, 0.8, 0.6], color="#ffb060", intensity=2, shadows=True)
_COOL = use("point_light", position=[-1.3, 0.2, 0.8], color="#60a0ff", intensity=1.5)


def _ball(color: Use, *others: Use, **settings: Any) -> Use:
    return use("render", objects=[use("object_3d", color=color), *others], **settings)


EXAMPLES_LIGHTS = {
    "point_light": use("render", objects=[_BALL, _FLOOR, _WARM], **_NIGHT),
    "spot_light": use(
        "render", objects=[_BALL, _FLOOR, use("spot_light", intensity=4, shadows=True)], **_NIGHT
    ),
    "all_lights": _ball(use("all_lights"), _WARM, _COOL, **_NIGHT),
    "environment": _ball(
        use("metal_roughness", color="#e8b84c", metallic=1, roughness=0.2),
        ambient=use("environment"),
        background=use("environment", "background"),
    ),
    "ambient_reflection": _ball(use("ambient_reflection"), ambient=use("environment")),
    "matcap": _ball(use("matcap")),
}
