"""Keeping the viewport's picture up to date: playing, and trading resolution for speed while it changes."""

import math
import time as clock
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal

from fxloom._problems import Problem
from fxloom_editor.open_graph import OpenGraph
from fxloom_editor.preview import jobs
from fxloom_editor.preview.jobs import Frame, Target
from fxloom_editor.preview.worker import Worker

_BUDGET = 0.03
"""Seconds that a picture may take while it is changing."""
_LEAST_SCALE = 0.125
_REST_MS = 220
_LONGEST_STEP = 0.25
"""Play slows down sooner than jump by more seconds than this."""


class _Wish(NamedTuple):
    serial: int
    target: Target | None
    time: float
    scale: float


class LivePreview(QObject):
    drawn = Signal()
    """`frame`, `before` or `problem` has changed."""
    ticked = Signal()
    """`time` or `playing` has changed."""

    def __init__(self, graph: OpenGraph) -> None:
        super().__init__(graph)
        self.graph, self.worker = graph, Worker(self)
        self.frame: Frame | None = None
        """The last good picture."""
        self.before: Frame | None = None
        self.problem: Problem | None = None
        self.time, self.playing = 0.0, True
        self._compared: Target | None = None
        self._shown: _Wish | None = None
        self._shown_before: _Wish | None = None
        self._asked: _Wish | None = None
        self._cost, self._patience, self._ticked_at = 0.0, 10.0, 0.0
        self._small_is_ready = False
        self._rest = QTimer(self, singleShot=True, interval=_REST_MS)
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._clock = QTimer(self, singleShot=True)
        self._watchdog = QTimer(self, interval=1000)
        for timer in (self._rest, self._soon):
            timer.timeout.connect(self._ask)
        self._clock.timeout.connect(self._tick)
        self._watchdog.timeout.connect(self._give_up_if_stuck)
        self._watchdog.start()
        graph.loaded.connect(self._start_over)
        graph.changed.connect(self._changed)
        graph.previewed.connect(self._soon.start)
        graph.selected.connect(self._soon.start)

    @property
    def settled(self) -> bool:
        """Whether the picture on show is the graph's present one, at full resolution."""
        return self._shown is not None and self._shown[:3] == self._wish(1)[:3] and not self._coarse

    @property
    def moving(self) -> bool:
        return self.playing and bool(self.frame and self.frame.animated) and not self.problem

    @property
    def frame_time(self) -> float:
        """The time of the frame that `time` falls in. Only frames that a render would hold are drawn."""
        fps: float = self.graph.project.root.canvas["fps"]
        return math.floor(self.time * fps + 1e-6) / fps

    @property
    def cost(self) -> float:
        """Seconds a frame, at full resolution."""
        return self._cost

    @property
    def _coarse(self) -> bool:
        return self._shown is not None and self._shown.scale < 1 and not self.problem

    def play(self, playing: bool) -> None:
        self.playing, self._ticked_at = playing, clock.monotonic()
        self.ticked.emit()
        self._tick()

    def seek(self, time: float) -> None:
        self.time, self.playing = time, False
        self.ticked.emit()
        self._rest.start()
        self._ask()

    def compare_with(self, target: Target | None) -> None:
        """Also keep `before` up to date, with this picture."""
        if target != self._compared:
            self._compared, self.before, self._shown_before = target, None, None
            self._ask()

    def close(self) -> None:
        for timer in (self._rest, self._soon, self._clock, self._watchdog):
            timer.stop()
        self.worker.close()

    def _start_over(self) -> None:
        if self.worker.busy_for > 0.5:
            self.worker.stop()
        self.frame = self.before = self.problem = self._shown = self._asked = None
        self.time, self.playing, self._cost = 0.0, True, 0.0
        self.drawn.emit()
        self.ticked.emit()

    def _changed(self) -> None:
        if self._shown and self._shown.serial != self.graph.serial:
            self._rest.start()
        self._ask()

    def _tick(self) -> None:
        if self.moving:
            canvas, now = self.graph.project.root.canvas, clock.monotonic()
            self.time = (self.time + min(now - self._ticked_at, _LONGEST_STEP)) % canvas["duration"]
            self._ticked_at = now
            self.ticked.emit()
        self._ask()

    def _wish(self, scale: float) -> _Wish:
        return _Wish(self.graph.serial, self.graph.shown, self.frame_time, scale)

    def _small_scale(self) -> float:
        """Steps of √2 keep the sizes few, so that their textures are used again."""
        if self._cost <= _BUDGET:
            return 1
        return max(math.sqrt(2) ** math.floor(math.log2(_BUDGET / self._cost)), _LEAST_SCALE)

    def _ask(self) -> None:
        if self.worker.busy:
            return
        changing = self.moving or self._rest.isActive()
        wish = self._wish(self._small_scale() if changing else 1)
        before = wish._replace(target=self._compared)
        if not self._shown or self._shown[:3] != wish[:3] or (self._coarse and not changing):
            self._send(wish, self._receive)
        elif self._compared and not (self._shown_before and self._shown_before[:3] == before[:3]):
            self._send(before._replace(scale=1), self._receive_before)
        elif self.moving:
            self._clock.start(min(math.ceil(250 / self.graph.project.root.canvas["fps"]), 100))
        elif not self._small_is_ready and not self.problem and self._small_scale() < 1:
            # A reduced picture has shaders of its own. With those ready, a drag compiles nothing.
            self._small_is_ready = True
            self._send(wish._replace(scale=self._small_scale()), lambda wish, reply: None)

    def _send(self, wish: _Wish, receive: Callable[[_Wish, Frame | Problem], None]) -> None:
        def then(reply: Frame | Problem) -> None:
            if self._asked is wish:
                receive(wish, reply)
            self._tick()

        self._asked = wish
        self.worker.call(partial(jobs.draw, self.graph.snapshot(), *wish[1:]), then)

    def _receive(self, wish: _Wish, reply: Frame | Problem) -> None:
        was_moving, self._shown = self.moving, wish
        if isinstance(reply, Problem):
            self.problem = reply
            if not self.graph.project.root.nodes:
                self.frame = None
        else:
            self.frame, self.problem = reply, None
            if reply.compiled and wish.scale == 1:
                self._small_is_ready = False
            if reply.cost is not None:
                # A small picture's fixed costs make the whole look dearer than it is.
                trusted = wish.scale == 1 or reply.cost * wish.scale**2 > 2 * _BUDGET
                self._cost = reply.cost if trusted else min(self._cost, reply.cost)
        if not was_moving:
            self._ticked_at = clock.monotonic()
        self.drawn.emit()

    def _receive_before(self, wish: _Wish, reply: Frame | Problem) -> None:
        self._shown_before, self.before = wish, None if isinstance(reply, Problem) else reply
        self.drawn.emit()

    def _give_up_if_stuck(self) -> None:
        """A picture that is out of date is not waited for long. The next gets twice as long."""
        if self.worker.busy_for > self._patience and self._asked and self._asked[:2] != self._wish(1)[:2]:
            self._patience *= 2
            self.worker.stop()
            self._ask()
