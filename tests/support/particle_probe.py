"""Reads the state of 2D or 3D particles as numbers, through two nodes that draw it into a picture."""

from typing import NamedTuple

import numpy as np

from fxloom import node as fx
from fxloom_nodes.particles.fields import particle_random
from fxloom_nodes.particles.simulation import Particles2D, Particles3D
from graphing import effect, graph, node, wire

STILL = {"rate": 0, "speed": 0, "speed_variation": 0, "spread": 0, "lifetime": 100, "lifetime_variation": 0}


def _rows(system):
    back, row = fx.split(fx.floor(fx.pixel()))
    this, pad = system.newest(back), [0] * (system.physics.emitter.space == "vec2")
    rows = [
        fx.vector(this.position, *pad, this.alive & (back < system.count)),
        fx.vector(this.velocity, *pad, this.age),
        fx.vector(this.origin, *pad, particle_random(this.id, 0)),
        fx.vector(
            particle_random(this.identity.parent_id, 0), this.identity.number, this.identity.parent_number, 0
        ),
    ]
    return sum(fx.select(fx.equal(row, index), each, 0) for index, each in enumerate(rows))


def define_probes():
    """Call this in a fixture that uses `own_nodes`."""

    @fx.node("Test")
    def probe_2d(particles: Particles2D) -> fx.Vec4:
        """A column for each particle."""
        return _rows(particles)

    @fx.node("Test")
    def probe_3d(particles: Particles3D) -> fx.Vec4:
        """A column for each particle."""
        return _rows(particles)


class Living(NamedTuple):
    """The living particles, oldest first. In 2D, z is 0."""

    position: np.ndarray
    velocity: np.ndarray
    origin: np.ndarray
    age: np.ndarray
    random: np.ndarray
    parent_random: np.ndarray
    number: np.ndarray
    parent_number: np.ndarray


class Probed:
    """The system with the id `flight`, or else the one that `of` names."""

    def __init__(self, nodes, most=64, of="flight", **canvas):
        probe = node(nodes[of]["type"].replace("particles", "probe"), particles=wire(of))
        self.effect = effect(graph({"size": [most, 4], **canvas}, **nodes, probe=probe))

    def at(self, time, **values):
        a, b, c, d = self.effect.render(time=time, dtype="float32", **values)[:, ::-1].astype(float)
        alive = a[:, 3] > 0
        return Living(*(each[alive] for each in (a[:, :3], b[:, :3], c[:, :3], b[:, 3], c[:, 3], *d.T[:3])))


def system(dimensions, emitter=(), flight=(), **others):
    """The nodes `source` and `flight`. Unless told otherwise nothing is born, moves or dies."""
    return {
        **others,
        "source": node(f"emitter_{dimensions}d", **{**STILL, **dict(emitter)}),
        "flight": node(
            f"particles_{dimensions}d", emitter=wire("source"), **{"prewarm": False, **dict(flight)}
        ),
    }
