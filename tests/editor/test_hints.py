"""A plug-in's node gets handles, file drops and previews from its hints alone."""

import runpy
from dataclasses import dataclass
from pathlib import Path

import pytest

from fxloom._document.library import Library
from fxloom._document.model import Document, Node
from fxloom._render.renderer import Renderer
from fxloom.node import Color, Expr, hints, node, port
from fxloom_editor.model.file_drop import readers_of
from fxloom_editor.model.handles import handles
from fxloom_editor.scene.viewer import Viewer, ViewSettings
from graphing import own_nodes

EXAMPLE = Path(__file__).parents[2] / "examples" / "plugin" / "fxloom_ink.py"


@pytest.fixture
def example_plugin():
    with own_nodes():
        runpy.run_path(str(EXAMPLE))
        yield


def handles_of(node):
    return handles(Document({"it": node}), "it", Library(), 0)


def test_the_example_has_a_point_and_a_radius_handle(example_plugin):
    point, radius = handles_of(Node("ink_stroke", {"middle": [0.5, 0.25], "size": 0.125}))
    assert (point.slot.port, point.point) == ("middle", (0.5, 0.25))
    assert (radius.slot.port, radius.point, radius.value_at((0.8, 0.65))) == ("size", (0.625, 0.25), 0.5)


def test_a_dropped_file_becomes_the_node_that_declares_its_suffix(example_plugin, tmp_path):
    readers = readers_of([tmp_path / name for name in ("a.STROKE", "b.cube", "c.png")])
    assert [each[:3] for each in readers] == [
        ("a", "ink_stroke", "file"),
        ("b", "lut", "file"),
        ("c", "texture", "file"),
    ]


def test_a_polygon_s_handles_follow_its_placement():
    inputs = {"points": [[1, 0], [0, 1], [0, 0]], "position": [1, 2], "angle": 90, "scale": [2, 3]}
    corner = handles_of(Node("polygon_2d", inputs))[1]
    assert corner.point == pytest.approx((1, 4))
    assert corner.value_at((-2, 6)) == [[2, 1], [0, 1], [0, 0]]


def test_a_position_in_the_world_has_no_handle_on_the_canvas():
    assert handles_of(Node("scatter_3d", {"center": [3, 4]})) == []


def test_a_group_gets_handles_by_the_names_of_its_parameters():
    (handle,) = handles_of(Node("group", {"graph": "lib:sparks", "position": [0.25, 0]}))
    assert (handle.slot.port, handle.point) == ("position", (0.25, 0))


@dataclass(frozen=True)
class Brush:
    color: Expr


def test_a_record_is_previewed_by_the_nodes_that_its_hint_adds():
    with own_nodes():
        preview = hints.Preview("brush", lambda graph: graph.add("picture", "paint_it", brush=graph.subject))

        @node("Test", hints=[preview])
        def make_brush(color: Color = port("#336699")) -> Brush:
            return Brush(color)

        @node("Test")
        def paint_it(brush: Brush) -> Color:
            return brush.color

        prepared = Renderer().prepare(Document({"it": Node("make_brush")}))
        pixels = Viewer().view(prepared, "it", "out", ViewSettings()).request().draw(0)[0]
        assert pixels[0, 0].tolist() == [0x33, 0x66, 0x99, 255]


def test_text_has_a_handle_at_its_position():
    (handle,) = handles_of(Node("text", {"position": [0.25, -0.5]}))
    assert handle.point == (0.25, -0.5)
