import json
from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRectF
from PySide6.QtWidgets import QApplication

from driving import ALT, CTRL, MIDDLE, RIGHT, SHIFT, User, wait_until
from fxloom._base import gallery
from fxloom._document.edits.layout import frames_of, position
from fxloom._document.edits.slots import Slot
from fxloom_editor.model import catalog
from fxloom_editor.model.project import Project
from fxloom_editor.ui import folders, theme
from fxloom_editor.ui.canvas import layout
from graphing import graph, node, wire


def chain(**more):
    """noise → invert → output, with room between."""
    content = graph(
        {"size": [48, 32]},
        clouds=node("fbm", seed=3),
        flipped=node("invert", value=wire("clouds")),
        image=node("output", value=wire("flipped")),
        **more,
    )
    places = {"clouds": [0, 0], "flipped": [300, 0], "image": [600, 0]}
    places |= {id: [200 * index, 380] for index, id in enumerate(more)}
    return {**content, "layout": {id: {"at": at} for id, at in places.items()}}


def source(user, id, port):
    value = user.nodes[id].inputs.get(port)
    return value["from"].removesuffix(".out") if isinstance(value, dict) else None


@pytest.mark.parametrize("key", ["Tab", "Shift+A", "Space"])
def test_three_keys_open_the_search(user, key):
    user.press(key)
    user.type("blur")
    assert [each.type for each in user.nodes.values()] == ["blur"]


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("lerp", "mix"),
        ("ping-pong", "delay"),
        ("ping pong", "delay"),
        ("Render Target", "delay"),
        ("gradient_map", "gradient map"),
        ("grad map", "gradient map"),
        ("chmix", "channel mixer"),
        ("haltfone", "halftone"),
        ("colour mask", "color mask"),
    ],
)
def test_the_search_knows_synonyms_abbreviations_and_slips(application, typed, found):
    assert catalog.search(typed, catalog.entries(folders.groups()))[0][0].title == found


def test_every_entry_is_the_first_match_for_its_own_name(application):
    entries = catalog.entries(folders.groups())
    assert [catalog.search(entry.title, entries)[0][0] for entry in entries] == entries


def test_a_wire_dropped_on_empty_space_offers_what_fits_and_connects(opened):
    user = opened(chain())
    user.drag(user.output("clouds"), user.on_canvas(280, 260))
    offered = {entry.title for entry in QApplication.activePopupWidget().matches}
    assert "blur" in offered
    assert not offered & {"time", "uv", "texture"}
    user.type("blur")
    assert source(user, "blur", "image") == "clouds"


def test_a_wire_dragged_back_from_an_input_finds_a_source(opened):
    user = opened(chain())
    user.drag(user.input("clouds", "scale"), user.on_canvas(280, 260))
    user.type("time")
    assert source(user, "clouds", "scale") == "time"


def test_a_wire_is_moved_to_another_input_or_taken_off(opened):
    user = opened(chain(soft=node("blur")))
    user.drag(user.input("flipped", "value"), user.input("soft", "image"))
    assert (source(user, "flipped", "value"), source(user, "soft", "image")) == (None, "clouds")
    user.drag(user.input("soft", "image"), user.on_canvas(450, 300))
    assert source(user, "soft", "image") is None
    assert user.graph.history.count() == 2


@pytest.mark.parametrize(
    ("start", "end", "reason"),
    [
        ("flipped", ("clouds", "scale"), "loop"),
        ("place", ("soft", "sigma"), "takes float, and this wire carries vec2"),
        ("turn", ("soft", "sigma"), "takes float, and this wire carries mat4"),
        ("clouds", ("soft", "sigma"), "same at every pixel"),
    ],
)
def test_a_wire_that_cannot_connect_says_why(opened, start, end, reason):
    user = opened(chain(place=node("uv"), turn=node("transform_matrix"), soft=node("blur")))
    wait_until(lambda: user.graph.types)
    before = user.text()
    user.drag(user.output(start), user.input(*end))
    assert reason in user.status()
    assert user.text() == before


def test_a_wire_dropped_on_a_node_can_reach_a_setting(opened):
    options = ["linear", "nearest"]
    user = opened(chain(how=node("parameter", kind="choice", options=options), sprite=node("texture")))
    user.drag(user.output("how"), user.header("sprite"))
    assert source(user, "sprite", "filter") == "how"


def test_wires_are_coloured_by_what_they_turn_out_to_carry(opened):
    user = opened(
        chain(place=node("uv"), twice=node("add", a=wire("place")), more=node("add", a=wire("twice")))
    )
    wait_until(lambda: user.graph.types)
    assert user.graph_scene.wires[Slot("more", "a")].pen().color().name() == theme.type_color("vec2")
    assert user.graph_scene.wires[Slot("flipped", "value")].pen().color().name() == theme.type_color("float")


@pytest.mark.thumbnails
def test_a_thumbnail_is_a_picture_or_the_value_that_is_the_same_everywhere(opened):
    user = opened(chain(total=node("add", a=[1, 2], b=40), place=node("uv"), tiles=node("tiles_2d")))
    user.press("Home")
    user.settle()
    items = user.graph_scene.nodes
    assert items["total"].picture == "41, 42"
    ramp = items["place"].picture
    assert ramp.pixelColor(ramp.width() // 4, ramp.height() // 2).getRgb() == pytest.approx(
        (64, 128, 0, 255), abs=5
    )
    assert items["clouds"].appearance.thumbnail
    assert not items["tiles"].appearance.thumbnail


def test_a_node_dropped_on_a_wire_is_inserted_in_one_step(opened):
    user = opened(chain(half=node("multiply", b=0.5)))
    before = user.text()
    user.drag(user.header("half"), user.on_wire("image", "value"))
    assert (source(user, "half", "a"), source(user, "image", "value")) == ("flipped", "half")
    user.press("Ctrl+Z")
    assert user.text() == before


@pytest.mark.parametrize(("button", "held"), [(RIGHT, CTRL), (None, ALT | SHIFT)])
def test_a_stroke_cuts_the_wires_that_it_crosses(opened, button, held):
    user = opened(chain())
    middle, reach = user.on_wire("flipped", "value"), QPoint(20, -20)
    user.drag(middle - reach, middle + reach, **{"button": button} if button else {}, held=held)
    assert (source(user, "flipped", "value"), source(user, "image", "value")) == (None, "flipped")
    assert not QApplication.activePopupWidget()


def test_delete_and_reconnect_closes_the_gap(opened):
    user = opened(chain())
    user.select("flipped")
    user.press("Ctrl+Del")
    assert "flipped" not in user.nodes
    assert source(user, "image", "value") == "clouds"


def test_a_reroute_comes_and_goes_without_changing_the_picture(opened):
    user = opened(chain())
    picture = user.picture()
    user.double_click(user.on_wire("image", "value"))
    assert source(user, "image", "value") == "reroute"
    assert np.array_equal(user.picture(), picture)
    user.press("Del")
    assert source(user, "image", "value") == "flipped"


def test_a_muted_node_passes_its_input_on(opened):
    user = opened(chain())
    inverted = user.picture()[..., 0].astype(int)
    user.select("flipped")
    user.press("M")
    assert np.abs(user.picture()[..., 0] + inverted - 255).max() <= 1


def test_a_duplicate_keeps_its_seed_and_its_incoming_wires(opened):
    user = opened(chain())
    user.select("clouds")
    user.press("Ctrl+D")
    assert user.nodes["clouds_2"].inputs["seed"] == 3
    user.select("flipped")
    user.press("Shift+D")
    assert source(user, "flipped_2", "value") == "clouds"


def test_nodes_are_copied_as_json_and_pasted_into_another_window(opened, another_window, tmp_path):
    user = opened(chain(sprite=node("texture", file="hero.png")))
    user.select("clouds", "flipped", "sprite")
    user.press("Ctrl+C")
    assert json.loads(QApplication.clipboard().text())["nodes"].keys() == {"clouds", "flipped", "sprite"}
    other = User(another_window())
    (tmp_path / "far").mkdir()
    (tmp_path / "far/other.json").write_text(json.dumps(graph(clouds=node("time"))))
    other.graph.load(Project.open(tmp_path / "far/other.json"))
    other.press("Ctrl+V")
    assert source(other, "flipped", "value") == "clouds_2"
    assert other.nodes["sprite"].inputs["file"] == "../hero.png"


@pytest.mark.parametrize(
    "junk", ["", "hello", "[1, 2]", '{"format": "fxloom", "version": 1, "nodes": {"a": 3}}']
)
def test_pasted_junk_gets_a_message(opened, junk):
    user = opened(chain())
    QApplication.clipboard().setText(junk)
    user.press("Ctrl+V")
    assert "no nodes to paste" in user.status()
    assert user.graph.history.count() == 0


def test_a_dropped_picture_becomes_a_texture_and_is_shown(user, tmp_path):
    user.drop(user.view.viewport(), tmp_path / "hero.png")
    assert (user.nodes["hero"].type, user.nodes["hero"].inputs["file"]) == ("texture", "hero.png")
    assert user.picture()[..., 3].max() == 255


def test_opening_a_picture_begins_a_graph(user, tmp_path):
    user.will_answer(tmp_path / "hero.png")
    user.press("Ctrl+O")
    assert (user.nodes["hero"].type, user.nodes["hero"].inputs["file"]) == ("texture", "hero.png")
    assert user.graph.project.untitled


def test_dropped_pictures_cover_no_other_node(user, tmp_path):
    user.window.toggle_start_page()
    user.drop(user.window, tmp_path / "hero.png")
    for _ in range(2):
        user.drop(user.view.viewport(), tmp_path / "hero.png")
    boxes = {id: QRectF(*box) for id, box in layout.boxes(user.graph.document, user.graph.library).items()}
    assert len(boxes) == 4
    assert boxes["hero"].right() < boxes["image"].left()
    assert not any(a.intersects(b) for a, b in combinations(boxes.values(), 2))


@pytest.mark.parametrize(
    ("dropped", "read"),
    [
        (["run2_08.png", "run2_09.png", "run2_10.png"], {"run2": "run2_####.png"}),
        (["run2_08.png", "run2_09.png"], {"run2_08": "run2_08.png", "run2_09": "run2_09.png"}),
        (["sheet.json"], {"sheet": "sheet.json"}),
    ],
)
def test_a_dropped_sequence_or_atlas_is_one_texture(user, tmp_path, dropped, read):
    for number in (8, 9, 10):
        (tmp_path / f"run2_{number:02}.png").write_bytes((tmp_path / "hero.png").read_bytes())
    frames = [{"frame": {"x": 0, "y": 0, "w": 8, "h": 8}}]
    (tmp_path / "sheet.json").write_text(json.dumps({"frames": frames, "meta": {"image": "hero.png"}}))
    user.drop(user.view.viewport(), *(tmp_path / name for name in dropped))
    assert {id: each.inputs["file"] for id, each in user.nodes.items() if each.type == "texture"} == read
    user.live.playhead.play(False)
    assert user.picture().shape[:2] == ((8, 8) if "sheet" in read else (512, 512))


def test_moving_changes_only_the_layout_and_draws_nothing_again(opened):
    user = opened(chain())
    nodes, serial = user.nodes, user.graph.serial
    user.drag(user.on_canvas(-20, -20), user.on_canvas(480, 60))
    assert user.graph.selection.nodes == ("clouds", "flipped")
    user.drag(user.header("clouds"), user.header("clouds") + QPoint(0, 50))
    drop = pytest.approx(50 / user.view.zoom, abs=1)
    assert [position(user.graph.document, id)[1] for id in ("clouds", "flipped", "image")] == [drop, drop, 0]
    assert (user.nodes, user.graph.serial, user.graph.history.count()) == (nodes, serial, 1)


def test_panning_keeps_the_zoom_and_follows_the_mouse(opened):
    user = opened(chain())
    zoom, start, handle = user.view.zoom, user.header("clouds"), user.on_canvas(250, 300)
    user.drag(handle, handle + QPoint(60, -40), MIDDLE)
    assert (user.header("clouds") - start - QPoint(60, -40)).manhattanLength() <= 2
    assert user.view.zoom == zoom
    user.press("Home")
    assert (user.header("clouds") - start).manhattanLength() <= 2


def test_a_frame_carries_its_nodes(opened):
    user = opened(chain())
    user.select("flipped")
    user.press("Ctrl+J")
    x, y, _, _ = frames_of(user.graph.document)[0].box
    title = user.on_canvas(x + 60, y + 12)
    user.drag(title, title + QPoint(0, 80))
    assert position(user.graph.document, "flipped")[1] == pytest.approx(80 / user.view.zoom, abs=1)
    assert position(user.graph.document, "clouds") == (0, 0)


def test_one_gesture_previews_a_node_and_again_goes_back(opened):
    user = opened(chain())
    inverted = user.picture()
    user.click(user.header("clouds"), held=CTRL | SHIFT)
    assert np.abs(user.picture()[..., 0].astype(int) + inverted[..., 0] - 255).max() <= 1
    user.click(user.header("clouds"), held=CTRL | SHIFT)
    assert np.array_equal(user.picture(), inverted)


@pytest.mark.thumbnails
def test_thumbnails_follow_the_graph(opened):
    user = opened(chain(paint=node("color", value="#ff0000"), soft=node("blur", image=wire("paint"))))

    def shade():
        picture = user.graph_scene.nodes["soft"].picture
        return picture and picture.pixelColor(5, 5).name()

    wait_until(lambda: shade() == "#ff0000")
    user.graph.assign(Slot("paint", "value"), "#0000ff")
    wait_until(lambda: shade() == "#0000ff")


def overlapping(user):
    boxes = {id: item.body().translated(item.pos()) for id, item in user.graph_scene.nodes.items()}
    return [(a, b) for a in boxes for b in boxes if a < b and boxes[a].intersects(boxes[b])]


def test_a_file_without_a_layout_is_laid_out_and_is_not_modified_by_that(opened):
    user = opened({**chain(a=node("time"), b=node("blur", sigma=wire("a"))), "layout": {}})
    assert not overlapping(user)
    assert all(
        user.graph_scene.nodes[w.source.node].x() < user.graph_scene.nodes[w.slot.node].x()
        for w in user.graph_scene.wires.values()
    )
    assert user.window.windowTitle() == "effect.json – fxloom"


@pytest.mark.parametrize("path", sorted(gallery.folder().rglob("*.json")), ids=lambda path: path.stem)
@pytest.mark.usefixtures("no_previews")
def test_a_bundled_graph_opens_tidy_and_framed(user, path):
    user.graph.load(Project.open(path))
    assert not overlapping(user)
    frames = [item.sceneBoundingRect() for item in user.graph_scene.frames if item.frame.title]
    assert frames
    assert not any(a.intersects(b) for index, a in enumerate(frames) for b in frames[:index])
    for item in user.graph_scene.nodes.values():
        body = item.body().translated(item.pos())
        assert all(frame.contains(body) for frame in frames if frame.intersects(body))


def test_types_that_arrive_during_a_drag_do_not_disturb_it(opened):
    user = opened(chain())
    user.settle()
    user.select("image")
    start, step = user.header("clouds"), QPoint(0, 40)
    user.hold(start, start + step)
    user.graph.analyse({}, [])
    user.let_go(start + step)
    assert user.graph.selection.nodes == ("clouds",)
    assert position(user.graph.document, "clouds") == (0, pytest.approx(40 / user.view.zoom, abs=1))
    assert position(user.graph.document, "image") == (600, 0)


@pytest.mark.parametrize("how", ["Escape", "right click", "reload"])
def test_a_move_can_be_called_off(opened, how):
    user = opened(chain())
    before, start, step = user.text(), user.header("clouds"), QPoint(0, 40)
    user.hold(start, start + step)
    if how == "Escape":
        user.press(how)
    elif how == "reload":
        user.graph.refresh()
    else:
        user.context_click(start + step)
    user.point(start + step * 2)
    user.let_go(start + step * 2)
    assert (user.text(), user.header("clouds"), QApplication.activePopupWidget()) == (before, start, None)
    user.drag(user.header("flipped"), user.header("flipped") + step)
    assert position(user.graph.document, "flipped") == (300, pytest.approx(40 / user.view.zoom, abs=1))


def test_a_key_during_a_drag_does_not_act_on_the_selection_from_before_it(opened):
    user = opened(chain())
    user.select("image")
    start = user.header("clouds")
    user.hold(start, start + QPoint(0, 40))
    user.press("X")
    user.let_go(start + QPoint(0, 40))
    assert user.nodes.keys() == {"clouds", "flipped", "image"}


def test_pasted_nodes_that_lack_a_place_get_one(user):
    content = {**graph(a=node("time"), b=node("uv"), c=node("fbm")), "layout": {"a": {"at": [0, 0]}}}
    QApplication.clipboard().setText(json.dumps(content))
    user.press("Ctrl+V")
    assert user.nodes.keys() == content["nodes"].keys()
    assert not overlapping(user)


def test_a_name_that_would_catch_the_wires_of_an_output_is_refused(opened):
    user = opened(chain(parts=node("split", value=wire("clouds")), soft=node("blur", image=wire("parts.x"))))
    user.select("flipped")
    user.press("F2")
    user.type("parts.x")
    assert "taken" in user.status()
    assert user.graph_scene.wires[Slot("soft", "image")].source == ("parts", "x")


def test_a_wire_in_a_list_that_its_input_does_not_take_can_be_taken_off(opened):
    user = opened(chain(soft=node("blur", sigma=[wire("clouds")])))
    user.drag(user.input("soft", "sigma", 0), user.on_canvas(450, 300))
    assert user.nodes["soft"].inputs == {}
