"""The gallery's particle graphs, as the sprite sheets that a game would use."""

import json

import numpy as np
import pytest
from PIL import Image

import fxloom
from fxloom._cli import main

COLUMNS = 6


def sheet(folder, name, *options):
    """The sheet's pixels from 0 to 1, and its frames."""
    path = folder / "sheet.png"
    call = ["render", name, "--scale", "0.25", "--fps", "15", "--sheet", str(COLUMNS), "-o", str(path)]
    assert main([*call, *options]) == 0
    with Image.open(path) as file:
        pixels = np.array(file) / 255
    boxes = [each["frame"] for each in json.loads(path.with_suffix(".json").read_text())["frames"]]
    return pixels, np.array([pixels[b["y"] : b["y"] + b["h"], b["x"] : b["x"] + b["w"]] for b in boxes])


@pytest.fixture(scope="module", params=["fire", "sparks"])
def plain(request, tmp_path_factory):
    return sheet(tmp_path_factory.mktemp(request.param), request.param)


def over(pixels, background):
    return pixels[..., :3] * pixels[..., 3:] + background * (1 - pixels[..., 3:])


def changes(frames):
    """From each frame to the next, and last from the last to the first."""
    seen = over(frames, 0)
    return np.abs(np.roll(seen, -1, axis=0) - seen).mean(axis=(1, 2, 3))


def assert_loops(frames):
    *within, seam = changes(frames)
    assert 0.7 < seam / np.mean([within[0], within[-1]]) < 1.3


def test_a_sheet_loops_with_no_options(plain):
    assert_loops(plain[1])


def test_a_fire_sheet_of_another_length_pops_unless_it_is_blended(tmp_path):
    cut = ["--preroll", "0.5", "--frames", "0-19"]
    *within, seam = changes(sheet(tmp_path, "fire", *cut)[1])
    assert seam > 1.3 * np.median(within)
    assert_loops(sheet(tmp_path, "fire", *cut, "--loop-blend", "6")[1])


@pytest.mark.parametrize("name", ["fire", "sparks"])
def test_the_frame_after_the_last_is_the_first(name):
    made = fxloom.load(name)
    first, again = (over(made.render(time=time, scale=0.25) / 255, 0.5) for time in (0, 2))
    assert np.abs(first - again).max() <= 2 / 255


def test_every_frame_is_alive_and_clear_at_its_edges(plain):
    alpha = plain[1][..., 3]
    assert alpha.mean(axis=(1, 2)).min() > max(0.5 * alpha.mean(), 0.01)
    assert max(alpha[:, [0, -1]].max(), alpha[:, :, [0, -1]].max()) <= 2 / 255


def halved(pixels):
    """A mip level, or a bilinear read between four pixels."""
    return (pixels[:-1, :-1] + pixels[1:, :-1] + pixels[:-1, 1:] + pixels[1:, 1:]) / 4


def test_filtering_a_fire_sheet_leaves_no_fringe_over_black_or_white(tmp_path):
    pixels, _ = sheet(tmp_path, "fire")
    filtered = halved(pixels)
    visible = filtered[..., 3] > 0
    rim = visible & (halved(1.0 * (pixels[..., 3] == 0)) > 0)
    assert rim.sum() > 1000
    for background in (0, 1):
        # A game filters the straight colours and then blends. Filtering the finished picture has no fringe.
        error = np.abs(over(filtered, background) - halved(over(pixels, background)))[rim]
        assert error.mean() < 0.5 / 255
        assert np.quantile(error, 0.99) < 3 / 255
    # One black pixel among the four would leave at most 0.75 of the red.
    red, green, blue = filtered[visible][:, :3].T
    assert red.min() > 0.8
    assert (red >= green - 0.01).all()
    assert (green >= blue - 0.01).all()
