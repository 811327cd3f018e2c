"""A tiling canvas gives the picture of its render as an ISF shader."""

import pytest

import tiling_cases
from engine_cases import hero
from graphing import effect
from isf_exports import Export, difference


@pytest.mark.parametrize("make", [tiling_cases.one_draw, tiling_cases.many_passes])
def test_an_isf_export_tiles(make, tmp_path):
    made = Export(make(), tmp_path / "out")
    assert made.errors() == ""
    expected = effect(make()).render(source=hero(), time=0.5)
    assert difference(made.loaded(source=hero()).render(time=0.5), expected) < 0.5
