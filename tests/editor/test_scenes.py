import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QPushButton

import fxloom
from driving import ALT, CTRL, MIDDLE, SHIFT, wait_until, within
from fxloom._document.edits.slots import WireSource
from fxloom._registry.hints import Orbit
from graphing import graph, node, wire, write

CANVAS = {"size": [96, 64]}
CUBE = """v 10 0 0\nv 12 0 0\nv 12 2 0\nv 10 2 0\nv 10 0 2\nv 12 0 2\nv 12 2 2\nv 10 2 2
f 1 4 3 2\nf 5 6 7 8\nf 1 2 6 5\nf 4 8 7 3\nf 1 5 8 4\nf 2 3 7 6\n"""


def scene(camera=None, thing=None, **others):
    """A red ball, seen along −z from 10 m in a picture that is 4 m high there."""
    lens = node("camera", position=[0, 0, 10], field_of_view=float(np.degrees(2 * np.arctan(0.2))))
    nodes = {
        "camera": camera or lens,
        "ball": node("sphere_3d", radius=0.3, segments=12),
        "thing": node("object_3d", **{"mesh": wire("ball"), "color": "#ff0000", **(thing or {})}),
        "scene": node("render", camera=wire("camera"), objects=[wire("thing")], smooth_edges=False),
        "image": node("output", value=wire("scene")),
    }
    return graph(CANVAS, **nodes | others)


def on_screen(user, x, y):
    """The point (x, y, 0), as that camera sees it."""
    picture = user.window.viewport.picture
    return picture.mapToGlobal(picture.point_of((x / 4, y / 4))).toPoint()


def middle(mask):
    """Where some pixels lie, as (x, y) in the plane z = 0."""
    rows, columns = np.nonzero(mask)
    return [(columns.mean() + 0.5 - 48) / 16, (32 - rows.mean() - 0.5) / 16]


def ball_at(user):
    return middle(user.picture()[..., 3] > 127)


def handle(user, port, axis):
    picture = user.window.viewport.picture
    gizmo = picture.gizmo()
    (found,) = (each for each in gizmo.handles if each[:2] == (port, axis))
    return [picture.mapToGlobal(point).toPoint() for point in gizmo.points(found)]


def wheel(user, notches, held=Qt.KeyboardModifier.NoModifier):
    picture = user.window.viewport.picture
    at, turn = QPointF(picture.rect().center()), QPoint(0, 120 * notches)
    phase = Qt.ScrollPhase.NoScrollPhase
    QApplication.sendEvent(
        picture, QWheelEvent(at, at, QPoint(), turn, Qt.MouseButton.NoButton, held, phase, False)
    )


def test_looking_round_compiles_nothing_and_is_no_edit(opened):
    user = opened(scene(thing={"position": [1, 0, 0]}))
    home, compiled = user.picture(), []
    assert np.abs(home.astype(int) - fxloom.load("effect.json").render()).max() <= 1
    note = user.live.drawn.connect(lambda: compiled.append(user.live.frame.compiled))
    start = on_screen(user, -2.5, 1.5)
    user.drag(start, start + QPoint(225, 0))  # A quarter turn, after which the ball is behind the target.
    assert ball_at(user) == pytest.approx([0, 0], abs=0.05)
    assert user.live.frame.scene.camera_state.eye == pytest.approx([-10, 0, 0], abs=1e-6)
    user.press("F")
    user.picture()
    user.drag(start, on_screen(user, -2.5, 0.5), held=SHIFT)
    assert ball_at(user) == pytest.approx([1, -1], abs=0.05)
    user.press("Ctrl+0")
    wheel(user, 4)
    assert ball_at(user) == pytest.approx([2, 0], abs=0.05)
    user.press("Ctrl+0")
    assert np.array_equal(user.picture(), home)
    user.live.disconnect(note)
    assert not any(compiled)
    assert not user.graph.history.count()
    assert not user.graph.project.unsaved()


def test_with_ctrl_the_picture_itself_moves_and_the_camera_never_goes_over_the_top(opened):
    user = opened(scene())
    user.picture()
    picture, start = user.window.viewport.picture, on_screen(user, -2, 1.8)
    area = picture.area()
    user.drag(start, start + QPoint(20, 0), held=CTRL)
    assert picture.area().x() == area.x() + 20
    wheel(user, 4, CTRL)
    assert picture.area().width() == 2 * area.width()
    assert user.live.view_settings.orbit == Orbit()
    user.drag(start, start + QPoint(0, 400))
    assert user.live.view_settings.orbit.elevation == pytest.approx(89)


@pytest.mark.parametrize(
    ("camera", "added"),
    [
        (None, set()),
        (node("orbit_camera", distance=10), set()),
        (node("orthographic_camera"), set()),
        (node("camera", position={"keys": [[0, [0, 0, 6]], [1, [0, 0, 6]]]}), {"adjust_camera"}),
    ],
)
def test_a_view_is_kept_in_the_camera_as_one_step(opened, camera, added):
    user = opened(scene(camera, {"position": [1, 0, 0]}))
    user.live.playhead.play(False)
    home, text, before, start = user.picture(), user.text(), set(user.nodes), on_screen(user, -2, 1)
    user.drag(start, start + QPoint(60, 40))
    user.picture()
    user.drag(start, start + QPoint(-20, 10), held=SHIFT)
    wheel(user, -1)
    seen = ball_at(user)
    user.click(user.window.viewport.keep)
    assert user.live.view_settings.orbit == Orbit()
    assert ball_at(user) == pytest.approx(seen, abs=0.02)
    assert set(user.nodes) - before == added
    user.press("Ctrl+Z")
    assert user.text() == text
    assert np.array_equal(user.picture(), home)


def test_a_render_in_a_group_is_looked_round_and_gets_a_camera_if_it_has_none(opened, tmp_path):
    inner = scene(thing={"position": [1, 0, 0]})
    del inner["nodes"]["camera"], inner["nodes"]["scene"]["inputs"]["camera"]
    write(tmp_path / "inner.json", inner)
    user = opened(graph(CANVAS, it=node("group", graph="inner.json")))
    home = ball_at(user)
    wheel(user, -4)
    seen = ball_at(user)
    assert seen[0] < 0.6 * home[0]
    user.press("Ctrl+Alt+0")
    assert ball_at(user) == pytest.approx(seen, abs=0.02)
    user.graph.enter(("it",))
    assert user.nodes["camera"].inputs["position"] == [4.8, 3.8, 6.4]


def test_a_graph_that_reads_the_pointer_keeps_the_left_button(opened):
    where = node("ground_point", camera=wire("camera"), uv=wire("mouse.uv"))
    above = node("orbit_camera", elevation=60, distance=6)
    user = opened(scene(above, {"position": wire("where")}, mouse=node("pointer"), where=where))
    wait_until(lambda: user.live.frame)
    start = on_screen(user, -2, 1)
    user.drag(start, start + QPoint(50, 0), MIDDLE)
    user.drag(start, start + QPoint(50, 0), held=ALT)
    user.drag(start, on_screen(user, 1, -1))
    assert user.live.view_settings.orbit == Orbit(azimuth=-40)
    clicked = user.graph.time
    wait_until(lambda: user.graph.time > clicked + 0.1)
    user.live.playhead.play(False)
    assert ball_at(user) == pytest.approx([1, -1], abs=0.1)


def test_handles_move_turn_and_scale_an_object_a_step_each(opened):
    user = opened(scene())
    user.picture()
    user.select("thing")
    tip = handle(user, "position", 0)[1]
    user.drag(tip, tip + on_screen(user, 1, -0.4) - on_screen(user, 0, 0))
    assert user.nodes["thing"].inputs["position"] == pytest.approx([1, 0, 0], abs=0.03)
    assert ball_at(user) == pytest.approx([1, 0], abs=0.05)
    center, knob = handle(user, "scale", 1)
    user.drag(knob, knob + (knob - center))
    assert user.nodes["thing"].inputs["scale"] == pytest.approx([1, 2, 1], abs=0.08)
    user.drag(center + QPoint(28, -28), center + QPoint(-28, -28))
    assert user.nodes["thing"].inputs["rotation"] == pytest.approx([0, 0, 90], abs=2)
    assert user.graph.history.count() == 3


def test_a_transform_is_handled_in_its_objects_space_and_a_wired_input_has_no_handle(opened):
    thing = {"mesh": wire("moved"), "position": wire("place"), "rotation": [0, 0, 90], "scale": [2, 2, 2]}
    place = node("add", a=[-1, 0, 0], b=0)
    user = opened(scene(thing=thing, place=place, moved=node("transform_3d", mesh=wire("ball"))))
    user.picture()
    user.select("thing")
    assert {each.port for each in user.window.viewport.picture.gizmo().handles} == {"rotation", "scale"}
    user.select("moved")
    user.drag(on_screen(user, -1, 0), on_screen(user, -1, 1))
    assert user.nodes["moved"].inputs["position"] == pytest.approx([0.5, 0, 0], abs=0.02)
    assert ball_at(user) == pytest.approx([-1, 1], abs=0.05)


def test_a_light_has_handles_for_what_it_has_and_a_scene_of_its_own(opened):
    lights = {"lamp": node("point_light", position=[-1, 0, 0]), "spot": node("spot_light")}
    content = scene(**lights)
    content["nodes"]["scene"]["inputs"]["objects"] += map(wire, lights)
    user = opened(content)
    user.picture()
    for id, ports in {"spot": {"position", "rotation"}, "lamp": {"position"}}.items():
        user.select(id)
        assert {each.port for each in user.window.viewport.picture.gizmo().handles} == ports
    user.drag(on_screen(user, -1, 0), on_screen(user, -1, 1))
    assert user.nodes["lamp"].inputs["position"] == pytest.approx([-1, 1, 0], abs=0.03)
    user.graph.preview(WireSource("lamp"))
    floor = user.picture()[-24:, :, 0]
    assert floor.max() > 2 * floor.min() > 0


def test_the_inspector_asks_for_no_wire_that_has_a_default_and_adds_no_object_of_its_own(opened):
    user = opened(scene())
    user.select("scene")
    page = user.window.inspector.page
    assert [label.text() for label in page.findChildren(QLabel)].count("not wired") == 3
    assert not page.findChildren(QPushButton)


def test_a_flat_field_goes_on_a_shape_when_asked(opened, tmp_path):
    user = opened(graph(CANVAS, image=node("output", value=1)))
    assert user.picture().min() == 255
    (tmp_path / "cube.obj").write_text(CUBE)
    for name in ("Sphere", "Model…"):
        user.click(user.window.viewport.shape)
        if name == "Model…":
            user.will_answer(tmp_path / "cube.obj")
        user.choose(name)
        white = user.picture()[..., 0] == 255
        assert 0.15 < white.mean() < 0.6
        assert middle(white) == pytest.approx([0, 0], abs=0.2)
    assert not user.graph.project.unsaved()


def test_a_mesh_is_framed_by_itself_and_the_scene_keeps_its_view(opened):
    far = node("transform_3d", mesh=wire("ball"), position=[40, -7, 3], scale=[0.1, 0.1, 0.1])
    user = opened(scene(far=far))
    user.picture()
    wheel(user, 4)
    user.picture()
    user.graph.preview(WireSource("far"))
    pixels = user.picture()
    drawn = (pixels != pixels[0, 0]).any(axis=2)
    assert drawn.any(axis=1).mean() == pytest.approx(0.85, abs=0.1)
    assert middle(drawn) == pytest.approx([0, 0], abs=0.1)
    user.graph.preview(None)
    user.picture()
    assert user.live.frame.orbit == Orbit(zoom=2)


@pytest.mark.thumbnails
def test_a_3d_field_is_shown_and_is_an_error_only_as_the_image(opened):
    user = opened(graph(CANVAS, way=node("normal_3d"), facing=node("output", value=wire("way"))))
    assert user.picture()[10, 48, 1] > 230
    user.settle()
    assert not user.graph.diagnostics
    assert user.graph_scene.nodes["way"].picture is not None
    user = opened(graph(CANVAS, way=node("normal_3d"), image=node("output", value=wire("way"))))
    assert "3D field" in wait_until(lambda: user.live.problem).message


def test_a_group_of_many_outputs_shows_its_object(opened):
    nodes = scene()["nodes"]
    outputs = {"height": node("output", value=2), "object": node("output", value=wire("thing"))}
    user = opened(graph(CANVAS, ball=nodes["ball"], thing=nodes["thing"], **outputs))
    assert user.picture()[32, 48].tolist() == [255, 0, 0, 255]
    assert user.window.viewport.shown.text() == "object"


def test_a_dropped_model_is_framed_and_lit_and_a_second_joins_it(opened, tmp_path):
    user = opened({**scene(), "nodes": {}})
    (tmp_path / "cube.obj").write_text(CUBE)
    user.drop(user.view.viewport(), tmp_path / "cube.obj")
    pixels = user.picture()
    drawn = (pixels != pixels[0, 0]).any(axis=2)
    assert 0.6 < drawn.any(axis=1).mean() < 1
    assert len({tuple(pixels[y, x]) for x, y in ((48, 16), (38, 36), (62, 36))}) == 3
    assert user.graph.history.count() == 1

    (tmp_path / "torn.glb").write_bytes(b"glTF\x02\x00\x00\x00\xff")
    user.drop(user.view.viewport(), tmp_path / "torn.glb")
    assert user.nodes["scene"].inputs["objects"] == [wire("cube_object.out"), wire("torn_object.out")]
    assert user.nodes["torn_object"].inputs["position"] == [11, 1, 1]
    wait_until(lambda: "torn.glb" in user.window.viewport.picture.message)
    user.press("Ctrl+Z")
    assert np.array_equal(user.picture(), pixels)


def test_a_model_dropped_on_the_start_page_begins_a_graph(user, tmp_path):
    (tmp_path / "cube.obj").write_text(CUBE)
    user.window.toggle_start_page()
    user.drop(user.window, tmp_path / "cube.obj")
    assert user.window.editing
    assert user.nodes["cube"].inputs == {"file": "cube.obj"}
    assert user.nodes["image"].inputs == {"value": wire("scene.out")}


def test_a_playing_graph_gets_its_keys_before_the_editor_does(opened):
    keys = {"way": node("axis_keys"), **{name: node("key", key=name) for name in ("shift", "space", "2")}}
    held = node("combine", x=wire("shift"), y=wire("space"), z=wire("2"), type="vec3")
    total = node("add", a=wire("held"), b=wire("far"))
    nodes = {"held": held, "far": node("length", value=wire("way")), "total": total}
    user = opened(graph({"size": [4, 4]}, **keys, **nodes, image=node("output", value=wire("total"))))
    viewport, window, Key = user.window.viewport, user.window.windowHandle(), Qt.Key
    wait_until(viewport.picture.hasFocus)
    for key, color in (
        (Key.Key_W, [255] * 3),
        (Key.Key_Space, [0, 255, 0]),
        (Key.Key_At, [0, 0, 255]),
    ):
        QTest.keyPress(window, key, SHIFT)
        wait_until(lambda color=color: user.live.frame.pixels[0, 0, 1:3].tolist() == color[1:])
        assert user.live.frame.pixels[0, 0, 0] == 255
        QTest.keyRelease(window, key, SHIFT)
        wait_until(lambda: not user.live.frame.pixels[0, 0, :3].any())
    user.press("W", "A", "Left")
    assert user.live.playhead.playing
    assert not viewport.wipe.isChecked()
    user.click(within(user.view, 0.02, 0.02))
    user.point(within(viewport.picture))
    assert "send key presses" in viewport.picture.message
    user.press("K", "K")
    assert viewport.picture.hasFocus()


def test_a_heavy_scene_answers_small_and_sharpens_only_as_far_as_it_is_shown(opened, monkeypatch):
    monkeypatch.setattr("fxloom_editor.ui.preview.live._HEAVY_SECONDS", 0)
    monkeypatch.setattr("fxloom_editor.ui.preview.live._DRAG_BUDGET", 1e-9)
    user = opened(scene(thing={"color": "#123456"}))  # A picture that was drawn before has no cost.
    user.picture()
    user.window.viewport.picture.zoom_to(0.45)
    sizes = []
    note = user.live.drawn.connect(lambda: sizes.append(user.live.frame.drawn_size[1]))
    wheel(user, 1)
    user.picture()
    user.press("1")
    user.picture()
    user.live.disconnect(note)
    assert sizes == [16, 32, 64]
