"""Variables that a node names for itself."""

import pytest

import fxloom
from fxloom import node as fx
from graphing import floats, graph, node, wire


@pytest.fixture
def heat_nodes(own_nodes):
    @fx.node("Test")
    def heat(optional: bool = True) -> fx.Float:
        """The variable."""
        return fx.variable("heat", "float", fx.uv().x if optional else None)

    @fx.node("Test")
    def heated(source: fx.Float) -> fx.Float:
        """Supplies it."""
        return fx.bind(source, heat=3)


def test_a_variable_is_its_default_only_where_nothing_supplies_it(heat_nodes):
    content = graph(
        {"size": [2, 1]},
        heat=node("heat"),
        heated=node("heated", source=wire("heat")),
        both=node("add", a=wire("heat"), b=wire("heated")),
    )
    assert floats(content)[0, :, 0].tolist() == [3.25, 3.75]


def test_a_variable_without_a_default_must_be_supplied(heat_nodes):
    with pytest.raises(fxloom.FxloomError, match="needs 'heat'"):
        floats(graph({"size": [2, 1]}, heat=node("heat", optional=False)))
