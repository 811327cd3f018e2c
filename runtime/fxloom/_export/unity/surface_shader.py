"""Writes a surface as a shader for URP and the Built-in pipeline, for a material or a part of an object."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from fxloom._base.errors import NOWHERE
from fxloom._codegen.stage_writer import StageWriter, stems_of
from fxloom._codegen.syntax.glsl import Dialect, intrinsic
from fxloom._export.engines.code import intrinsics_in
from fxloom._export.engines.lighting import (
    Light,
    Sun,
    adds_lights,
    is_lit,
    lit_by_pixel,
    lit_parts,
    under,
    unlit,
    with_light,
)
from fxloom._export.engines.materials import EngineScene, Surface
from fxloom._export.unity.assets import from_template, shared_hlsl
from fxloom._export.unity.shader_limits import require_interpolators
from fxloom._ir.expr import Expr
from fxloom._ir.fold import constant
from fxloom._ir.math import length, normalize
from fxloom._ir.opcodes import Op
from fxloom._ir.typed import lift, select
from fxloom._ir.walk import ALL_ARGS, NO_ARGS, Owners, rewrite


def _direction(in_world: str) -> Expr:
    return intrinsic("vec3", f"FxToGraph(float4({in_world}, 0.0))")


def _point(in_world: str) -> Expr:
    return intrinsic("vec3", f"FxToGraph(float4({in_world}, 1.0))")


def _column(matrix: str, index: int) -> str:
    return f"mul({matrix}, float4{tuple(float(row == index) for row in range(4))}).xyz"


_BACK = _direction("-GetViewForwardDir()")
_EYE = _point("GetCameraPositionWS()")
_PERSPECTIVE = intrinsic("float", "unity_OrthoParams.w") < 0.5
_ZOOM = intrinsic("vec2", "abs(float2(unity_CameraProjection[0].x, unity_CameraProjection[1].y))")
_HALF_SIZE = select(_PERSPECTIVE, 1, length(_BACK)) / _ZOOM
VIEWPORT = intrinsic("vec2", "GetScaledScreenParams().xy")
_MODEL = {
    "object_x": _direction(_column("unity_ObjectToWorld", 0)),
    "object_y": _direction(_column("unity_ObjectToWorld", 1)),
    "object_z": _direction("-" + _column("unity_ObjectToWorld", 2)),
    "object_position": _point(_column("unity_ObjectToWorld", 3)),
}
# In a shadow map, the matrices UNITY_MATRIX_V and _P are the light's, and the rest stay the camera's.
_VALUES = {
    "eye": _EYE,
    "forward": -normalize(_BACK),
    "right": normalize(_direction("UNITY_MATRIX_V[0].xyz")),
    "up": normalize(_direction("UNITY_MATRIX_V[1].xyz")),
    "main_eye": _EYE,
    **{
        f"main_{name}": normalize(_direction(_column("unity_CameraToWorld", index)))
        for index, name in enumerate(("right", "up", "forward"))
    },
    "near": intrinsic("float", "_ProjectionParams.y") * length(_BACK),
    "far": intrinsic("float", "_ProjectionParams.z") * length(_BACK),
    "half_size": _HALF_SIZE,
    "pixel_height": 2 * _HALF_SIZE.y / VIEWPORT.y,
    "perspective": _PERSPECTIVE,
    "facing_eye": _point(f"-mul({_column('UNITY_MATRIX_V', 3)}, (float3x3)UNITY_MATRIX_V)"),
    "facing_perspective": intrinsic("float", "UNITY_MATRIX_P[3].w") < 0.5,
    "fog_color": intrinsic("vec3", "FxLight(unity_FogColor.rgb)"),
    "fog_amount": intrinsic("float", "FxFogAmount(fx.normalAndFog.w)"),
    "sky_color": intrinsic("vec3", "FxLight(SampleSH(half3(0, 1, 0)))"),
    "ground_color": intrinsic("vec3", "FxLight(SampleSH(half3(0, -1, 0)))"),
    **_MODEL,
}
_SCENE_COLOR, _SCENE_DEPTH, _MIRRORED = "FxSceneColor({0})", "FxSceneDepth({0})", "FxReflection({0})"
SCENE = EngineScene(
    lambda name, _: _VALUES[name],
    VIEWPORT,
    lambda uv: intrinsic("vec3", _SCENE_COLOR, uv),
    lambda uv: intrinsic("float", _SCENE_DEPTH, uv) * length(_BACK),
    lambda uv: intrinsic("vec3", _MIRRORED, uv),
)
_MAIN_LIGHT = Sun(
    normalize(_direction("GetMainLight().direction")),
    intrinsic("vec3", "FxLight(GetMainLight().color)"),
    intrinsic("float", "FxSunVisibility(fx.positionWS)"),
)
_OTHER_LIGHT = Light(
    normalize(_direction("fx_direction")),
    intrinsic("vec3", "FxLight(fx_color)"),
    intrinsic("float", "fx_attenuation"),
    is_sun=lift(False),
)
SCENE_STEPS = {
    "scene": "\nIt reads the scene, so switch on Depth Texture and Opaque Texture in the URP asset.\n",
    "depth": "\nIt reads the scene's depth, so with URP switch on Depth Texture in its asset.\n",
}
"""What a README says of a shader that reads the scene's colour, or only its depth."""
_PASS = """
        Pass
        {{
            Tags {{ "LightMode" = "{mode}" }}
            {state}

            {language}PROGRAM
            #pragma target 3.5
            #pragma vertex {vertex}
            #pragma fragment {fragment}
{lines}            #include "{stem}.hlsl"
            END{language}
        }}
"""
_BUILT_IN = "#define FX_BUILT_IN"
_URP_LIGHTS = """\
#pragma multi_compile _ _MAIN_LIGHT_SHADOWS _MAIN_LIGHT_SHADOWS_CASCADE _MAIN_LIGHT_SHADOWS_SCREEN
#pragma multi_compile _ _ADDITIONAL_LIGHTS_VERTEX _ADDITIONAL_LIGHTS
#pragma multi_compile_fragment _ _ADDITIONAL_LIGHT_SHADOWS
#pragma multi_compile_fragment _ _SHADOWS_SOFT _SHADOWS_SOFT_LOW _SHADOWS_SOFT_MEDIUM _SHADOWS_SOFT_HIGH
#if UNITY_VERSION >= 60010000
#pragma multi_compile _ _CLUSTER_LIGHT_LOOP
#else
#pragma multi_compile _ _FORWARD_PLUS
#endif"""
_FOG = "#pragma multi_compile_fog"
_BLENDS = {
    "replace": "",
    "over": " Blend One OneMinusSrcAlpha",
    "premultiplied": " Blend One OneMinusSrcAlpha",
    "add": " Blend One One, Zero One",
    "multiply": " Blend DstColor Zero, Zero One",
}
_DEPTHS = {"off": "ZWrite Off ZTest Always", "test": "ZWrite Off", "write": "ZWrite On"}
_SHOWN = {
    "replace": "FxFogged(FxShown(color), fx.normalAndFog.w)",
    "over": "FxShownLight(FxPremultiplied(FxFogged(FxShown(color), fx.normalAndFog.w)))",
    "premultiplied": "FxShownLight(color)",
    "add": "FxShownLight(color)",
    "multiply": "FxShown(color)",
}
"""What the pixel stage returns."""
_ADDED = "float4(MixFogColor(added, float3(0.0, 0.0, 0.0), fx.normalAndFog.w), alpha)"


class _Pass(NamedTuple):
    mode: str
    state: str
    vertex: str
    fragment: str
    lines: tuple[str, ...] = ()


class SurfaceMesh(NamedTuple):
    """Where a surface's vertices come from."""

    given: Callable[[Expr], str | None]
    """Spells the mesh's attributes, and what the declarations declare."""
    code: Callable[[], str]
    """Returns the code that `material_mesh.hlsl` shows. It is called once the stages are written."""
    front_is_clockwise: bool = True


class SurfaceShader(NamedTuple):
    shader: str
    hlsl: str
    reads: Literal["scene", "depth"] | None
    """A key of `SCENE_STEPS`."""
    reflects: bool


def surface_shader(
    surface: Surface, mesh: SurfaceMesh, dialect: Dialect, name: str, stem: str, properties: str = ""
) -> SurfaceShader:
    """`name` is the shader's in Unity, and `stem` that of its files."""
    called, state = intrinsics_in([surface.vertex, surface.keep, surface.color]), surface.state
    reads: Literal["scene", "depth"] | None = (
        "scene" if _SCENE_COLOR in called else "depth" if _SCENE_DEPTH in called else None
    )
    cull = (
        {"back": "Back", "front": "Front"} if mesh.front_is_clockwise else {"back": "Front", "front": "Back"}
    )

    def written(passes: list[_Pass]) -> str:
        texts = []
        for each in passes:
            lines = "".join(f"{' ' * 12}{line}\n" for text in each.lines for line in text.splitlines())
            texts.append(
                _PASS.format(
                    **{**each._asdict(), "lines": lines},
                    stem=stem,
                    language="CG" if _BUILT_IN in each.lines else "HLSL",
                )
            )
        return "".join(texts)

    queue = "Transparent" if surface.is_blended else "Transparent-100" if reads else "Geometry"
    # Batching joins meshes in the world, and so loses their matrices.
    needs_matrix = any(each._text in called for each in _MODEL.values())
    tags = f'"Queue" = "{queue}"' + ' "DisableBatching" = "True"' * needs_matrix
    shared = {"tags": tags, "cull": cull.get(state.cull, "Off")}
    built_in_passes = [each for each in _built_in_passes(surface) if not reads or "Forward" in each.mode]
    # The Built-in pipeline has no opaque texture.
    built_in = (
        ""
        if reads == "scene"
        else from_template("surface_built_in.shader", passes=written(built_in_passes), **shared)
    )
    shader = from_template(
        "surface.shader",
        name=name,
        properties=properties,
        passes=written(_urp_passes(surface)[: 1 if reads else None]),
        built_in=built_in,
        **shared,
    )
    return SurfaceShader(shader, _hlsl(surface, mesh, dialect), reads, _MIRRORED in called)


def _takes_more_lights(surface: Surface) -> bool:
    return is_lit(surface.color.rgb) and "ignores_lamps" not in surface.flags


def _forward_state(surface: Surface) -> str:
    return _DEPTHS[surface.state.depth] + _BLENDS[surface.blending]


def _urp_passes(surface: Surface) -> list[_Pass]:
    lights = [_URP_LIGHTS] * is_lit(surface.color)
    forward = _Pass("UniversalForwardOnly", _forward_state(surface), "Vertex", "Fragment", (*lights, _FOG))
    punctual = ("#pragma multi_compile_vertex _ _CASTING_PUNCTUAL_LIGHT_SHADOW",)
    shadow = _Pass("ShadowCaster", "ColorMask 0", "ShadowVertex", "DepthFragment", punctual)
    if surface.is_partly_solid:
        # URP draws this pass before the forward one.
        solid = _Pass("SRPDefaultUnlit", "ColorMask 0", "Vertex", "SolidFragment")
        return [forward, shadow._replace(fragment="BlendedShadowFragment"), solid]
    depth = _Pass("DepthOnly", "ColorMask R", "Vertex", "DepthFragment")
    normals = _Pass("DepthNormalsOnly", "ColorMask RGBA", "Vertex", "NormalFragment")
    return [forward] if surface.is_blended else [forward, shadow, depth, normals]


def _built_in_passes(surface: Surface) -> list[_Pass]:
    blended, partly_solid = surface.is_blended, surface.is_partly_solid
    passes = [_Pass("Always", "ColorMask 0", "Vertex", "SolidFragment", (_BUILT_IN,))] * partly_solid
    base = (
        "#pragma multi_compile_fwdbase nolightmap nodynlightmap nodirlightmap novertexlight",
        _FOG,
        _BUILT_IN,
    )
    passes.append(_Pass("ForwardBase", _forward_state(surface), "Vertex", "Fragment", base))
    if _takes_more_lights(surface) and surface.blending != "multiply":
        lines = ("#pragma multi_compile_fwdadd_fullshadows", _FOG, _BUILT_IN)
        depth = _DEPTHS["off" if surface.state.depth == "off" else "test"]
        added = _Pass("ForwardAdd", f"{depth} Blend SrcAlpha One, Zero One", "Vertex", "AddFragment", lines)
        brightest = added._replace(state="ZWrite Off Blend One One BlendOp Max", fragment="MaxFragment")
        passes.append(added if blended or adds_lights(surface.color) else brightest)
    if partly_solid or not blended:
        fragment = "BlendedShadowFragment" if blended else "DepthFragment"
        casting = ("#pragma multi_compile_shadowcaster", _BUILT_IN)
        passes.append(_Pass("ShadowCaster", "ColorMask 0", "ShadowVertex", fragment, casting))
    return passes


def _hlsl(surface: Surface, mesh: SurfaceMesh, dialect: Dialect) -> str:
    owners = surface.owners
    keep, color = lit_by_pixel([surface.keep, surface.color], owners)
    position, keep, shaded = under(_MAIN_LIGHT, [surface.vertex.xyz, keep, color], owners)
    code = StageWriter(dialect, stems_of(owners), mesh.given, varying_prefix="fx.")
    stages = {"surface": code.pixel({"return {};": shaded}), "cut_out": code.pixel({}, keep), "lights": ""}
    if _takes_more_lights(surface):
        inputs, rest = _light_inputs(color.rgb, owners)
        fields = {**inputs, "unlit": unlit(color.rgb, owners)}
        base, before = intrinsic("vec3", "fx_in.unlit"), intrinsic("vec3", "fx_before")
        stages["lights"] = from_template(
            "surface_lights.hlsl",
            fields="".join(f"    {dialect.type_name(each.type)} {name};\n" for name, each in fields.items()),
            prepare=code.pixel({f"fx_in.{name} = {{}};": each for name, each in fields.items()}),
            added="float4(added, 1.0)" if surface.has_own_fog else _ADDED,
            with_light=code.pixel({"return {};": with_light(rest, _OTHER_LIGHT, base, before, owners)}),
        )
    normal = {"fx.normalAndFog.xyz = normalize(FxToWorld(float4({}, 0.0)));": surface.normal}
    placing = "fx.positionWS = FxToWorld(float4({}, 1.0));"
    vertex = code.vertex(placing, position, {key: each for key, each in normal.items() if each is not None})
    require_interpolators([type for type, _ in code.varyings], 2, owners.get(surface.color, NOWHERE))
    varyings = (
        f"    {'nointerpolation ' * (type == 'int')}{type} {name} : TEXCOORD{slot};\n"
        for slot, (type, name) in enumerate(code.varyings, 2)
    )
    return from_template(
        "surface.hlsl",
        built_in=from_template("built_in.hlsl") + "\n" + from_template("surface_built_in.hlsl"),
        varyings="".join(varyings),
        common=shared_hlsl("common.hlsl"),
        mesh=mesh.code(),
        functions=code.functions,
        vertex=vertex,
        shown=_SHOWN[surface.blending],
        **stages,
    )


def _light_inputs(color: Expr, owners: Owners) -> tuple[dict[str, Expr], Expr]:
    """Take what no light changes out of a colour. It is computed once, since a loop has no derivatives."""
    lit, names = lit_parts([color]), dict[Expr, str]()

    def is_input(expr: Expr) -> bool:
        return expr not in lit and bool(expr._args) and not expr._free and expr.type != "image"

    def rule(expr: Expr, _: list[Expr]) -> Expr | None:
        if is_input(expr):
            return intrinsic(expr.type, "fx_in." + names.setdefault(expr, f"value{len(names)}"))
        return constant(expr.type, 0) if expr._op in (Op.DDX, Op.DDY) else None

    (rest,) = rewrite([color], rule, owners, lambda expr: NO_ARGS if is_input(expr) else ALL_ARGS)
    return {name: expr for expr, name in names.items()}, rest
