"""An effect as a single draw, in which the shader also does each frame's work.

An image that the graph draws for itself is baked to a texture, if it is the same on every sprite, always.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Final, NoReturn

from fxloom._base.errors import FxloomError, Problem, SourceLocation, located
from fxloom._compile.bake import bake
from fxloom._compile.lower import host_scope
from fxloom._compile.plan import DURATION, STEP_RATE, TIME
from fxloom._compile.range_reduction import reduce_ranges
from fxloom._compile.resolve import Resolver
from fxloom._export.engines.assets import Assets, ExportedTexture, assets_of, names_in
from fxloom._export.engines.code import argument_names, refuse_own_code
from fxloom._export.export_input import ExportInput
from fxloom._export.uniforms import Uniform
from fxloom._ir.controls import CONTROLS
from fxloom._ir.draw import MIPMAPPED, Draw, fetch, raster, size_of
from fxloom._ir.expr import Expr, make
from fxloom._ir.fold import CANVAS, FRAGMENT, constant
from fxloom._ir.math import ddy, sign
from fxloom._ir.opcodes import Op
from fxloom._ir.payloads import DrawState, Sampling
from fxloom._ir.typed import lift, select
from fxloom._ir.walk import Rule, postorder, rewrite
from fxloom._playback.player import Player
from fxloom._playback.take import NO_TAKE
from fxloom._render.compiled import lower_images

GIVEN = "engine "
"""How the name in the Plan starts, of anything that the engine supplies."""
AUTOMATIC: Final = "automatic"
"""The filter of a read that leaves the choice of mipmap to the engine."""


class Engine(ABC):
    """What a shader is given. Places run from the top left, and pictures give their stored values."""

    name: str
    reserved: Collection[str]
    way_out: str
    """For an effect that needs more than a draw."""
    time: Expr
    screen: Expr
    """The place being shaded, in the screen's pixels."""

    @abstractmethod
    def value(self, uniform: Uniform) -> Expr:
        """A colour is linear."""

    @abstractmethod
    def size(self, uniform: Uniform) -> Expr: ...

    @abstractmethod
    def texel(self, uniform: Uniform, texture: ExportedTexture, pixel: Expr) -> Expr: ...

    @abstractmethod
    def sampled(self, uniform: Uniform, texture: ExportedTexture, uv: Expr, level: Expr | None) -> Expr:
        """Through the engine's own sampler. With no level it chooses one."""


@dataclass(frozen=True)
class OneDraw:
    state: DrawState
    vertex: Expr
    keep: Expr
    color: Expr
    owners: dict[Expr, SourceLocation]
    assets: Assets
    names: Collection[str]
    """Of all that it reads, as in the Plan."""
    notices: Sequence[Problem]

    def under(self, engine: Engine, export_input: ExportInput, rule: Rule) -> "OneDraw":
        """In the engine's own terms. `rule` has the first say."""
        uniforms, textures = self.assets.uniforms, self.assets.textures
        known = {
            TIME: engine.time,
            DURATION: lift(export_input.duration),
            STEP_RATE: lift(export_input.compile_key.step_rate),
        }
        known |= {name: engine.value(each) for name, each in uniforms.items() if each.type != "image"}
        known |= {f"{name}:size": engine.size(uniforms[name]) for name in textures}

        def spell(expr: Expr, args: list[Expr]) -> Expr | None:
            if (ruled := rule(expr, args)) is not None:
                return ruled
            match expr._op:
                case Op.INPUT if expr._name in known:
                    return known[expr._name]
                case Op.INPUT:
                    return constant(expr.type, *export_input.values[expr._name])
                case Op.ATTRIBUTE if (
                    expr._attribute is None
                ):  # The instance's number, of which there is just one.
                    return constant("int", 0)
                case Op.DDY:  # Which way is down differs between graphics APIs, and even between targets.
                    return ddy(args[0]) * sign(ddy(engine.screen.y))
                case Op.SAMPLE | Op.FETCH:
                    uniform, texture = uniforms[name := args[0]._name], textures[name]
                    if expr._op is Op.FETCH or expr._sampling == Sampling("nearest", "clamp"):
                        return engine.texel(uniform, texture, pixel_read(expr, args))
                    level = None if expr._sampling.filter == AUTOMATIC else (*args[2:], lift(0))[0]
                    return engine.sampled(uniform, texture, args[1], level)
            return None

        vertex, keep, color = rewrite([self.vertex, self.keep, self.color], spell, self.owners)
        return replace(self, vertex=vertex, keep=keep, color=color)


def pixel_read(read: Expr, args: Sequence[Expr]) -> Expr:
    """Where a `fetch` or a `sample` with these arguments looks, in its image's pixels."""
    place, size = args[1], size_of(args[0])
    if read._op is Op.FETCH:
        return place
    return place._args[0] if place._op is Op.MULTIPLY and place._args[1] is 1 / size else place * size


def one_draw(
    export_input: ExportInput,
    image: Expr,
    engine: Engine,
    varying: Collection[str] = (),
    more: Sequence[Uniform] = (),
    more_textures: Mapping[str, ExportedTexture] | None = None,
) -> OneDraw:
    """`image` is a raster of the one draw. `varying` names the pictures that nothing baked may read."""
    owners = export_input.traced.owners | dict.fromkeys(
        postorder([image], skip=export_input.traced.owners), export_input.place
    )
    (image,), notices = bake([image], owners)
    resolver = Resolver(owners, host_works=False)
    with located(export_input.place):
        draw = resolver.resolve(
            image, host_scope({**export_input.compile_key.canvas, "padding": (0, 0)}, False)
        )
    owners = resolver.owners
    # An engine's time has 32 bits. After days it ticks coarsely, but it need not spoil a pixel's place.
    (draw,) = reduce_ranges([draw._args[0]._args[4]], [TIME], owners)
    _refuse_what_is_remembered(draw, export_input, owners, engine)

    baker = _Baker(export_input, engine, owners, {TIME, CANVAS, *varying})
    roots = rewrite(rewrite(draw._args[1:], _one_image_a_read, owners), baker.rule_for(draw), owners)
    refuse_own_code(roots, engine.name)
    used = names_in(roots) - baker.frozen
    assets = assets_of(
        export_input,
        used,
        {*engine.reserved, *argument_names(roots)},
        [*more, *baker.uniforms],
        {**(more_textures or {}), **baker.textures},
    )
    textures = dict(assets.textures)
    for read in postorder(roots):
        if (
            read._op is Op.SAMPLE
            and (name := read._args[0]._name) in textures
            and read._sampling != ("nearest", "clamp")
        ):
            filter = "mipmap" if read._sampling.filter == AUTOMATIC else read._sampling.filter
            textures[name] = replace(textures[name], filter=filter, wrap=read._sampling.wrap)
    found = replace(assets, textures=textures), used, [*notices, *baker.notices()]
    return OneDraw(draw._draw, roots[0], roots[1], roots[2], owners, *found)


def _refuse_what_is_remembered(
    draw: Expr, export_input: ExportInput, owners: Mapping[Expr, SourceLocation], engine: Engine
) -> None:
    advice = "wire a parameter in its place, and set that from the game"
    for expr in postorder([draw]):
        if expr._op in (Op.INPUT, Op.TEXTURE) and expr._name in export_input.traced.states:
            place = export_input.prepared.graph[expr._name.rsplit(":", 2)[0]].place
            way_out = advice if expr._op is Op.INPUT else engine.way_out
            raise FxloomError(
                f"a shader cannot remember from step to step, as this node does; {way_out}", place
            )
        if expr._op is Op.INPUT and expr._name in CONTROLS:
            raise FxloomError(f"a shader cannot read the pointer or the keys; {advice}", owners[expr])


def _refuse(what: str, place: SourceLocation, engine: Engine) -> NoReturn:
    raise FxloomError(
        f"this node {what}, which a single draw in {engine.name} cannot; {engine.way_out}", place
    )


def _one_image_a_read(expr: Expr, args: list[Expr]) -> Expr | None:
    """A shader can choose between two reads, but not between two samplers."""
    if expr._op not in (Op.SAMPLE, Op.FETCH) or args[0]._op is not Op.SELECT:
        return None
    condition, *images = args[0]._args
    reads = [make(expr._op, expr.type, (image, *args[1:]), expr._data) for image in images]
    yes, no = (
        read if (split := _one_image_a_read(read, list(read._args))) is None else split for read in reads
    )
    return select(condition, yes, no)


class _Baker:
    def __init__(
        self,
        export_input: ExportInput,
        engine: Engine,
        owners: Mapping[Expr, SourceLocation],
        varying: set[str],
    ) -> None:
        self._export_input, self._engine, self._owners, self._varying = export_input, engine, owners, varying
        self.uniforms: list[Uniform] = []
        self.textures: dict[str, ExportedTexture] = {}
        self._baked_into: dict[str, str] = {}
        self.frozen: set[str] = set()
        """The values that went into a texture. They are constants everywhere, or the two could disagree."""

    def rule_for(self, draw: Expr) -> Rule:
        parts = postorder(draw._args, lambda expr: () if expr._op is Op.TARGET else expr._args)
        images = [expr for expr in parts if expr._op is Op.TARGET]
        for image in images:
            names = names_in([image])
            if not names.isdisjoint(self._varying) or any(name.startswith(GIVEN) for name in names):
                _refuse("draws an image of its own first", self._owners[image], self._engine)
        baked = {image: self._baked(image) for image in images}
        return lambda expr, _: baked.get(expr)

    def _baked(self, image: Expr) -> Expr:
        export_input, place = self._export_input, self._owners[image]
        copy = raster(Draw(fetch(image, FRAGMENT)), size=size_of(image))
        traced = replace(export_input.traced, owners={**export_input.traced.owners, **self._owners})
        playback, _ = lower_images(traced, [copy], export_input.compile_key, place)
        if playback.plan.frame:
            _refuse("draws an image of its own in every frame", place, self._engine)
        inputs = {
            **export_input.values,
            DURATION: (export_input.duration,),
            STEP_RATE: (export_input.compile_key.step_rate,),
        }
        inputs |= {f"{name}:size": picture.size for name, picture in export_input.pictures.items()}
        renderer = export_input.prepared.renderer
        with located(place):
            (pixels,) = Player(
                playback, inputs, export_input.pictures, NO_TAKE, renderer.simulations, renderer.device
            ).draw(0)
        name, label = f"baked {len(self.textures)}", (place.node or "baked").rpartition("/")[2]
        halves = image._args[0]._formats[image._index] in (MIPMAPPED, "rgba16f")
        self.textures[name] = ExportedTexture(pixels.astype("float16") if halves else pixels, srgb=False)
        self.uniforms.append(Uniform(label, label, "image", name, help=f"Baked from the node {place.node}."))
        self._baked_into |= dict.fromkeys(names := names_in([image]), str(place.node))
        self.frozen |= names.intersection(export_input.values)
        return make(Op.PICTURE, "image", (lift(pixels.shape[1::-1]),), name)

    def notices(self) -> list[Problem]:
        return [
            Problem(
                f"this parameter is fixed in the export, since the node {node!r} is baked to a texture",
                SourceLocation(self._export_input.document.path, each.port.name),
                "notice",
            )
            for each in self._export_input.parameters
            if (node := self._baked_into.get(each.input) or self._baked_into.get(f"{each.input}:0"))
        ]
