"""The turntable frames any model, and its rows face the ways that they are named for."""

import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import fxloom
from modelling import Gltf

pytestmark = pytest.mark.filterwarnings("ignore:.*no clips:fxloom.Notice")


@pytest.fixture(scope="module")
def turntable():
    return fxloom.load("turntable")


def card(path, size=1, origin=(0, 0, 0)):
    """A square whose only side faces +z."""
    corners = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, -1, 0], [1, 1, 0], [-1, 1, 0]])
    file = Gltf()
    file.add("nodes", mesh=file.mesh(corners * size + origin))
    return file.save(path)


def test_a_walk_gives_eight_whole_rows_with_matching_normals(turntable, tmp_path):
    turntable.write(tmp_path / "{output}.png", clip="walk", rows="direction", size=(48, 48), fps=4)
    assert sorted(path.name for path in tmp_path.glob("*.png")) == ["image.png", "normal.png"]
    colors, normals = (json.loads(Path(tmp_path, f"{name}.json").read_text()) for name in ("image", "normal"))
    tags = colors["meta"]["frameTags"]
    assert [tag["name"] for tag in tags] == ["S", "SW", "W", "NW", "N", "NE", "E", "SE"]
    assert [each["frame"] for each in colors["frames"]] == [each["frame"] for each in normals["frames"]]
    cells = np.array(Image.open(tmp_path / "image.png"))[..., 3].reshape(8, 48, 3, 48).swapaxes(1, 2)
    assert not cells[:, :, [0, -1]].any() and not cells[..., [0, -1]].any()
    assert cells.any(axis=3).sum(axis=2).min() > 30


@pytest.mark.parametrize(("direction", "x"), [("S", 0), ("SW", -(0.5**0.5)), ("SE", 0.5**0.5)])
def test_normals_are_in_view_space(direction, x, turntable, tmp_path):
    found = turntable.render(
        model=card(tmp_path / "a.glb"), direction=direction, output="normal", size=(32, 32)
    )
    ahead, tilt = np.sqrt(1 - x * x), np.radians(30)
    assert found[16, 16, :3] / 127.5 - 1 == pytest.approx(
        [x, -ahead * np.sin(tilt), ahead * np.cos(tilt)], abs=0.01
    )
    assert found[0, 0, :3] == pytest.approx([127.5, 127.5, 255], abs=0.51)


def test_a_model_s_size_and_origin_do_not_change_its_picture(turntable, tmp_path):
    plain, *others = (
        turntable.render(model=card(tmp_path / f"{size}.glb", size, origin), size=(32, 32))[..., 3].astype(
            int
        )
        for size, origin in [(1, (0, 0, 0)), (0.001, (0.01, 0, 0)), (3000, (-9000, 20000, 5000))]
    )
    assert plain.mean() > 60
    assert max(abs(each - plain).mean() for each in others) < 1
