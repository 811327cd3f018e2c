"""Nodes that give a field the attributes of the particle that it is evaluated for."""

from typing import NamedTuple

from fxloom.node import (
    Expr,
    Field,
    Float,
    Int,
    Value,
    Vec2,
    Vec3,
    bind,
    clamp,
    convert,
    floor,
    is_uniform,
    lift,
    node,
    port,
    resolution,
    step_rate,
    uv,
    variable,
    vector,
)
from fxloom_nodes.common.defaults import TEST_CARD
from fxloom_nodes.common.hashing import random_float, scramble, seed_key, to_uint
from fxloom_nodes.common.plane import from_plane, point
from fxloom_nodes.scene3d.surface import IN_VERTEX_STAGE, position_variables

# Outside a particle system, these vary across the canvas, so that a node's preview shows what it does with
# them.
_PREVIEW_CELL = floor(uv() * 64)
ID = variable("particle_id", "int", _PREVIEW_CELL.x + 64 * _PREVIEW_CELL.y)
_NUMBER = variable("particle_number", "int", _PREVIEW_CELL.x)
_PARENT_ID = variable("particle_parent_id", "int", 0)
_PARENT_NUMBER = variable("particle_parent_number", "int", 0)
_AGE = variable("particle_age", "float", uv().x)
_LIFETIME = variable("particle_lifetime", "float", 1)
_BORN = variable("particle_born", "float", 0)
_ORIGIN = variable("particle_origin_2d", "vec2", point())
_VELOCITY = variable("particle_velocity_2d", "vec2", (0, 0))
_ORIGIN_3D = variable("particle_origin_3d", "vec3", (0, 0, 0))
_VELOCITY_3D = variable("particle_velocity_3d", "vec3", (0, 0, 0))


class Identity(NamedTuple):
    """The integers that follow from a particle's place in its system, and so need not be stored."""

    id: Expr
    number: Expr
    parent_id: Expr = convert(0, "int")
    parent_number: Expr = convert(0, "int")


def is_alive(age: Expr, lifetime: Expr) -> Expr:
    """An unused slot has a lifetime of 0, or a tiny one. The tolerance is for rounding in ages."""
    return age < lifetime * (1 - 1e-5) - 1e-9


class Particle(NamedTuple):
    """One particle, as expressions. Its vectors are all vec2s or all vec3s."""

    identity: Identity
    age: Expr
    lifetime: Expr
    born: Expr
    origin: Expr
    position: Expr
    velocity: Expr
    in_past: bool = False
    """Whether it is being prewarmed. Fields then see the time before 0 that its birth and age add up to."""

    @property
    def id(self) -> Expr:
        return self.identity.id

    @property
    def alive(self) -> Expr:
        return is_alive(self.age, self.lifetime)

    @property
    def progress(self) -> Expr:
        return clamp(self.age / self.lifetime)

    def bind_to(self, field: Expr, **more: Value) -> Expr:
        """Bind the `particle` nodes in a field to this particle."""
        space = "2d" if self.position.type == "vec2" else "3d"
        return bind(
            field,
            **{f"particle_{name}": value for name, value in self.identity._asdict().items()},
            particle_age=self.age,
            particle_lifetime=self.lifetime,
            particle_born=self.born,
            **{f"particle_origin_{space}": self.origin, f"particle_velocity_{space}": self.velocity},
            **more,
        )

    def read(self, field: Expr) -> Expr:
        """Evaluate a field for this particle, at its position. In 3D, uv is its progress and its random."""
        when = {}
        if self.in_past and _is_formula(field, self.position.type):
            when["time"] = floor((self.born + self.age) * step_rate() + 1e-3) / step_rate()
        if self.position.type == "vec2":
            place = from_plane(self.position)
            return self.bind_to(field, uv=place, target=resolution(), on_mesh=False, at_vertex=True, **when)
        flat = vector(self.progress, particle_random(self.id, 0))
        return self.bind_to(field, uv=flat, **position_variables(self.position), **IN_VERTEX_STAGE, **when)


def _is_formula(field: Expr, type: str) -> bool:
    """Tell whether a field draws no image. An image has one time for all the particles that read it."""
    zero, nowhere = lift(0), vector(*[0] * (2 if type == "vec2" else 3))
    nobody = Particle(Identity(*[convert(0, "int")] * 2), zero, lift(1), zero, nowhere, nowhere, nowhere)
    return is_uniform(nobody.read(field))


def particle_random(id: Expr, salt: int) -> Expr:
    """Return a particle's random number in [0, 1). Each `salt` gives an independent one."""
    return random_float(scramble(to_uint(id) ^ seed_key(0x5EED, salt)))


def particle_id(seed: Expr, number: Expr) -> Expr:
    """Return the id of an emitter's particle. It has 24 bits, so that a float holds it."""
    return convert(scramble(seed_key(seed) + to_uint(number) * 0x9E3779B1) >> 8, "int")


class ParticleOutputs(NamedTuple):
    progress: Float
    age: Float
    lifetime: Float
    born: Float
    random: Float
    id: Int
    number: Int


class ParticleMotionOutputs(NamedTuple):
    velocity: Vec2
    origin: Vec2


class ParticleMotion3DOutputs(NamedTuple):
    velocity: Vec3
    origin: Vec3


class ParentOutputs(NamedTuple):
    random: Float
    id: Int
    number: Int


@node("Particles", synonyms=("particle info", "age", "over life", "per particle", "attribute"))
def particle() -> ParticleOutputs:
    """The particle that a field is being read for. Use it in an emitter, a force or a draw node.

    `progress` runs from 0 to 1 over its `lifetime`. `age`, `lifetime` and the time when it was `born` are in
    seconds. `random` is its own number from 0 to 1; for more, feed its `id` to `random` nodes. `number`
    counts particles from 0 in order of birth: within the emitter's period, or within one event of a
    sub-emitter.
    """
    return ParticleOutputs(
        clamp(_AGE / _LIFETIME), _AGE, _LIFETIME, _BORN, particle_random(ID, 0), ID, _NUMBER
    )


@node("Particles", synonyms=("particle velocity", "birthplace", "start position", "per particle"))
def particle_motion_2d() -> ParticleMotionOutputs:
    """A particle's `velocity` in canvas heights a second, and the 2D position where it was born.

    Its current position is `position_2d`, since fields are read there.
    """
    return ParticleMotionOutputs(_VELOCITY, _ORIGIN)


@node("Particles", synonyms=("particle velocity", "birthplace", "start position", "per particle"))
def particle_motion_3d() -> ParticleMotion3DOutputs:
    """A 3D particle's `velocity` in metres a second, and the position where it was born.

    Its current position is `position_3d`, since fields are read there.
    """
    return ParticleMotion3DOutputs(_VELOCITY_3D, _ORIGIN_3D)


@node("Particles", synonyms=("inherit color", "source attribute", "sub emitter parent"))
def parent_particle() -> ParentOutputs:
    """The `random`, `id` and `number` of the particle that gave birth to this one, through a sub-emitter.

    With them, all the sparks of one rocket can have that rocket's colour.
    """
    return ParentOutputs(particle_random(_PARENT_ID, 0), _PARENT_ID, _PARENT_NUMBER)


@node("Particles", synonyms=("color at birth", "sample at spawn", "emission color"))
def at_particle_origin_2d(source: Field = port(TEST_CARD)) -> Field:
    """`source` where the particle was born, so that it carries a picture's colour away with it."""
    return bind(source, uv=from_plane(_ORIGIN))
