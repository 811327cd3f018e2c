"""Exports a 3D object's material as a `spatial` shader, for a mesh of the user's own."""

from collections.abc import Mapping
from dataclasses import replace
from importlib.resources import files as resources
from pathlib import Path

from fxloom._base.errors import Problem
from fxloom._codegen.syntax.glsl import intrinsic
from fxloom._compile.hosts.spec import SUPPLIED
from fxloom._compile.plan import TIME
from fxloom._export.engines.materials import (
    MATERIAL,
    MIRROR,
    Surface,
    attribute_speller,
    material_draw,
    moves_vertices,
    own_uniform,
)
from fxloom._export.engines.one_draw import effect_time
from fxloom._export.engines.readme import readme
from fxloom._export.export_input import Exporter, ExportInput
from fxloom._export.godot.language import TIME_UNIFORM, Godot, declarations
from fxloom._export.godot.resources import picture_files, with_presets
from fxloom._export.godot.spatial import Space, spatial_shader
from fxloom._export.owned import MARK, Files
from fxloom._export.uniforms import Uniform
from fxloom._ir.expr import Expr

_SPACE = Space("", "world_vertex_coords", "VERTEX = {};")
_AMBIENT = (  # A shader cannot read the environment's ambient light. These are `render`'s defaults.
    own_uniform("sky_color", "color", (0.236, 0.3195, 0.4857, 1), "The ambient light from above."),
    own_uniform("ground_color", "color", (0.1029, 0.0819, 0.0683, 1), "The ambient light from below."),
)
_ATTRIBUTES = {
    "position": "VERTEX",
    "normal": "NORMAL",
    "tangent": "vec4(TANGENT, dot(cross(NORMAL, TANGENT), BINORMAL) < 0.0 ? -1.0 : 1.0)",
    "texcoord": "UV",
    "color": "COLOR",
    "local": "(inverse(MODEL_MATRIX) * vec4(VERTEX, 1.0)).xyz",
    "origin": "MODEL_MATRIX[3].xyz",
}
_STEPS = """
For Godot 4.6 or later. Copy this folder into your project, and set `{stem}.tres` as the Material Override
of a MeshInstance3D. Change a parameter in the inspector, or with
`material.set_shader_parameter(name, value)`.
"""
_NEEDS = {
    "offset": "\nIt moves vertices, so subdivide the mesh and raise its Extra Cull Margin.\n",
    "mirror": "\nFor the reflection, give the mesh a child Node3D with the script `{stem}_mirror.gd`.\n",
    "time": "\nIt follows the engine's clock until its `time` is 0 or more. It is Local to Scene, so each\n"
    "instance of a scene has its own.\n",
}


class _Spatial(Godot):
    advice = "bake it to a picture with `fxloom render`, and read that with a texture node"
    screen = intrinsic("vec2", "SCREEN_UV") * intrinsic("vec2", "VIEWPORT_SIZE")
    time = effect_time(intrinsic("float", "time"), intrinsic("float", "TIME"))


def files(export_input: ExportInput, folder: Path) -> tuple[Files, list[Problem]]:
    stem = export_input.stem
    engine = _Spatial()

    def ambient(name: str, uniforms: Mapping[str, Uniform]) -> Expr:
        return engine.value(uniforms[SUPPLIED + name]).rgb

    draw = material_draw(export_input, engine, replace(_SPACE.scene(ambient), uniforms=_AMBIENT))
    uniforms = declarations(draw.assets) + TIME_UNIFORM * (TIME in draw.names)
    given, taken = attribute_speller(_ATTRIBUTES), draw.assets.names
    shader = spatial_shader(
        Surface.of(draw, export_input), _SPACE, uniforms, given, export_input.place, taken
    )
    pictures, paths = picture_files(stem, draw.assets)
    materials = with_presets(stem, export_input, draw.assets, f"{stem}.gdshader", paths, TIME in draw.names)
    made: Files = {**materials, f"{stem}.gdshader": shader, **pictures}
    if MIRROR in draw.names:
        made[f"{stem}_mirror.gd"] = f"# {MARK}\n{(resources(__package__) / 'mirror.gd').read_text('utf-8')}"
    needs = {
        "offset": moves_vertices(draw),
        "mirror": MIRROR in draw.names,
        "time": TIME in draw.names,
    }
    steps = "".join([_STEPS, *(_NEEDS[name] for name, needed in needs.items() if needed)]).format(stem=stem)
    about = readme(folder, stem, steps, draw.assets.uniforms.values(), list(materials)[1:])
    return {**made, **about}, list(draw.notices)


EXPORTER = Exporter(MATERIAL, files)
