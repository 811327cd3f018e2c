"""The node reference and the manual's pictures are what the code makes today."""

import runpy
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

SCRIPTS = Path(__file__).parents[2] / "scripts" / "manual"
_generated = runpy.run_path(str(SCRIPTS / "generated.py"))
stale, update, Film = _generated["stale"], _generated["update"], _generated["Film"]

RAMP = Image.linear_gradient("L").convert("RGB")
FILES = {"page.md": "# Page\n", "pictures/ramp.webp": RAMP}
FILES["turning.webp"] = Film(lambda index: RAMP.rotate(30 * index), 4, 15)


def test_nothing_generated_is_stale():
    run = subprocess.run([sys.executable, SCRIPTS / "make.py", "--check"], capture_output=True, text=True)
    assert (run.returncode, run.stdout, run.stderr) == (0, "", ""), "run scripts/manual/make.py, and look"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        pytest.param("page.md", "# Other\n", id="other text"),
        pytest.param("pictures/ramp.webp", RAMP.rotate(90), id="other picture"),
        pytest.param("pictures/ramp.webp", RAMP.reduce(2), id="other size"),
        pytest.param("turning.webp", Film(lambda index: RAMP.rotate(-30 * index), 4, 15), id="other motion"),
        pytest.param("turning.webp", Film(lambda index: RAMP.rotate(30 * index), 5, 15), id="other length"),
        pytest.param("pictures/new.webp", RAMP, id="missing picture"),
        pytest.param("pictures/ramp.webp", None, id="orphaned picture"),
    ],
)
def test_a_stale_file_is_found_and_mended(name, content, tmp_path):
    update(tmp_path, FILES)
    wanted = {key: value for key, value in {**FILES, name: content}.items() if value}
    assert stale(tmp_path, wanted) == [name]
    assert update(tmp_path, wanted) == [name]
    assert stale(tmp_path, wanted) == []


def test_every_moving_picture_is_small():
    sizes = [path.stat().st_size for path in (SCRIPTS.parents[1] / "docs" / "motion").glob("*.webp")]
    assert 0 < max(sizes) < 300_000


def test_another_driver_s_rounding_is_not_stale(tmp_path):
    update(tmp_path, FILES)
    assert stale(tmp_path, {**FILES, "pictures/ramp.webp": RAMP.point(lambda value: value + 1)}) == []
