"""The work that can wait, in the order in which it is wanted: errands, problems and types, thumbnails."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from fxloom._editing.analysis import Finding, Trail, trail_of
from fxloom._editing.slots import Source
from fxloom._problems import Problem
from fxloom_editor.open_graph import OpenGraph
from fxloom_editor.preview import jobs
from fxloom_editor.preview.jobs import Target
from fxloom_editor.preview.live import LivePreview
from fxloom_editor.preview.worker import Worker

T = TypeVar("T")
_PAUSE_MS = 150
_HEAD_START = 1.5
"""Seconds for which a graph's first picture has the machine to itself."""
_THUMBNAIL_SIDE = 320


class Background(QObject):
    thumbnail_drawn = Signal(str, object)
    """A node's id, and its `Thumbnail` or None."""

    def __init__(self, graph: OpenGraph, live: LivePreview) -> None:
        super().__init__(graph)
        self.graph, self.live, self.worker = graph, live, Worker(self, low_priority=True)
        self.wanted_thumbnails: Callable[[], Sequence[Source]] = tuple
        self._errands: dict[object, tuple[Callable[[], Any], Callable[[Any], None]]] = {}
        self._analysed: tuple[int, Trail] | None = None
        self._drawn: dict[Source, tuple[int, Trail, float]] = {}
        self._checked: list[Finding] = []
        self._patience = 10.0
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._next)
        graph.changed.connect(self.wake)
        graph.entered.connect(self._drawn.clear)
        graph.loaded.connect(self._checked.clear)
        live.drawn.connect(self._publish)
        graph.ticked.connect(self._ticked)

    @property
    def settled(self) -> bool:
        return not (self.worker.busy or self._pause.isActive())

    def wake(self) -> None:
        """Look for work, once things have been still for a moment."""
        if self.worker.busy_for > self._patience and self._analysed != self._now():
            self._patience *= 2
            self.worker.stop()
        self._pause.start()

    def errand(self, key: object, job: Callable[[], T], then: Callable[[T | Problem], None]) -> None:
        """Run a job ahead of the rest. It replaces one with the same key that is still waiting."""
        self._errands[key] = job, then
        self._next()

    def drop_errands(self) -> None:
        self._errands.clear()

    def close(self) -> None:
        self._pause.stop()
        self.worker.close()

    def _now(self) -> tuple[int, Trail]:
        return self.graph.serial, self.graph.trail

    def _ticked(self) -> None:
        if not self.live.moving or self.settled:
            self._pause.start()

    def _next(self) -> None:
        if self.worker.busy:
            return
        now, snapshot, time = self._now(), self.graph.snapshot(), self.graph.time
        if self._errands:
            self._call(*self._errands.pop(next(iter(self._errands))))
        elif self._pause.isActive():
            return
        elif not self.live.frame and 0 < self.live.worker.busy_for < _HEAD_START:
            self._pause.start()
        elif self._analysed != now:
            self._call(partial(jobs.analyse, snapshot, now[1]), partial(self._receive_analysis, now))
        elif stale := [each for each in self.wanted_thumbnails() if self._drawn.get(each) != (*now, time)]:
            # While playing, all are stale again at once, so the longest unseen goes first.
            waiting = {source: age for age, source in enumerate(self._drawn)}
            source = min(stale, key=lambda each: waiting.get(each, -1))
            job = partial(
                jobs.thumbnail, snapshot, Target(now[1], source), self.live.moment(), _THUMBNAIL_SIDE
            )
            self._call(job, partial(self._receive_thumbnail, source, (*now, time)))

    def _call(self, job: Callable[[], T], then: Callable[[T | Problem], None]) -> None:
        def receive(reply: T | Problem) -> None:
            then(reply)
            self._next()

        self.worker.call(job, receive)

    def _receive_analysis(self, of: tuple[int, Trail], reply: Any) -> None:
        if of == self._now():
            self._analysed = of
            found: Any = ({}, [Finding(reply, ())], {}) if isinstance(reply, Problem) else reply
            types, self._checked[:], files = found
            self.graph.found_files = files | self.graph.found_files
            self.graph.analyse(types, self._findings())

    def _receive_thumbnail(self, source: Source, of: tuple[int, Trail, float], reply: Any) -> None:
        if of[1] == self.graph.trail:
            again = self._drawn.pop(source, (None,))[0] == of[0]
            pixels, time = (None, of[2]) if isinstance(reply, Problem) else reply
            self._drawn[source] = *of[:2], time
            self.thumbnail_drawn.emit(source.node, pixels)
            if again and self.live.moving:  # Leave most of the machine to the viewport.
                self._pause.start()

    def _publish(self) -> None:
        # A file may change between the picture and the check.
        if self.live.frame and not self.live.problem and self.live.reached is None:
            self.graph.found_files = self.live.frame.files | self.graph.found_files
        self.graph.analyse(self.graph.types, self._findings())

    def _findings(self) -> list[Finding]:
        """Those of the check, and those that only drawing finds: a shader's errors, NaN, no OpenGL."""
        frame, problem = self.live.frame, self.live.problem
        drawn = frame.findings if frame and not problem else []
        if problem and self._analysed == self._now() and all(problem != each for each, _ in self._checked):
            drawn = [Finding(problem, trail_of(problem))]
        return [*self._checked, *drawn]
