"""Finding the ball round some objects, by looking at them.

Vertices are placed by formulas, by poses and by textures, so only a draw knows where they end up.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fxloom._compile.flat_graph import Wire
from fxloom._playback.take import Take
from fxloom._render.renderer import PreparedGraph
from fxloom._render.request import RenderRequest
from fxloom_editor.scene.gizmo_math import in_world
from fxloom_editor.scene.preview_scene import LANDSCAPE, BoundingSphere, PreviewScene
from fxloom_editor.scene.scene_probe import SceneProbe

_SIDE = 128
_WIDEST, _NARROWEST, _TRIES = 4096.0, 1e-4, 16
_FORWARD = -np.array([0.52, 0.42, 0.74]) / np.linalg.norm([0.52, 0.42, 0.74])
"""Slanted, so that no wall or floor is seen edge on."""

Points = NDArray[np.float64]


def bounding_sphere(
    prepared: PreparedGraph, room: PreviewScene, objects: Wire, time: float, take: Take
) -> BoundingSphere:
    def aimed(**inputs: Any) -> tuple[RenderRequest, str]:
        camera = room.add("probe", "orthographic_camera", **inputs)
        capture = room.add("depths", "depth_capture", camera=camera, objects=[objects], size=(_SIDE, _SIDE))
        request = prepared.with_nodes(room.nodes).request(capture.node, scale=scale, depths=())
        return request.with_take(take), camera.node

    def seen(center: Points, size: float, forward: Points) -> tuple[Points, bool]:
        """The points that a square picture shows, and whether any is at its edge."""
        eye, right = center - forward * size, np.cross(forward, (0, 1, 0))
        right /= np.linalg.norm(right)
        request, _ = aimed(position=eye.tolist(), target=center.tolist(), size=size, near=0, far=2 * size)
        depths = request.draw(time, carry_on=True)[0][..., 0]
        rows, columns = np.nonzero(depths < 1.999 * size)
        across, down = (columns + 0.5) / depths.shape[1] - 0.5, (rows + 0.5) / depths.shape[0] - 0.5
        sideways = np.outer(across, right) - np.outer(down, np.cross(right, forward))
        points = eye + sideways * size + np.outer(depths[rows, columns], forward)
        return points, bool((np.maximum(abs(across), abs(down)) > 0.48).any())

    scale = 0.999 * _SIDE / max(min(prepared.canvas_size), _SIDE / 8)
    request, camera = aimed()
    scene = SceneProbe(request, camera).read(request, time)
    # Something small is found only by closing in on where it was put.
    poses = max(scene.poses.values(), key=len, default=()) if scene else ()
    return _search(seen, in_world(poses)[1] if poses else np.zeros(3))


def _search(seen: Callable[[Points, float, Points], tuple[Points, bool]], center: Points) -> BoundingSphere:
    """From far off, close in until the objects fill a good part of the picture and no more."""
    size, best = _WIDEST, BoundingSphere()
    for _ in range(_TRIES):
        (front, cut), (back, _) = seen(center, size, _FORWARD), seen(center, size, -_FORWARD)
        if not len(points := np.vstack([front, back])):
            if (size := size / 8) < _NARROWEST:
                break
            continue
        center = (points.min(axis=0) + points.max(axis=0)) / 2
        radius = float(np.linalg.norm(points - center, axis=1).max()) + size / _SIDE
        if radius > _WIDEST / 16:
            return LANDSCAPE  # Such as a sea, which is better seen from nearby.
        best = BoundingSphere(tuple(center.tolist()), radius)
        if not cut and radius > size / 8:
            break
        size = 3 * (size if cut else radius + size / _SIDE)
    return best
