"""The side-by-side benchmark at a tiny size, where only the agreement of the pictures counts."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

BENCHMARK = Path(__file__).parents[1] / "benchmarks" / "side_by_side"


def test_every_contender_draws_what_fxloom_does(tmp_path):
    done = subprocess.run(
        [sys.executable, BENCHMARK, "--tiny", "--out", tmp_path], capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, "")
    results = json.loads((tmp_path / "results.json").read_text())["results"]
    assert list(results) == ["grade", "clouds", "bloom16", "bloom64", "reaction", "recolor"]
    table = (tmp_path / "table.md").read_text("utf-8")
    assert all(
        each["contender"] in table and each["error"] <= 3 for work in results.values() for each in work
    )
    with Image.open(tmp_path / "chart.png") as chart:
        assert chart.width > 1000


def test_a_contender_that_differs_in_one_pixel_is_refused(monkeypatch):
    for folder in (BENCHMARK, BENCHMARK.parent):
        monkeypatch.syspath_prepend(folder)
    from contest import DisagreementError, require_agreement

    ours, theirs = np.zeros((2, 50, 50, 4), np.uint8)
    theirs[3, 4, 1] = 2
    with pytest.raises(DisagreementError, match=r"2\.00/255 at most"):
        require_agreement("it", theirs, ours, mean=0.1, most=1)
