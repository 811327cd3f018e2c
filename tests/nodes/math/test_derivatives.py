"""`ddx`, `ddy` and `fwidth`."""

import numpy as np
import pytest

import fxloom
from graphing import floats, graph, node, request_for, wire
from scenes import formula, scene

RAMP = formula("3 * pixel.x - 5 * pixel.y")


@pytest.mark.parametrize(("name", "expected"), [("ddx", 3), ("ddy", -5), ("fwidth", 8)])
@pytest.mark.parametrize("scale", [0.5, 1, 2])
def test_a_derivative_is_the_change_to_the_next_drawn_pixel(name, expected, scale):
    content = graph({"size": [16, 8], "padding": 2}, ramp=RAMP, it=node(name, value=wire("ramp")))
    assert request_for(content, scale=scale).draw(0)[0][..., 0] == pytest.approx(expected / scale, rel=1e-4)


def test_a_warp_downstream_is_included_as_in_a_shader():
    turned = node("transform", source=wire("both"), angle=90, scale=[2, 2])
    pixels = floats(graph({"size": [8, 8]}, ramp=RAMP, both=formula("(ddx(a), ddy(a))", "ramp"), it=turned))
    # After a quarter turn to the left, the ramp's y runs to the right and its x upwards.
    assert pixels[3, 5, :2] == pytest.approx((-5 / 2, -3 / 2), rel=1e-4)


def test_a_color_keeps_its_alpha():
    color = formula("color(uv.x, uv.y, 1, 0.5)")
    pixels = floats(graph({"size": [4, 8]}, color=color, it=node("ddy", value=wire("color"))))
    assert pixels[1, 1] == pytest.approx((0, 1 / 8, 0, 0.5))


def test_on_a_mesh_the_derivatives_of_the_position_are_a_pixel_s_sides():
    nodes = {
        "here": node("position_3d"),
        "sides": formula("(ddx(a.x), ddy(a.z), fwidth(a.x - a.z))", "here"),
        "mesh": node("plane_3d"),
        "it": node("object_3d", mesh=wire("mesh"), color=wire("sides"), rotation=[0, 30, 0]),
    }
    assert floats(scene(["it"], **nodes))[30, 30, :3] == pytest.approx(np.array([1, 1, 2]) / 8, rel=1e-3)


AT_VERTICES = {
    "offset": scene(["it"], width=node("fwidth"), it=node("object_3d", offset=wire("width"))),
    "per_vertex": scene(
        ["it"],
        width=node("fwidth"),
        coarse=node("per_vertex", value=wire("width")),
        it=node("object_3d", color=wire("coarse")),
    ),
    "particles": graph(
        width=node("fwidth"),
        flying=node("particles_2d", force=wire("width")),
        it=node("draw_particles_2d", particles=wire("flying")),
    ),
    "2D mesh": graph(
        width=node("fwidth"),
        moved=node("displace_2d", offset=wire("width")),
        it=node("draw_mesh_2d", mesh=wire("moved")),
    ),
}


@pytest.mark.parametrize("place", AT_VERTICES)
def test_at_a_vertex_the_node_says_that_there_are_no_pixels(place):
    with pytest.raises(fxloom.FxloomError, match="'width': this compares neighbouring pixels"):
        floats(AT_VERTICES[place])


def test_an_offset_can_read_a_derivative_from_a_buffer():
    nodes = {"rise": formula("ddx(pixel.x)"), "kept": node("buffer", value=wire("rise"))}
    moved, placed = (
        floats(scene(["it"], **nodes, it=node("object_3d", color="#ffffff", **inputs)))
        for inputs in ({"offset": wire("kept")}, {"position": [1, 1, 1]})
    )
    assert np.array_equal(moved, placed)
