"""A live number has the shape of the text that spells it."""

import pytest

import fxloom
from graphing import count, effect, graph, node, wire
from scenes import formula
from text_cases import block_font, field, saved

CANVAS = 200, 12


@pytest.fixture(scope="module")
def font(tmp_path_factory):
    """Each character is a block of its own height."""
    blocks = {each: [(100, 0, 900, 150 + 50 * index)] for index, each in enumerate("0123456789+-.,$%")}
    return saved(block_font(blocks), tmp_path_factory.mktemp("fonts") / "digits.ttf")


def spelt(font, text, **inputs):
    return pytest.approx(field(CANVAS, text=text, font=font, size=0.8, **inputs), abs=1e-4)


@pytest.mark.parametrize(
    ("style", "texts"),
    [
        ({}, {0: "0", 9.5: "10", -0.4: "0", -307: "-307", 123_456_789_012: "123456789012", 1e15: "9" * 12}),
        (
            {"decimals": 2, "thousands": ",", "prefix": "$ ", "suffix": "%", "plus": True},
            {0.05: "$ +0.05%", -1_000_999.996: "$ -1,001,000.00%", 0: "$ 0.00%"},
        ),
        ({"digits": 3, "decimals": 1, "point": ",", "align": "right"}, {7.25: "007,3", 1234: "1234,0"}),
    ],
)
def test_a_number_is_spelt_without_compiling(font, style, texts):
    number = node("number_text", value=wire("score"), font=font, size=0.8, position=[1, 0], **style)
    live = effect(
        graph({"size": list(CANVAS), "padding": 0}, score=node("parameter", kind="float"), it=number)
    )
    live.render(dtype="float32")
    compiled = count("programs_compiled")
    pictures = {text: live.render(score=value, dtype="float32") for value, text in texts.items()}
    assert count("programs_compiled") == compiled
    for text, picture in pictures.items():
        assert picture == spelt(font, text, position=[1, 0], align=style.get("align", "center")), text


def test_a_number_may_differ_from_pixel_to_pixel(font):
    nodes = {"score": formula("uv.y < 0.5 ? 16777215 : -40")}
    found = field(CANVAS, "number_text", nodes=nodes, value=wire("score"), font=font, size=0.8)
    assert found[:6] == pytest.approx(field(CANVAS, text="16777215", font=font, size=0.8)[:6], abs=1e-4)
    assert found[6:] == pytest.approx(field(CANVAS, text="-40", font=font, size=0.8)[6:], abs=1e-4)


def test_digits_move_as_letters_do(font):
    nodes = {"each": node("letter"), "hop": formula("vec2(0, a * 0.4)", "each.progress")}
    moves = {"nodes": nodes, "letter_offset": wire("hop"), "letter_angle": 20}
    assert field(CANVAS, "number_text", value=815, font=font, size=0.8, **moves) == spelt(
        font, "815", **moves
    )


@pytest.mark.parametrize("prefix", ["a\nb", "a" * 48])
def test_a_long_or_broken_prefix_is_refused(prefix):
    with pytest.raises(fxloom.FxloomError, match="must be on one line, and have at most 48 characters"):
        field(CANVAS, "number_text", prefix=prefix)
