"""The Plan: everything that a graph does, as immutable data.

Frame programs and exports are made from it. In a Plan, an image is a `picture` or a `texture` with a
name, or a per-frame choice between images; every size and count is a per-frame expression.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from fxloom._base.errors import SourceLocation
from fxloom._compile.profile import DeviceProfile
from fxloom._ir.draw import FARTHEST, NO_IMAGE, PLAIN
from fxloom._ir.expr import Expr, on_cpu
from fxloom._ir.fold import constant
from fxloom._ir.opcodes import Op
from fxloom._ir.payloads import DrawState, TextureDescriptor, TextureFormat
from fxloom._ir.trace_context import State
from fxloom._ir.typed import lift
from fxloom._ir.walk import postorder

TIME, DURATION, STEP_RATE = "time", "duration", "step_rate"
"""The host supplies these, `CANVAS`, `RESOLUTION` and `CONTROLS`. Any other input's name has a colon."""
LARGE_CANVAS = 2**20
"""Above this many pixels, drawing costs more than compiling, so shaders are made for one size."""
ONCE = constant("int", 1)
TRANSPARENT = lift((0, 0, 0, 0))

Cuts = frozenset[tuple[str | None, str | None]]
"""For each cut in a shader, the node that draws and the node after which it is cut."""


@dataclass(frozen=True)
class DrawCall:
    place: SourceLocation
    state: DrawState
    count: Expr
    vertex: Expr
    keep: Expr
    colors: tuple[Expr, ...]
    """The colours for the first attachments of the pass. The draw leaves any others as they are."""
    distance: Expr = FARTHEST
    """A pass runs its draws from the farthest to the nearest, and equal ones in their given order."""

    @property
    def shaded(self) -> tuple[Expr, ...]:
        return self.vertex, self.keep, *self.colors


DEPTH_TEXTURE = TextureDescriptor("depth")


@dataclass(frozen=True)
class ColorAttachment:
    name: str
    texture: TextureDescriptor
    clear: Expr = TRANSPARENT


@dataclass(frozen=True)
class DepthAttachment:
    name: str | None = None
    """The name that it is stored under. With None, it is discarded when the pass ends."""
    load: Expr = NO_IMAGE
    """The depth image that it starts as a copy of. If that is empty, it is cleared to the far plane."""


@dataclass(frozen=True)
class Pass:
    place: SourceLocation
    size: Expr
    colors: tuple[ColorAttachment, ...]
    draws: tuple[DrawCall, ...]
    depth: DepthAttachment | None = None
    repeat: Expr = ONCE
    start: Expr = NO_IMAGE
    """The image that the first repeat reads as its previous result."""
    nodes: tuple[str, ...] = ()
    """The nodes whose work is in it."""
    rounds: tuple[Expr, ...] = ()
    """The `ROUND` of each repeat that it is in, the outermost first. It is drawn for each of their values,
    and its textures have those values as arguments."""

    @cached_property
    def targets(self) -> tuple[str, ...]:
        """The names of the images that it stores: its colours, and then its depth if that is kept."""
        depth = (self.depth.name,) if self.depth and self.depth.name else ()
        return *(color.name for color in self.colors), *depth

    @cached_property
    def textures(self) -> tuple[TextureDescriptor, ...]:
        """What it draws into, in the order of `targets`. A depth that it discards comes last."""
        return *(color.texture for color in self.colors), *[DEPTH_TEXTURE] * self.has_depth

    @property
    def formats(self) -> tuple[TextureFormat, ...]:
        """The format of each of `targets`."""
        return tuple(texture.format for texture in self.textures[: len(self.targets)])

    @property
    def has_depth(self) -> bool:
        return self.depth is not None

    @property
    def start_depth(self) -> Expr:
        return self.depth.load if self.depth else NO_IMAGE

    @cached_property
    def reads(self) -> tuple[Expr, ...]:
        """The images that it depends on."""
        return images_read([self.start, self.start_depth, *(p for draw in self.draws for p in draw.shaded)])

    @property
    def roots(self) -> list[Expr]:
        """Every expression that it holds."""
        drawn = (part for draw in self.draws for part in (draw.count, draw.distance, *draw.shaded))
        clears = (color.clear for color in self.colors)
        return [self.size, *clears, self.repeat, self.start, self.start_depth, *drawn, *self.rounds]

    @property
    def distances(self) -> list[Expr]:
        """The distance of each draw, or an empty list if the draws need no sorting."""
        distances = [draw.distance for draw in self.draws]
        return distances if len(set(distances)) > 1 else []


@dataclass(frozen=True)
class Plan:
    once: tuple[Pass, ...]
    """Passes that change only when an input other than time does."""
    step: tuple[Pass, ...]
    frame: tuple[Pass, ...]
    states: tuple[State, ...]
    """Each state comes after those that its initial value depends on."""
    results: tuple[Expr, ...]
    owners: Mapping[Expr, SourceLocation]
    cuts: Cuts
    profile: DeviceProfile
    """What it was tuned for."""
    state_rates: Mapping[str, float] = field(default_factory=dict)
    """The step rate of each state that does not step at the canvas's."""
    latches: frozenset[str] = frozenset()
    """The states that collect live input. They take the steps of every rate."""
    readouts: tuple[Expr, ...] = ()
    """Per-frame values that the host reads after stepping, and before it gives a frame its inputs."""

    def states_by_rate(self, canvas_rate: float) -> dict[float, list[State]]:
        """Return the step rates in use, at least one, and the states that step at each."""
        own = {
            s.name: self.state_rates.get(s.name, canvas_rate)
            for s in self.states
            if s.name not in self.latches
        }
        return {
            rate: [state for state in self.states if own.get(state.name, rate) == rate]
            for rate in sorted(set(own.values())) or [canvas_rate]
        }

    @cached_property
    def passes(self) -> tuple[Pass, ...]:
        """Every pass, in order. One that a step and a frame both need is listed once."""
        return tuple({each.targets: each for each in (*self.once, *self.step, *self.frame)}.values())

    @property
    def roots(self) -> list[Expr]:
        """Every expression that it holds."""
        states = (part for state in self.states for part in (state.initial, state.next))
        return [*(root for work in self.passes for root in work.roots), *states, *self.results]


def covering_draw(place: SourceLocation, colors: tuple[Expr, ...], keep: Expr | None = None) -> DrawCall:
    """Return a draw that covers its targets with these colours."""
    return DrawCall(place, PLAIN, ONCE, lift((0, 0, 0, 1)), lift(True) if keep is None else keep, colors)


def names_in(roots: Iterable[Expr]) -> set[str]:
    """Return the names of the inputs, pictures and textures that these read."""
    return {expr._name for expr in postorder(roots) if expr._op in (Op.INPUT, Op.PICTURE, Op.TEXTURE)}


def size_place(size: Expr, owners: Mapping[Expr, SourceLocation], node: SourceLocation) -> SourceLocation:
    """Return where to report an error in an image's size: the input that set it, or else its node."""
    owner = owners.get(size, node)
    return owner if owner.input else node


def images_read(roots: Iterable[Expr]) -> tuple[Expr, ...]:
    """Return the images that the GPU reads to compute these expressions."""
    found = postorder(roots, lambda expr: () if expr.type == "image" or on_cpu(expr) else expr._args)
    return tuple(expr for expr in found if expr.type == "image")


def texture_names(images: Sequence[Expr]) -> list[str]:
    """Return the name of every texture and picture that these images may select."""
    found = postorder(images, lambda expr: expr._args[1:] if expr._op is Op.SELECT else ())
    return [expr._name for expr in found if expr._op is not Op.SELECT]


def by_repeat(passes: Sequence[Pass], depth: int) -> list[tuple[Expr | None, list[Pass]]]:
    """Group passes that share `depth` repeats by the `ROUND` of their next. One that is in no more is alone.

    A repeat stands where its last pass does, so that all that it reads from outside comes before it.
    """
    groups: dict[Expr | int, list[Pass]] = {}
    for index, work in enumerate(passes):
        key = work.rounds[depth] if len(work.rounds) > depth else index
        groups[key] = [*groups.pop(key, ()), work]
    return [(key if isinstance(key, Expr) else None, own) for key, own in groups.items()]


def passes_for(passes: Sequence[Pass], roots: Sequence[Expr]) -> list[Pass]:
    """Return the passes that the images among these roots could need with any values, in order."""
    makers = {name: index for index, work in enumerate(passes) for name in work.targets}
    wanted, found = texture_names([root for root in roots if root.type == "image"]), set()
    while wanted:  # In a repeat, a pass may read what a later one drew in the round before.
        if (index := makers.get(wanted.pop())) is not None and index not in found:
            found.add(index)
            wanted += texture_names(passes[index].reads)
    return [passes[index] for index in sorted(found)]
