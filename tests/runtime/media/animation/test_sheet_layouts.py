"""Sheets that are trimmed, packed, or have a row for each value of a parameter."""

import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import fxloom
from fxloom._media.read import read_picture
from fxloom._media.sheet import Box, PackedSheet
from graphing import graph, node, wire, write

CANVAS = {"size": [40, 30], "fps": 4, "duration": 1}


@pytest.fixture
def growing(tmp_path):
    """In frame n, a box of 3n by 2n pixels at (5 + 10 × side, 7). Its `shadow` is 4 pixels lower."""

    def box(top):
        inside = f"0 < pixel.x - 5 - 10 * side < time * 12 && 0 < pixel.y - {top} < time * 8"
        return node("expression", formula=inside, side=wire("side"))

    nodes = {
        "side": node("parameter", kind="choice", value="left", options=["left", "right"]),
        "tint": node("parameter", kind="color", value="#ff8800"),
        "box": box(7),
        "lower": box(11),
        "body": node("set_alpha", color=wire("tint"), alpha=wire("box")),
        "dark": node("set_alpha", color="#000000", alpha=wire("lower")),
        "place": node("uv"),
        "image": node("output", value=wire("body")),
        "shadow": node("output", value=wire("dark")),
        "data": node("output", value=wire("place")),
    }
    return write(tmp_path / "growing.json", graph(CANVAS, **nodes))


def atlas_of(name):
    return json.loads(Path(f"{name}.json").read_text())


def boxes(name, key):
    return [tuple(frame[key].values()) for frame in atlas_of(name)["frames"]]


def unpacked(name):
    """The frames as an importer of TexturePacker's format puts them together."""
    with Image.open(f"{name}.png") as sheet:
        for frame in atlas_of(name)["frames"]:
            (x, y, w, h), offset = frame["frame"].values(), frame["spriteSourceSize"]
            whole = Image.new("RGBA", tuple(frame["sourceSize"].values()))
            whole.paste(sheet.crop((x, y, x + w, y + h)), (offset["x"], offset["y"]))
            yield np.array(whole)


def visible(pixels):
    return np.where(pixels[..., 3:] > 0, pixels, 0)


def test_trimming_keeps_equal_cells_that_hold_every_frame_and_a_clear_pixel_more(cli, growing):
    assert cli("render", growing, "--sheet", 2, "--trim", "-o", "s.png") == (0, "", "")
    assert boxes("s", "spriteSourceSize") == [(4, 6, 11, 8)] * 4
    assert boxes("s", "frame") == [(0, 0, 11, 8), (11, 0, 11, 8), (0, 8, 11, 8), (11, 8, 11, 8)]
    assert all(frame["trimmed"] for frame in atlas_of("s")["frames"])


def test_packing_trims_each_frame_by_itself_and_keeps_an_empty_one(cli, growing):
    cli("render", growing, "--pack", "-o", "s.png")
    assert boxes("s", "spriteSourceSize") == [(0, 0, 1, 1), (4, 6, 5, 4), (4, 6, 8, 6), (4, 6, 11, 8)]
    assert "columns" not in atlas_of("s")["meta"]


@pytest.mark.parametrize("layout", ["--sheet 3 --trim", "--pack", "--pack --gutter 2 --motion-vectors"])
def test_an_importer_and_our_reader_get_the_frames_back(layout, cli, growing):
    cli("render", growing, *layout.split(), "-o", "s.png")
    expected, clip = np.array(list(fxloom.load(growing).frames())), read_picture(Path("s.json"), "auto").clip
    assert np.array_equal(visible(np.array(list(unpacked("s")))), visible(expected))
    assert np.array_equal(visible(np.array([clip.frame(n).pixels for n in range(4)])), visible(expected))


@pytest.mark.parametrize("command", ["render", "batch"])
def test_outputs_that_are_written_together_share_a_layout_with_room_for_each(command, cli, growing):
    assert cli(command, growing, "--pack", "--premultiply", "-o", "s_{output}.png")[0] == 0
    assert [atlas_of(name)["meta"]["premultiplied"] for name in ("s_image", "s_data")] == [True, False]
    assert boxes("s_image", "frame") == boxes("s_shadow", "frame") == boxes("s_data", "frame")
    assert boxes("s_data", "spriteSourceSize")[3] == (4, 6, 11, 12)
    expected = fxloom.load(growing).render(output="data", frame=3)
    assert np.array_equal(list(unpacked("s_data"))[3][6:18, 4:15], expected[6:18, 4:15])


def test_data_alone_is_trimmed_as_the_default_output_is(cli, growing):
    cli("render", growing, "--pack", "-o", "a.png")
    cli("render", growing, "--pack", "--output", "data", "-o", "b.png")
    assert boxes("a", "frame") == boxes("b", "frame")


def test_packed_cells_do_not_overlap_and_waste_little():
    sizes = np.random.default_rng(1).integers(20, 90, (200, 2)).tolist()
    sheet = PackedSheet([Box(0, 0, *size) for size in sizes], 1)
    used = np.zeros(sheet.size[::-1], int)
    for index in range(200):
        sheet.cell(index).cut_from(used)[:] += 1
    assert (used.max(), used.sum()) == (1, sum((w + 2) * (h + 2) for w, h in sizes))
    assert used.mean() > 0.9
    assert sheet.size[0] % 4 == sheet.size[1] % 4 == 0


def test_rows_vary_parameters_and_are_tagged(cli, growing):
    cli("render", growing, "--rows", "tint=#ff0000,#00ff00", "--rows", "side", "-o", "s.png")
    tags = [(tag["name"], tag["from"], tag["to"]) for tag in atlas_of("s")["meta"]["frameTags"]]
    assert tags == [
        ("ff0000_left", 0, 3),
        ("ff0000_right", 4, 7),
        ("00ff00_left", 8, 11),
        ("00ff00_right", 12, 15),
    ]
    assert atlas_of("s")["frames"][6]["filename"] == "s_ff0000_right_0002"
    assert boxes("s", "frame") == [(40 * column, 30 * row, 40, 30) for row in range(4) for column in range(4)]
    expected = fxloom.load(growing).render(tint="#00ff00", side="right", frame=2)
    assert np.array_equal(visible(list(unpacked("s"))[14]), visible(expected))


def test_each_row_lasts_its_own_loop_time_and_starts_a_new_line(cli, tmp_path):
    nodes = {
        "length": node("parameter", kind="float", value=1),
        "image": node("output", value="#ffffff"),
        "loop_time": node("output", value=wire("length")),
    }
    looping = write(tmp_path / "looping.json", graph({"size": [1, 1], "fps": 4}, **nodes))
    cli("render", looping, "--rows", "length=0.74,0,0.5", "--sheet", 2, "-o", "{output}.png")
    assert [box[:2] for box in boxes("image", "frame")] == [(0, 0), (1, 0), (0, 1), (0, 2), (0, 3), (1, 3)]
    assert not Path("loop_time.png").exists()


def test_rows_share_the_largest_padding(cli):
    source = np.full((6, 6, 4), 255, np.uint8)
    source[0, 0] = 0
    fxloom.load("outline").write("s.png", source=source, rows={"width": [1, 5]}, frame=0)
    thin, thick = ((frame[..., 3] > 128).any(axis=0).sum() for frame in unpacked("s"))
    assert (thin, thick) == (8, 16)


@pytest.mark.parametrize("layout", ["--rows side --trim", "--rows side --pack --motion-vectors"])
def test_an_atlas_is_moved_aside_only_if_it_was_edited(layout, cli, growing):
    for _ in range(2):
        assert cli("render", growing, *layout.split(), "-o", "s.png") == (0, "", "")
    Path("s.json").write_text(Path("s.json").read_text().replace('"name": "left"', '"name": "walk"'))
    assert "s.json.edited" in cli("render", growing, *layout.split(), "-o", "s.png")[2]


def test_python_writes_what_the_command_line_does(cli, growing):
    cli(
        "render",
        growing,
        "--set",
        "tint=#102030",
        "--rows",
        "side",
        "--pack",
        "--frames",
        "1-2",
        "-o",
        "a.png",
    )
    files = fxloom.load(growing).write("b.png", tint="#102030", rows="side", pack=True, frames=(1, 2))
    assert files == [Path("b.png"), Path("b.json")]
    assert Path("a.png").read_bytes() == Path("b.png").read_bytes()


@pytest.mark.parametrize(
    "options", [{"sheet": "8"}, {"frames": 3}, {"rows": ["side"]}, {"dtype": "uint8"}], ids=str
)
def test_python_refuses_an_option_of_the_wrong_type(options, growing):
    with pytest.raises(fxloom.UsageError, match=next(iter(options))):
        fxloom.load(growing).write("s.png", **options)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--trim", "--trim is for sprite sheets"),
        ("--motion-vectors", "--motion-vectors is for sprite sheets"),
        ("--pack --sheet 2", "only one of --sheet and --pack"),
        ("--rows sid", "did you mean 'side'"),
        ("--rows tint", "needs the values of 'tint'"),
        ("--rows side=left,up", "is not an option"),
        ("--rows side --rows side", "twice"),
        ("--rows side=" + "left," * 1025, "1,025 rows; the limit is 1,024"),
        ("--pack --size 4000x4000 --frames 0-999", "before they are trimmed"),
    ],
    ids=lambda text: text[:30],
)
def test_a_wrong_layout_is_refused_and_writes_nothing(options, message, cli, growing):
    code, _, errors = cli("render", growing, *options.split(), "-o", "s.png")
    assert code
    assert message in errors
    assert not list(Path().glob("s.*"))
