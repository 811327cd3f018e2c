"""Orbits, pans and zooms the preview's camera, without changing the document."""

import math
from collections.abc import Callable
from urllib.parse import unquote

import numpy as np
from PySide6.QtCore import QPointF

from fxloom._registry.hints import Orbit
from fxloom_editor.model.analysis import document_at
from fxloom_editor.scene.camera_edits import with_view
from fxloom_editor.scene.scene_probe import CameraState
from fxloom_editor.ui.open_graph import Selection
from fxloom_editor.ui.preview.live import LivePreview

_DEGREES_A_POINT = 0.4
_STEEPEST = 89.0
_LEAST_ZOOM, _MOST_ZOOM = 1e-3, 1e3

Drag = Callable[[QPointF], None]


class Orbiting:
    def __init__(self, live: LivePreview) -> None:
        self._live = live

    @property
    def camera_state(self) -> CameraState | None:
        """The camera of the displayed picture, if that is of a scene."""
        frame = self._live.frame
        return frame.scene.camera_state if frame and frame.scene else None

    @property
    def moved(self) -> bool:
        return self.camera_state is not None and self._live.viewing.orbit != Orbit()

    @property
    def can_keep(self) -> bool:
        return self.moved and self._live.frame is not None and not self._live.frame.subject_type

    def _set(self, orbit: Orbit) -> None:
        self._live.look(self._live.viewing._replace(orbit=orbit))

    def turning(self, start: QPointF) -> Drag:
        """The scene follows the pointer, and the camera stops short of going over the top."""
        orbit, frame, camera_state = self._live.viewing.orbit, self._live.frame, self.camera_state
        assert frame and camera_state
        own = -math.degrees(math.atan2(camera_state.forward[1], camera_state.up[1])) - frame.orbit.elevation
        low, high = min(-_STEEPEST - own, 0), max(_STEEPEST - own, 0)

        def turn(point: QPointF) -> None:
            step = (point - start) * _DEGREES_A_POINT
            azimuth = (orbit.azimuth - step.x() + 180) % 360 - 180
            elevation = min(max(orbit.elevation + step.y(), low), high)
            self._set(self._live.viewing.orbit._replace(azimuth=azimuth, elevation=elevation))

        return turn

    def panning(self, start: QPointF, height: float) -> Drag:
        """`height` is the canvas's on the screen. What is as far off as the target follows the pointer."""
        shift, camera_state = self._live.viewing.orbit.shift, self.camera_state
        assert camera_state

        def pan(point: QPointF) -> None:
            step = (point - start) * (camera_state.height_at(camera_state.target) / height)
            x, y, z = (
                shift - np.multiply(camera_state.right, step.x()) + np.multiply(camera_state.up, step.y())
            ).tolist()
            self._set(self._live.viewing.orbit._replace(shift=(x, y, z)))

        return pan

    def zoom_by(self, factor: float) -> None:
        orbit = self._live.viewing.orbit
        self._set(orbit._replace(zoom=min(max(orbit.zoom * factor, _LEAST_ZOOM), _MOST_ZOOM)))

    def reset(self) -> None:
        """Back to the scene's own camera. What is shown by itself is framed anew."""
        viewing = self._live.viewing
        if self.camera_state:
            self._live.look(viewing._replace(orbit=Orbit(), framings=viewing.framings + 1))

    def keep(self) -> None:
        """Write the current view into the graph, as one step of the history."""
        graph, frame = self._live.graph, self._live.frame
        if not (self.can_keep and frame and frame.scene and frame.render):
            return
        *trail, render = map(unquote, frame.render.split("/"))
        with graph.refusals():
            before = document_at(graph.project.root, tuple(trail), graph.library)
            if render in before.nodes:
                document, id = with_view(
                    before, render, frame.orbit, frame.scene.camera_state, graph.library, not trail
                )
                serial = graph.serial
                with self._live.held():
                    select = Selection((id,)) if tuple(trail) == graph.trail else None
                    graph.edit("Keep the view", document, select=select)
                    if graph.serial != serial:
                        self._set(Orbit())
