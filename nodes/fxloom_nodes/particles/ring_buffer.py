"""The state that particles and trails are kept in: a ring buffer on the GPU.

Entries are numbered in order of birth, and entry n lives in slot n mod capacity. So nothing searches for a
free slot or reads anything back. An entry is addressed by `back`: how many places it is before the newest.

An automatic capacity grows if a game raises the rate during play. That step moves each entry to its new slot.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from fxloom import node as fx
from fxloom.node import Expr, Value, lift, select
from fxloom_nodes.common.gpu_arrays import clamped_entry, computed_arrays, remainder

Entry = Sequence[Expr]
"""Up to four vec4s."""
Reader = Callable[[Expr], Entry]
"""A function from `back` to an entry."""


STARTING_SLOTS = fx.variable("starting_slots", "float", 1)
"""In the function that gives a ring's first entries, how many it has."""


class Capacity(NamedTuple):
    needed: Expr
    grows: bool = False
    """Whether `needed` may change during play. The buffer then grows to it, and never shrinks."""


@dataclass(frozen=True)
class RingContents:
    """A ring buffer at one step."""

    count: Expr
    """How many entries have been born since time 0."""
    capacity: Expr
    images: tuple[Expr, ...]

    def entry(self, back: Expr) -> Entry:
        """Return an entry. `back` must be below the capacity."""
        slot = _from_newest(self.count, self.capacity, back)
        return [clamped_entry(image, slot, self.capacity) for image in self.images]

    def entry_or_zeros(self, back: Expr) -> Entry:
        return [select((back >= 0) & (back < self.capacity), part, 0) for part in self.entry(back)]


class RingBuffer(NamedTuple):
    now: RingContents
    next: RingContents
    """What the present step makes of it."""


def _from_newest(count: Expr, capacity: Expr, index: Expr) -> Expr:
    """Return the slot of the entry `index` places before the newest. The mapping is its own inverse."""
    return remainder(fx.mod(count - 1, capacity) - index, capacity)


def ring_buffer(
    next_count: Value,
    capacity: Capacity,
    initial: Reader,
    update: Callable[[Expr, Reader, Expr], Entry],
) -> RingBuffer:
    """Declare a ring buffer that has had `next_count` entries by the end of the present step.

    `update(back, before, born)` returns an entry after the step, in which `born` entries are added. It reads
    entries as they were with `before`, which gives zeros for a new one, and for one that had been dropped.
    """
    next_count, (needed, grows) = lift(next_count), capacity
    count = fx.state(0.0, lambda _: next_count)
    held = fx.state(needed, lambda held: fx.maximum(held, needed)) if grows else needed
    slots = fx.maximum(held, needed) if grows else needed
    born = fx.clamp(next_count - count, 0, slots)

    def stepped(*images: Expr) -> tuple[Expr, ...]:
        def before(back: Expr) -> Entry:
            return RingContents(count, held, images).entry_or_zeros(back - born)

        return computed_arrays(
            slots, lambda slot: update(_from_newest(next_count, slots, slot), before, born)
        )

    start = computed_arrays(
        needed,
        lambda slot: [
            fx.bind(part, starting_slots=needed) for part in initial(_from_newest(lift(0), needed, slot))
        ],
    )
    images = fx.state_images(start, stepped, grows)
    return RingBuffer(RingContents(count, held, images), RingContents(next_count, slots, stepped(*images)))
