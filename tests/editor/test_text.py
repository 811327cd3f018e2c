import numpy as np
import pytest
from PySide6.QtTest import QTest

from driving import wait_until
from graphing import graph, node, wire
from text_cases import block_font


def test_a_dropped_font_becomes_text_that_takes_several_lines(opened, tmp_path):
    block_font({each: [(100, 0, 900, 1000)] for each in "Text"}).save(tmp_path / "Blocks.TTF")
    user = opened(graph({"size": [40, 40]}, image=node("output", value=0)))
    user.drop(user.view.viewport(), tmp_path / "Blocks.TTF")
    assert user.nodes["blocks"].type == "text"
    assert np.flatnonzero(user.picture()[:, 15, 3] > 127).tolist() == list(range(15, 25))
    editor = user.field("blocks", "text").editor
    user.click(editor)
    editor.selectAll()
    QTest.keyClicks(editor, "e")
    user.press("Return")
    QTest.keyClicks(editor, "x")
    wait_until(lambda: user.nodes["blocks"].inputs.get("text") == "e\nx")
    assert np.flatnonzero(user.picture()[:, 20, 3] > 127).tolist() == [*range(5, 15), *range(25, 35)]


@pytest.mark.usefixtures("no_previews")
def test_a_parameter_that_feeds_text_keeps_its_lines_in_its_panel_and_on_its_node(opened):
    user = opened(
        graph(name=node("parameter", kind="text", value="a\nb"), it=node("text", text=wire("name")))
    )
    assert user.parameter("name").editor.toPlainText() == "a\nb"
    user.click(user.control("name", "value"))
    user.press("End", "C", "Return")
    assert user.nodes["name"].inputs["value"].lower() == "a\nbc"
