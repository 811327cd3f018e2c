"""An ISF shader steps at one rate, which may be a group's."""

import pytest

from fxloom import FxloomError
from graphing import graph, node, wire, write
from isf_exports import Export
from step_rates import counter, three_counters


def test_the_only_rate_in_use_may_be_a_groups(tmp_path):
    called = node("group", graph=str(write(tmp_path / "count.json", counter(50))))
    content = graph({"size": [2, 2]}, steps=called, it=node("divide", a=wire("steps"), b=255))
    made = Export(content, tmp_path / "out")
    assert made.errors() == ""
    assert made.loaded({"size": [2, 2], "step_rate": 30}).render(time=0.5)[0, 0, 0] == 25


def test_several_rates_are_refused(tmp_path):
    with pytest.raises(FxloomError, match=r"ISF steps at one rate.*7 and 20 and 50"):
        Export(three_counters(tmp_path), tmp_path / "out")
