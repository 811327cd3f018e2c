"""`fxloom test`."""

import json
from pathlib import Path

import pytest
from PIL import Image

from folders import contents, paint, pixels
from graphing import graph, node, wire, write


def flat(name, color, size=(4, 4)):
    return write(
        Path(f"fx/{name}.json"), graph({"size": size}, paint=node("parameter", kind="color", value=color))
    )


def statuses(cli, *arguments):
    code, printed, _ = cli("test", *arguments, "--json")
    found = {shot["name"]: shot["status"] for shot in json.loads(printed)["shots"]}
    assert code == ("failed" in found.values())
    return found


def test_a_graph_fails_until_it_is_approved_and_again_when_its_picture_changes(cli):
    flat("a", "#102030"), flat("b", "#405060")
    write(Path("fx/walk.json"), {"format": "fxloom-take"})
    assert statuses(cli, "fx") == {"a": "failed", "b": "failed"}
    assert statuses(cli, "fx", "--update") == {"a": "updated", "b": "updated"}
    approved = contents("fx/approved")
    assert (list(approved), pixels("fx/approved/a.png")[0, 0].tolist()) == (
        ["a.png", "b.png"],
        [16, 32, 48, 255],
    )
    flat("a", "#102033"), flat("b", "#405064")
    assert cli("test", "fx")[:2] == (
        1,
        "passed  a\n"
        "failed  b: 100 % of its pixels differ, by up to 4 of 255; see fx/approved/b.diff.png\n"
        "1 failed, 1 passed; --update approves them as they are now\n",
    )
    shown = {tuple(color) for color in pixels("fx/approved/b.diff.png")[100, :, :3].tolist()}
    assert {(64, 80, 96), (64, 80, 100), (255, 8, 40)} <= shown
    assert statuses(cli, "fx", "--update") == {"a": "passed", "b": "updated"}
    assert (list(contents("fx/approved")), contents("fx/approved")["a.png"]) == (
        list(approved),
        approved["a.png"],
    )


@pytest.mark.parametrize(("strays", "status"), [(2, "passed"), (3, "failed")])
def test_two_pixels_in_a_thousand_may_stray(strays, status, cli):
    flat("a", "#000000", (100, 10))
    picture = Image.new("RGBA", (100, 10), "black")
    picture.paste("white", (0, 0, strays, 1))
    Path("fx/approved").mkdir()
    picture.save("fx/approved/a.png")
    assert statuses(cli, "fx") == {"a": status}
    write(Path("fx/approved/shots.json"), {"*": {"strays": 0}})
    assert statuses(cli, "fx") == {"a": "failed"}


def test_colour_that_alpha_hides_does_not_count_and_a_size_does(cli):
    flat("hidden", "#ff000000"), flat("larger", "#ff0000")
    paint("gold/hidden.png", (0, 255, 0, 0), (4, 4))
    paint("gold/larger.png", "red", (4, 3))
    code, printed, _ = cli("test", "fx", "--approved", "gold", "-o", "differences")
    assert (code, list(contents("differences"))) == (1, ["larger.diff.png"])
    assert "it is 4x4, and its approved picture is 4x3" in printed


def test_a_broken_graph_fails_alone_and_keeps_its_approved_picture(cli):
    flat("a", "#fff"), flat("b", "#fff")
    statuses(cli, "fx", "--update")
    Path("fx/a.json").write_text("<<<<<<<")
    Path("fx/approved/b.png").write_text("version https://git-lfs")
    paint("fx/approved/old.png", "red")
    _, printed, errors = cli("test", "fx")
    assert ("broken JSON" in printed, "git lfs pull" in printed, "old.png: no graph" in errors) == (True,) * 3
    assert statuses(cli, "fx", "--update") == {"a": "failed", "b": "updated"}
    assert list(contents("fx/approved")) == ["a.png", "b.png", "old.png"]


def test_shots_add_moments_and_values_and_inherit_from_their_graph(cli, clock, tint):
    paint("art/a.png", "white", (4, 4))
    write(Path("helper.json"), graph(it=node("point_light_2d"), image=node("output", value=wire("it"))))
    shots = {
        "*": {"scale": 2},
        "helper": None,
        "late": {"graph": "clock", "time": 1.5, "size": [3, 1]},
        "tint": {"set": {"source": "../art/a.png"}, "scale": 0.5},
        "blue": {"graph": "tint", "set": {"color": "#0000ff"}},
    }
    write(Path("approved/shots.json"), shots)
    assert list(statuses(cli, "--update")) == ["clock", "late", "blue", "tint"]
    assert pixels("approved/late.png").tolist() == [[[15, 15, 15, 255]] * 6] * 2
    assert pixels("approved/blue.png").tolist() == [[[0, 0, 255, 255]] * 2] * 2
    assert statuses(cli, "clock.json") == {"clock": "passed", "late": "passed"}


@pytest.mark.parametrize(
    ("shots", "message"),
    [
        ({"a": {"tiem": 1}}, "did you mean 'time'?"),
        ({"a": {"time": -1}}, "must be a number from 0 up"),
        ({"a": {"size": [0, 1]}}, "whole pixels"),
        ({"gone": {}}, "not a graph in the folder"),
        ({"../up": {"graph": "a"}}, "needs a name that its picture can have"),
        ({"a": 1}, "must be an object"),
        ([], "must be a JSON object"),
        ({"a": None}, "there is no graph to test"),
    ],
)
def test_wrong_shots_are_refused_before_any_picture_is_written(shots, message, cli, tmp_path):
    flat("a", "#fff")
    write(Path("fx/approved/shots.json"), shots)
    code, _, errors = cli("test", "fx", "--update")
    assert (code, message in errors, list(tmp_path.rglob("*.png"))) == (1, True, [])


def test_the_graphs_own_folder_cannot_hold_the_approved_pictures(cli):
    flat("hero", "#fff")
    paint("fx/hero.png", "red")
    assert cli("test", "fx", "--approved", "fx", "--update")[0] == 2
    assert pixels("fx/hero.png")[0, 0].tolist() == [255, 0, 0, 255]


def test_update_never_replaces_a_picture_that_the_shot_reads(cli):
    paint("fx/approved/hero.png", "red")
    nodes = {"source": node("parameter", kind="image"), "dim": node("multiply", a=wire("source"), b=0.5)}
    write(Path("fx/dim.json"), graph({"size": [4, 4]}, **nodes))
    write(Path("fx/approved/shots.json"), {"hero": {"graph": "dim", "set": {"source": "hero.png"}}})
    assert statuses(cli, "fx", "--update") == {"dim": "updated", "hero": "failed"}
    assert pixels("fx/approved/hero.png")[0, 0].tolist() == [255, 0, 0, 255]
