import json

import numpy as np
from PIL import Image

import fxloom
from driving import wait_until
from fxloom import _gallery
from fxloom._editing.slots import Slot
from fxloom_editor import folders
from graphing import graph, node, wire, write

EFFECT = graph(
    {"size": [48, 32]},
    clouds=node("fbm", seed=3),
    soft=node("blur", image=wire("clouds"), sigma=2),
    flipped=node("invert", value=wire("soft")),
    image=node("output", value=wire("flipped")),
)


def grouped(opened):
    user = opened(EFFECT)
    user.settle()
    user.select("soft", "flipped")
    user.press("Ctrl+G")
    return user, user.graph.selection.nodes[0]


def test_grouping_saving_and_ungrouping_keep_the_picture(opened, tmp_path):
    user, id = grouped(opened)
    expected = fxloom.load(tmp_path / "effect.json").render().astype(int)
    assert user.nodes.keys() == {"clouds", id, "image"}
    assert np.abs(user.picture() - expected).max() <= 1
    user.press("Ctrl+S")
    assert json.loads((tmp_path / "effect_group.json").read_text())["nodes"].keys() >= {"soft", "flipped"}
    assert np.array_equal(fxloom.load(tmp_path / "effect.json").render(), expected)
    user.settle()
    user.press("Ctrl+Shift+G")
    assert user.nodes.keys() == EFFECT["nodes"].keys()
    assert np.abs(user.picture() - expected).max() <= 1


def test_an_edit_inside_a_group_shows_outside_and_undo_leads_back_to_it(opened):
    user, id = grouped(opened)
    before = user.picture()
    user.double_click(user.header(id))
    assert user.graph.trail == (id,)
    user.select("flipped")
    user.press("M", "Alt+Up")
    assert user.graph.trail == ()
    assert not np.array_equal(user.picture(), before)
    user.press("Ctrl+Z")
    assert user.graph.trail == (id,)
    assert np.array_equal(user.picture(), before)


def test_a_bundled_group_is_read_only_until_it_is_copied(opened, tmp_path):
    bundled = (_gallery.folder() / "halftone.json").read_bytes()
    user = opened(graph(dots=node("group", graph="lib:halftone"), image=node("output", value=wire("dots"))))
    user.double_click(user.header("dots"))
    user.select("dots")
    user.press("Del")
    assert "dots" in user.nodes
    assert "editable copy" in user.status()
    user.click(user.window.canvas.copy_button)
    user.select("dots")
    user.press("M", "Ctrl+S")
    assert json.loads((tmp_path / "halftone.json").read_text())["nodes"]["dots"]["muted"]
    assert (
        json.loads((tmp_path / "effect.json").read_text())["nodes"]["dots"]["inputs"]["graph"]
        == "halftone.json"
    )
    assert (_gallery.folder() / "halftone.json").read_bytes() == bundled


def test_a_group_saved_for_reuse_is_found_by_the_search_and_copied_beside_the_graph(opened, tmp_path):
    user, _ = grouped(opened)
    user.will_answer(folders.groups() / "dreamy.json")
    user.window.menus.actions["Save group for reuse…"].trigger()
    user = opened(graph(clouds=node("fbm")))
    user.add("dreamy", 250, 0)
    user.press("Ctrl+S")
    assert "soft" in json.loads((tmp_path / "dreamy.json").read_text())["nodes"]


def test_a_click_on_a_problem_goes_to_its_node_inside_a_group(opened, tmp_path):
    write(
        tmp_path / "inner.json", graph(bad=node("blur", sigma="wide"), out=node("output", value=wire("bad")))
    )
    user = opened(graph(part=node("group", graph="inner.json"), image=node("output", value=wire("part"))))
    problems = user.window.problems
    wait_until(problems.list.count)
    assert user.board.nodes["part"].look.problems
    user.click(problems.count)
    user.click(
        problems.list.viewport().mapToGlobal(problems.list.visualItemRect(problems.list.item(0)).center())
    )
    assert (user.graph.trail, user.graph.selection.nodes) == (("part",), ("bad",))
    assert "expected a number" in user.board.nodes["bad"].look.problems[0].message


def test_a_rename_that_would_change_an_auto_size_pins_it(opened, tmp_path):
    for name, size in (("small", (8, 6)), ("large", (20, 10))):
        Image.new("RGB", size, "red").save(tmp_path / f"{name}.png")
    both = {"a": node("texture", file="small.png"), "b": node("texture", file="large.png")}
    user = opened(graph({"size": "auto"}, **both, image=node("output", value=wire("b"))))
    user.select("a")
    user.press("F2")
    user.type("z")
    assert user.graph.document.canvas["size"] == [8, 6]
    assert user.picture().shape == (6, 8, 4)


def test_renaming_a_parameter_inside_a_group_keeps_the_wire_outside(opened):
    user, id = grouped(opened)
    before = user.picture()
    user.double_click(user.header(id))
    user.select("clouds")
    user.press("F2")
    user.type("pattern")
    assert user.graph.project.root.nodes[id].inputs["pattern"] == {"from": "clouds.out"}
    assert np.array_equal(user.picture(), before)
    assert Slot("soft", "image") in user.board.wires
