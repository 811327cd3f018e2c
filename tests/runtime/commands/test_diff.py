"""`fxloom diff`."""

import json
from pathlib import Path

import numpy as np
import pytest

import fxloom
from folders import paint, pixels
from graphing import graph, node, wire, write

SAME = "no change in nodes, wires or values\n"


def base(canvas=None, **nodes):
    own = {
        "source": node("parameter", kind="image", value="art/a.png"),
        "paint": node("parameter", kind="color", value="#f00"),
        "soft": node("blur", image=wire("source"), sigma=2),
        "blend": node("mix", a=wire("soft"), b=wire("paint")),
        "image": node("output", value=wire("blend")),
    }
    return graph(canvas, **{id: each for id, each in (own | nodes).items() if each})


def diff(cli, after, *more, before=None):
    paint("art/a.png", "blue", (8, 8))
    code, printed, errors = cli(
        "diff", write(Path("a.json"), before or base()), write(Path("b.json"), after), *more
    )
    assert (code, errors) == (0, "")
    return printed


def test_layout_and_spelling_are_no_change(cli):
    after = base(paint=node("parameter", kind="color", value="#FF0000ff"))
    after["nodes"]["soft"] = node("blur", sigma=2.0, image=wire("source.out")) | {"muted": False}
    after |= {"layout": {"soft": {"at": [5, 5]}}, "frames": [{"title": "A", "box": [0, 0, 9, 9]}]}
    assert diff(cli, after) == SAME
    Path("deep").mkdir()
    fxloom.load("b.json").save("deep/saved.json")
    assert cli("diff", "a.json", "deep/saved.json")[1] == SAME


def test_nodes_wires_values_and_the_canvas_are_listed(cli):
    after = base(
        {"fps": 24},
        paint=None,
        negative=node("invert", value=wire("source")),
        soft=node("blur", image=wire("negative"), sigma={"keys": [[0, 1]]}) | {"muted": True},
        blend=node("mix", a=wire("soft"), b="#00ff00"),
    )
    assert diff(cli, after | {"palettes": {"Winter": {"paint": "#fff"}}}).splitlines() == [
        '~ blend.b: wire from paint -> "#00ff00"',
        "+ negative (invert)",
        "+ negative.value: wire from source",
        "- paint (parameter)",
        '- paint.kind: "color"',
        '- paint.value: "#f00"',
        "~ soft muted: nothing -> true",
        "~ soft.image: wire from source -> wire from negative",
        '~ soft.sigma: 2 -> {"keys": [[0, 1]]}',
        '~ canvas.fps: "auto" -> 24',
        '~ palettes.Winter.paint: nothing -> "#fff"',
    ]


def test_a_renamed_node_is_one_change_and_its_wires_are_none(cli):
    after = json.loads(json.dumps(base()).replace('"soft"', '"haze"').replace('"source"', '"art"'))
    assert diff(cli, after) == "~ soft is now called haze\n~ source is now called art\n"


def test_json_gives_the_values_and_a_name_cannot_drive_the_terminal(cli):
    after = base(soft=node("blur", image=wire("source"), sigma=True), **{"\x1b[2J\n": node("mystery", a=1)})
    assert diff(cli, after).splitlines()[0] == "+ \\x1b[2J\\n (mystery)"
    change = {"change": "changed", "node": "soft", "input": "sigma", "key": None, "before": 2, "after": True}
    assert json.loads(diff(cli, after, "--json"))[-1] == change


def test_the_picture_has_before_after_and_where_they_differ_also_for_a_copy_out_of_git(cli):
    def half(color):
        return base(
            uv=node("uv"),
            x=node("split", value=wire("uv")),
            right=node("round", value=wire("x.x")),
            blend=node("mix", a=wire("source"), b=color, t=wire("right")),
        )

    paint("art/a.png", "blue", (8, 8))
    old, new = write(Path("tmp/old.json"), half("#ff0000")), write(Path("new.json"), half("#00ff00"))
    assert cli("diff", old, new, "-o", "change.png") == (0, '~ blend.b: "#ff0000" -> "#00ff00"\n', "")
    picture = pixels("change.png")
    row = picture[len(picture) // 2, (np.arange(6) * 2 + 1) * picture.shape[1] // 12, :3].tolist()
    assert row[:4] == [[0, 0, 255], [255, 0, 0], [0, 0, 255], [0, 255, 0]]
    assert (max(row[4]) < 30, row[5][0]) == (True, 255)


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        ("a.json", 2, "name two graphs"),
        ("a.json c.json", 1, "there is no graph file c.json"),
        ("a.json b.json --time 1", 2, "add -o PATH"),
        ("a.json b.json -o a.exr", 2, "8-bit"),
        ("a.json b.json -o a.gif", 2, "8-bit picture format"),
        ("a.json b.json -o art/a.png", 2, "would overwrite an input"),
    ],
)
def test_a_wrong_call(arguments, code, message, cli):
    diff(cli, base())
    found, _, errors = cli("diff", *arguments.split())
    assert (found, message in errors) == (code, True)
