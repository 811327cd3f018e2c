"""What is stored for each particle, and how it is packed into vec4s."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from fxloom.node import Expr, Value, convert, lift, maximum, select, vector
from fxloom_nodes.particles.fields import Identity, Particle, is_alive

Space = Literal["vec2", "vec3"]
"""The type of a system's positions."""


class ParticleState(NamedTuple):
    """All zeros stands for a particle that has not been born. A dead one stays where it died."""

    position: Expr
    velocity: Expr
    origin: Expr
    age: Expr
    """It goes on rising after death."""
    lifetime: Expr
    impacts: Expr
    """How often it has hit a collider. The number is negative once it is stuck."""
    impact_point: Expr
    impact_age: Expr
    """Where and when the latest impact was."""

    @classmethod
    def newborn(cls, position: Expr, velocity: Expr, lifetime: Value) -> "ParticleState":
        zero = lift(0)
        return cls(position, velocity, position, zero, lift(lifetime), zero, convert(0, position.type), zero)

    @property
    def exists(self) -> Expr:
        """Whether it has been born. It may have died since."""
        return self.lifetime > 0

    @property
    def alive(self) -> Expr:
        return is_alive(self.age, self.lifetime)

    def particle(self, identity: Identity, born: Expr) -> Particle:
        """Return the particle as fields see it. `born` is the time of its birth."""
        lifetime = maximum(self.lifetime, 1e-20)
        return Particle(identity, self.age, lifetime, born, self.origin, self.position, self.velocity)

    def moved_on(self, seconds: Expr) -> "ParticleState":
        """Return it a part of a step later, in a straight line. Motion blur draws it so."""
        return self._replace(
            position=self.position + self.velocity * select(self.alive, seconds, 0), age=self.age + seconds
        )

    def where(self, condition: Expr, otherwise: "ParticleState") -> "ParticleState":
        return ParticleState(*(select(condition, a, b) for a, b in zip(self, otherwise, strict=True)))


class Packing(NamedTuple):
    """The layout of a particle in vec4s. What a draw needs most is in the first two."""

    space: Space
    has_impacts: bool = False

    def pack(self, p: ParticleState) -> list[Expr]:
        if self.space == "vec2":
            parts = [vector(p.position, p.velocity), vector(p.origin, p.age, p.lifetime)]
            return parts + [vector(p.impact_point, p.impact_age, p.impacts)] * self.has_impacts
        parts = [vector(p.position, p.age), vector(p.velocity, p.lifetime), vector(p.origin, p.impacts)]
        return parts + [vector(p.impact_point, p.impact_age)] * self.has_impacts

    def unpack(self, parts: Sequence[Expr]) -> ParticleState:
        impact = parts[-1] if self.has_impacts else vector(0, 0, 0, 0)
        if self.space == "vec2":
            motion, life = parts[:2]
            return ParticleState(motion.xy, motion.zw, life.xy, life.z, life.w, impact.w, impact.xy, impact.z)
        a, b, c = parts[:3]
        impacts = c.w if self.has_impacts else lift(0)
        return ParticleState(a.xyz, b.xyz, c.xyz, a.w, b.w, impacts, impact.xyz, impact.w)
