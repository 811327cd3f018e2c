"""The commands treat the graph that a repeat names as they do a group's."""

import json
import shutil

import numpy as np
from PIL import Image

import fxloom
from graphing import graph, node, sprite, wire, write
from repeat_cases import CASES


def project(folder, rounds=3):
    body = {**CASES["warp"].body, "stamp": node("texture", file="stamp.png")}
    body["image"] = node("output", value=wire("both"))
    write(folder / "parts" / "body.json", graph(**body, both=node("add", a=wire("it"), b=wire("stamp"))))
    Image.fromarray(sprite(24, 16)).save(folder / "parts" / "stamp.png")
    it = node("repeat", graph="parts/body.json", rounds=rounds)
    return write(folder / f"effect{rounds}.json", graph({"size": [24, 16], "padding": 0}, it=it))


def test_a_pack_takes_the_body_and_its_pictures(cli, tmp_path):
    path = project(tmp_path / "project")
    expected = fxloom.load(path).render()
    assert cli("pack", path, "-o", tmp_path / "packed")[0] == 0
    shutil.rmtree(tmp_path / "project")
    assert np.array_equal(fxloom.load(tmp_path / "packed" / path.name).render(), expected)


def test_info_lists_a_repeated_pass_once_with_all_its_draws(cli, tmp_path):
    passes = json.loads(cli("info", project(tmp_path, 7), "--json")[1])["passes"]
    assert [each["draws"] for each in passes] == [1, 7, 1]


def test_diff_names_a_change_of_rounds(cli, tmp_path):
    assert "rounds" in cli("diff", project(tmp_path, 3), project(tmp_path, 5))[1]


def test_check_finds_too_many_rounds_and_a_missing_body(cli, tmp_path):
    path = project(tmp_path, 5000)
    assert "the limit is 4,096" in "".join(cli("check", path)[1:])
    (tmp_path / "parts" / "body.json").unlink()
    assert "body.json" in "".join(cli("check", path)[1:])


def test_a_repeat_that_feeds_nothing_back_gets_a_notice(cli, tmp_path):
    write(tmp_path / "body.json", graph(flat=node("color")))
    write(
        tmp_path / "many.json",
        graph(it=node("repeat", graph="body.json"), shown=node("output", value=wire("it.image"))),
    )
    assert "nothing is fed back" in "".join(cli("check", "many.json")[1:])
