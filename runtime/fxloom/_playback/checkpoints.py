"""Checkpoints: states kept along the way, so that a seek replays only from the nearest one before it."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from fxloom._backends.gl import TextureRef

SPACING = 16
"""In steps."""
MOST = 32


class StateSnapshot(NamedTuple):
    """Every state's value at a step: numbers, or a texture."""

    step: int
    values: Mapping[str, Any]

    @property
    def byte_count(self) -> int:
        return sum(value.byte_count for value in self.values.values() if isinstance(value, TextureRef))


class Checkpoints:
    """Once room runs out, they thin out with distance from the latest, where scrubbing is likeliest."""

    def __init__(self) -> None:
        self._moments: dict[int, StateSnapshot] = {}

    def offer(self, moment: StateSnapshot, budget: int) -> None:
        if moment.step and moment.step % SPACING == 0:
            self._moments[moment.step] = moment
            self.thin(moment.step, budget)

    def latest(self, step: int) -> StateSnapshot | None:
        """The last one that is not after a step."""
        return self._moments.get(max((at for at in self._moments if at <= step), default=-1))

    def drop_after(self, step: float) -> None:
        self._moments = {at: moment for at, moment in self._moments.items() if at <= step}

    def thin(self, now: int, budget: int) -> None:
        """Drop those that would be missed least, until the rest fit in `budget` bytes."""
        each = next((moment.byte_count for moment in self._moments.values()), 0)
        while len(self._moments) > min(MOST, budget // max(each, 1)):
            steps = sorted(self._moments)
            spans = zip([0, *steps], steps, [*steps[1:], max(steps[-1], now) + SPACING], strict=False)
            # The gap that each would leave, against its distance. The constant keeps the far past in reach.
            near = SPACING + steps[-1] / 4
            _, least = min(((after - before) / (abs(at - now) + near), at) for before, at, after in spans)
            del self._moments[least]
