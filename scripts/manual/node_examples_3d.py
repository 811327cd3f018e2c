"""What the 3D nodes' pictures in the reference show. Each is seen through a render."""

from typing import Any

from uses import SCENE, Use, use


def _shown(*objects: Use, **settings: Any) -> Use:
    return use("render", objects=list(objects), **settings)


def _object(**inputs: Any) -> Use:
    return use("object_3d", **inputs)


def _posed(pose: Use) -> Use:
    return use("pose", pose=pose)


_SWAYED = use("clip", time=0.5)
_MODELS = {
    "model": use("model"),
    "pick_part": use("pick_part", "rest", name="band"),
    "clip": _posed(_SWAYED),
    "blend_poses": _posed(use("blend_poses", poses=[_SWAYED, use("clip", time=1.5)], weights=[1, 3])),
    "pose": _posed(_SWAYED),
    "morph": use("morph", name="plump"),
}
_FAR = use("orbit_camera", target=[0, 0.6, 0], elevation=5, distance=2.6)
_NEAR = use("orbit_camera", target=[0, 0.5, 0], azimuth=0, elevation=10, distance=2)
_CHECKS = use("mix", a="#35507f", b="#f0e6d2", t=use("checker"))
_FLOOR = _object(mesh=use("plane_3d"), position=[0, -0.7, 0])
_ROW = _object(mesh=use("instances_3d"))
_HILLS = use("noise_3d", size=2, low=-0.8, high=0.2)
_LIFT = use("multiply", a=_HILLS, b=[0, 1, 0])
_MESHES = [
    *map(use, ("box_3d", "sphere_3d", "plane_3d", "card_3d", "blade_3d", "instances_3d", "scatter_3d")),
    use("hull_normals", softness=0.8),
    use("cylinder_3d", taper=0.5),
    use("subdivide", roundness=1),
]
_COLORS = [
    *(use(name, color="#e8843c") for name in ("lambert", "blinn_phong", "toon")),
    use("metal_roughness", color="#e8b84c", metallic=1, roughness=0.35),
    *map(use, ("fresnel", "position_3d", "normal_3d")),
    use("noise_3d", space="volume", octaves=3),
    use("triplanar", source=_CHECKS),
    use("project_down", source=SCENE),
]

EXAMPLES_3D = {
    **{name: _shown(_object(mesh=mesh), camera=_NEAR) for name, mesh in _MODELS.items()},
    **{mesh.type: _shown(_object(mesh=mesh)) for mesh in _MESHES},
    "branches_3d": _shown(_object(mesh=use("branches_3d")), camera=_FAR),
    "leaf_cards": _shown(_object(mesh=use("leaf_cards"))),
    **{color.type: _shown(_object(color=color)) for color in _COLORS},
    "camera_grid": _shown(
        _object(mesh=use("camera_grid"), offset=_LIFT, normal=use("ground_normal", height=_HILLS))
    ),
    "mipmaps": _shown(_object(mesh=use("camera_grid"), color=use("mipmaps", source=_CHECKS))),
    "render": _shown(_object(), _FLOOR),
    "orthographic_camera": _shown(_ROW, camera=use("orthographic_camera")),
    "fog": _shown(_ROW, fog=use("fog", start=3, distance=1), background="#b9cde0"),
    "reflection": _shown(
        _object(),
        _object(mesh=use("plane_3d"), position=[0, -0.4, 0], color=use("reflection")),
        background="#6688bb",
    ),
}
