"""Sprite sheets, their atlases, and the options that make a loop."""

import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

import ffmpeg
from fxloom._media.bleed import bleed_colors
from fxloom._media.read import read_picture
from graphing import graph, node, sprite, to_encoded, wire, write

DISC = "distance(uv, vec2(0.4 + time / 5.0, 0.5)) < 0.3 ? vec4(1, 0.6, 0.2, 1) : vec4(0)"


def pixels(path):
    with Image.open(path) as image:
        return np.array(image)


@pytest.fixture
def counter(tmp_path):
    """Grey level n at step n. A frame is six steps."""
    nodes = {
        "next": node("add", a=wire("steps"), b=1),
        "steps": node("delay", value=wire("next")),
        "grey": node("divide", a=wire("steps"), b=255),
    }
    return write(tmp_path / "counter.json", graph({"size": [2, 2], "fps": 10, "duration": 1}, **nodes))


@pytest.mark.parametrize("gutter", [0, 3])
def test_the_atlas_says_where_each_frame_is(gutter, cli, shaded):
    effect = shaded("vec4(uv, time, 1)", size=[7, 5], fps=30)
    cli("render", effect, "--frames", "2-8", "-o", "##.png")
    assert cli("render", effect, "--frames", "2-8", "--sheet", 3, "--gutter", gutter, "-o", "s.png") == (
        0,
        "",
        "",
    )
    sheet, atlas = pixels("s.png"), json.loads(Path("s.json").read_text())
    width, height = 7 + 2 * gutter, 5 + 2 * gutter
    assert sheet.shape == (3 * height, 3 * width, 4)
    assert (atlas["meta"]["image"], atlas["meta"]["size"]) == ("s.png", {"w": 3 * width, "h": 3 * height})
    assert [frame["duration"] for frame in atlas["frames"]] == [33, 34, 33, 33, 34, 33, 33]
    for index, frame in enumerate(atlas["frames"]):
        left, top = index % 3 * width, index // 3 * height
        assert frame["frame"] == {"x": left + gutter, "y": top + gutter, "w": 7, "h": 5}
        rows, columns = (np.clip(np.arange(-gutter, side + gutter), 0, side - 1) for side in (5, 7))
        clamped = pixels(f"{index + 2:02}.png")[rows][:, columns]
        assert np.array_equal(sheet[top : top + height, left : left + width], clamped)
    assert not sheet[2 * height :, width:].any()


def test_an_atlas_never_replaces_a_graph(cli, shaded):
    before = shaded(DISC).read_bytes()
    _, printed, message = cli("render", "effect.json", "--sheet", 4, "-o", "effect.png", "--json")
    assert json.loads(printed)["files"] == ["effect.png", "effect.atlas.json"]
    assert "effect.json is a graph" in message
    assert Path("effect.json").read_bytes() == before


@pytest.mark.parametrize(
    ("old", "kept"),
    [
        ('{"format": "fxloom-take", "version": 1, "events": []}', True),
        ('{"format": "fxloom", "nodes": {},}', True),
        ("[1, 2]", True),
        ('{"frames": [], "meta": {"image": "run.tga"}}', True),
        ('{"frames": [], "meta": {"image": "run.png"}}', False),
        ('{"frames": [], "meta": {"app": "fxloom", "image": "run.tga"}}', False),
        ("", False),
    ],
)
def test_an_atlas_replaces_only_an_earlier_atlas(old, kept, cli, shaded):
    Path("run.json").write_text(old)
    _, printed, message = cli("render", shaded(DISC), "--sheet", 4, "-o", "run.png", "--json")
    assert json.loads(printed)["files"] == ["run.png", "run.atlas.json" if kept else "run.json"]
    assert (Path("run.json").read_text() == old, "is not this sheet's atlas" in message) == (kept, kept)


@pytest.mark.parametrize("backdrop", [0, 255])
@pytest.mark.parametrize(("option", "fringed"), [("", False), ("--premultiply", False), ("--no-bleed", True)])
def test_a_filtered_sheet_has_no_fringe(option, fringed, backdrop, cli, shaded):
    cli("render", shaded(DISC), "--sheet", 4, "--gutter", 2, "-o", "s.png", *option.split())
    for blur in (2, 8):  # Bilinear filtering, and a mip level.
        filtered = ndimage.uniform_filter(pixels("s.png").astype(float), (blur, blur, 1))
        alpha = filtered[..., 3:] / 255
        shown = filtered[..., :3] * (1 if option == "--premultiply" else alpha) + backdrop * (1 - alpha)
        error = np.abs(shown - (np.array([255, 153, 51]) * alpha + backdrop * (1 - alpha))).max()
        assert error > 30 if fringed else error < 1


@pytest.mark.parametrize(
    ("name", "options", "expected", "premultiplied"),
    [
        ("s.png", "", [1, 0.6, 0.2, 0.4], False),
        ("s.png", "--premultiply", [0.4, 0.24, 0.08, 0.4], True),
        ("s.png", "--premultiply --depth 16", [0.4, 0.24, 0.08, 0.4], True),
        ("s.jpg", "--premultiply", [0.4, 0.24, 0.08, 1], True),
        ("s.exr", "", [0.4, 0.4 * 0.3185, 0.4 * 0.0331, 0.4], True),
        ("s.exr", "--premultiply", [0.4, 0.4 * 0.3185, 0.4 * 0.0331, 0.4], True),
    ],
)
def test_colour_is_multiplied_by_alpha_once_and_the_atlas_says_so(
    name, options, expected, premultiplied, cli, shaded
):
    cli("render", shaded("vec4(1, 0.6, 0.2, 0.4)"), "--sheet", 5, "-o", name, *options.split())
    stored = read_picture(Path(name), "data").pixels[9, 9]
    assert stored / (1 if name == "s.exr" else np.iinfo(stored.dtype).max) == pytest.approx(
        expected, abs=0.006
    )
    assert json.loads(Path("s.json").read_text())["meta"]["premultiplied"] is premultiplied


def test_data_in_a_sheet_is_not_bled(cli, tmp_path):
    code = "vec4 packed_data(vec2 uv) { return uv.x < 0.5 ? vec4(1) : vec4(0.2, 0, 0, 0); }"
    data = write(tmp_path / "data.json", graph({"size": [4, 1]}, it=node("glsl", code=code)))
    cli("render", data, "--sheet", 1, "--frame", 0, "-o", "s.png")
    assert pixels("s.png")[0, 2].tolist() == [51, 0, 0, 0]


def test_bleeding_takes_the_nearest_colours_and_changes_nothing_visible():
    before = sprite()
    before[before[..., 3] == 0] = 0
    after, visible = bleed_colors(before), before[..., 3] > 0
    assert np.array_equal(after[visible], before[visible])
    assert np.array_equal(after[..., 3], before[..., 3])
    distance, (rows, columns) = ndimage.distance_transform_edt(~visible, return_indices=True)
    assert np.abs(after.astype(int) - before[rows, columns])[distance < 1.5, :3].max() < 40
    assert (after[..., :3] >= before[visible][:, :3].min(0)).all()


def test_preroll_runs_the_state_before_frame_0(cli, counter):
    cli("render", counter, "--preroll", 2.5, "--frames", "1-3", "-o", "a.apng")
    cli("render", counter, "--preroll", 2.5, "--time", 0.05, "-o", "a.png")
    assert ffmpeg.read("a.apng")[:, 0, 0, 0].tolist() == [156, 162, 168]
    assert pixels("a.png")[0, 0, 0] == 153


def test_a_loop_blend_carries_on_from_the_last_frame_and_leaves_the_rest_alone(cli, counter):
    cli("render", counter, "--preroll", 1, "--loop-blend", 3, "-o", "a.apng")
    blended = [0.75 * 120 + 0.25 * 60, 0.5 * 126 + 0.5 * 66, 0.25 * 132 + 0.75 * 72]
    assert ffmpeg.read("a.apng")[:, 0, 0, 0].tolist() == [*blended, *range(78, 120, 6)]


@pytest.mark.parametrize("name", ["##.png", "##.exr"])
def test_a_loop_blend_mixes_light_and_weighs_it_by_alpha(name, cli, shaded):
    effect = shaded("time < 0.95 ? vec4(1, 0, 0, 1) : vec4(0, 1, 0, uv.x < 0.5 ? 0.0 : 1.0)")
    cli("render", effect, "--loop-blend", 1, "-o", name)
    found = read_picture(Path(name.replace("##", "00")), "auto").pixels[0, [0, -1]]
    expected = np.array([[1, 0, 0, 0.5], [0.5, 0.5, 0, 1]])
    if name == "##.png":
        found, expected[:, :3] = found / 255, to_encoded(expected[:, :3])
    assert found == pytest.approx(expected, abs=0.003)
