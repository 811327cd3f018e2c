"""One output of a graph with all its values, ready to draw at any time."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fxloom._backends.gl import DeviceThread
from fxloom._base.errors import Problem, SourceLocation, located
from fxloom._base.timeline import Timeline
from fxloom._compile.inputs import Values
from fxloom._ir.controls import KEYS
from fxloom._media.picture import Picture
from fxloom._playback.player import Player
from fxloom._playback.simulation import StateSource, step_at
from fxloom._playback.take import NO_TAKE, Take
from fxloom._render.compiled import Compiled
from fxloom._render.drawn_picture import DrawnPicture, screen_encoding
from fxloom._render.motion_blur import Shutter, averaged
from fxloom._render.nan_marker import can_mark, has_mark
from fxloom._render.nan_source import first_to_fail


@dataclass(frozen=True)
class RenderRequest:
    """One field at one size, with every value known but the time."""

    compiled: Compiled
    inputs: Values
    pictures: Mapping[str, Picture]
    size: tuple[int, int]
    notices: tuple[Problem, ...]
    simulations: StateSource
    timeline: Timeline
    device: DeviceThread
    take: Take = NO_TAKE
    shutter: Shutter | None = None

    @property
    def place(self) -> SourceLocation:
        return self.compiled.graph[self.compiled.compile_key.node].place

    @property
    def step_rates(self) -> Sequence[float]:
        return self.compiled.frame_program.step_rates

    @property
    def has_state(self) -> bool:
        return bool(self.compiled.frame_program.plan.states)

    @property
    def moves(self) -> bool:
        return self.has_state or bool(self.compiled.frame_program.plan.frame)

    @property
    def reads_pointer(self) -> bool:
        return not self.compiled.frame_program.controls.issubset(KEYS)

    @property
    def keys(self) -> frozenset[str]:
        """The keyboard keys that the graph reads."""
        return self.compiled.frame_program.controls.intersection(KEYS)

    @property
    def _player(self) -> Player:
        return Player(
            self.compiled.frame_program, self.inputs, self.pictures, self.take, self.simulations, self.device
        )

    def with_take(self, take: Take) -> "RenderRequest":
        return replace(self, take=take)

    def draw(self, time: float, keep_state: bool = False) -> tuple[NDArray[Any], bool]:
        """Draws a frame, and returns its (height, width, 4) pixels and whether every value was finite.

        With `keep_state`, a simulation continues from its state before an edit. Otherwise the pixels are
        exactly those of a render.
        """
        with located(self.place):
            if self.shutter:
                times = self.shutter.times(time) if self.moves else [time]
                samples = (self._player.draw(each, keep_state)[0] for each in times)
                pixels, finite = averaged(samples, self.compiled.type == "color", self.compiled.depth)
            else:
                pixels, finite = self._draw_instant(time, keep_state)
        for axis, side in enumerate(self.size[::-1]):
            if side != pixels.shape[axis]:  # Pixel art is scaled by repeating pixels.
                pixels = pixels.take((np.arange(side) * 2 + 1) * pixels.shape[axis] // (2 * side), axis)
        return pixels, finite

    def _draw_instant(self, time: float, keep_state: bool) -> tuple[NDArray[Any], bool]:
        (pixels,) = self._player.draw(time, keep_state)
        if self.compiled.depth is None:
            return pixels, bool(np.isfinite(pixels).all())
        if can_mark(self.compiled.frame_program.plan) and has_mark(pixels):
            again = replace(self._player, program=self.compiled.with_nan_mask())
            pixels, not_finite = again.draw(time, keep_state)
            return pixels, not not_finite.max()
        return pixels, True

    def paint(self, time: float, keep_state: bool = False) -> DrawnPicture:
        """Draws a frame without reading it back. A later `draw` of the same frame then only reads."""
        with located(self.place):
            (texture,) = self._player.draw(time, keep_state, read_back=False)
        return DrawnPicture(self.device, texture, screen_encoding(self.compiled))

    def paint_checked(self, time: float, keep_state: bool = False) -> tuple[DrawnPicture, bool]:
        """Draws a frame that has no marks for NaN, and returns whether every value was finite. It is slow."""
        encoding = screen_encoding(self.compiled)._replace(mark=None)
        player = self._player
        if self.compiled.depth:
            player = replace(player, program=self.compiled.with_nan_mask())
        with located(self.place):
            texture = player.draw(time, keep_state, read_back=False)[0]
        return DrawnPicture(self.device, texture, encoding), self.draw(time, keep_state)[1]

    def advance(self, time: float, seconds: float, keep_state: bool = False) -> float:
        """Steps the simulation towards `time` for about `seconds`, and returns the time that it reached."""
        with located(self.place):
            return self._player.advance(time, seconds, keep_state)

    def known(self, time: float) -> Values:
        """Returns the inputs of the frame that was just drawn at this time."""
        return dict(self._player.known(time, keep_state=True))

    def require_reachable(self, time: float) -> None:
        """Raises the error that drawing would, if this time is too many steps ahead."""
        if self.has_state:
            with located(self.place):
                step_at(time, self.step_rates)

    def nan_notice(self, time: float) -> Problem:
        """Return a notice that names the first node to produce NaN or infinity."""
        place = first_to_fail(self.compiled, self._player, time)
        return Problem(
            "the result holds NaN or infinity, and this node is the first to make it", place, "notice"
        )
