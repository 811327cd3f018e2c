"""What is shown for a wire that is not a picture."""

import numpy as np
import pytest

from driving import wait_until
from fxloom._base.errors import FxloomError
from fxloom._document import model
from fxloom._document.edits.slots import WireSource
from fxloom._playback.take import NO_TAKE
from fxloom._registry.ports import FIELD_TYPES
from fxloom._registry.structural import LITERAL_KINDS
from fxloom_editor.model.group_files import key_of
from fxloom_editor.preview import jobs
from fxloom_editor.scene import viewer
from graphing import graph, node, wire, write
from showing import TYPES

RECORDS = sorted(
    {kind for type in TYPES.values() for kind in type.outputs.values()}
    - {*FIELD_TYPES, "any", "field", "number"}
)
NOW = jobs.PreviewTime(0.5, NO_TAKE, False)


@pytest.fixture
def project(tmp_path):
    def snapshot(**nodes):
        document = model.read(write(tmp_path / "a.json", graph({"size": [96, 96]}, **nodes)))
        return jobs.ProjectSnapshot(object(), {key_of(document): document}, key_of(document))

    return snapshot


def thumbnail(snapshot, id="it", port="out"):
    return jobs.thumbnail(snapshot, jobs.OutputRef((), WireSource(id, port)), NOW, 96, scenes=True)[0]


def test_every_output_of_every_node_has_a_preview_that_compiles(project, monkeypatch):
    """Drawing each would take minutes. One of each kind is drawn below, and the nodes' tests draw fields."""
    monkeypatch.setattr(viewer, "bounding_sphere", lambda *_: None)
    failures = {}
    for name, type in TYPES.items():
        prepared = jobs._prepared(project(it=node(name))) if name not in ("group", "repeat") else None
        for port in type.outputs if prepared else ():
            try:
                jobs._view(prepared, jobs.OutputRef((), WireSource("it", port)), NOW, plain=True).request()
            except FxloomError as error:
                failures[name, port] = str(error)
    assert failures == {}


@pytest.mark.parametrize("kind", RECORDS)
def test_each_kind_of_record_is_drawn_also_through_a_reroute(project, kind):
    name, port = next((n, p) for n, type in TYPES.items() for p, each in type.outputs.items() if each == kind)
    pixels = thumbnail(project(source=node(name), it=node("reroute", value=wire(f"source.{port}"))))
    assert pixels.shape == (96, 96, 4)
    assert np.ptp(pixels[..., :3].mean(axis=2) * (pixels[..., 3] / 255)) > 40


@pytest.mark.parametrize("kind", [*LITERAL_KINDS, "mesh2d", "camera"])
def test_a_parameter_of_any_kind_is_drawn_or_says_that_it_has_no_picture(project, kind):
    snapshot = project(it=node("parameter", kind=kind, options=["one"] if kind == "choice" else None))
    if kind in ("file", "text", "mesh2d", "camera"):
        with pytest.raises(FxloomError) as raised:
            thumbnail(snapshot)
        assert raised.value._problem.severity == "notice"
    else:
        assert len(thumbnail(snapshot))


def test_a_mesh_that_is_displaced_by_a_render_is_still_previewed(project):
    nodes = {
        "scene": node("render", smooth_edges=False),
        "flat": node("swizzle", value=wire("scene"), pattern="xy"),
    }
    assert thumbnail(project(**nodes, it=node("displace_2d", offset=wire("flat"))))[..., 3].max() == 255


def test_a_curve_is_plotted(project):
    pixels = thumbnail(project(it=node("parameter", kind="curve", value=[[0, 0], [1, 0.5]])))
    assert (pixels[..., 2] > 128).mean(axis=0)[[24, 72]] == pytest.approx([0.125, 0.375], abs=0.03)


@pytest.mark.parametrize("id", ["disc", "moved"])
def test_a_shape_is_warm_inside_and_cool_outside_with_a_light_edge(project, id):
    snapshot = project(
        disc=node("circle", radius=24.5 / 96), moved=node("transform", source=wire("disc"), angle=90)
    )
    inside, edge, outside = thumbnail(snapshot, id)[48, [60, 72, 84], :3].astype(int)
    assert inside[0] > inside[2] + 100
    assert outside[2] > outside[0] + 30
    assert edge.min() > 220


def test_an_output_shows_a_shape_as_it_is_rendered(project):
    pixels = thumbnail(project(disc=node("circle"), it=node("output", value=wire("disc"))))
    assert pixels[48, 48].tolist() == [0, 0, 0, 255]


def test_a_previewed_shape_keeps_its_handles_and_the_readout_gives_its_distance(opened):
    user = opened(graph({"size": [101, 101]}, it=node("circle", radius=0.25)))
    user.picture()
    user.select("it")
    viewport = user.window.viewport
    center = viewport.picture.mapToGlobal(viewport.picture.point_of((0, 0))).toPoint()
    user.point(center)
    wait_until(lambda: viewport.readout.text().endswith("   -0.25"))
    user.drag(center, viewport.picture.mapToGlobal(viewport.picture.point_of((0.2, 0))).toPoint())
    assert user.nodes["it"].inputs["center"] == pytest.approx([0.2, 0], abs=0.01)


@pytest.mark.thumbnails
@pytest.mark.parametrize("query", ["emitter_2d", "particles_2d", "grid_2d", "box_3d"])
def test_a_new_mesh_or_emitter_shows_itself_on_its_node_and_in_the_viewport(opened, query):
    user = opened(graph({"size": [64, 64]}, image=node("output")))
    user.live.playhead.play(False)
    item = user.graph_scene.nodes[user.add(query, *user.view.visible_area().center().toTuple())]
    assert np.ptp(user.picture()[..., 0]) > 100
    assert item.appearance.thumbnail
    assert wait_until(lambda: item.picture).width() == 64
    user.settle()
    assert not user.graph.diagnostics


def test_a_value_with_no_picture_is_no_problem(opened):
    user = opened(graph({"size": [8, 8]}, it=node("parameter", kind="text"), image=node("output", value=1)))
    user.picture()
    user.graph.preview(WireSource("it"))
    user.settle()
    assert (
        user.window.viewport.picture.message
        == "This node gives a value of the type text, which has no picture."
    )
    assert not user.live.frame
    assert not user.graph.diagnostics
