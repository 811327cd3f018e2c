"""What `fxloom export` writes, says and refuses. None of it needs a browser."""

import json
from pathlib import Path

import pytest
from PIL import Image

from fxloom._export.web import effect
from fxloom._export.web.documents import player_source
from fxloom._registry.node_types import node_types
from graphing import graph, node, wire, write

WEB = ("--target", "web", "-o", "out")
GREY = graph({"size": [8, 8]}, level=node("parameter", value=0.25))


def contents():
    return {path.name: path.read_bytes() for path in Path("out").iterdir()}


def test_the_player_is_small_and_names_no_node():
    source = player_source()
    assert len(source.encode()) < 30_000
    assert [name for name in node_types() if "_" in name and name in source] == []


def test_exporting_again_gives_the_same_bytes_and_leaves_other_files(cli):
    write(Path("a.json"), GREY)
    code, printed, _ = cli("export", "a.json", *WEB, "--json")
    assert (code, json.loads(printed)["files"]) == (0, ["out/a.html", "out/a.js", "out/a.d.ts"])
    Path("out/index.html").write_text("mine")
    first = contents()
    assert cli("export", "a.json", *WEB, "--set", "level=1")[0] == 0
    assert contents() != first
    assert cli("export", "a.json", *WEB)[0] == 0
    assert contents() == first


def test_a_file_of_the_user_s_own_stops_the_whole_export(cli):
    write(Path("a.json"), GREY)
    write(Path("out/a.js"), "mine")
    code, _, errors = cli("export", "a.json", *WEB)
    assert (code, contents()) == (1, {"a.js": b'"mine"'})
    assert "a.js is not from an export" in errors


def test_what_cannot_stay_live_is_named(cli):
    content = graph(
        {"size": [8, 8]},
        how=node("parameter", kind="choice", options=["normal", "multiply"], value="multiply"),
        tint=node("parameter", kind="color", value="#808080"),
        mixed=node("blend", top=wire("tint"), mode=wire("how")),
    )
    write(Path("a.json"), content | {"palettes": {"Odd": {"tint": "red", "how": "normal"}}})
    code, _, errors = cli("export", "a.json", *WEB)
    assert code == 0
    assert "node 'how': this parameter is fixed in the export" in errors
    assert errors.count("the palette 'Odd' is exported without this parameter") == 2
    assert '"tint": Color;' in (types := Path("out/a.d.ts").read_text())
    assert '"how"' not in types


@pytest.mark.parametrize(
    ("nodes", "said"),
    [
        (
            {"own": node("glsl", code="float f(vec2 uv) {\n  return uv.x * 2;\n}")},
            "node 'own', input 'code': line 2",
        ),
        ({"odd": node("martian")}, "node 'odd': unknown node type"),
        ({"it": node("texture", file="gone.png")}, "node 'it', input 'file'"),
        ({"it": node("quad_2d")}, "not a picture"),
        (
            {
                "it": node("buffer", value=wire("n"), scale=1e5),
                "n": node("noise"),
                "b": node("reroute", value=wire("it")),
            },
            "node 'it'",
        ),
        (
            {"film": node("texture", file="a.gif")},
            "node 'film', input 'file': a page would have to hold 2 frames",
        ),
    ],
)
def test_what_cannot_be_exported_is_refused_by_its_node(nodes, said, cli, monkeypatch):
    monkeypatch.setattr(effect, "MAX_CLIP_BYTES", 100)
    Image.new("RGB", (4, 4)).save("a.gif", save_all=True, append_images=[Image.new("RGB", (4, 4), "red")])
    write(Path("a.json"), graph({"size": [8, 8]}, **nodes))
    code, _, errors = cli("export", "a.json", *WEB)
    assert (code, Path("out").exists()) == (1, False)
    assert said in errors


def test_an_unknown_target_is_a_wrong_call(cli):
    code, _, errors = cli("export", "stars", "--target", "flash", "-o", "out")
    assert code == 2
    assert "web" in errors
