"""Divides the Plan of a 3D object or a sky between the frame program and the engine.

The engine makes the last draws, with its own cameras, lights and shadows. The frame program runs the passes
and the state behind them, and returns each draw's count, uniforms and images as its results.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from fxloom._base.errors import FxloomError, SourceLocation
from fxloom._codegen.uniforms import Lifted, Sampler
from fxloom._compile.hosts.spec import AUTOMATIC, SHADER_VALUES, SUPPLIED, SURFACE_FLAGS, HostSpec
from fxloom._compile.hosts.world_spec import GROUND, OFFSET, SCENE, UNDERSIDE
from fxloom._compile.legalize.dead_code import without_dead_code
from fxloom._compile.legalize.mapping import map_draws
from fxloom._compile.plan import DrawCall, Pass, Plan, names_in, texture_names
from fxloom._export.engines.materials import MIRROR, OPAQUE, EngineScene, Surface, flags_of
from fxloom._export.export_input import ExportInput
from fxloom._ir.expr import Expr, make
from fxloom._ir.fold import CANVAS, FRAGMENT, is_constant
from fxloom._ir.math import ddy, sign
from fxloom._ir.opcodes import Op
from fxloom._ir.typed import vector
from fxloom._ir.walk import rewrite

OBJECT = HostSpec("script", mipmaps=True, scene=SCENE)
"""An engine that draws a 3D object with its own meshes. The graph's world is the object's own space."""
SKY = replace(OBJECT, scene=replace(SCENE, subject="sky"))
"""An engine that draws a render's background as its sky, and takes that render's light."""


@dataclass(frozen=True)
class EngineDraw:
    """A last draw. It reads `Op.UNIFORM` and `Op.TEXTURE` slots, as the draw of a pass does."""

    surface: Surface
    lifted: Lifted
    name: str
    first_result: int
    """Its results are its count, its uniform vectors, and then its images."""

    @property
    def vectors(self) -> int:
        return len(self.lifted.floats) // 4

    @property
    def samplers(self) -> list[Sampler]:
        return list(self.lifted.samplers)


@dataclass(frozen=True)
class World:
    plan: Plan
    """What the frame program does. If it has a readout, that is the object's offset at a point."""
    draws: Sequence[EngineDraw]
    results: Mapping[str, int]
    """The index of each result that belongs to no draw."""

    @property
    def mipmapped(self) -> set[str]:
        """The images that are read through mipmaps."""
        samplers = (each for draw in self.draws for each in draw.samplers)
        return set(texture_names([each.image for each in samplers if each.filter in ("mipmap", AUTOMATIC)]))

    @property
    def lights(self) -> list[dict[str, int]]:
        """For each light, the indices of its results by name. Not all have a `direction` or `shadows`."""
        found = dict[str, dict[str, int]]()
        for name, index in self.results.items():
            if name.startswith("light "):
                light, _, part = name.rpartition(" ")
                found.setdefault(light, {})[part] = index
        return list(found.values())

    @property
    def needs(self) -> list[str]:
        """`supplies`, the names of `results`, and `offset`, `lights` and `particles` if it has those."""
        has = {
            OFFSET: any(each._op is not Op.CONSTANT for each in self.plan.readouts),
            "lights": bool(self.lights),
            "particles": not is_constant(self.plan.results[self.results["linger"]], 0),
        }
        return [*self.supplies, *self.results, *filter(has.get, has)]

    @property
    def supplies(self) -> list[str]:
        """Which of the node's own transform, the player, the ground and the undersides the game supplies."""
        names = names_in(self.plan.roots)
        found = {"ground": GROUND in names, "underside": UNDERSIDE in names}
        found["player"] = found["underside"] or any(name.startswith(f"{SUPPLIED}player_") for name in names)
        found["transform"] = any(name.startswith(f"{SUPPLIED}node_") for name in names)
        return [name for name, needed in found.items() if needed]


def in_scene(export_input: ExportInput, scene: EngineScene, screen_uv: Expr) -> Plan:
    """Return the Plan with its last draws in an engine's terms. `screen_uv` starts at the top left."""
    plan, owners = export_input.plan, dict(export_input.plan.owners)
    last = last_passes(export_input, plan)
    pixel = screen_uv * make(Op.INPUT, "vec2", (), CANVAS)

    def rule(expr: Expr, args: list[Expr]) -> Expr | None:
        if expr._op is Op.INPUT and (name := expr._name.removeprefix(SUPPLIED)) in SHADER_VALUES:
            return scene.value(name, {})
        if expr._op is Op.DDY:  # Which way is down differs between graphics APIs, and even between targets.
            return ddy(args[0]) * sign(ddy(screen_uv.y))
        return pixel if expr is FRAGMENT else scene.read(expr, args)

    def without_mipmaps(expr: Expr, args: list[Expr]) -> Expr | None:
        if expr._op is Op.SAMPLE and expr._sampling.filter == AUTOMATIC:
            return make(Op.SAMPLE, "vec4", tuple(args), expr._sampling._replace(filter="linear"))
        return None

    def changed(work: Pass, draw: DrawCall) -> DrawCall:
        vertex, keep, *colors = rewrite(
            draw.shaded, rule if work.targets[0] in last else without_mipmaps, owners
        )
        return replace(draw, vertex=vertex, keep=keep, colors=tuple(colors))

    return replace(map_draws(plan, changed), owners=owners)


def last_passes(export_input: ExportInput, plan: Plan) -> set[str]:
    """Return the targets of the passes that the engine draws."""
    named = zip(export_input.result_names, plan.results, strict=True)
    return {result._name for name, result in named if name[0].isdigit() and result.type == "image"}


def divided(export_input: ExportInput, plan: Plan) -> World:
    """Take the last draws out of a Plan that `in_scene` gave. It may have been legalized since."""
    named = dict(zip(export_input.result_names, plan.results, strict=True))
    shaded = {
        color.name: (work.draws[0], work.draws[0].colors[slot])
        for work in plan.passes
        for slot, color in enumerate(work.colors)
        if color.name in last_passes(export_input, plan)
    }
    draws, results = list[EngineDraw](), list[Expr]()
    while f"{(index := len(draws))} color" in named:
        (call, color), (_, normal) = (
            shaded[named.pop(f"{index} {part}")._name] for part in ("color", "normal")
        )
        for flag in SURFACE_FLAGS:
            named.pop(f"{index} {flag}", None)
        lifted = Lifted(replace(call, colors=(color, normal.xyz)), plan.owners)
        color, normal = lifted.colors
        owners = {part: SourceLocation(node=stem[:-1]) for part, stem in lifted.stems.items()}
        surface = Surface(
            call.state, lifted.vertex, lifted.keep, color, owners, flags_of(export_input, index), normal
        )
        draws.append(EngineDraw(surface, lifted, f"part_{index}", len(results)))
        vectors = (vector(*lifted.floats[at : at + 4]) for at in range(0, len(lifted.floats), 4))
        results += [call.count, *vectors, *(each.image for each in lifted.samplers)]
    readouts = (named.pop(OFFSET),) if OFFSET in named else ()
    indices = {name: index for index, name in enumerate(named, len(results))}
    rest = without_dead_code(replace(plan, results=(*results, *named.values()), readouts=readouts))
    _refuse_shader_values(export_input, rest)
    return World(rest, draws, indices)


def sky_color(surface: Surface, ray: Expr) -> Expr:
    """Return a sky's colour, given the engine's direction of the pixel being shaded."""

    def rule(expr: Expr, args: list[Expr]) -> Expr | None:
        if expr._op is Op.ATTRIBUTE and expr._attribute:
            return ray
        return args[0] if expr._op is Op.INTERPOLATE else None

    return rewrite([surface.color], rule, surface.owners)[0]


def _refuse_shader_values(export_input: ExportInput, plan: Plan) -> None:
    known_late = {*(SUPPLIED + name for name in SHADER_VALUES), OPAQUE, MIRROR}
    if not known_late.isdisjoint(names_in(plan.roots)):
        raise FxloomError(
            "an engine knows its lights and its cameras only while it draws the object, so they cannot "
            "reach an earlier pass or a count; use a parameter there",
            export_input.place,
        )
