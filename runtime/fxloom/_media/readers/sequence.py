"""Reads numbered picture files as an animation."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from pathlib import Path

from fxloom._base.errors import FxloomError
from fxloom._files.numbering import members, numbered
from fxloom._media.animation import LazyFrames, StoredAnimation
from fxloom._media.stored import StoredImage


def sequence(pattern: Path, fps: float, read: Callable[[Path], StoredImage]) -> StoredAnimation:
    """Open the files that match a pattern. The lowest number is at time 0."""
    if not pattern.parent.is_dir():
        raise FxloomError(f"no such files; there is no folder {pattern.parent}")
    found = members(pattern)
    if not found:
        raise FxloomError(f"no file has a name like {numbered(Path(pattern.name), 1)}")
    gaps = [(before + 1, after - 1) for before, after in pairwise(found) if after > before + 1]
    if gaps:
        listed = ", ".join(str(low) if low == high else f"{low}-{high}" for low, high in gaps[:5])
        raise FxloomError(
            f"the sequence runs from {min(found)} to {max(found)} and has a gap: no frame {listed}"
            f"{', ...' * (len(gaps) > 5)}; the first missing is {numbered(Path(pattern.name), gaps[0][0])}"
        )
    paths = list(found.values())

    def play(entry: int) -> LazyFrames:
        return (partial(read, paths[index]) for index in range(entry, len(paths)))

    return StoredAnimation(
        [index / fps for index in range(len(paths) + 1)],
        0,
        range(len(paths)),
        play,
        fps,
        has_own_timing=False,
    )
