"""ISF runs a fixed list of passes, so a repeat is unrolled up to its most rounds."""

import numpy as np
import pytest

from fxloom import FxloomError
from graphing import render
from isf_exports import Export
from repeat_cases import CANVAS, CASES, repeated


@pytest.mark.parametrize("name", ["pointwise", "several outputs"])
def test_the_number_of_rounds_stays_live(tmp_path, name):
    content = repeated(tmp_path, CASES[name], 2)
    made = Export(content, tmp_path / "out")
    assert made.errors() == ""
    for rounds in (0, 2, 4):
        found = made.loaded(CANVAS, rounds=rounds).render()
        assert np.abs(found - render(content, rounds=rounds).astype(int)).max() <= 1


def test_rounds_that_may_be_too_many_are_refused(tmp_path):
    content = repeated(tmp_path, CASES["warp"], 2)
    content["nodes"]["rounds"]["inputs"]["max"] = 1000
    with pytest.raises(FxloomError, match=r"'it'.*give `rounds` a lower max"):
        Export(content, tmp_path / "out")
