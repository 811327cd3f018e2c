"""Keeping the viewport's picture up to date, and trading resolution for speed while it changes."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal

from fxloom._problems import Problem
from fxloom_editor.open_graph import OpenGraph
from fxloom_editor.preview import jobs
from fxloom_editor.preview.jobs import Frame, Moment, Seeking, Target
from fxloom_editor.preview.worker import Worker
from fxloom_editor.timeline.playhead import Playhead

_BUDGET, _DRAG_BUDGET = 0.03, 0.015
"""Seconds that a picture may take while it plays; and while it is edited, which takes time of its own."""
_LEAST_SCALE = 0.125
_REST_MS = 220
_LONGEST_TICK = 0.25
"""Play slows down sooner than jump by more seconds than this."""


class _Wish(NamedTuple):
    """All that decides a picture."""

    serial: int
    target: Target | None
    time: float
    seeks: int


class LivePreview(QObject):
    drawn = Signal()
    """`frame`, `before`, `problem` or `reached` has changed."""

    def __init__(self, graph: OpenGraph) -> None:
        super().__init__(graph)
        graph.loaded.connect(self._start_over)  # Before the playhead does, and asks for a picture.
        self.graph, self.worker, self.playhead = graph, Worker(self), Playhead(graph)
        self.frame: Frame | None = None
        """The last good picture."""
        self.before: Frame | None = None
        self.problem: Problem | None = None
        self.reached: float | None = None
        """How far a long seek has got, in seconds."""
        self.cost = 0.0
        """Seconds a frame, at full resolution."""
        self._compared: Target | None = None
        self._shown: _Wish | None = None
        self._shown_before: _Wish | None = None
        self._asked: _Wish | None = None
        self._coarse = self._small_is_ready = self._was_moving = False
        self._patience, self._longest_tick = 10.0, _LONGEST_TICK
        self._rest, self._soon = (
            QTimer(self, singleShot=True, interval=_REST_MS),
            QTimer(self, singleShot=True),
        )
        self._watchdog = QTimer(self, interval=1000)
        for timer in (self._rest, self._soon):
            timer.timeout.connect(self._ask)
        self._watchdog.timeout.connect(self._give_up_if_stuck)
        self._watchdog.start()
        for signal in (graph.changed, self.playhead.sought):
            signal.connect(self._changed)
        for signal in (graph.previewed, graph.selected, self.playhead.changed):
            signal.connect(lambda: self._soon.start(0))

    @property
    def settled(self) -> bool:
        """Whether the picture on show is the graph's present one, at full resolution."""
        return self._shown == self._wish() and not self._coarse

    @property
    def moving(self) -> bool:
        alive = self.frame is not None and self.frame.animated and not self.problem
        return alive and self.playhead.playing and self.reached is None

    def moment(self, carry_on: bool = True) -> Moment:
        return Moment(self.graph.time, self.playhead.take, carry_on)

    def compare_with(self, target: Target | None) -> None:
        """Also keep `before` up to date, with this picture."""
        if target != self._compared:
            self._compared, self.before, self._shown_before = target, None, None
            self._ask()

    def borrow(self, job: Callable[[], Any], then: Callable[[Any], None]) -> None:
        """Run a job that needs the viewport's own state, if nothing is being drawn."""

        def receive(reply: Any) -> None:
            then(reply)
            self._ask()

        if not self.worker.busy:
            self.worker.call(job, receive)

    def close(self) -> None:
        for timer in (self._rest, self._soon, self._watchdog):
            timer.stop()
        self.worker.close()

    def _start_over(self) -> None:
        if self.worker.working_for > 0.5:  # One that is only starting up is nearer ready than a new one.
            self.worker.stop()
        self.frame = self.before = self.problem = self.reached = self._shown = self._asked = None
        self.cost, self._longest_tick = 0.0, _LONGEST_TICK
        self.drawn.emit()

    def _changed(self) -> None:
        if self._shown and self._shown != self._wish():
            self._rest.start()
        self._ask()

    def _wish(self) -> _Wish:
        return _Wish(self.graph.serial, self.graph.shown, self.graph.time, self.playhead.seeks)

    def _small_scale(self) -> float:
        """Steps of √2 keep the sizes few, so that their textures are used again."""
        budget = _BUDGET if self.moving else _DRAG_BUDGET
        if self.cost <= budget:
            return 1
        return max(math.sqrt(2) ** math.floor(math.log2(budget / self.cost)), _LEAST_SCALE)

    def _ask(self) -> None:
        if self.worker.busy:
            return
        wish = self._wish()
        if self._compared and self._shown == wish and self._shown_before != wish:
            self._send(wish, self._compared, 1, self._receive_before)
            return
        self.playhead.tick(self._longest_tick if self.moving and self._was_moving else 0)
        self._was_moving = self.moving
        wish, changing = self._wish(), self.moving or self._rest.isActive()
        if self._shown != wish or (self._coarse and not changing):
            self._send(wish, wish.target, self._small_scale() if changing else 1, self._receive)
        elif self.moving:
            self._soon.start(4)
        elif not self._small_is_ready and not self.problem and self._small_scale() < 1:
            # A reduced picture has shaders of its own. With those ready, a drag compiles nothing.
            self._small_is_ready = True
            self._send(wish, wish.target, self._small_scale(), lambda wish, reply: None)

    def _send(
        self, wish: _Wish, target: Target | None, scale: float, receive: Callable[[_Wish, Any], None]
    ) -> None:
        def then(reply: Frame | Seeking | Problem) -> None:
            if self._asked is wish:
                receive(wish, reply)
            self._ask()

        self._asked, moment = wish, self.moment(bool(self._shown and self._shown.seeks == wish.seeks))
        self.worker.call(partial(jobs.draw, self.graph.snapshot(), target, moment, scale), then)

    def _receive(self, wish: _Wish, reply: Frame | Seeking | Problem) -> None:
        self.reached = reply.reached if isinstance(reply, Seeking) else None
        if isinstance(reply, Problem):
            self._shown, self.problem, self._coarse = wish, reply, False
            if not self.graph.project.root.nodes:
                self.frame = None
        elif isinstance(reply, Frame):
            self._learn_from(reply, wish.time - self._shown.time if self._shown else 0)
            self._shown, self.frame, self.problem = wish, reply, None
        self.drawn.emit()

    def _learn_from(self, frame: Frame, passed: float) -> None:
        self._coarse = frame.scale < 1
        if frame.compiled and not self._coarse:
            self._small_is_ready = False
        if frame.cost is not None:
            # A small picture's fixed costs make the whole look dearer than it is.
            trusted = not self._coarse or frame.cost * frame.scale**2 > 2 * _BUDGET
            self.cost = frame.cost if trusted else min(self.cost, frame.cost)
        if passed > 0 and frame.stepping:  # No step is dropped, so with slow steps time itself slows.
            one_frame = 1 / self.graph.project.root.canvas["fps"]
            self._longest_tick = min(max(passed * 2 * _BUDGET / frame.stepping, one_frame), _LONGEST_TICK)
        if self.playhead.plays_on != (frame.has_state or bool(frame.controls)):
            self.playhead.plays_on = not self.playhead.plays_on
            self.playhead.changed.emit()

    def _receive_before(self, wish: _Wish, reply: Frame | Seeking | Problem) -> None:
        if not isinstance(reply, Seeking):
            self._shown_before, self.before = wish, reply if isinstance(reply, Frame) else None
            self.drawn.emit()

    def _give_up_if_stuck(self) -> None:
        """A picture that is out of date is not waited for long. The next gets twice as long."""
        if self.worker.busy_for > self._patience and self._asked and self._asked[:2] != self._wish()[:2]:
            self._patience *= 2
            self.worker.stop()
            self._ask()
