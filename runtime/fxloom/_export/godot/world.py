"""Exports a whole 3D object, or a sky, as a scene that plays the frame program."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from fxloom._base.errors import Problem
from fxloom._codegen.stage_writer import StageWriter, stems_of
from fxloom._codegen.syntax.gdshader import GDSHADER, mirrored, sampler_hints
from fxloom._codegen.syntax.glsl import intrinsic
from fxloom._compile.hosts.spec import AUTOMATIC
from fxloom._compile.hosts.world_spec import PATH_LENGTH, UNDERSIDE_RANGE
from fxloom._export.engines.code import intrinsics_in
from fxloom._export.engines.materials import Surface
from fxloom._export.engines.mipmaps import with_baked_mipmaps
from fxloom._export.engines.sprites import refuse_3d_scene
from fxloom._export.engines.world import (
    OBJECT,
    SKY,
    EngineDraw,
    World,
    divided,
    in_scene,
    last_passes,
    sky_color,
)
from fxloom._export.export_input import Exporter, ExportInput
from fxloom._export.godot.pass_shader import ATTRIBUTE, UNPACK, UNPACKED, slot_speller
from fxloom._export.godot.plan_script import packed_mesh
from fxloom._export.godot.playback_files import Program, playback_files, scene_file
from fxloom._export.godot.spatial import COLOR_FUNCTIONS, Space, reads_scene, spatial_shader
from fxloom._export.godot.storage import for_viewports
from fxloom._export.owned import MARK, Files
from fxloom._ir.expr import Expr
from fxloom._ir.fold import rebuild
from fxloom._ir.opcodes import Op
from fxloom._ir.walk import rewrite

_SPACE = Space(
    from_world="fx_to_object * ",
    mode="skip_vertex_transform",
    position="VERTEX = (VIEW_MATRIX * fx_to_world * vec4({}, 1.0)).xyz;",
    normal="NORMAL = normalize(mat3(VIEW_MATRIX * fx_to_world) * ({}));",
    front_is_clockwise=False,
)
_SCRIPTS = ("world.gd", "mirror.gd")
_SKY_SHADER = """\
// {mark}
shader_type sky;

{declarations}
{color_functions}
{functions}
void sky() {{
{body}
}}
"""
_OBJECT_STEPS = """
For Godot 4.6 or later. Copy this folder into your project, and drag `{stem}.tscn` into a 3D scene. Move,
turn and scale it as you like.
"""
_NEEDS = {
    "transform": "\nIt follows its node, and what it has emitted stays behind in the world.\n",
    "particles": """
`stop()` ends its emission, and `play()` and `restart()` begin it. `finished` comes once the last particle has
died after a `stop()`, or at the `duration` of a `one_shot`. With `free_when_finished`, it then frees itself.
""",
    "lights": "\nIts lights are Godot's own, in `lights`.\n",
    "player": "\nSet its `player` to your character's node, whose origin is at the feet.\n",
    "ground": "\nSet its `ground` to your terrain: a body with a collision shape, or any node above some.\n",
    "underside": "\nThe meshes of the player, and of the nodes in `touching`, press into it.\n",
    "offset": "\n`offset_at(point)` says how far it moves a point, and `height_at(point)` how high.\n",
    "mirror_point": "\nIts reflection leaves out render layer 20, and whatever lies wholly under it.\n",
}
_SKY_STEPS = """
For Godot 4.6 or later. Copy this folder into your project, and drag `{stem}.tscn` into a 3D scene, in place
of its WorldEnvironment. It turns and colours the scene's DirectionalLight3D, or adds one, and it sets the
ambient light and the fog.
"""


def _object_files(export_input: ExportInput, folder: Path) -> tuple[Files, list[Problem]]:
    export_input, world, program = _divided(export_input)
    meshes = list(dict.fromkeys(draw.surface.state.mesh for draw in world.draws))
    constants = {
        "HAS_OFFSET": bool(world.plan.readouts),
        "HAS_CARDS": any(map(_shades_its_cards, world.draws)),
        "SUPPLIES": world.supplies,
        "UNDERSIDE_RANGE": UNDERSIDE_RANGE,
        "PART_MESHES": [packed_mesh(mesh) for mesh in meshes if mesh],
        "PARTS": [
            _described(draw)
            | {
                "mesh": meshes.index(draw.surface.state.mesh),
                "order": world.results[f"{index} order"],
                **{flag: flag in draw.surface.flags for flag in ("casts_shadow", "only_shadow", "reflected")},
                "has_own_fog": draw.surface.has_own_fog,
                "draws_early": reads_scene(draw.surface) and not draw.surface.is_blended,
            }
            for index, draw in enumerate(world.draws)
        ],
        "LIGHTS": world.lights,
        "ONE_SHOT": export_input.one_shot,
        "PATH_LENGTH": PATH_LENGTH,
    }
    steps = "".join([_OBJECT_STEPS, *(text for name, text in _NEEDS.items() if name in world.needs)])
    scripts = [
        "object.gd",
        "stoppable.gd",
        "lights.gd",
        "motion.gd",
        "ground.gd",
        "underside.gd",
        "underside.gdshader",
    ]
    made = _scene(export_input, folder, world, program, "Node3D", steps, scripts, constants)
    shaders = {f"{export_input.stem}/{d.name}.gdshader": _part_shader(d, export_input) for d in world.draws}
    return made | shaders, []


def _sky_files(export_input: ExportInput, folder: Path) -> tuple[Files, list[Problem]]:
    export_input, world, program = _divided(export_input)
    (draw,) = world.draws
    constants = {"PARTS": [_described(draw)]}
    made = _scene(export_input, folder, world, program, "WorldEnvironment", _SKY_STEPS, ["sky.gd"], constants)
    return made | {f"{export_input.stem}/{draw.name}.gdshader": _sky_shader(draw)}, []


def _divided(export_input: ExportInput) -> tuple[ExportInput, World, Program]:
    plan = in_scene(export_input, _SPACE.scene(), intrinsic("vec2", "SCREEN_UV"))
    last = last_passes(export_input, plan)
    earlier = tuple(work for work in plan.passes if work.targets[0] not in last)
    refuse_3d_scene(replace(plan, once=earlier, step=(), frame=()), "Godot")
    export_input = with_baked_mipmaps(replace(export_input, plan=plan), last)
    plan, storage = for_viewports(export_input.plan, last)
    world = divided(export_input, plan)
    return export_input, world, Program(world.plan, storage, world.mipmapped)


def _scene(
    export_input: ExportInput,
    folder: Path,
    world: World,
    program: Program,
    node_type: str,
    steps: str,
    scripts: list[str],
    constants: dict[str, Any],
) -> Files:
    stem, shared = export_input.stem, {"LOOPS": False, "RESULTS": dict(world.results)}
    played = playback_files(
        export_input, folder, steps.format(stem=stem), [*scripts, *_SCRIPTS], shared | constants, program
    )
    # A script keeps what it preloads, so a shader is not compiled again for each instance of a short effect.
    shaders = ", ".join(f'preload("{draw.name}.gdshader")' for draw in world.draws)
    listed = f"# {MARK}\n@tool\nextends RefCounted\n\nconst SHADERS = [{shaders}]\n"
    return {**scene_file(stem, node_type, scripts[0]), **played, f"{stem}/parts.gd": listed}


def _described(draw: EngineDraw) -> dict[str, Any]:
    return {"first": draw.first_result, "vectors": draw.vectors, "images": len(draw.samplers)}


def _declarations(draw: EngineDraw) -> str:
    lines = [f"uniform vec4 u[{draw.vectors}];\n"] * bool(draw.vectors)
    for slot, each in enumerate(draw.samplers):
        # Some devices cannot filter 32-bit floats, and read such a table as black.
        is_table = each.image._op is Op.PICTURE and each not in draw.lifted.filtered
        hints = sampler_hints("nearest" if is_table else "linear", "repeat")
        if each.filter in ("mipmap", AUTOMATIC):
            hints = sampler_hints("mipmap", each.wrap)
        lines.append(f"uniform highp sampler2D image{slot} : {hints};\n")
    surface = draw.surface
    return "".join(lines) + UNPACKED * (
        UNPACK in intrinsics_in([surface.vertex, surface.keep, surface.color])
    )


def _with_engine_mipmaps(surface: Surface) -> Surface:
    def rule(expr: Expr, args: list[Expr]) -> Expr | None:
        if expr._op is not Op.SAMPLE:
            return None
        image, uv, *level = args
        place = mirrored(uv) if expr._sampling.wrap == "mirror" else uv
        if expr._sampling.filter == AUTOMATIC:
            return intrinsic("vec4", f"texture(image{image._index}, {{0}})", place)
        return rebuild(expr, [image, place, *level])

    vertex, keep, color = rewrite([surface.vertex, surface.keep, surface.color], rule, surface.owners)
    return replace(surface, vertex=vertex, keep=keep, color=color)


def _shades_its_cards(draw: EngineDraw) -> bool:
    """Whether it is cut out of cards that cast shadows on one another, as leaves are."""
    return (
        draw.surface.flags >= {"casts_shadow", "receives_shadow"} and draw.surface.keep._op is not Op.CONSTANT
    )


def _part_shader(draw: EngineDraw, export_input: ExportInput) -> str:
    mesh = draw.surface.state.mesh
    attributes = list(mesh.attributes) if mesh else []
    declarations = f"uniform mat4 fx_to_world;\nuniform mat4 fx_to_object;\n{_declarations(draw)}{ATTRIBUTE}"
    space = _SPACE._replace(start=f"    int fx_first = int(VERTEX.x) * {len(attributes)};\n")
    if _shades_its_cards(draw):
        declarations += "uniform float fx_shadow_offset;\n"
        space = space._replace(end="\n    if (IN_SHADOW_PASS) VERTEX.z -= fx_shadow_offset;")
    return spatial_shader(
        _with_engine_mipmaps(draw.surface),
        space,
        declarations,
        slot_speller(attributes),
        export_input.place,
    )


def _sky_shader(draw: EngineDraw) -> str:
    owners, surface = draw.surface.owners, _with_engine_mipmaps(draw.surface)
    color = sky_color(surface, intrinsic("vec3", "EYEDIR"))
    code = StageWriter(GDSHADER, stems_of(owners), slot_speller([]), has_vertex_stage=False)
    body = code.pixel({"COLOR = fx_shown({});": color.rgb})
    return _SKY_SHADER.format(
        mark=MARK,
        declarations=_declarations(draw),
        color_functions=COLOR_FUNCTIONS,
        functions=code.functions,
        body=body,
    )


OBJECT_EXPORTER = Exporter(OBJECT, _object_files)
SKY_EXPORTER = Exporter(SKY, _sky_files)
