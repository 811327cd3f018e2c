"""What each node's picture in the reference shows."""

from node_examples_3d import EXAMPLES_3D
from node_examples_curves import EXAMPLES_CURVES
from node_examples_filters import EXAMPLES_FILTERS
from node_examples_fluid import EXAMPLES_FLUID
from node_examples_lights import EXAMPLES_LIGHTS
from node_examples_particles import EXAMPLES_PARTICLES
from node_examples_shader_graph import EXAMPLES_SHADER_NODES
from node_examples_sheets import EXAMPLES_SHEETS
from node_examples_text import EXAMPLES_TEXT
from uses import MASK, SCENE, SLIME, SPRITE, File, Use, use

from fxloom._registry.node_type import NodeType

_STAR = use("shape_mask", shape=use("star"))
_DISC = use("circle", center=[0.25, -0.1], radius=0.27)

_EXAMPLES = [
    use("add_light", color=SCENE, light=use("fill", shape=use("star"), feather=16)),
    use("blend", base=SCENE, top=SPRITE, mode="screen"),
    use("composite", base=SCENE, top=SPRITE),
    use("brightness_contrast", color=SCENE, contrast=0.35),
    use("channel_mixer", color=SCENE, red=[0, 0, 1], blue=[1, 0, 0]),
    use("dye", color=SCENE, from_="#a04a80", to="#3c9a8c", method="oklab"),
    use(
        "from_color_space",
        value=use("combine", x=use("expression", formula="uv.x * 360"), y=0.8, z=1, type="vec3"),
    ),
    use("hue_saturation", color=SCENE, hue=-90),
    use("palette_swap", color=SLIME, from_=["#5ccf5e", "#2fa067"], to=["#6cb8f4", "#3f7fd0"]),
    use("quantize", color=SCENE, dither=1),
    use("replace_color", color=SPRITE, from_="#b42828", to="#2f9e6e", tolerance=0.1, softness=0.03),
    use("set_alpha", color=SCENE, alpha=_STAR),
    use("tone_map", color=use("exposure", color=SCENE, stops=2.5), operator="agx"),
    use("white_balance", color=SCENE, temperature=4000),
    use("bloom", image=SCENE, threshold=0.4, intensity=1.5),
    use("emboss", image=SCENE, mode="gray"),
    use("stars", count=40),
    use("distance_field", "texture", image=SPRITE),
    use("highlights", color=SCENE),
    use("kuwahara", image=SCENE, radius=4),
    use("normal_from_height", height=use("bricks", "edge", scale=5)),
    use("buffer", value=SCENE, scale=0.125, filter="nearest"),
    use("glsl"),
    use("isf", inputImage=SCENE, file=File("examples/shaders/stained_glass.fs")),
    use("expression", a="#242743", b="#ffb060", formula="mix(a, b, fract(length(uv - 0.5) * 6))"),
    use("mix", a=SCENE, b="#ffe9a8", t=use("gradient")),
    use("uv"),
    use("position_2d"),
    use("screen_behind", stand_in=SCENE, offset=use("expression", formula="(sin(uv.y * 40) * 4, 0)")),
    use("color_mask", image=SLIME, colors=["#ffcb3f"]),
    use(
        "combine_masks", a=_STAR, b=use("shape_mask", shape=use("circle", radius=0.12)), operation="subtract"
    ),
    use("feather_mask", mask=_STAR),
    use("grow_mask", mask=_STAR, amount=10),
    use("regions_from_colors", image=SLIME, colors=["#5ccf5e", "#ffcb3f", "#16203a"]),
    use("regions_from_masks", masks=[_STAR, use("shape_mask", shape=_DISC)]),
    use("select_region", mask=MASK),
    use("shape_mask", shape=use("star")),
    use("scatter", source=SLIME, scale=4, vary_angle=25),
    use("combine_shapes", a=use("star", center=[-0.2, 0]), b=_DISC, smoothness=0.1),
    use("fill", shape=use("star")),
    use("stroke", shape=use("star")),
    use("crop", source=SCENE, left=60, right=20, bottom=40),
    use("flipbook", source=SCENE, columns=2, rows=2, frame=1),
    use("flow_map", source=SCENE, flow=use("curl_noise"), distance=0.18, phase=0.25),
    use("pixelate", source=SCENE, size=[8, 8]),
    use("place", source=SLIME, scale=[3, 3], angle=15),
    use("transform", source=SCENE, angle=15, scale=[0.7, 0.7]),
    use("warp", source=SCENE, offset=use("curl_noise", "offset")),
    use("drop_shadow", image=SPRITE),
    use("glow", image=SPRITE),
    use("grain", color=SCENE, amount=0.08),
    use("halftone", color=SCENE, mode="mono", scale=0.015, angle=45),
    use("outline", image=SPRITE),
    use("slope", distance=8, value=use("expression", a=_STAR, formula="a * 16")),
]
_FLAG = use("grid_2d", size=[1.2, 0.7])
_CRATE = use("caster_2d")
_MESHES = [
    use("quad_2d", size=[1.1, 0.7], angle=12),
    use("polygon_2d"),
    use("displace_2d", mesh=_FLAG, offset=use("expression", formula="(0, 0.1 * uv.x * sin(uv.x * 9))")),
    use("move_tiles_2d", angle=20, scale=use("expression", formula="1 - 0.8 * uv.x")),
    use("instances_2d"),
]
_LIGHTS = [use(f"{kind}_light_2d") for kind in ("point", "spot", "freeform")]
_LIGHTS += [
    use("global_light_2d", intensity=1),
    use("light_shadows_2d", radius=0.5, falloff=True, softness=8),
]
_CASTERS = [
    use("caster_2d", open_angle=15),
    use("sprite_caster_2d", file="lib:assets/shrine_walls.png"),
    use("caster_group_2d", casters=[_CRATE, use("caster_2d", position=[0.35, 0.06])]),
]
# Meshes, lights and casters are no pictures, so each is shown through the node that takes it.
_BY_TYPE = {
    **{example.type: example for example in _EXAMPLES},
    **{mesh.type: use("draw_mesh_2d", color=SCENE, mesh=mesh) for mesh in _MESHES},
    **{
        light.type: use("lighting_2d", color="#c0c0c0", lights=[light], casters=[_CRATE]) for light in _LIGHTS
    },
    **{caster.type: use("lighting_2d", color="#c0c0c0", casters=[caster]) for caster in _CASTERS},
    **EXAMPLES_PARTICLES,
    **EXAMPLES_3D,
    **EXAMPLES_CURVES,
    **EXAMPLES_FILTERS,
    **EXAMPLES_FLUID,
    **EXAMPLES_TEXT,
    **EXAMPLES_LIGHTS,
    **EXAMPLES_SHADER_NODES,
    **EXAMPLES_SHEETS,
    "draw_mesh_2d": use("draw_mesh_2d", color=SCENE, angle=-10, scale=[0.7, 0.7]),
    "lighting_2d": use("lighting_2d", color=SCENE, casters=[_CRATE]),
}

_OF_NUMBERS = (
    "Character",
    "Flow",
    "Geometry",
    "Graph",
    "Input",
    "Maths",
    "Scene",
    "Shading",
    "Time",
    "Vector",
)
"""Their nodes have a picture only where one is listed above."""
_NOTHING_TO_SEE = ("grid_2d", "tiles_2d", "instance", "color_solve", "lut", "region_mask", "to_color_space")
_NOTHING_TO_SEE += ("levels_of_detail", "merge_meshes", "thin_cards", "transform_3d", "game_emitting")


def example_of(type: NodeType) -> Use | None:
    """Unless it is listed, a node is shown with its defaults, on the scene if it takes a picture."""
    if type.name in _BY_TYPE:
        return _BY_TYPE[type.name]
    if type.category in _OF_NUMBERS or type.name in _NOTHING_TO_SEE:
        return None
    first = next(iter(type.inputs.values()), None)
    takes_picture = first and first.type in ("color", "number", "field")
    return Use(type.name, {first.name: SCENE} if takes_picture else {}, next(iter(type.outputs)))
