"""What the reference shows for the nodes that help to make sprite sheets."""

from uses import use

_BOUNDS = use(
    "object_3d",
    position=use("animation_bounds", "center"),
    color="#4f9ee840",
    mesh=use("sphere_3d", radius=use("animation_bounds", "radius")),
)
_SWAYING = use("object_3d", mesh=use("pose", pose=use("clip", time=0.5)))

EXAMPLES_SHEETS = {
    "animation_bounds": use(
        "render", objects=[_SWAYING, _BOUNDS], camera=use("orbit_camera", target=[0, 0.5, 0], distance=2.2)
    ),
}
