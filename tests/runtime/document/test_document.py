"""Opening and saving graph files."""

import json
import random
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import fxloom
from fxloom import FxloomError
from fxloom._document import model, save
from fxloom._document.library import Library
from graphing import graph, node, parse, sprite, wire, write
from random_graphs import random_graph

TEXT = st.text(st.characters(exclude_categories=["Cs"]), max_size=6)
DATA = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=6,
)
UNKNOWN = st.dictionaries(TEXT.map("x-".__add__), DATA, max_size=2)


def saved(content):
    """The bytes that opening and saving gives."""
    opened = model.parse(content) if isinstance(content, bytes) else parse(content)
    return model.serialize(save.moved(opened, None, Library()))


def shuffled(value, dice):
    if not isinstance(value, dict):
        return value
    return {key: shuffled(value[key], dice) for key in dice.sample(list(value), len(value))}


@pytest.mark.parametrize("seed", range(10))
def test_a_random_graph_saves_to_the_same_bytes_twice_whatever_order_it_was_written_in(seed):
    first = saved(random_graph(seed))
    assert saved(first) == first
    assert saved(shuffled(random_graph(seed), random.Random(seed))) == first


def test_a_saved_graph_draws_the_same_picture(tmp_path):
    typed = fxloom.load(write(tmp_path / "typed.json", random_graph(0)))
    typed.save(tmp_path / "saved.json")
    assert np.array_equal(fxloom.load(tmp_path / "saved.json").render(time=0.1), typed.render(time=0.1))


@settings(max_examples=40)
@given(UNKNOWN, UNKNOWN, UNKNOWN, st.dictionaries(TEXT, DATA, max_size=3), TEXT.filter(bool))
def test_unknown_nodes_and_keys_survive_and_a_saved_file_keeps_every_byte(top, canvas, more, inputs, id):
    nodes = {
        f"{id}!": {"type": "from_the_future", "inputs": inputs, **more},
        "sum": {**node("add", a={"from": f"{id}!.glow", **more}, **more), **more},
    }
    content = {**graph(canvas, **nodes), "layout": {id: {"at": [1, 2.5], **more}}, **top}
    first = saved(content)
    found = json.loads(first)
    assert saved(first) == first
    assert found["nodes"][f"{id}!"] == nodes[f"{id}!"]
    assert found["nodes"]["sum"] == {**nodes["sum"], "inputs": {**nodes["sum"]["inputs"], "b": 0}}
    assert found["layout"] == content["layout"]
    assert found.items() >= top.items()
    assert found["canvas"].items() >= canvas.items()


@settings(max_examples=150)
@given(st.sampled_from(["add", "switch", "parameter", "group", "texture", "glsl", "gradient_map"]), st.data())
def test_any_nonsense_on_an_input_can_be_saved_and_then_keeps_every_byte(type, data):
    names = st.sampled_from(["a", "values", "kind", "value", "options", "graph", "file", "code", "gradient"])
    first = saved(graph(it=node(type, **data.draw(st.dictionaries(names, DATA, max_size=2)))))
    assert saved(first) == first


def test_saving_spells_out_every_input_one_a_line():
    content = {
        "format": "fxloom",
        "version": 2,
        "nodes": {"é": {"type": "uv"}, "b": node("mix", t=wire("é"))},
    }
    expected = """\
{
  "format": "fxloom",
  "version": 2,
  "canvas": {
    "size": "auto",
    "fps": "auto",
    "duration": "auto",
    "step_rate": "auto",
    "padding": "auto",
    "pixel_art": false,
    "tile": false
  },
  "nodes": {
    "b": {
      "type": "mix",
      "inputs": {
        "a": 0,
        "b": 1,
        "t": {"from": "é.out"}
      }
    },
    "é": {
      "type": "uv",
      "inputs": {}
    }
  },
  "layout": {}
}
"""
    assert saved(content) == expected.encode()


def test_moving_a_node_changes_one_line():
    before = model.parse(saved({**random_graph(1), "layout": {"amount": {"at": [0, 0]}}}))
    after = replace(before, layout={"amount": {"at": [40, -900]}})
    old, new = (saved(model.serialize(each)).splitlines() for each in (before, after))
    assert [b for a, b in zip(old, new, strict=True) if a != b] == [b'    "amount": {"at": [40, -900]}']


def test_a_newer_version_is_refused_by_its_number_and_left_untouched(tmp_path):
    path = write(tmp_path / "new.json", {"format": "fxloom", "version": 7, "nodes": ["another shape"]})
    before = path.read_bytes()
    with pytest.raises(FxloomError, match=r"new\.json: the file has format version 7.* up to 2"):
        fxloom.load(path)
    assert path.read_bytes() == before


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_file_from_any_text_editor_opens_as_the_same_graph(encoding, newline):
    plain = saved(graph(größe=node("noise")))
    assert saved(plain.decode().replace("\n", newline).encode(encoding)) == plain


def test_saved_elsewhere_a_graph_still_finds_its_pictures_and_groups(tmp_path):
    (tmp_path / "old" / "my art").mkdir(parents=True)
    Image.fromarray(sprite()).save(tmp_path / "old" / "my art" / "héros.PNG")
    inner = graph(source=node("parameter", kind="image", value="../my art/héros.PNG"))
    write(tmp_path / "old" / "groups" / "inner.json", inner)
    nodes = {
        "a": node("texture", file="my art\\héros.PNG"),
        "b": node("group", graph="groups\\inner.json"),
        "bundled": node("texture", file="lib:assets/hero.png"),
        "both": node("mix", a=wire("a"), b=wire("b")),
    }
    target = tmp_path / "new" / "deep" / "graph.json"
    fxloom.load(write(tmp_path / "old" / "graph.json", graph(**nodes))).save(target)
    found = {id: each["inputs"] for id, each in json.loads(target.read_bytes())["nodes"].items()}
    assert found["a"]["file"] == found["b"]["source"] == "../../old/my art/héros.PNG"
    assert found["b"]["graph"] == "../../old/groups/inner.json"
    assert found["bundled"]["file"] == "lib:assets/hero.png"
    assert np.array_equal(fxloom.load(target).render(), sprite())


def test_a_save_that_fails_leaves_the_old_file_and_nothing_else(tmp_path):
    path = write(tmp_path / "graph.json", graph(it=node("noise")))
    before, opened = path.read_bytes(), model.read(path)
    with pytest.raises(ValueError, match="float"):
        save.save(replace(opened, layout={"it": {"at": [float("nan"), 0]}}), path)
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], before)
