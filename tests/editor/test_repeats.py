"""Making, entering and previewing repeats in the editor."""

import json

import numpy as np
from PySide6.QtCore import Qt

import fxloom
from fxloom._document.edits.slots import Slot, with_value
from fxloom_editor.ui import groups
from graphing import graph, node, render, wire, write
from repeat_cases import CASES, chained, repeated

CANVAS = {"size": [24, 16], "padding": 0}


def blurred(times):
    nodes = {"soft0": node("checker")}
    nodes |= {f"soft{at + 1}": node("blur", image=wire(f"soft{at}"), sigma=1) for at in range(times)}
    return graph(CANVAS, **nodes)


def test_a_selection_becomes_a_repeat_that_feeds_its_result_back(opened, tmp_path):
    user = opened(blurred(1))
    user.settle()
    user.select("soft1")
    user.press("Ctrl+Shift+R")
    (id,) = user.graph.selection.nodes
    assert (user.nodes[id].type, user.nodes[id].inputs["out_in"]) == ("repeat", wire("soft0.out"))
    assert np.abs(user.picture() - render(blurred(4)).astype(int)).max() <= 1
    user.graph.edit("Set", with_value(user.graph.document, Slot(id, "rounds"), 2, user.graph.library))
    assert np.abs(user.picture() - render(blurred(2)).astype(int)).max() <= 1
    user.press("Ctrl+S")
    assert np.abs(fxloom.load(tmp_path / "effect.json").render() - render(blurred(2)).astype(int)).max() <= 1


def test_a_new_repeat_comes_with_a_body_to_enter(opened, tmp_path):
    user = opened(blurred(0))
    user.add("repeat", 100, 500)
    user.double_click(user.header("repeat"))
    assert user.graph.group_path == ("repeat",)
    user.press("Ctrl+S")
    assert json.loads((tmp_path / "effect_repeat.json").read_text())["nodes"].keys() == {
        "image_in",
        "round",
        "image",
    }


def test_a_group_becomes_a_repeat_and_back_but_a_repeat_is_not_ungrouped(opened, tmp_path):
    body = write(tmp_path / "body.json", graph(**CASES["warp"].body))
    user = opened(graph(CANVAS, it=node("group", graph=body.name)))
    user.select("it")
    user.press("Ctrl+Shift+R")
    assert (user.nodes["it"].type, user.nodes["it"].inputs["graph"]) == ("repeat", "body.json")
    user.press("Ctrl+Shift+G")
    assert "Stop repeating" in user.status()
    user.graph.edit("Set", with_value(user.graph.document, Slot("it", "rounds"), 2, user.graph.library))
    groups.stop_repeating(user.graph)
    assert (user.nodes["it"].type, "rounds" in user.nodes["it"].inputs) == ("group", False)


def test_a_node_inside_a_repeat_is_previewed_in_the_last_round(opened, tmp_path):
    case = CASES["blur by the round"]._replace(shown="image")
    user = opened(repeated(tmp_path, case, 3))
    user.double_click(user.header("it"))
    user.click(
        user.header("it"), held=Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier
    )
    assert user.graph.shown.source.node == "it"
    assert np.abs(user.picture() - render(chained(tmp_path, case, 3)).astype(int)).max() <= 1
