"""A jagged, forking bolt. Each of its vertices is a function of its index and the seed."""

from typing import NamedTuple

from fxloom import node as fx
from fxloom.node import Expr, Float, Int, Vec2, clamp, hints, mix, node, port, select, vector
from fxloom_nodes.common.directions import unit_or
from fxloom_nodes.common.gpu_arrays import computed_array, divide_whole, entry_at
from fxloom_nodes.common.hashing import hash_at, random_pair, seed_key
from fxloom_nodes.common.plane import perpendicular, rotated
from fxloom_nodes.common.polygons import clamp_safe
from fxloom_nodes.curves.spline import TINY, CurvePoint, Segment, Spline

_LEVELS = 7
_STEPS = 2**_LEVELS
_FORK_LEVELS = 5
_FORK_STEPS = 2**_FORK_LEVELS
_MAX_FORKS = 16


class _Channel(NamedTuple):
    """The main line of a bolt, or a fork."""

    start: Expr
    span: Expr
    key: Expr
    along: Expr
    """The fractions of the bolt's length at its start and its end."""
    width: Expr


class _Jitter(NamedTuple):
    size: Expr
    roughness: Expr

    def position(self, channel: _Channel, share: Expr, levels: int) -> Expr:
        """Midpoint displacement: each level moves the middle of every piece, and then halves the pieces."""

        def add_level(_: Expr, total: Expr, pieces: Expr, size: Expr) -> list[Expr]:
            place = share * pieces
            random = vector(*random_pair(hash_at(channel.key, vector(fx.floor(place), pieces)))) * 2 - 1
            tent = 1 - abs(fx.fract(place) * 2 - 1)
            return [total + random * (tent * size), pieces * 2, size * self.roughness]

        offset = fx.loop(levels, [(0, 0), 1.0, self.size], add_level)[0]
        return (
            channel.start + channel.span * (share + offset.x * 0.4) + perpendicular(channel.span) * offset.y
        )


@node(
    "Curve",
    synonyms=("lightning", "electric arc", "zap", "tesla", "crack", "branch", "spark"),
    hints=[hints.PointHandle("start"), hints.PointHandle("end")],
)
def bolt(
    start: Vec2 = port((-0.15, 0.45), -1, 1, uniform=True),
    end: Vec2 = port((0.1, -0.45), -1, 1, uniform=True),
    seed: Int = port(0, 0, 100, uniform=True),
    jaggedness: Float = port(0.15, 0, 0.5, uniform=True),
    roughness: Float = port(0.6, 0, 0.8, uniform=True),
    forks: Int = port(6, 0, _MAX_FORKS, uniform=True),
    fork_length: Float = port(0.4, 0, 1, uniform=True),
    fork_angle: Float = port(35, 0, 90, uniform=True),
    fork_width: Float = port(0.5, 0, 1, uniform=True),
) -> Spline:
    """A jagged curve from `start` to `end`, with up to 16 `forks` that thin to a point.

    Its middle strays by up to `jaggedness` of its length, and each finer bend is `roughness` times the one
    before. Every third fork grows from another fork. Distance along it is measured in the straight line, and
    goes on into the forks, so `curve_trim` makes it strike from its start.
    """
    start, span = clamp_safe(start), clamp_safe(end) - clamp_safe(start)
    length, jitter = fx.length(span), _Jitter(clamp(jaggedness, -4, 4), clamp(roughness))
    main = _Channel(start, span, seed_key(seed), vector(0, 1), fx.lift(1.0))

    def fork_of(parent: _Channel, levels: int, number: Expr) -> _Channel:
        key = seed_key(seed, number + 1)
        (place, size), (turn, _) = (random_pair(hash_at(key, vector(salt, 0))) for salt in (0, 1))
        share = fx.floor(mix(0.08, 0.75, place) * 2**levels) / 2**levels  # It starts on a vertex.
        reach = (
            clamp(fork_length, 0, 4) * mix(0.4, 1, size) * (1 - 0.5 * share) * (1 if parent is main else 1.6)
        )
        side = 1 - 2 * fx.mod(number, 2)
        heading = rotated(parent.span, clamp_safe(fork_angle) * mix(0.5, 1.3, turn) * side)
        first = mix(parent.along.x, parent.along.y, share)
        along = vector(first, fx.minimum(first + reach * (parent.along.y - parent.along.x), 1))
        width = clamp(fork_width, 0, 4) * mix(0.6, 1, size) if parent is main else parent.width * (1 - share)
        return _Channel(jitter.position(parent, share, levels), heading * reach, key, along, width)

    def vertex(index: Expr) -> Expr:
        number, step = divide_whole(fx.maximum(index - _STEPS - 1, 0), _FORK_STEPS + 1)
        is_twig = divide_whole(number, 3)[1] > 1.5
        branch = fork_of(main, _LEVELS, select(is_twig, number - 2, number))
        twig = fork_of(branch, _FORK_LEVELS, number)
        fork = _Channel(*(select(is_twig, a, b) for a, b in zip(twig, branch, strict=True)))
        share = step / _FORK_STEPS
        on_fork = vector(
            jitter.position(fork, share, _FORK_LEVELS),
            mix(fork.along.x, fork.along.y, share) * length,
            fork.width * (1 - share),
        )
        on_main = vector(jitter.position(main, index / _STEPS, _LEVELS), index / _STEPS * length, 1)
        return select(index <= _STEPS, on_main, on_fork)

    vertices = computed_array(fx.lift(_STEPS + 1 + _MAX_FORKS * (_FORK_STEPS + 1)), vertex)

    def segment(index: Expr) -> Segment:
        number = fx.floor((index - _STEPS) * (1 / _FORK_STEPS))
        is_main = index < _STEPS
        a, b = (entry_at(vertices, select(is_main, index, index + number + 1) + step) for step in (0, 1))
        shown = is_main | (number < forks)
        return Segment(a.xy, b.xy, vector(a.z, b.z), vector(a.w, b.w), vector(0, length), start, shown)

    def point_at(distance: Expr) -> CurvePoint:
        place = clamp(distance / fx.maximum(length, TINY)) * _STEPS
        step = fx.minimum(fx.floor(place), _STEPS - 1)
        a, b = (jitter.position(main, (step + each) / _STEPS, _LEVELS) for each in (0, 1))
        return CurvePoint(mix(a, b, place - step), unit_or(b - a, (1, 0)))

    sides = _MAX_FORKS * _FORK_STEPS
    return Spline(_STEPS + sides, segment, point_at, length, fx.lift(False), fx.lift(True), sides)
