"""The geometry of 3D handles: where they lie, and what dragging one makes of a position, a turn or a size."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fxloom._document.edits.layout import Point
from fxloom_editor.scene.scene_probe import Array, CameraState, ObjectPose

ALL = 3
"""In place of an axis: a move across the picture, or a change of size in all three."""
_RING_POINTS = 48
_EDGE_ON = 0.15
"""The cosine below which a ring is too thin to follow the pointer round."""


def _turn(axis: int, degrees: float) -> Array:
    matrix, a, b = np.eye(3), (axis + 1) % 3, (axis + 2) % 3
    cosine, sine = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    matrix[[a, a, b, b], [a, b, a, b]] = cosine, -sine, sine, cosine
    return matrix


def _turns(pose: ObjectPose) -> tuple[Array, Array, Array]:
    """The frames that the turns about x, y and z leave. z is turned first and y last."""
    x, y, z = (_turn(axis, angle) for axis, angle in enumerate(pose.rotation))
    return y @ x, y, y @ x @ z


def in_world(poses: Sequence[ObjectPose]) -> tuple[Array, Array]:
    """The axes that the first pose's position is measured along, and where that position is."""
    space, origin = np.eye(3), np.array(poses[0].position, float)
    for outer in poses[1:]:
        step = _turns(outer)[2] * outer.scale
        space, origin = step @ space, step @ origin + outer.position
    return space, origin


def _unit(vector: Array) -> Array:
    return vector / max(float(np.linalg.norm(vector)), 1e-12)


class Grip(NamedTuple):
    port: str
    axis: int
    line: list[Point]
    """In 2D positions. Only a ring has more than two points."""


class GizmoGeometry:
    """The handles of the first pose, which the others carry into the world. `size` is in canvas heights."""

    def __init__(self, sight: CameraState, poses: Sequence[ObjectPose], size: float) -> None:
        self.pose, self._sight = poses[0], sight
        self._space, self._origin = in_world(poses)
        self._length = size * sight.height_at(self._origin)

    def grips(self) -> list[Grip]:
        if self._length <= 0 or abs(np.linalg.det(self._space)) < 1e-18:
            return []
        center, found = self._place(np.zeros(3)), []
        for axis in range(3):
            normal, (a, b) = self._way("rotation", axis), self._ring(axis)
            start, sweep = 0.0, math.tau
            if abs(normal @ self._towards()) < 0.9:  # The far half would only be in the way.
                start, sweep = math.atan2(b @ self._towards(), a @ self._towards()) - math.pi / 2, math.pi
            angles = start + np.linspace(0, sweep, _RING_POINTS)
            ring = [self._place(0.62 * (a * math.cos(t) + b * math.sin(t))) for t in angles]
            found.append(Grip("rotation", axis, ring))
        for port, near, far in (("position", 0.8, 1.2), ("scale", 0.0, 0.42)):
            for axis in range(3):
                if abs((way := _unit(self._way(port, axis))) @ self._towards()) < 0.98:
                    found.append(Grip(port, axis, [self._place(near * way), self._place(far * way)]))
        corner = self._place(0.66 * np.subtract(self._sight.up, self._sight.right))
        return [*found, Grip("scale", ALL, [corner, corner]), Grip("position", ALL, [center, center])]

    def dragged(self, grip: Grip, start: Point, end: Point, snap: bool = False) -> list[float]:
        """The port's new value. With `snap`, it changes by whole steps."""

        def stepped(value: float, step: float) -> float:
            return round(value / step) * step if snap else value

        port, axis = grip.port, grip.axis
        value = np.array(getattr(self.pose, port), float)
        if port == "rotation":
            value[axis] += stepped(self._angle(axis, start, end), 15)
        elif port == "position" and axis == ALL:
            x, y = np.subtract(end, start) * self._sight.height_at(self._origin)
            step = np.linalg.solve(
                self._space, x * np.array(self._sight.right) + y * np.array(self._sight.up)
            )
            value += [stepped(each, 0.25) for each in step]
        elif port == "position":
            value[axis] += stepped(self._along(port, axis, end) - self._along(port, axis, start), 0.25)
        elif axis == ALL:
            center = self._place(np.zeros(3))
            value *= max(stepped(math.dist(end, center) / max(math.dist(start, center), 1e-9), 0.1), 0.01)
        elif first := self._along(port, axis, start):
            value[axis] = (value[axis] or 1) * max(stepped(self._along(port, axis, end) / first, 0.1), 0.01)
        return [round(each, 4) + 0.0 for each in value.tolist()]

    def _place(self, offset: Array) -> Point:
        return self._sight.place_of(self._origin + offset * self._length)

    def _towards(self) -> Array:
        return -_unit(self._sight.ray(self._sight.place_of(self._origin))[1])

    def _way(self, port: str, axis: int) -> Array:
        """An axis in the world. A position's is as long as one unit of it."""
        if port == "rotation":
            return _unit(np.cross(*self._ring(axis)))
        way: Array = self._space @ (np.eye(3) if port == "position" else _turns(self.pose)[2])[:, axis]
        return way

    def _ring(self, axis: int) -> tuple[Array, Array]:
        """Two directions in the plane of a turn, which goes from the first to the second."""
        frame = self._space @ _turns(self.pose)[axis]
        return _unit(frame[:, (axis + 1) % 3]), _unit(frame[:, (axis + 2) % 3])

    def _along(self, port: str, axis: int, place: Point) -> float:
        """The point of an axis that is seen nearest to a place, short of the horizon."""
        way, center = self._way(port, axis), np.array(self._place(np.zeros(3)))
        reach = self._length / float(np.linalg.norm(way))
        tip = self._sight.place_of(self._origin + way * reach) - center
        share = float((place - center) @ tip / max(tip @ tip, 1e-18))
        growth = self._sight.height_at(self._origin + way * reach) / self._sight.height_at(self._origin)
        return float(reach * share / max(growth - share * (growth - 1), 0.02))

    def _angle(self, axis: int, start: Point, end: Point) -> float:
        (a, b), normal = self._ring(axis), self._way("rotation", axis)
        if abs(normal @ self._towards()) < _EDGE_ON:
            tangent = self._place(np.cross(normal, self._towards())) - np.array(self._place(np.zeros(3)))
            return math.degrees(np.subtract(end, start) @ tangent / max(0.62 * tangent @ tangent, 1e-18))

        def bearing(place: Point) -> float:
            eye, way = self._sight.ray(place)
            slope = float(way @ normal) or 1e-12
            hit = eye + way * abs((self._origin - eye) @ normal / slope) - self._origin
            return math.degrees(math.atan2(hit @ b, hit @ a))

        return (bearing(end) - bearing(start) + 180) % 360 - 180
