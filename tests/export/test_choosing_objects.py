"""The messages that lead a user from a scene of particles to the option that exports them."""

import pytest

from graphing import graph, node, wire, write


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ((), "particle effects with --object"),
        (("--object", "nothing"), "choose from ball, dots"),
        (("--material", "dots"), "'dots' has no single material; export it whole with --object"),
    ],
)
def test_a_refusal_names_what_exports_particles(options, message, cli, tmp_path):
    objects = {"ball": node("object_3d"), "dots": node("draw_particles_3d")}
    write(tmp_path / "scene.json", graph(**objects, scene=node("render", objects=list(map(wire, objects)))))
    code, _, errors = cli("export", "scene.json", "--target", "godot", "-o", "out", *options)
    assert code != 0
    assert message in errors
