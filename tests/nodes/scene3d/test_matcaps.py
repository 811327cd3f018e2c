"""Shading by a picture of a sphere."""

import numpy as np
import pytest

from graphing import floats, node, wire
from scenes import formula, from_above, ground, scene


def uv_on_ball(camera, **placed):
    """The uv at which each pixel of a unit ball reads its matcap, and its alpha."""
    content = scene(
        ["ball"],
        camera=camera,
        uv=node("uv"),
        colored=formula("vec3(a, 0)", "uv"),
        shading=node("matcap", source=wire("colored")),
        mesh=node("sphere_3d", radius=1, segments=128),
        ball=node("object_3d", mesh=wire("mesh"), color=wire("shading"), **placed),
    )
    return floats(content)


def test_a_sphere_that_fills_the_view_shows_the_picture_however_it_is_turned():
    x, z = ground(2)
    inside = np.hypot(x, z) < 0.95
    found = uv_on_ball(from_above(2), rotation=[30, 50, 70])
    assert found[inside, :2] == pytest.approx(np.dstack([x, z])[inside] / 2 + 0.5, abs=0.006)


def test_a_sphere_in_the_corner_of_a_wide_view_shows_the_middle_of_the_picture_where_it_faces_the_camera():
    camera = node("camera", position=[0, 0, 0], target=[0, 0, -1], field_of_view=90)
    place = np.array([16.5, 14.5, -32]) / 9  # Behind the centre of a pixel.
    found = uv_on_ball(camera, position=place.tolist())
    assert found[17, 48, :2] == pytest.approx([0.5, 0.5], abs=0.005)
    radii = np.linalg.norm(found[found[..., 3] > 0, :2] - 0.5, axis=1)
    assert 0.45 < radii.max() < 0.5
