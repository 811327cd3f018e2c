"""A closed curve to travel along."""

from itertools import accumulate
from typing import NamedTuple

from fxloom import node as fx
from fxloom.node import Expr, Float, FxloomError, Vec3, node, port, select

_TINY = 1e-6


class OnPath(NamedTuple):
    out: Vec3
    direction: Vec3
    length: Float


def _unit(vector: Expr) -> Expr:
    return vector / fx.maximum(fx.length(vector), _TINY)


@node("Character", synonyms=("spline", "route", "waypoints", "patrol", "follow path", "catmull-rom"))
def path(
    distance: Float = port(fx.time()),
    points: list[Vec3] = port([(0, 0, 1), (1, 0, 0), (0, 0, -1), (-1, 0, 0)]),
    center: Vec3 = port((0, 0, 0), -10, 10),
    scale: Vec3 = port((1, 1, 1), 0, 20),
    phase: Float = port(0, 0, 1),
) -> OnPath:
    """The point `distance` metres along a smooth loop through `points`, and the `direction` it runs in there.

    The points are multiplied by `scale` and moved to `center`. `phase` starts it a share of a lap further on.
    Each stretch is measured as an arc of a circle, so the pace is nearly even however the points are spaced.
    """
    if not points:
        raise FxloomError("a path needs at least one point")
    knots = [point * scale for point in points]
    chords = [end - start for start, end in zip(knots, [*knots[1:], knots[0]], strict=True)]
    tangents = [_unit(_unit(chords[n - 1]) + _unit(chord)) for n, chord in enumerate(chords)]
    stretches = []
    for knot, chord, leaving, arriving in zip(
        knots, chords, tangents, [*tangents[1:], tangents[0]], strict=True
    ):
        # An arc that turns by 2a is a / sin a times its chord, which is close to 3 / (2 + cos a).
        arc = fx.length(chord) * 3 / (2 + fx.dot(_unit(chord), leaving + arriving) / 2)
        stretches.append([fx.maximum(arc, _TINY), knot, chord, leaving, arriving])
    *starts, length = accumulate((stretch[0] for stretch in stretches), initial=fx.lift(0.0))

    along = fx.fract(distance / length + phase) * length
    found = [starts[0], *stretches[0]]
    for start, stretch in zip(starts[1:], stretches[1:], strict=True):
        found = [select(along >= start, new, old) for new, old in zip([start, *stretch], found, strict=True)]
    start, arc, knot, chord, leaving, arriving = found

    # A cubic Hermite curve, in powers of t.
    t, linear = fx.clamp((along - start) / arc), leaving * arc
    cubic = linear + arriving * arc - 2 * chord
    square = chord - linear - cubic
    point = center + knot + t * (linear + t * (square + t * cubic))
    return OnPath(point, _unit(linear + t * (2 * square + 3 * t * cubic)), length)
