"""A particle's free flight within one step."""

from typing import NamedTuple

from fxloom.node import Expr, clamp, exp, maximum, select, split, vector
from fxloom_nodes.common.polygons import clamp_safe
from fxloom_nodes.particles.fields import Particle


class Forces(NamedTuple):
    """The fields of v' = force + drag (wind − v)."""

    force: Expr
    drag: Expr
    wind: Expr


class Flight(NamedTuple):
    """The exact solution of v' = acceleration − drag v, from a position and a velocity."""

    position: Expr
    velocity: Expr
    acceleration: Expr
    drag: Expr

    @classmethod
    def of(cls, particle: Particle, seconds: Expr, forces: Forces) -> "Flight":
        """The fields are read half way. Without drag that is leapfrog, so orbits keep their energy."""
        position, velocity = particle.position, particle.velocity
        half = seconds * 0.5
        midway = particle._replace(position=position + velocity * half, age=particle.age + half)
        drag = clamp(forces.drag, 0, 1e6)
        *acceleration, drag = split(
            midway.read(vector(clamp_safe(forces.force) + drag * clamp_safe(forces.wind), drag))
        )
        return cls(position, velocity, vector(*acceleration), drag)

    def after(self, seconds: Expr) -> "Flight":
        z = self.drag * seconds
        large = maximum(z, 0.1)
        # (e^−z − 1 + z) / z², which cancels badly near 0.
        series = 1 / 2 - z * (1 / 6 - z * (1 / 24 - z / 120))
        second = select(z < 0.1, series, (exp(-large) - 1 + large) / (large * large))
        first = select(z < 0.1, 1 - z * second, (1 - exp(-large)) / large)
        position = self.position + (self.velocity * first + self.acceleration * (second * seconds)) * seconds
        velocity = self.velocity * (1 - z * first) + self.acceleration * (first * seconds)
        return self._replace(position=clamp_safe(position), velocity=clamp_safe(velocity))
