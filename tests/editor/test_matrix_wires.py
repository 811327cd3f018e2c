"""Wiring, previewing and grouping matrices in the editor."""

import numpy as np

from driving import wait_until
from fxloom._document.edits.slots import WireSource
from graphing import graph, in_a_row, node, wire

NODES = {
    "long": node("transform_matrix", scale=[0.2, 3, 0.2]),
    "chosen": node("select", if_true=wire("long"), if_false=wire("long")),
    "moved": node("apply_matrix", value=[1, 0.25, 1]),
}


def test_a_matrix_is_wired_through_a_select_and_into_a_group(opened):
    user = opened(in_a_row(graph({"size": [8, 8]}, **NODES)))
    wait_until(lambda: user.graph.types)
    user.drag(user.output("chosen"), user.input("moved", "matrix"))
    assert user.picture()[0, 0, :3].tolist() == [51, 191, 51]
    user.settle()
    user.select("moved")
    user.press("Ctrl+G")
    assert "moved" not in user.nodes
    assert user.picture()[0, 0, :3].tolist() == [51, 191, 51]


def test_a_matrix_is_previewed_as_the_cube_that_it_transforms(opened):
    user = opened(graph({"size": [64, 64]}, **NODES))
    user.picture()
    user.graph.preview(WireSource("chosen"))
    red, green, blue = np.moveaxis(user.picture()[..., :3].astype(int), 2, 0)
    rows, columns = np.nonzero((red > green + 40) | (blue > green + 40))
    assert np.ptp(rows) > 6 * np.ptp(columns) > 0
