"""Vector fields that move 3D particles: curl noise, a vortex and an attractor."""

from fxloom import node as fx
from fxloom.node import Expr, Float, Int, Vec3, clamp, dot, hints, node, port, vector
from fxloom_nodes.common.directions import unit_or
from fxloom_nodes.common.hashing import scramble, seed_key, to_uint
from fxloom_nodes.common.plane import direction
from fxloom_nodes.common.polygons import clamp_safe
from fxloom_nodes.scene3d.surface import POSITION
from fxloom_nodes.scene3d.transforms import UP, clamp_world

_MAX_OCTAVES = 6
_UNIT_SPEED = 20
"""Scales the sum of the kernels so that the mean speed is about 1."""
_AT_POSITION = [hints.Gizmo(None, "center", None, None)]


def _signed_triple(bits: Expr) -> Expr:
    """Convert random bits to three floats between −1 and 1, of 10 bits each."""
    parts = (fx.convert(fx.convert(bits >> shift & 1023, "int"), "float") for shift in (2, 12, 22))
    return (vector(*parts) - 511.5) * (1 / 512)


@fx.shared
def _simplex_curl(point: Expr, key: Expr, turn: Expr) -> Expr:
    """Return the curl of a vector potential that is simplex noise times a random direction at each corner.

    The curl of f a, for a constant a, is ∇f × a. `turn` rotates each corner's gradient about its direction.
    """
    cell = fx.floor(point + dot(point, 1 / 3))
    first = point - cell + dot(cell, 1 / 6)
    larger = vector(
        *(fx.select(each, 1.0, 0.0) for each in (first.x >= first.y, first.y >= first.z, first.z > first.x))
    )
    corners = (
        vector(0, 0, 0),
        fx.minimum(larger, 1 - larger.zxy),
        fx.maximum(larger, 1 - larger.zxy),
        vector(1, 1, 1),
    )
    total = vector(0, 0, 0)
    for index, corner in enumerate(corners):
        x, y, z = map(to_uint, fx.split(cell + corner))
        bits = scramble(key + x * 0x8DA6B343 ^ y * 0xD8163841 ^ z * 0xCB1AB31F)
        gradient, axis = _signed_triple(bits), _signed_triple(bits * 0x9E3779B1)
        gradient = gradient * turn.x + fx.cross(axis, gradient) * turn.y
        offset = first - corner + index / 6
        falloff = fx.maximum(0.5 - dot(offset, offset), 0)
        slope = (gradient * falloff - offset * (6 * dot(gradient, offset))) * (falloff * falloff)
        total += fx.cross(slope, axis)
    return total


@node("Geometry", synonyms=("turbulence", "flow field", "vector noise", "swirl", "smoke", "divergence-free"))
def curl_noise_3d(
    size: Float = port(2, 0.1, 20),
    strength: Float = port(1, 0, 20),
    octaves: Int = port(2, 1, 4),
    evolve: Float = port(0, 0, 1),
    seed: Int = port(0, 0, 100),
    position: Vec3 = port(POSITION),
) -> Vec3:
    """A swirling 3D flow without sources or sinks, for the `wind` or the `force` of `particles_3d`.

    Its eddies are about `size` metres across, and its mean length is about `strength`. Each octave is twice
    as fine and half as strong. `evolve` changes the flow, and loops at each whole number.
    """
    start, turn = (
        clamp_world(clamp_world(position) / fx.maximum(abs(size) * 2, 1e-4)),
        direction(evolve * 360),
    )

    def add_octave(_: Expr, total: Expr, weight: Expr, key: Expr) -> list[Expr]:
        point = clamp_world(start / weight) + _signed_triple(key) * 8
        return [total + _simplex_curl(point, key, turn) * weight, weight * 0.5, scramble(key)]

    total, last, _ = fx.loop(clamp(octaves, 1, _MAX_OCTAVES), [(0, 0, 0), 1, seed_key(seed)], add_octave)
    return total * (clamp_safe(strength) * (_UNIT_SPEED / fx.sqrt((1 - last * last) * (4 / 3))))


@node("Geometry", synonyms=("tornado", "swirl", "orbit", "whirl", "spin"), hints=_AT_POSITION)
def vortex_3d(
    center: Vec3 = port((0, 0, 0), -10, 10),
    axis: Vec3 = port((0, 1, 0), -1, 1),
    strength: Float = port(2, -20, 20),
    radius: Float = port(1, 0, 10),
    pull: Float = port(0, -20, 20),
    lift: Float = port(0, -20, 20),
    position: Vec3 = port(POSITION),
) -> Vec3:
    """A flow around a line through `center`, for the `wind` or the `force` of `particles_3d`.

    It turns counter-clockwise with `axis` pointing at you. It is `strength` long at `radius` from the line,
    and weaker both inside and outside. `pull` draws inwards in the same way, and `lift` carries along the
    axis, most of all on the line. As a wind under a high drag it keeps particles circling; as a force it
    flings them.
    """
    along, relative = unit_or(clamp_safe(axis), UP), clamp_safe(position) - clamp_safe(center)
    away = relative - along * dot(relative, along)
    distance, outward = fx.length(away), unit_or(away, 0)
    around = fx.cross(along, outward) * clamp_safe(strength) - outward * clamp_safe(pull)
    ratio = fx.minimum(distance / fx.maximum(radius, 1e-6), 1e6)
    return (around * (2 * ratio) + along * clamp_safe(lift)) / (1 + ratio * ratio)


@node("Geometry", synonyms=("point gravity", "magnet", "repel", "black hole", "suck"), hints=_AT_POSITION)
def attractor_3d(
    center: Vec3 = port((0, 0, 0), -10, 10),
    strength: Float = port(4, -20, 20),
    radius: Float = port(0.5, 0, 10),
    falloff: Float = port(0, 0, 2),
    position: Vec3 = port(POSITION),
) -> Vec3:
    """A pull towards `center`, for the `force` of `particles_3d`. A negative `strength` pushes away.

    It is `strength` long at `radius`, and falls to nothing at the centre, so that no particle is flung out.
    Farther away it weakens as the distance to the power of `falloff`: 0 is steady, and 2 is gravity.
    """
    towards = clamp_safe(center) - clamp_safe(position)
    ratio = clamp(fx.length(towards) / fx.maximum(radius, 1e-6), 1e-9, 1e9)
    weight = fx.select(ratio < 1, ratio, fx.power(ratio, -clamp(falloff, 0, 4)))
    return unit_or(towards, 0) * (clamp_safe(strength) * weight)
