"""Whatever a graph file holds, the commands that work on it end with a result or a clear message."""

import random
from pathlib import Path

import pytest

from fuzzing import INNER_GRAPH, SOUND_GRAPH, with_wrong_values
from fxloom._document import model
from graphing import write


@pytest.mark.parametrize("seed", range(12))
def test_no_command_ends_in_an_internal_error_and_a_merge_leaves_a_file_that_opens(seed, cli):
    dice = random.Random(seed)
    write(Path("inner.json"), INNER_GRAPH)
    base = with_wrong_values(dice, SOUND_GRAPH) if dice.random() < 0.3 else SOUND_GRAPH
    ours, theirs = (write(Path(name), with_wrong_values(dice, base)) for name in ("ours.json", "theirs.json"))
    for call in (
        ("diff", ours, theirs),
        ("pack", ours, "-o", "packed"),
        ("batch", theirs, "-o", "##.png", "--frames", "0-20", "--dry-run"),
    ):
        assert "internal error" not in cli(*call)[2], call
    before = ours.read_bytes()
    assert "internal error" not in cli("merge", write(Path("base.json"), base), ours, theirs)[2]
    assert ours.read_bytes() == before or model.read(ours)
