"""What is past a limit is refused before the work that it would take. `benchmarks/limits.py` times that."""

import json
import os
import sys
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

import fxloom
from fxloom import FxloomError
from fxloom._base import json as fxloom_json
from fxloom._base import limits
from fxloom._base.json_outline import JsonOutline
from fxloom._document import model
from fxloom._playback.take_file import read_take
from graphing import graph, node, wire, write

TEXTS = st.text('"\\[]{},:n\1é', max_size=4) | st.just("nodes")
VALUES = st.recursive(
    st.none() | st.integers() | TEXTS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXTS, inner, max_size=3),
    max_leaves=8,
)


def depth(value):
    items = list(value.values()) if isinstance(value, dict) else value
    return 1 + max(map(depth, items), default=0) if isinstance(items, list) else 0


@given(st.dictionaries(TEXTS, VALUES, max_size=4), st.sampled_from([None, 1]), st.booleans())
def test_an_outline_tells_what_parsing_would(content, indent, escaped):
    outline = JsonOutline(json.dumps(content, indent=indent, ensure_ascii=escaped).encode(), "nodes")
    nodes = content.get("nodes")
    length = max(len(nodes), 1) if isinstance(nodes, list | dict) else 0
    assert (outline.depth, outline.length) == (depth(content), length)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_large_file_of_too_many_nodes_or_events_is_never_parsed(encoding, tmp_path, monkeypatch):
    monkeypatch.setattr(fxloom_json, "_parsed", None)
    nodes = ",".join(f'"{n}": {{"type": "uv"}}' for n in range(200_000))
    with pytest.raises(FxloomError, match="the graph has 200,000 nodes; the limit is 10,000"):
        model.parse(f'{{"nodes": {{{nodes}}}}}'.encode(encoding))
    (tmp_path / "take.json").write_text(f'{{"events": [{"{ }, " * 1_000_000}{{}}]}}', encoding)
    with pytest.raises(FxloomError, match="the take has 1,000,001 events; the limit is 1,000,000"):
        read_take(tmp_path / "take.json")


def test_json_that_opens_is_never_too_deep_to_save(tmp_path):
    def nested(levels):
        return json.dumps(graph(it=node("uv")) | {"more": 0}).replace("0}", "[" * levels + "]" * levels + "}")

    (path := tmp_path / "graph.json").write_text(nested(99))
    fxloom.load(path).save(path)
    for levels in (100, 300):
        with pytest.raises(FxloomError, match="nested too deeply; the limit is 100 levels"):
            model.parse(nested(levels))


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/fd")
def test_a_pipe_is_held_to_the_size_of_a_file(monkeypatch):
    monkeypatch.setattr(limits, "GRAPH_BYTES", 1000)
    reading, writing = os.pipe()
    os.write(writing, json.dumps(graph(it=node("uv"))).encode().ljust(2000))
    os.close(writing)
    with (
        os.fdopen(reading),
        pytest.raises(FxloomError, match="at least 1,001 bytes long; the limit is 1,000"),
    ):
        fxloom.load(f"/dev/fd/{reading}")


def test_groups_are_read_no_further_once_their_own_nodes_are_far_too_many(tmp_path, monkeypatch):
    for level in range(6):
        calls = {f"g{n}": node("group", graph=f"{level + 1}.json") for n in range(8999)}
        write(tmp_path / f"{level}.json", graph(**calls))
    opened, read = [], model.read
    monkeypatch.setattr(model, "read", lambda path, *more: opened.append(path.stem) or read(path, *more))
    with pytest.raises(FxloomError, match="have at least 26,997 nodes; the limit is 10,000"):
        fxloom.load(tmp_path / "0.json").render()
    assert opened == ["0", "1", "2"]


def drawn(mesh):
    thing = node("object_3d", mesh=wire("mesh"))
    return {"mesh": mesh, "thing": thing, "seen": node("render", objects=[wire("thing")])}


@pytest.mark.parametrize(
    ("nodes", "values", "message"),
    [
        ({"it": node("delay")}, {"time": 20_000}, "takes 1,200,000 steps; the limit is 1,000,000"),
        ({"it": node("uv")}, {"size": (16_385, 1)}, "16,385 pixels wide; the limit is 16,384"),
        ({"it": node("uv")}, {"scale": 5000}, "20,000 pixels wide; the limit is 16,384"),
        ({"it": node("uv")}, {"size": (9000, 9000), "dtype": "f4"}, "1,296,000,000 bytes; the limit is 1,07"),
        (drawn(node("subdivide", levels=11)), {}, "50,331,648 triangles; the limit is 20,000,000"),
        (drawn(node("instances_3d", count=2_100_000)), {}, "25,200,00. triangles; the limit is 20,000,000"),
    ],
)
def test_a_refusal_states_the_value_and_the_limit_and_allocates_little(nodes, values, message, tmp_path):
    effect = fxloom.load(write(tmp_path / "graph.json", graph({"size": [4, 4]}, **nodes)))
    effect.save(tmp_path / "graph.json")  # It loads the nodes' modules.
    tracemalloc.start()
    try:
        with pytest.raises(FxloomError, match=message):
            effect.render(**values)
        assert tracemalloc.get_traced_memory()[1] < 50e6
    finally:
        tracemalloc.stop()
