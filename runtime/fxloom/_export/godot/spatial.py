"""Writes a surface as a `spatial` shader, for a material or for a part of a whole object.

Only `light()` can read a scene's lights. So everything that depends on the sun is computed there, for each
pixel, even where the graph asks for it at each vertex.
"""

import math
from collections.abc import Callable, Collection
from typing import NamedTuple

from fxloom._base.errors import FxloomError, SourceLocation
from fxloom._codegen.stage_writer import StageWriter, stems_of
from fxloom._codegen.syntax.gdshader import CURVES, GDSHADER
from fxloom._codegen.syntax.glsl import intrinsic
from fxloom._export.engines.code import intrinsics_in
from fxloom._export.engines.lighting import Light, is_lit, lit_by_pixel, unlit, with_light
from fxloom._export.engines.materials import EngineScene, Surface
from fxloom._export.owned import MARK
from fxloom._ir.expr import Expr
from fxloom._ir.math import clamp, length, maximum, normalize, split
from fxloom._ir.typed import lift, select

COLOR_FUNCTIONS = f"""\
{CURVES}
// The Compatibility renderer gives and takes colours sRGB-encoded, and the others linear.
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
vec4 fx_stored(vec4 fx_color) {{ return fx_color; }}
vec3 fx_linear(vec3 fx_color) {{ return fx_decoded(fx_color); }}
// It decodes with this cubic, so Newton's method finds the value that gives the colour.
vec3 fx_shown(vec3 fx_color) {{
    vec3 fx_c = fx_encoded(fx_color);
    for (int fx_round = 0; fx_round < 2; fx_round++) {{
        vec3 fx_value = fx_c * (fx_c * (fx_c * 0.305306011 + 0.682171111) + 0.012522878);
        fx_c -= (fx_value - fx_color) / (fx_c * (fx_c * 0.915918033 + 1.364342222) + 0.012522878);
    }}
    return fx_c;
}}
// Gives the colour that is stored as a fraction of another's stored value.
vec3 fx_faded(vec3 fx_color, float fx_share) {{ return fx_decoded(fx_encoded(fx_color) * fx_share); }}
float fx_clip_z(float fx_z) {{ return fx_z * 2.0 - 1.0; }}
#else
vec4 fx_stored(vec4 fx_color) {{ return vec4(fx_encoded(fx_color.rgb), fx_color.a); }}
vec3 fx_linear(vec3 fx_color) {{ return fx_color; }}
vec3 fx_shown(vec3 fx_color) {{ return fx_color; }}
vec3 fx_faded(vec3 fx_color, float fx_share) {{ return fx_color * fx_share; }}
float fx_clip_z(float fx_z) {{ return fx_z; }}
#endif
"""
_SHADER = """\
// {mark}
shader_type spatial;
render_mode {modes};
{lit_modes}
{uniforms}
{varyings}
{color_functions}
float fx_metres(float fx_z, mat4 fx_from_clip) {{
    vec4 fx_point = fx_from_clip * vec4(0.0, 0.0, fx_clip_z(fx_z), 1.0);
    return -fx_point.z / fx_point.w;
}}

{functions}
void vertex() {{
{vertex}
}}

void fragment() {{
{fragment}
}}
{light}"""
_LIT_MODES = """\
#if CURRENT_RENDERER != RENDERER_COMPATIBILITY
render_mode ambient_light_disabled;
#endif
"""
_UNLIT = """fx_unlit = {};
    ALBEDO = vec3(1.0);
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
    IRRADIANCE = vec4(fx_unlit, 1.0);
    RADIANCE = vec4(vec3(0.0001), 1.0);
#else
    EMISSION = fx_unlit;
#endif"""
_LIGHT = """
void light() {{
{}
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
    // A light with shadows is added after encoding, in a pass of its own. Only that pass has no radiance.
    if (SPECULAR_LIGHT == vec3(0.0) && fx_unlit != vec3(0.0)) {{
        DIFFUSE_LIGHT = fx_decoded(max(fx_encoded(fx_unlit + DIFFUSE_LIGHT) - fx_encoded(fx_unlit), 0.0));
    }}
#endif
}}
"""
_OVERFLOW = """\
// A target of whole numbers clamps a colour before it blends, which would dim a thin, bright spark.
// So the colour is divided by this, and alpha multiplied.
float fx_overflow(vec3 fx_color, float fx_opacity) {
#if CURRENT_RENDERER == RENDERER_FORWARD_PLUS
    return 1.0;
#else
    float fx_peak = max(fx_color.r, max(fx_color.g, fx_color.b));
#if CURRENT_RENDERER == RENDERER_MOBILE
    fx_peak *= 0.5;
#endif
    return clamp(fx_peak, 1.0, 1.0 / clamp(fx_opacity, 0.0001, 1.0));
#endif
}
"""
_WITH_OVERFLOW = """\
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
    if (ALPHA > fx_alpha) DIFFUSE_LIGHT = (fx_unlit + DIFFUSE_LIGHT) * (ALPHA / fx_alpha) - fx_unlit;
#endif
{}
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
    if ((SPECULAR_LIGHT != vec3(0.0) || fx_unlit == vec3(0.0)) && fx_alpha > 0.0) {{
        float fx_factor = fx_overflow(fx_unlit + DIFFUSE_LIGHT, fx_alpha);
        DIFFUSE_LIGHT = (fx_unlit + DIFFUSE_LIGHT) / fx_factor - fx_unlit;
        ALPHA = fx_alpha * fx_factor;
    }}
#endif"""
"""Goes around the code of one light. It undoes what the light before did, and then applies it to the sum."""
_SCENE_COLOR = "fx_linear(textureLod(fx_screen, {0}, 0.0).rgb)"
_SCENE_DEPTH = "fx_metres(textureLod(fx_depth, {0}, 0.0).r, INV_PROJECTION_MATRIX)"
_MIRRORED = "fx_decoded(textureLod(mirror, vec2(1.0, 0.0) + vec2(-1.0, 1.0) * ({0}), 0.0).rgb)"
_SCENE_TEXTURES = {
    _SCENE_COLOR: "uniform sampler2D fx_screen : hint_screen_texture, filter_nearest, repeat_disable;\n",
    _SCENE_DEPTH: "uniform sampler2D fx_depth : hint_depth_texture, filter_nearest, repeat_disable;\n",
    _MIRRORED: "/** The mirror script sets this. */\n"
    "uniform sampler2D mirror : filter_linear, repeat_disable, hint_default_black;\n",
}
_FOG = """\
/** The fog of the scene's Environment, which a shader cannot read. An exported object or sky sets these. */
uniform float fx_fog_density = 0.0;
uniform vec3 fx_fog_color = vec3(0.0);
/** For depth fog: its beginning, its end and its curve. For exponential fog they are 0. */
uniform vec3 fx_fog_depth = vec3(0.0);
/** The height fog's level and density. */
uniform vec2 fx_fog_height = vec2(0.0);
varying float fx_fog_amount;

float fx_fog_at(float fx_distance, float fx_height) {
    float fx_far = fx_fog_depth.z > 0.0
        ? pow(smoothstep(fx_fog_depth.x, fx_fog_depth.y, fx_distance), fx_fog_depth.z) * fx_fog_density
        : 1.0 - exp(-fx_distance * fx_fog_density);
    return max(fx_far, 1.0 - exp(min((fx_height - fx_fog_height.x) * fx_fog_height.y, 0.0)));
}
"""
_SET_FOG = "    fx_fog_amount = fx_fog_at(length(VERTEX), (INV_VIEW_MATRIX * vec4(VERTEX, 1.0)).y);\n"
_MAIN_CAMERA = tuple(f"fx_main_camera_{column}" for column in "xyzw")
"""Varyings for the columns of that camera's matrix, which only the vertex stage can read."""
_BLEND_MODES = {"add": "blend_add", "premultiplied": "blend_premul_alpha", "multiply": "blend_mul"}
_DEPTH_MODES = {"off": "depth_test_disabled", "write": "depth_draw_always"}


class Space(NamedTuple):
    """The space that a surface's expressions are in, and how its vertices get there and back."""

    from_world: str
    """What multiplies a matrix to Godot's world from the left, to make it one to this space."""
    mode: str
    position: str
    """The statement that sets a vertex's position."""
    normal: str = ""
    start: str = ""
    """What the vertex stage starts with."""
    end: str = ""
    """What it ends with."""
    front_is_clockwise: bool = True

    @property
    def from_view(self) -> str:
        return f"({self.from_world}INV_VIEW_MATRIX)"

    def scene(self, ambient: Callable[..., Expr] | None = None) -> EngineScene:
        """`ambient` gives the values that a shader cannot read from the engine."""
        right, up, back, eye = (intrinsic("vec3", f"{self.from_view}[{axis}].xyz") for axis in range(4))
        main_right, main_up, main_back, main_eye = (intrinsic("vec3", name) for name in _MAIN_CAMERA)
        perspective = intrinsic("float", "PROJECTION_MATRIX[3].w") < 0.5
        zoom = abs(intrinsic("vec2", "vec2(PROJECTION_MATRIX[0].x, PROJECTION_MATRIX[1].y)"))
        half_size = select(perspective, 1, length(back)) / zoom
        pixel_height = 2 * half_size.y / intrinsic("float", "VIEWPORT_SIZE.y")
        values = {
            "eye": eye,
            "right": normalize(right),
            "up": normalize(up),
            "forward": -normalize(back),
            "main_eye": main_eye,
            "main_right": normalize(main_right),
            "main_up": normalize(main_up),
            "main_forward": -normalize(main_back),
            "near": intrinsic("float", "fx_metres(1.0, INV_PROJECTION_MATRIX)") * length(back),
            "far": intrinsic("float", "fx_metres(0.0, INV_PROJECTION_MATRIX)") * length(back),
            "half_size": half_size,
            "pixel_height": select(intrinsic("bool", "IN_SHADOW_PASS"), 1e-6, pixel_height),
            "perspective": perspective,
            "facing_eye": eye,
            "facing_perspective": perspective,
            "fog_color": intrinsic("vec3", "fx_fog_color"),
            "fog_amount": intrinsic("float", "fx_fog_amount"),
            **{
                f"object_{name}": intrinsic("vec3", f"MODEL_MATRIX[{column}].xyz")
                for column, name in enumerate([*"xyz", "position"])
            },
        }
        return EngineScene(
            lambda name, uniforms: (
                ambient(name, uniforms) if ambient and name not in values else values[name]
            ),
            intrinsic("vec2", "VIEWPORT_SIZE"),
            lambda uv: intrinsic("vec3", _SCENE_COLOR, uv),
            lambda uv: intrinsic("float", _SCENE_DEPTH, uv) * length(back),
            lambda uv: intrinsic("vec3", _MIRRORED, uv),
        )


def spatial_shader(
    surface: Surface,
    space: Space,
    declarations: str,
    given: Callable[[Expr], str | None],
    place: SourceLocation,
    taken: Collection[str] = (),
) -> str:
    """`given` spells the mesh's attributes and what `declarations` declare, whose names are `taken`."""
    owners = surface.owners
    keep, color = lit_by_pixel([surface.keep, surface.color], owners)
    lit, is_over = is_lit(color.rgb), surface.blending == "over"
    if is_lit(surface.vertex, keep, color.a):
        raise FxloomError(
            "in Godot a shader can read the sun only while it lights a pixel, so the sun cannot move "
            "vertices or change alpha; use a parameter there",
            place,
        )
    code = StageWriter(GDSHADER, stems_of(owners), given, taken=taken)
    rgb, outputs = _for_blending(surface, color)
    outputs |= {_UNLIT: unlit(rgb, owners)} if lit else {"ALBEDO = fx_shown({});": rgb}
    fragment, light = _SET_FOG * surface.has_own_fog + code.pixel(outputs, keep), ""
    if lit:
        before, base = intrinsic("vec3", "DIFFUSE_LIGHT"), intrinsic("vec3", "fx_unlit")
        total = with_light(rgb, source := _light(space), base, before, owners)
        total = select(source.is_sun, total, before) if "ignores_lamps" in surface.flags else total
        light = code.pixel({"DIFFUSE_LIGHT = {};": total})
        light = _LIGHT.format(_WITH_OVERFLOW.format(light) if is_over else light)
    normal = {space.normal: surface.normal} if surface.normal is not None and lit else {}
    called = intrinsics_in([surface.vertex, keep, color, *normal.values()])
    main_camera = {name: column for column, name in enumerate(_MAIN_CAMERA) if name in called}
    start = "".join(
        f"    {name} = ({space.from_world}MAIN_CAM_INV_VIEW_MATRIX)[{column}].xyz;\n"
        for name, column in main_camera.items()
    )
    vertex = space.start + start + code.vertex(space.position, surface.vertex.xyz, normal) + space.end
    varyings = [*code.varyings, *[("vec3", "fx_unlit")] * lit, *(("vec3", name) for name in main_camera)]
    varyings += [("float", "fx_alpha")] * (lit and is_over)
    fragment += "\n    fx_alpha = ALPHA;" * (lit and is_over)
    textures = "".join(line for read, line in _SCENE_TEXTURES.items() if read in called)
    return _SHADER.format(
        mark=MARK,
        modes=", ".join(_render_modes(surface, space, lit)),
        lit_modes=_LIT_MODES * lit,
        uniforms=declarations + textures + _FOG * surface.has_own_fog + _OVERFLOW * is_over,
        varyings="".join(f"varying {'flat ' * (type == 'int')}{type} {name};\n" for type, name in varyings),
        color_functions=COLOR_FUNCTIONS,
        functions=code.functions,
        vertex=vertex,
        fragment=fragment,
        light=light,
    )


def reads_scene(surface: Surface) -> bool:
    return not intrinsics_in([surface.keep, surface.color]).isdisjoint((_SCENE_COLOR, _SCENE_DEPTH))


def _for_blending(surface: Surface, color: Expr) -> tuple[Expr, dict[str, Expr]]:
    """Return the colour to light and show, and the statements that set what it is blended by.

    The Compatibility renderer encodes a colour before it blends. Faint light would then add far too much, so
    its strength is taken out of it, and applied afterwards.
    """
    if surface.blending == "over":
        factor = intrinsic("float", "fx_overflow({0}, {1})", unlit(color.rgb, surface.owners), color.a)
        return color.rgb / factor, {"ALPHA = {};": color.a * factor}
    if surface.blending not in ("add", "premultiplied"):
        return color.rgb, {}
    strength = clamp(maximum(*split(color)), 1e-4, 1)
    if surface.blending == "add" and not is_lit(color):
        return color.rgb / strength, {"ALPHA = {};": strength}
    # Alpha cannot follow the lights, and PREMUL_ALPHA_FACTOR does not compile in that renderer in Godot 4.6.
    faded = intrinsic("vec3", "fx_faded({0}, {1})", color.rgb / strength, strength)
    return faded, {"ALPHA = {};": lift(1) if surface.blending == "add" else color.a}


def _render_modes(surface: Surface, space: Space, lit: bool) -> list[str]:
    cull: str = surface.state.cull
    if not space.front_is_clockwise:
        cull = {"back": "front", "front": "back"}.get(cull, cull)
    modes = [space.mode, "cull_disabled" if cull == "none" else f"cull_{cull}"]
    modes += ["specular_disabled"] if lit else ["unshaded"]
    modes += ["shadows_disabled"] * (lit and "receives_shadow" not in surface.flags)
    modes += [_BLEND_MODES[surface.blending], "fog_disabled"] if surface.has_own_fog else []
    # Reading the scene puts it among the transparent objects, which by default write no depth.
    if (surface.is_blended or reads_scene(surface)) and surface.state.depth in _DEPTH_MODES:
        modes.append(_DEPTH_MODES[surface.state.depth])
    # A material that reads the scene gets no depth pre-pass, or it would read its own depth.
    return modes + ["depth_prepass_alpha"] * (surface.is_partly_solid and not reads_scene(surface))


def _light(space: Space) -> Light:
    return Light(
        intrinsic("vec3", f"normalize(mat3({space.from_view}) * LIGHT)"),
        intrinsic("vec3", "LIGHT_COLOR") * (1 / math.pi),
        intrinsic("float", "ATTENUATION"),
        intrinsic("bool", "LIGHT_IS_DIRECTIONAL"),
    )
