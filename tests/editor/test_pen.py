"""Drawing a curve in the viewport. The canvas is square, so its corners are at ±0.5."""

import numpy as np
import pytest
from PySide6.QtCore import Qt

from driving import RIGHT
from fxloom_editor.model.pen.path import Anchor, BezierPath
from graphing import graph, in_a_row, node, wire

ALT = Qt.KeyboardModifier.AltModifier
LINE = [[-0.3, 0], [0, 0.2], [0.3, 0]]


class Drawing:
    def __init__(self, opened, others=None, **inputs):
        nodes = {**(others or {}), "curve": node("curve_path", **inputs)}
        # The picture does not use the curve, so that these tests wait for no shaders.
        self.user = opened(
            in_a_row(graph({"size": [64, 64]}, **nodes, image=node("output", value="#000000")))
        )
        self.user.picture()
        self.user.select("curve")
        self.picture = self.user.window.viewport.picture
        self.user.point(self.at(0.45, 0.45))

    def at(self, x, y):
        return self.picture.mapToGlobal(self.picture.point_of((x, y)).toPoint())

    def stored(self, name):
        return self.user.nodes["curve"].inputs.get(name)

    def has(self, name, expected):
        return np.shape(self.stored(name)) == np.shape(expected) and np.allclose(
            self.stored(name), expected, atol=0.01
        )


def test_clicks_add_corners_a_drag_adds_a_smooth_point_and_the_first_point_closes(opened):
    pen = Drawing(opened)
    user = pen.user
    user.click(pen.picture.tool.toolbar.clear)
    user.click(pen.at(-0.3, -0.3))
    user.drag(pen.at(0, 0.3), pen.at(0.2, 0.3))
    user.click(pen.at(0.3, -0.3))
    user.click(pen.at(-0.3, -0.3))
    assert pen.has("points", [[-0.3, -0.3], [0, 0.3], [0.3, -0.3]])
    assert pen.has("handles", [[0, 0, 0, 0], [-0.2, 0, 0.2, 0], [0, 0, 0, 0]])
    assert pen.stored("closed")
    user.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert pen.has("points", [[-0.3, -0.3]])
    assert not pen.stored("closed")


def test_dragging_a_point_of_a_placed_curve_leaves_automatic_handles_automatic(opened):
    pen = Drawing(opened, points=LINE, position=[0.1, 0], angle=90, scale=0.5)
    pen.user.drag(pen.at(0, 0), pen.at(0, 0.1))
    assert pen.has("points", [LINE[0], [0.2, 0.2], LINE[2]])
    assert not pen.stored("handles")


def test_a_smooth_points_handles_stay_in_line_until_alt_breaks_them(opened):
    pen = Drawing(opened, points=LINE)
    pen.user.drag(pen.at(0.1, 0.2), pen.at(0, 0.4))
    assert np.allclose(pen.stored("handles")[1], [0, -0.1, 0, 0.2], atol=0.01)
    pen.user.drag(pen.at(0, 0.4), pen.at(0.2, 0.2), held=ALT)
    assert np.allclose(pen.stored("handles")[1], [0, -0.1, 0.2, 0], atol=0.015)


def test_points_are_inserted_smoothed_and_deleted_and_the_node_stays(opened):
    pen = Drawing(opened, points=LINE, smooth=False)
    pen.user.double_click(pen.at(0, 0.2))
    assert pen.has("handles", [[0] * 4, [-0.1, 0, 0.1, 0], [0] * 4])
    pen.user.click(pen.at(0, 0.2), RIGHT)
    pen.user.click(pen.at(0.1, 0))
    assert pen.has("points", [LINE[0], [0.1, 0], LINE[2]])
    pen.user.press("Del")
    assert pen.has("points", [LINE[0], LINE[2]])


def test_a_point_with_keyframes_gets_a_key_and_one_from_a_parameter_moves_the_parameter(opened):
    keyed = {"keys": [[1, [0.3, 0]], [2, [0.3, 0.3]]]}
    tip = node("parameter", kind="vec2", value=[-0.3, 0])
    pen = Drawing(opened, {"tip": tip}, points=[wire("tip"), keyed], smooth=False)
    pen.user.drag(pen.at(-0.3, 0), pen.at(-0.3, 0.3))
    assert np.allclose(pen.user.nodes["tip"].inputs["value"], [-0.3, 0.3], atol=0.01)
    assert pen.stored("points")[1] == keyed
    pen.user.drag(pen.at(0.3, 0), pen.at(0.1, 0))
    assert [key[0] for key in pen.stored("points")[1]["keys"]] == [0, 1, 2]


def test_a_dropped_svg_is_filled_and_has_no_pen(opened, tmp_path):
    (file := tmp_path / "half.svg").write_text('<svg viewBox="0 0 2 2"><rect width="1" height="2"/></svg>')
    user = opened(graph({"size": [8, 8]}, image=node("output", value="#000000")))
    user.drop(user.view.viewport(), file)
    assert user.picture()[4, :, 3].tolist() == [255] * 4 + [0] * 4
    assert user.window.viewport.picture.tool is None


def test_inserting_a_point_keeps_the_shape():
    path = BezierPath((Anchor(0j, 0, 1j), Anchor(1 + 0j, 1j, 0)))
    split = path.split(path.nearest(0.5 + 2j))
    assert split.anchors[1].point == pytest.approx(0.5 + 0.75j)
    on_the_original = 3 * 0.8**2 * 0.2 * 1j + 3 * 0.8 * 0.2**2 * (1 + 1j) + 0.2**3
    assert split.nearest(on_the_original).point == pytest.approx(on_the_original, abs=1e-3)
