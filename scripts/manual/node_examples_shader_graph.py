"""The reference's pictures of the meshes for effects, and of the nodes for spaces, matrices and relief."""

from typing import Any

from uses import SCENE, Use, use


def _shown(**inputs: Any) -> Use:
    return use("render", objects=[use("object_3d", **inputs)])


_UV = use("expression", formula="color(uv.x, uv.y, 0.3) * (0.7 + 0.3 * mod(floor(uv.x * 16), 2))")
_MESHES = [
    *map(use, ("torus_3d", "ring_3d", "arc_3d", "spiral_3d")),
    use("cone_3d", bottom_radius=0.1, top_radius=0.8, height=0.8, bulge=-0.15, twist=120),
]
_BRICKS = use("mipmaps", source=use("bricks"))
_WALL = use("mix", a="#302820", b="#c8683c", t=_BRICKS)

EXAMPLES_SHADER_NODES = {
    **{mesh.type: _shown(mesh=mesh, color=use("lambert", color=_UV)) for mesh in _MESHES},
    "blackbody": use(
        "blackbody", brightness="constant", temperature=use("expression", formula="800 + 9000 * uv.x ^ 2")
    ),
    "bump": _shown(
        normal=use("bump", height=use("noise_3d", space="volume", size=0.3, octaves=3), depth=0.1)
    ),
    "change_space": _shown(color=use("change_space", value=use("normal_3d"), kind="normal")),
    "front_face": _shown(
        mesh=use("cone_3d", top_radius=0.8, height=0.7),
        color=use("select", condition=use("front_face"), if_true="#35507f", if_false="#e8843c"),
    ),
    "fwidth": use("fwidth", value=use("shape_mask", shape=use("star"), feather=3)),
    "mip_level": use("mip_level", source=SCENE),
    "parallax": _shown(
        mesh=use("box_3d", size=[1.4, 1.4, 1.4]),
        color=use("lambert", color=use("parallax", source=_WALL, height=_BRICKS, depth=0.04)),
    ),
}
