"""One 3D object's fields as a material for the user's own mesh."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from fxloom._base.errors import located
from fxloom._export.engines.assets import ExportedTexture
from fxloom._export.engines.one_draw import AUTOMATIC, GIVEN, Engine, OneDraw, one_draw
from fxloom._export.export_input import ExportInput
from fxloom._export.uniforms import Uniform
from fxloom._ir.color import from_srgb
from fxloom._ir.draw import Draw, raster, sample
from fxloom._ir.expr import Expr, Type, make
from fxloom._ir.fold import CANVAS, FRAGMENT
from fxloom._ir.opcodes import Op
from fxloom._ir.payloads import DrawState, Sampling, Wrap
from fxloom._ir.ranges import holds
from fxloom._ir.scope import bind, variable
from fxloom._ir.space import uv
from fxloom._ir.typed import lift, rgba, select, vector
from fxloom._ir.walk import postorder, rewrite

_VALUES: dict[str, Type] = {
    "eye": "vec3",
    "forward": "vec3",
    "far": "float",
    "perspective": "bool",
    "sun_direction": "vec3",
    "sun_color": "vec3",
    "sun_visibility": "float",
    "sky_color": "vec3",
    "ground_color": "vec3",
}
OPAQUE, MIRROR = f"{GIVEN}opaque", f"{GIVEN}mirror"


def own_uniform(name: str, type: Type, default: tuple[float, ...], help: str) -> Uniform:
    """Return a uniform that the export adds, and that the graph has no parameter for."""
    return Uniform(name, name, type, GIVEN + name, default, (0, 1) if type == "float" else None, help=help)


_OF_THE_MESH = (
    own_uniform("base_texture", "image", (), "The mesh's own picture."),
    own_uniform("base_color", "color", (1, 1, 1, 1), "The mesh's own colour."),
    own_uniform("metallic", "float", (0,), "Of the mesh's own material."),
    own_uniform("roughness", "float", (0.6,), "Of the mesh's own material."),
    own_uniform("emission", "color", (0, 0, 0, 1), "Of the mesh's own material."),
)


@dataclass(frozen=True)
class EngineScene:
    """What an engine says of its scene: right-handed, with y up, in linear light."""

    values: Callable[[str, Mapping[str, Uniform]], Expr]
    """Gives the expression for a name in `_VALUES`, given the material's uniforms."""
    viewport: Expr
    color: Callable[[Expr], Expr]
    depth: Callable[[Expr], Expr]
    mirrored: Callable[[Expr], Expr]
    """`color`, `depth` and `mirrored` read the scene and its reflection at a uv of the screen."""
    uniforms: Sequence[Uniform] = ()


def material_draw(export_input: ExportInput, engine: Engine, scene: EngineScene) -> OneDraw:
    """Return a material's draw, with vertices in world space and a linear colour with straight alpha."""
    canvas = make(Op.INPUT, "vec2", (), CANVAS)
    given = {name: make(Op.INPUT, type, (), GIVEN + name) for name, type in _VALUES.items()}
    given |= {each.name: make(Op.INPUT, each.type, (), each.input) for each in _OF_THE_MESH[1:]}
    given |= {name: make(Op.TEXTURE, "image", (canvas,), GIVEN + name) for name in ("opaque", "mirror")}
    base = make(Op.PICTURE, "image", (vector(1, 1),), _OF_THE_MESH[0].input)
    near, far = sample(base, uv(), "linear", "repeat"), _filtered(base, "repeat")
    texel = _decoded(select(variable("mipmap_pictures", "bool", False), far, near))
    given["base_color"] = rgba(texel * given["base_color"], texel.a * given["base_color"].a)
    with located(export_input.place):
        draw: Draw = _opaque_if_solid(export_input.result.material(given), export_input)

    def engine_filtered(expr: Expr, args: list[Expr]) -> Expr | None:
        """Use the engine's mipmaps in place of the graph's, so that the picture stays replaceable."""
        if expr._op is not Op.MINIFIABLE:
            return None
        image = next(part for part in postorder(args[:1]) if part._op is Op.PICTURE)
        read = _filtered(image, expr._wrap)
        return select(
            args[1],
            _decoded(read) if export_input.pictures[image._name].srgb and expr.type == "color" else read,
            args[0],
        )

    owners = dict(export_input.traced.owners)
    (image,) = rewrite([raster(draw)], engine_filtered, owners)
    export_input = replace(
        export_input,
        traced=replace(export_input.traced, owners=owners),
        compile_key=replace(export_input.compile_key, pixel_art=False),
    )
    white = {base._name: ExportedTexture(None, srgb=True, live=True)}
    plan, notices = export_input.plan_without_script(image, single_draw=True)
    made = one_draw(export_input, plan, notices, engine, (), [*_OF_THE_MESH, *scene.uniforms], white)

    def rule(expr: Expr, args: list[Expr]) -> Expr | None:
        if expr is FRAGMENT or expr is canvas:
            return engine.screen if expr is FRAGMENT else scene.viewport
        if expr._op is Op.INPUT and (name := expr._name.removeprefix(GIVEN)) in _VALUES:
            return scene.values(name, made.assets.uniforms)
        if expr._op is Op.SAMPLE and args[0]._name == OPAQUE:
            place = 1 - abs(1 - abs(args[1]))
            return vector(scene.color(place), scene.depth(place))
        if expr._op is Op.SAMPLE and args[0]._name == MIRROR:  # The graph's image is left for right.
            return vector(scene.mirrored(vector(1 - args[1].x, args[1].y)), 1)
        return None

    return made.under(engine, export_input, rule)


def is_partly_solid(state: DrawState) -> bool:
    """Whether a blended material is to write depth and cast shadows where its alpha is 1."""
    return (state.blend, state.depth) == ("over", "write")


def _opaque_if_solid(draw: Draw, export_input: ExportInput) -> Draw:
    """Turn blending off if the exported colours and pictures are opaque, though a user may edit them."""

    def exported(leaf: Expr) -> Sequence[float] | None:
        if leaf._op is Op.PICTURE:
            return (
                (1,)
                if leaf._name in export_input.pictures and export_input.pictures[leaf._name].opaque
                else None
            )
        return export_input.values.get(leaf._name) if leaf.type == "color" else None

    color = lift(draw.color)
    if (draw.blend, draw.depth) == ("over", "write") and holds(
        bind(color.a >= 0.999, margin=(0, 0)), exported
    ):
        return replace(draw, color=vector(color.rgb, 1), blend="replace")
    return draw


def moves_vertices(draw: OneDraw) -> bool:
    return draw.vertex.xyz._op is not Op.ATTRIBUTE


def _filtered(image: Expr, wrap: Wrap) -> Expr:
    return make(Op.SAMPLE, "vec4", (image, uv()), Sampling(AUTOMATIC, wrap))


def _decoded(stored: Expr) -> Expr:
    return rgba(from_srgb(stored.rgb), stored.a)
