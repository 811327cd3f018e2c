"""Turns the Plan of a 3D object's material into one draw in an engine's own terms."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from fxloom._base.errors import SourceLocation
from fxloom._compile.hosts.spec import (
    BASE_TEXTURE,
    SHADER_VALUES,
    SUPPLIED,
    SURFACE_FLAGS,
    HostSpec,
    SceneSpec,
)
from fxloom._compile.legalize.user_code import read_by_code
from fxloom._export.engines.assets import ExportedTexture
from fxloom._export.engines.lighting import SUN
from fxloom._export.engines.one_draw import Engine, OneDraw, one_draw
from fxloom._export.export_input import ExportInput
from fxloom._export.uniforms import Uniform
from fxloom._ir.expr import Expr, Type, make
from fxloom._ir.fold import CANVAS, FRAGMENT
from fxloom._ir.light_map import LIGHT_MAP, LIGHT_MAP_BOUNDS
from fxloom._ir.opcodes import Op
from fxloom._ir.payloads import Blend, DrawState
from fxloom._ir.typed import lift, vector

_VALUES: dict[str, Type] = {
    **SHADER_VALUES,
    **dict.fromkeys(
        ("sky_color", "ground_color", "object_position", "object_x", "object_y", "object_z"), "vec3"
    ),
}
_SUN = {f"sun_{name}": value for name, value in SUN._asdict().items()}
OPAQUE, MIRROR = f"{SUPPLIED}opaque", f"{SUPPLIED}mirror"


def own_uniform(name: str, type: Type, default: tuple[float, ...], help: str) -> Uniform:
    """Return a uniform that the export adds, and that the graph has no parameter for."""
    return Uniform(name, name, type, SUPPLIED + name, default, (0, 1) if type == "float" else None, help=help)


_MESH_UNIFORMS = (
    own_uniform("base_texture", "image", (), "The mesh's colour texture."),
    own_uniform("base_color", "color", (1, 1, 1, 1), "The mesh's base colour."),
    own_uniform("metallic", "float", (0,), "How metallic the mesh is."),
    own_uniform("roughness", "float", (0.6,), "How rough the mesh is."),
    own_uniform("emission", "color", (0, 0, 0, 1), "The light that the mesh emits."),
)
LIGHT_MAP_UNIFORMS = tuple(
    own_uniform(name.removeprefix(SUPPLIED), "image", (), "Leave it empty: the light map's scene sets it.")
    for name in (LIGHT_MAP, LIGHT_MAP_BOUNDS)
)
_SCENE = SceneSpec(
    values=(*_VALUES.items(), *((each.name, each.type) for each in _MESH_UNIFORMS if each.type != "image")),
    images=("opaque", "mirror"),
)
MATERIAL = HostSpec("one draw", mipmaps=True, scene=_SCENE)
"""An engine that draws a 3D object's material on its own mesh, under its own camera and sun."""


@dataclass(frozen=True)
class EngineScene:
    """How a shader reads the engine's scene. Space is right-handed with y up, and colours are linear."""

    values: Callable[[str, Mapping[str, Uniform]], Expr]
    """Gives a value of the camera, the mesh or the surroundings by name, given the material's uniforms."""
    viewport: Expr
    color: Callable[[Expr], Expr]
    depth: Callable[[Expr], Expr]
    mirrored: Callable[[Expr], Expr]
    """`color`, `depth` and `mirrored` read the scene and its reflection at a uv of the screen."""
    uniforms: Sequence[Uniform] = ()

    def value(self, name: str, uniforms: Mapping[str, Uniform]) -> Expr:
        """The sun stays `SUN`, for `lighting.py` to replace."""
        return _SUN[name] if name in _SUN else self.values(name, uniforms)

    def read(self, expr: Expr, args: Sequence[Expr]) -> Expr | None:
        """A rule that replaces reads of the scene and of its reflection."""
        if expr._op is not Op.SAMPLE or args[0]._op is not Op.TEXTURE:
            return None
        if args[0]._name == OPAQUE:
            place = 1 - abs(1 - abs(args[1]))
            return vector(self.color(place), self.depth(place))
        if args[0]._name == MIRROR:  # The graph expects it flipped horizontally.
            return vector(self.mirrored(vector(1 - args[1].x, args[1].y)), 1)
        return None


@dataclass(frozen=True)
class Surface:
    """What an engine's shader draws. The colour is as in a `GameSurface`, and may depend on `SUN`."""

    state: DrawState
    vertex: Expr
    keep: Expr
    color: Expr
    owners: dict[Expr, SourceLocation]
    flags: frozenset[str]
    """Those of `SURFACE_FLAGS` that are set."""
    normal: Expr | None = None
    """Of each vertex, unless the engine's mesh has its own."""

    @classmethod
    def of(cls, draw: OneDraw, export_input: ExportInput) -> "Surface":
        return cls(draw.state, draw.vertex, draw.keep, draw.color, draw.owners, flags_of(export_input, 0))

    @property
    def blending(self) -> Blend | Literal["premultiplied"]:
        return "premultiplied" if "premultiplied" in self.flags else self.state.blend

    @property
    def is_blended(self) -> bool:
        return self.state.blend != "replace"

    @property
    def has_own_fog(self) -> bool:
        """An engine's fog is right only for a solid colour, or one with straight alpha."""
        return self.blending not in ("replace", "over")

    @property
    def is_partly_solid(self) -> bool:
        """Whether it blends, but writes depth and casts shadows where its alpha is 1."""
        return "partly_solid" in self.flags


def flags_of(export_input: ExportInput, index: int) -> frozenset[str]:
    """Return the flags that are set for one of the engine's draws."""
    named = dict(zip(export_input.result_names, export_input.plan.results, strict=True))
    return frozenset(flag for flag in SURFACE_FLAGS if named.get(f"{index} {flag}") is lift(True))


def material_draw(export_input: ExportInput, engine: Engine, scene: EngineScene) -> OneDraw:
    """Return a material's draw, with vertices in world space."""
    canvas = make(Op.INPUT, "vec2", (), CANVAS)
    white = {BASE_TEXTURE: ExportedTexture(None, srgb=True, live=True)}
    white |= {each.input: ExportedTexture(None, srgb=False) for each in LIGHT_MAP_UNIFORMS}
    uniforms = [*_MESH_UNIFORMS, *LIGHT_MAP_UNIFORMS, *scene.uniforms]
    made = one_draw(export_input, engine, (), uniforms, white, read_by_code(export_input.plan))

    def rule(expr: Expr, args: list[Expr]) -> Expr | None:
        if expr is FRAGMENT or expr is canvas:
            return engine.screen if expr is FRAGMENT else scene.viewport
        if expr._op is Op.INPUT and (name := expr._name.removeprefix(SUPPLIED)) in _VALUES:
            return scene.value(name, made.assets.uniforms)
        return scene.read(expr, args)

    return made.with_engine_inputs(engine, export_input, rule)


def attribute_speller(spellings: Mapping[str, str]) -> Callable[[Expr], str | None]:
    """Return the function with which a `StageWriter` spells the attributes of the engine's mesh."""
    return lambda expr: spellings[expr._attribute] if expr._op is Op.ATTRIBUTE and expr._attribute else None


def moves_vertices(draw: OneDraw) -> bool:
    return draw.vertex.xyz._op is not Op.ATTRIBUTE
