"""Graphs that are built, changed and saved from code."""

import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import fxloom
from graphing import graph, node, sprite, wire, write


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def value(effect, **values):
    return effect.render(size=(1, 1), dtype="float32", **values)[0, 0, 0]


def saved(effect, path="saved.json"):
    effect.save(path)
    return {id: each["inputs"] for id, each in json.loads(Path(path).read_text())["nodes"].items()}


def test_a_built_graph_is_saved_as_the_same_one_written_by_hand():
    built = fxloom.new(size=(8, 4), fps=12)
    gain = built.add("parameter", "gain", kind="vec2", value=np.array([1, 2]))
    wave = built.add("gerstner_wave", direction=gain, time={"keys": [(0, 0), (1, np.float32(2), "step")]})
    built.add("output", value=built.add("switch", values=(wave["offset"], 0.5)))
    built.save("built.json")
    by_hand = graph(
        {"size": [8, 4], "fps": 12, "padding": "auto"},
        gain=node("parameter", kind="vec2", value=[1, 2]),
        gerstner_wave=node(
            "gerstner_wave", direction=wire("gain"), time={"keys": [[0, 0], [1, 2.0, "step"]]}
        ),
        switch=node("switch", values=[wire("gerstner_wave.offset"), 0.5]),
    )
    fxloom.load(write(Path("typed.json"), by_hand)).save("typed.json")
    assert Path("built.json").read_text() == Path("typed.json").read_text()


def test_set_closes_a_loop_and_lasts_while_a_render_s_values_do_not():
    effect = fxloom.new(step_rate=1)
    step, before = effect.add("parameter", "step", value=1), effect.add("delay", "before")
    total = effect.add("add", a=before, b=step)
    effect.add("output", value=total)
    assert effect.set(**{"before.value": total}, step=2) is effect
    assert [value(effect, time=3, step=5), value(effect, time=3)] == [20, 8]


def test_nodes_of_one_type_get_ids_of_their_own():
    effect = fxloom.new()
    total = effect.add("add", "add_3", a=1, b=0)
    for _ in range(4):
        total = effect.add("add", a=total, b=total)
    effect.add("output", value=total)
    assert (value(effect), len(saved(effect))) == (16, 6)


def test_settings_decide_the_ports_in_whatever_order_they_are_given():
    write(Path("inner.json"), graph(x=node("parameter"), twice=node("multiply", a=wire("x"), b=2)))
    effect = fxloom.new()
    choice = effect.add("parameter", "pick", value="c", options=("a", "b", "c"), kind="choice")
    code = effect.add("glsl", n=choice, code="float f(int n) { return float(n) + 1.0; }")
    effect.add("output", value=effect.add("group", x=code, graph="inner.json"))
    assert value(effect) == 6
    effect.save("elsewhere/saved.json")
    assert value(fxloom.load("elsewhere/saved.json"), pick="b") == 4


def test_a_python_keyword_is_spelt_with_an_underscore():
    effect = fxloom.new()
    effect.add("dye", from_="#123456")
    assert saved(effect)["dye"]["from"] == "#123456"


def test_paths_start_at_the_caller_and_are_saved_relative_to_the_graph(tmp_path, monkeypatch):
    Image.fromarray(sprite()).save("hero.png")
    effect = fxloom.load("recolor").set(source="hero.png", mask="lib:assets/hero_mask.png")
    effect.add("texture", "other", file=tmp_path / "hero.png")
    (tmp_path / "deep").mkdir()
    monkeypatch.chdir("deep")
    nodes = saved(effect)
    found = nodes["source"]["value"], nodes["other"]["file"], nodes["mask"]["value"]
    assert found == ("../hero.png", "../hero.png", "lib:assets/hero_mask.png")
    assert np.array_equal(effect.render(mask=""), sprite())


def test_an_array_that_is_set_is_a_copy_and_stops_a_save_before_it_writes():
    pixels = sprite()
    effect = fxloom.load("recolor").set(source=pixels, mask="")
    pixels[:] = 0
    assert np.array_equal(effect.render(), sprite())
    with pytest.raises(fxloom.UsageError, match="node 'source', input 'value': a graph file cannot hold"):
        effect.save("saved.json")
    assert list(Path().iterdir()) == []


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda e, w: e.add("blurr"), "did you mean 'blur'"),
        (lambda e, w: e.add("blur", sgima=1), "node 'blur': it has no input 'sgima'; did you mean 'sigma'"),
        (lambda e, w: e.add("blur", sigma="big"), "input 'sigma': expected a number"),
        (lambda e, w: e.add("blur", sigma=float("nan")), "expected a number"),
        (lambda e, w: e.add("blur", sigma={"keys": [[0, 1, "ease"]]}), "unknown easing"),
        (lambda e, w: e.add("blur", sigma={"form": "uv"}), "expected a number"),
        (lambda e, w: e.add("dye", method={"keys": [[0, "oklab"]]}), "cannot have keyframes"),
        (lambda e, w: e.add("blur", "uv"), "there is already a node 'uv'"),
        (lambda e, w: e.add("blur", w), "may have an id"),
        (lambda e, w: e.add("parameter", kind="colour"), "did you mean 'color'"),
        (lambda e, w: e.add("group", graph="gone.json"), "there is no graph file"),
        (lambda e, w: e.add("blur", image=fxloom.new().add("uv")), "a node of another effect"),
        (lambda e, w: w["uot"], "the node 'uv' has no output 'uot'"),
        (lambda e, w: e.set(**{"image.value": 1, "image.vlaue": 2}), "did you mean 'value'"),
        (lambda e, w: fxloom.new(szie=(1, 1)), "did you mean 'size'"),
        (lambda e, w: fxloom.new(size=(0, 1)), "size must be"),
    ],
)
def test_a_wrong_call_is_a_usage_error_and_changes_nothing(call, message):
    effect = fxloom.new()
    effect.add("output", value=(uv := effect.add("uv")))
    before = saved(effect)
    with pytest.raises(fxloom.UsageError, match=message):
        call(effect, uv)
    assert saved(effect) == before
