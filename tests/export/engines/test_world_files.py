"""What exports of whole objects and skies take, leave out and refuse, in both engines."""

import pytest

import world_cases as cases
from fxloom._base import gallery
from fxloom._compile.expand import expand
from fxloom._document import model
from fxloom._export.objects import whole_objects_in
from graphing import graph, node, wire, write
from scenes import formula, scene

TARGETS = pytest.mark.parametrize("target", ["godot", "unity"])


def test_an_object_is_a_node_that_gives_objects_or_a_group_with_one_such_output():
    names = set(whole_objects_in(expand(model.read(gallery.graphs()["snow_depth"]))))
    assert {"snow", "movers", "firs", "walker", "firs/firs/foliage"} <= names
    assert names.isdisjoint({"dents", "look", "scene", "walker/object"})


@TARGETS
def test_the_graph_s_own_player_is_left_out_with_its_model_and_its_keys(export, tmp_path, target):
    export(target, "grass", "--object", "grass")
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert sum(path.stat().st_size for path in files) < 600_000
    plan = next(path for path in files if path.name in ("plan.gd", "Plan.cs")).read_text()
    assert "engine player_position" in plan
    assert "walker" not in plan.replace("grass/walker", "")


@TARGETS
def test_the_sky_takes_a_few_megabytes(export, tmp_path, target):
    export(target, "sky", "--sky")
    assert sum(path.stat().st_size for path in tmp_path.rglob("*")) < 5e6


def test_a_sky_whose_light_only_a_gpu_can_compute_is_refused(cli, tmp_path):
    soft = {"noise": node("noise"), "soft": node("blur", image=wire("noise"))}
    content = scene([], **soft, ambient=node("environment", source=wire("soft")))
    path = write(tmp_path / "effect.json", content)
    code, _, errors = cli("export", path, "--target", "godot", "--sky", "-o", tmp_path / "out")
    assert code and "cannot come from a blur" in errors


def lit_map():
    return scene(
        ["it"],
        light=node("scene_light"),
        here=node("position_3d"),
        shade=formula("sin(dot(a, b))", "here", "light.direction"),
        map=node("ground_map", value=wire("shade")),
        it=node("object_3d", color=wire("map")),
    )


def two_mirrors():
    mirror = {"color": wire("mirrored")}
    return scene(
        ["it"],
        mirrored=node("reflection"),
        low=node("object_3d", **mirror),
        high=node("object_3d", position=[0, 1, 0], **mirror),
        it=node("group_objects", objects=[wire("low"), wire("high")]),
    )


@TARGETS
@pytest.mark.parametrize(
    ("content", "arguments", "message"),
    [
        (lit_map, ["--object", "it"], "cannot reach an earlier pass"),
        (two_mirrors, ["--object", "it"], "reflect in different planes"),
        (lambda: scene(["it"], it=node("group_objects")), ["--object", "it"], "no object here"),
        (cases.sea, ["--object", "pots"], "no 3D object 'pots'"),
        (lambda: scene(["it"], it=node("object_3d")), ["--sky"], "this render has no sky"),
        (lambda: graph(image=node("output", value="#ff0000")), ["--sky"], "shows no 3D scene"),
    ],
)
def test_what_cannot_be_exported_is_refused_and_nothing_is_written(
    cli, tmp_path, target, content, arguments, message
):
    code, _, errors = cli(
        "export", write(tmp_path / "effect.json", content()), "--target", target, "-o", "out", *arguments
    )
    assert code != 0
    assert message in errors
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("emitter", "one_shot"),
    [({"rate": 0, "burst": 5}, True), ({"rate": 0, "burst": 5, "interval": 1}, False), ({"rate": 5}, False)],
)
def test_an_effect_is_a_one_shot_if_its_emitters_stop_by_themselves(export, tmp_path, emitter, one_shot):
    """A sub-emitter's own emitter has a rate, which it does not use. A timer that loops does not count."""
    content = scene(
        ["it"],
        source=node("emitter_3d", **emitter),
        parents=node("particles_3d", emitter=wire("source")),
        shard=node("emitter_3d"),
        breaking=node("sub_emitter_3d", parents=wire("parents"), emitter=wire("shard")),
        shards=node("particles_3d", emitter=wire("breaking")),
        pulse=node("progress"),
        it=node("draw_particles_3d", particles=wire("shards"), size=wire("pulse"), blend="add"),
    )
    export("godot", content, "--object", "it")
    assert f"const ONE_SHOT = {str(one_shot).lower()}" in (tmp_path / "effect_it" / "plan.gd").read_text()
