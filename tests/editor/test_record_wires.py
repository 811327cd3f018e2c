"""Wiring lights and particles with the mouse."""

from driving import wait_until
from graphing import graph, in_a_row, node, wire


def test_a_light_is_wired_into_a_renders_objects(opened):
    user = opened(in_a_row(graph({"size": [8, 8]}, lamp=node("point_light"), scene=node("render"))))
    wait_until(lambda: user.graph.types)
    user.drag(user.output("lamp"), user.input("scene", "objects", 0))
    assert user.nodes["scene"].inputs["objects"] == [wire("lamp.out")]


def test_particles_cannot_be_wired_to_give_birth_to_themselves(opened):
    nodes = {"deaths": node("sub_emitter_2d"), "flight": node("particles_2d", emitter=wire("deaths"))}
    user = opened(in_a_row(graph({"size": [8, 8]}, **nodes, flat=node("color"))))
    wait_until(lambda: user.graph.types)
    user.drag(user.output("flight"), user.input("deaths", "parents"))
    assert set(user.nodes) == {*nodes, "flat", "image"}
    assert not user.nodes["deaths"].inputs.get("parents")
