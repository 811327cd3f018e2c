"""Measures the padding that keeps a graph's visible pixels from being cut off at the canvas's edge.

The graph is drawn small on a wide margin, at times spread over its duration. The frames that reach furthest
are then drawn at full size, to find the exact reach. Some graphs are never padded:

- one that only reads its pictures in place, which is known without drawing anything;
- a 3D scene, whose camera frames it;
- a picture that fills its frame, such as a blurred photograph, unless a node draws around it;
- one that is visible however far out it is drawn, such as a pattern or a picture that repeats.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from fxloom import _limits
from fxloom._files.picture import Picture
from fxloom._lang.draw import size_of
from fxloom._lang.expr import Expr
from fxloom._lang.fold import FRAGMENT
from fxloom._lang.walk import postorder
from fxloom._plan import TIME, images_read
from fxloom._playback import Playback
from fxloom._simulation import Simulations

if TYPE_CHECKING:
    from fxloom._render.stage import Shot

Padding = tuple[int, int]
NO_PADDING: Padding = 0, 0

_TRIAL_SIDE = 192
"""About how many pixels across the small drawings are."""
_FIRST_MARGIN, _FIRST_MARGIN_WITH_STATE = 256, 32
"""The least, in canvas pixels. State is kept at full size, so a wide margin is costly for it."""
_MOST_PIXELS, _MOST_PIXELS_WITH_STATE = 2**26, 2**23
"""Of the widest canvas that is tried."""
_SAMPLES, _CLIP_SAMPLES, _FRAME_SAMPLES = 32, 128, 4
"""How many times are tried: over the duration, of a moving picture, and to tell if the frame is filled."""
_EXACT_PIXELS = 2**22
"""About how many pixels are drawn at full size in all."""


@dataclass(frozen=True)
class Subject:
    """One output of a graph whose canvas has the size of a picture."""

    plain: "Shot"
    """Without padding, and at its own size."""
    padded: Callable[[Padding, float], "Shot"]
    """With a padding and at a scale."""
    source: Picture
    source_name: str
    key_times: Sequence[float]


def can_overflow(shot: "Shot") -> bool:
    """Whether an output may have visible pixels beyond the canvas. This needs no OpenGL."""
    uses = shot.compiled.pictures
    colors = frozenset(name for name, use in uses.items() if use.colorspace != "data")
    return shot.compiled.type == "color" and _moves_pixels(shot.compiled.playback, colors)


@lru_cache(4)  # A batch asks about the same Plan for every file.
def _moves_pixels(playback: Playback, colors: frozenset[str]) -> bool:
    passes = playback.plan.passes
    if any(each.has_depth for each in passes):
        return False
    if any(draw.state.mesh for each in passes for draw in each.draws):
        return True
    for expr in postorder(part for each in passes for draw in each.draws for part in draw.shaded):
        if expr._op != "select" and not _reads_in_place(expr):
            for image in images_read(arg for arg in expr._args if arg.type == "image"):
                if image._op != "picture" or image._data in colors:
                    return True
    return False


def _reads_in_place(expr: Expr) -> bool:
    return expr._op == "sample" and expr._args[1] is FRAGMENT * (1 / size_of(expr._args[0]))


def needed_padding(subject: Subject) -> Padding:
    times = _times(subject)
    if _fills_frame(subject, times):
        return NO_PADDING
    size, stateful = np.array(subject.plain.size), subject.plain.has_state
    margin = max(size.max() // 4, _FIRST_MARGIN_WITH_STATE) if stateful else max(*size, _FIRST_MARGIN)
    widest = _widest_margin(size, _MOST_PIXELS_WITH_STATE if stateful else _MOST_PIXELS)
    while True:
        margin = min(margin, widest)
        pixel = max(math.sqrt(np.prod(size + 2 * margin)) / _TRIAL_SIDE, 1)
        if (rough := _reaches(subject, (margin, margin), 1 / pixel, times)) is not None:
            break
        if margin == widest:
            return NO_PADDING
        margin *= 4
    return _exact(subject, times, rough, math.ceil(pixel), int(margin))


def _exact(subject: Subject, times: Sequence[float], rough: NDArray[Any], pixel: int, margin: int) -> Padding:
    """`rough` is each time's reach along x and y, as measured in pixels that are `pixel` wide."""
    furthest = rough.max(axis=0)
    room = np.clip(furthest + 2 * pixel, pixel, margin)
    # A frame is a candidate if the rough measurement's error could make it the furthest.
    candidates = (rough >= np.maximum(furthest, 0) - 2 * pixel).any(axis=1)
    count = max(_EXACT_PIXELS // int(np.prod(np.add(subject.plain.size, 2 * room))), 2)
    ranked = dict.fromkeys(np.argsort(-rough, axis=0, kind="stable").ravel().tolist())
    chosen = [index for rank, index in enumerate(ranked) if candidates[index] or rank == 0][:count]
    chosen_times = sorted(times[index] for index in chosen)
    while (exact := _reaches(subject, (int(room[0]), int(room[1])), 1, chosen_times)) is None:
        if room.min() >= margin:
            return NO_PADDING
        room = np.minimum(room * 4, margin)
    reach = np.maximum(exact.max(axis=0), 0)
    # Where the reach varies, a frame that was not drawn may reach a little further.
    unseen = len(chosen) < candidates.sum() or _reads_time(subject.plain)
    x, y = reach + pixel * (unseen & (reach > 0) & (np.ptp(exact, axis=0) > 0))
    return int(x), int(y)


def _reaches(subject: Subject, padding: Padding, scale: float, times: Sequence[float]) -> NDArray[Any] | None:
    """How far visible pixels lie past the canvas along x and y at each time. None if `padding` cuts any."""
    shot = replace(subject.padded(padding, scale), simulations=Simulations())
    found = np.empty((len(times), 2), int)
    for index, time in enumerate(times):
        visible = shot.draw(time)[0][..., 3] > 0
        for axis, (side, margin) in enumerate(zip(subject.plain.size, padding, strict=True)):
            line = np.ravel(visible.any(axis=axis))
            if line[0] or line[-1]:
                return None
            empty = min(line.argmax(), line[::-1].argmax()) if line.any() else len(line) / 2
            found[index, axis] = math.ceil(margin - empty * (side + 2 * margin) / len(line))
    return found


def _widest_margin(size: NDArray[Any], pixels: int) -> int:
    return max(min((_limits.SIDE - int(size.max())) // 2, (math.isqrt(pixels) - int(size.mean())) // 2), 1)


def _fills_frame(subject: Subject, times: Sequence[float]) -> bool:
    """Whether the output is a whole picture, whose edge is a frame and not the edge of an object."""
    shot = subject.plain
    if subject.source_name in shot.compiled.trace.drawn_around:
        return False
    source_fills = bool(_border_alpha(subject.source.pixels).all())
    if shot.has_state or not _reads_time(shot):
        times = times[:1]
    for time in _spread(times, _FRAME_SAMPLES):
        pixels = replace(shot, simulations=Simulations()).draw(time)[0]
        alpha, opaque = _border_alpha(pixels), np.iinfo(pixels.dtype).max if shot.compiled.depth else 1
        if not (alpha > 0 if source_fills else alpha >= opaque).all():
            return False
    return True


def _border_alpha(pixels: NDArray[Any]) -> NDArray[Any]:
    return np.concatenate([pixels[[0, -1], :, 3].ravel(), pixels[:, [0, -1], 3].ravel()])


def _reads_time(shot: "Shot") -> bool:
    return shot.has_state or TIME in shot.compiled.playback.frame_task.inputs


def _times(subject: Subject) -> list[float]:
    shot, times = subject.plain, {0.0}
    fps, count = shot.timeline.fps, shot.timeline.frame_count()
    if shot.has_state:
        count = min(count, int(_limits.STEPS * fps / shot.timeline.step_rate))
    if _reads_time(shot):
        times.update(frame / fps for frame in _spread(range(count), _SAMPLES))
        times.update(_spread(sorted(each for each in subject.key_times if 0 < each < count / fps), _SAMPLES))
    for picture in shot.pictures.values():
        starts = picture.clip.times[:-1] if picture.clip else ()
        times.update(_spread([start for start in starts if start < count / fps], _CLIP_SAMPLES))
    return sorted(times)


def _spread(values: Sequence[float], most: int) -> list[float]:
    """At most so many of the values, evenly spaced and with the first and the last among them."""
    indices = np.linspace(0, len(values) - 1, min(most, len(values))).round().astype(int)
    return [values[index] for index in indices.tolist()]
