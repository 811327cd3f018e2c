"""`fxloom batch` in one process."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

from folders import contents, paint, pixels
from graphing import count, graph, node, wire, write

EACH = "--each", "source=sprites/*.png"
OUT = "-o", "out/{stem}.png"


@pytest.fixture
def masked(tmp_path):
    """Its red is the source's, and its green the mask's."""
    nodes = {name: node("parameter", kind="image") for name in ("source", "mask")}
    return write(tmp_path / "masked.json", graph(**nodes, sum=node("add", a=wire("source"), b=wire("mask"))))


def written(cli, *arguments):
    code, printed, errors = cli("batch", *arguments, "--json")
    assert (code, errors) == (0, "")
    return [Path(file).name for file in json.loads(printed)["files"]]


def test_sprites_of_mixed_sizes_are_compiled_once_and_come_out_as_render_gives_them(cli, tint):
    before = count("programs_compiled")
    assert cli("batch", tint, *EACH, "--set", "color=#ff8040", *OUT) == (0, "3 files written\n", "")
    assert count("programs_compiled") - before <= 1
    for name in ("ant", "bee", "cat"):
        cli(
            "render",
            tint,
            "--set",
            f"source=sprites/{name}.png",
            "--set",
            "color=#ff8040",
            "-o",
            f"one/{name}.png",
        )
    assert contents("out") == contents("one")
    assert pixels("out/cat.png").shape == (21, 5, 4)


def test_a_graph_is_traced_once_for_all_files_and_rows(cli, tint, own_nodes):
    from fxloom.node import Color
    from fxloom.node import node as define

    calls = []

    @define("Test")
    def spy(color: Color) -> Color:
        calls.append(1)
        return color

    content = json.loads(tint.read_text())
    content["nodes"] |= {"spy": node("spy", color=wire("scaled")), "image": node("output", value=wire("spy"))}
    Path("rows.csv").write_text("gain\n0.5\n0.25\n")
    assert (
        len(written(cli, write(tint, content), *EACH, "--table", "rows.csv", "-o", "{gain}/{stem}.png")) == 6
    )
    assert len(calls) == 1


@pytest.mark.parametrize(
    ("source", "mask"),
    [
        ("sprites/{}.png", "masks/{}.tga"),
        ("art/{}.png", "art/{}_mask.png"),
        ("art/{}_color.png", "art/mask_{}.png"),
        ("sprites [old]/{}.png", "masks/{}_mask.png"),
    ],
)
def test_a_sprite_finds_its_mask(source, mask, cli, masked):
    for level, name in enumerate(("bee", "bee2", "ant"), 1):
        paint(source.format(name), (10 * level, 0, 0))
        paint(mask.format(name), (0, 20 * level, 0))
    globs = "--each", f"source={source.format('*')}", "--each", f"mask={mask.format('*')}"
    assert len(written(cli, masked, *globs, *OUT)) == 3
    for level, name in enumerate(("bee", "bee2", "ant"), 1):
        assert pixels(f"out/{Path(source.format(name)).name}")[0, 0].tolist() == [
            10 * level,
            20 * level,
            0,
            255,
        ]


def test_dir_mirrors_the_tree_and_a_mask_is_never_taken_from_another_branch(cli, masked):
    for level, folder in enumerate(("", "elf", "orc/big", "troll"), 1):
        paint(Path("sprites", folder, "idle.png"), (level, 0, 0))
        paint(Path("masks", folder.replace("troll", "imp"), "idle.png"), (0, level, 0))
    globs = "--each", "source=sprites/**/*.png", "--each", "mask=masks/**/*.png"
    code, printed, errors = cli("batch", masked, *globs, "-o", "out/{dir}/{stem}.png")
    assert (code, printed) == (1, "3 files written, 1 failed\n")
    assert {name: pixels(f"out/{name}")[0, 0, :2].tolist() for name in contents("out")} == {
        "idle.png": [1, 1],
        "elf/idle.png": [2, 2],
        "orc/big/idle.png": [3, 3],
    }
    assert "error: sprites/troll/idle.png has no mask" in errors
    assert "notice: no source goes with masks/imp/idle.png" in errors


def test_a_pattern_that_begins_with_dir_writes_beside_each_input(cli, tint):
    written(cli, tint, *EACH, "-o", "{dir}/{stem}_dyed.tga")
    assert {"ant_dyed.tga", "ant.png"} <= set(contents("sprites"))


def test_it_goes_on_past_a_bad_file_and_lists_the_failures_at_the_end(cli, tint):
    Path("sprites/bad.png").write_text("not a picture")
    Path("sprites/._ant.png").write_text("left by macOS")
    Path("sprites/folder.png").mkdir()
    code, printed, errors = cli("batch", tint, *EACH, *OUT)
    assert (code, printed) == (1, "3 files written, 1 failed\n")
    assert list(contents("out")) == ["ant.png", "bee.png", "cat.png"]
    (line,) = errors.splitlines()
    assert line.startswith("fxloom: error: sprites/bad.png: ") and "not a picture" in line
    (failure,) = json.loads(cli("batch", tint, *EACH, *OUT, "--json")[1])["failures"]
    assert (failure["job"], failure["files"], failure["node"]) == (
        "sprites/bad.png",
        ["out/bad.png"],
        "source",
    )


def test_a_fault_that_every_job_has_is_told_once(cli, masked, tint):
    code, _, errors = cli("batch", masked, *EACH, "--set", "mask=gone.png", *OUT)
    assert (code, len(errors.splitlines())) == (1, 1)


def test_a_dry_run_lists_the_work_and_writes_nothing(cli, tint, tmp_path):
    Path("rows.csv").write_text("name,gain\ndim,0.5\n")
    before = contents(tmp_path)
    code, printed, _ = cli(
        "batch", tint, *EACH, "--table", "rows.csv", "-o", "o/{name}_{stem}.png", "--dry-run"
    )
    assert (code, printed.splitlines()[0]) == (0, "sprites/ant.png with line 2 of rows.csv -> o/dim_ant.png")
    assert printed.splitlines()[3:] == ["3 files to write"]
    assert (contents(tmp_path), contents(os.environ["XDG_CACHE_HOME"])) == (before, {})


@pytest.mark.parametrize("name", ["a##b", "{stem}", "#", "$(x) é", "[red]x\x1b[31m"])
@pytest.mark.parametrize("ending", ["", "#", "_##"])
def test_a_file_s_name_stays_text_in_the_output(name, ending, cli, tint):
    paint(f"odd/{name}.png", "red")
    arguments = "batch", tint, "--each", "source=odd/*", "-o", f"out/{{stem}}{ending}.png", "--frame", 3
    assert "\x1b" not in cli(*arguments, "--dry-run")[1]
    assert cli(*arguments)[0] == 0
    assert list(contents("out")) == [f"{name}{ending.replace('##', '03')}.png"]


def test_the_options_of_render_hold_for_each_job(cli, tint):
    options = "--sheet", 2, "--frames", "0-3", "--scale", 2
    assert written(cli, tint, "--each", "source=sprites/ant.png", *OUT, *options) == ["ant.json", "ant.png"]
    assert pixels("out/ant.png").shape == (28, 36, 4)


def test_frames_come_in_stretches_unless_the_graph_has_state(cli, clock):
    assert cli("batch", clock, "-o", "out/##.png", "--dry-run")[1].splitlines() == [
        "out/00.png ... out/07.png",
        "out/08.png ... out/15.png",
        "out/16.png ... out/19.png",
        "20 files to write",
    ]
    written(cli, clock, "-o", "out/##.png", "--frames", "3-19")
    assert [pixels(f"out/{name}")[0, 0, 0] for name in contents("out")] == list(range(3, 20))
    counter = write(
        clock, graph(kept=node("delay", value=wire("more")), more=node("add", a=wire("kept"), b=1))
    )
    assert cli("batch", counter, "-o", "s/##.png", "--dry-run")[1].startswith("s/00.png ... s/59.png\n")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--each source=sprites/*.jpg -o out/{stem}.png", "matches no file; the files in"),
        ("--each source=sprits/*.png -o out/{stem}.png", "did you mean 'sprites'?"),
        ("--each source=sprites -o out/{stem}.png", "write sprites/*.png"),
        ("--each source= -o out/{stem}.png", "matches no file"),
        ("--each sorce=sprites/*.png -o out/{stem}.png", "did you mean 'source'?"),
        ("--each gain=sprites/*.png -o out/{stem}.png", "'gain' is a float"),
        ("--each sprites/*.png -o out/{stem}.png", "--each takes NAME=GLOB"),
        ("--each source=sprites/*.png -o out/all.png", "ant.png and sprites/bee.png would both be written"),
        ("--each source=sprites/*.png -o out/{stem}/../all.png", "would both be written"),
        ("--each source=sprites/*.png -o sprites/{stem}.png", "would overwrite an input"),
        ("--each source=sprites/*.png -o linked/{stem}.png", "would overwrite an input"),
        ("--set source=sprites/ant.png -o sprites/ant.png", "would overwrite an input"),
        ("--set source=frames/f_##.png -o frames/f_01.png", "would overwrite an input"),
        ("--each source=frames/*.json -o frames/f_01.png", "would overwrite an input"),
        ("--each source=dots/.*.png -o out/{stem}/a.png", "outside the output folder"),
        ("--each source=sprites/*.png -o out/{stam}.png", "did you mean 'stem'?"),
        ("--each source=sprites/*.png -o out/{stem.png", "an unmatched {"),
        ("--each source=sprites/*.png -o out/{stem}.pgn", "did you mean '.png'?"),
        ("--each source=sprites/*.png -o out/{stem}.png --output imag", "did you mean 'image'?"),
        ("-o out/{stem}.png", "needs --each"),
        ("-o a.png --workers 0", "--workers must be from 1"),
        ("-o a.png --workers 2 --scheduler x", "not both"),
    ],
)
def test_a_wrong_call_is_refused_before_any_work(arguments, message, cli, tint, tmp_path):
    Path("linked").symlink_to("sprites")
    paint("frames/f_01.png", "red")
    Path("dots").mkdir()
    shutil.copy("frames/f_01.png", "dots/...png")
    write(Path("frames/atlas.json"), {"frames": [], "meta": {"image": "f_01.png"}})
    before = contents(tmp_path)
    code, _, errors = cli("batch", tint, *arguments.split())
    assert (code, len(errors.splitlines()), contents(tmp_path)) == (2, 1, before)
    assert message in errors


def test_a_broken_graph_a_read_only_output_and_files_with_no_partner_at_all_stop_the_batch(cli, tint, masked):
    broken = write(Path("broken.json"), graph(source=node("parameter", kind="image"), it=node("blurr")))
    assert cli("batch", broken, *EACH, *OUT)[::2] == (
        1,
        "fxloom: error: broken.json: node 'it': unknown node type 'blurr'; did you mean 'blur'?\n",
    )
    paint("out/cat.png", "red")
    assert "--set mask=FILE" in cli("batch", masked, *EACH, "--each", "mask=*.json", *OUT)[2]
    Path("out/cat.png").chmod(0o444)
    assert "read-only" in cli("batch", tint, *EACH, *OUT)[2]
    assert list(contents("out")) == ["cat.png"]


@pytest.mark.parametrize("option", ["--workers=2", "--scheduler=none://"])
def test_without_dask_a_cluster_says_how_to_install_it(option, cli, tint, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    code, _, errors = cli("batch", tint, *EACH, *OUT, option)
    assert (code, "pip install distributed" in errors) == (2, True)


def test_resume_does_only_what_is_missing_or_has_changed(cli, tint):
    Path("outer").mkdir()
    inner = {"graph": "../tint.json", "source": wire("source")}
    outer = write(
        Path("outer/a.json"), graph(source=node("parameter", kind="image"), it=node("group", **inner))
    )
    call, every = (outer, *EACH, *OUT), ["ant.png", "bee.png", "cat.png"]
    assert written(cli, *call) == every
    assert cli("batch", *call, "--resume")[1] == "0 files written, 3 already done\n"
    Path("out/ant.png").unlink()
    paint("sprites/bee.png", "blue")
    paint("sprites/asp.png", "red")
    assert written(cli, *call, "--resume") == ["ant.png", "asp.png", "bee.png"]
    Path("sprites/asp.png").unlink()
    Path("out/cat.png").write_bytes(b"")
    assert written(cli, *call, "--resume") == ["cat.png"]
    assert written(cli, *call, "--resume", "--set", "it.gain=0.5") == every
    assert written(cli, *call, "--resume") == every
    tint.write_text(tint.read_text().replace("#ffffff", "#ff0"))
    assert written(cli, *call, "--resume") == every
    assert written(cli, *call) == every


def test_with_no_room_for_a_journal_the_batch_still_runs(cli, tint, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tint))
    code, printed, errors = cli("batch", tint, *EACH, *OUT)
    assert (code, printed, errors.count("--resume will do this work again")) == (0, "3 files written\n", 1)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_batch_leaves_whole_pictures_and_resumes(stop, cli, tint):
    for number in range(150):
        paint(f"many/{number}.png", (number, 0, 0))
    call = str(tint), "--each", "source=many/*.png", *OUT
    with subprocess.Popen(
        [sys.executable, "-m", "fxloom", "batch", *call], stderr=subprocess.PIPE
    ) as process:
        while not Path("out/10.png").exists() and process.poll() is None:
            time.sleep(0.002)
        process.send_signal(stop)
        errors = process.communicate()[1].decode()
    if stop == signal.SIGINT:
        assert (process.returncode, "--resume to continue" in errors, list(Path("out").glob(".*"))) == (
            130,
            True,
            [],
        )
    first = {path: path.stat().st_mtime_ns for path in Path("out").glob("?.png")}
    assert 0 < len(written(cli, *call, "--resume")) <= 140
    assert {path: path.stat().st_mtime_ns for path in first} == first
    assert np.array_equal([pixels(f"out/{n}.png")[0, 0, 0] for n in range(150)], range(150))


@pytest.mark.parametrize("out", ["{dir}/{stem}_lit.png", "sprites/out/{dir}/{stem}.png"])
def test_a_batch_whose_glob_reaches_its_own_outputs_resumes_and_runs_again(out, cli, tint):
    call = "batch", tint, "--each", "source=sprites/**/*.png", "-o", out
    files = json.loads(cli(*call, "--json")[1])["files"]
    Path(files[0]).unlink()
    assert cli(*call, "--resume") == (0, "1 file written, 2 already done\n", "")
    for gain in (0.5, 2):
        assert cli(*call, "--set", f"gain={gain}") == (0, "3 files written\n", "")
    paint(files[1], "red")  # Now it is someone's own work.
    assert f"the output {files[1]} would overwrite an input" in cli(*call)[2]
