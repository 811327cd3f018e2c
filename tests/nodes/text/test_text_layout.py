"""Shaping, lines and fonts. Most tests use a font of blocks, whose letters are 1 em wide."""

import numpy as np
import pytest
from fontTools.ttLib import TTCollection
from fontTools.ttLib.tables.TupleVariation import TupleVariation

import fxloom
from fxloom_nodes.text.fonts import load_font
from fxloom_nodes.text.layout import Style, lay_out
from graphing import graph, node, wire, write
from text_cases import BUNDLED, block_font, field, pixel_positions, saved

BLOCK = [(100, 0, 900, 1000)]
FEATURES = "feature kern { pos u0061 u0076 -250; } kern; feature liga { sub u0066 u0069 by u0058; } liga;"


@pytest.fixture(scope="module")
def blocks(tmp_path_factory):
    path = tmp_path_factory.mktemp("fonts") / "blocks.ttf"
    block_font(dict.fromkeys("abvfiX12()אבג日本語。「」é", BLOCK), FEATURES).save(path)
    return path


def places(font, text, **style):
    """The x and the line of each letter, in reading order."""
    return [(round(each.x, 6), each.line) for each in lay_out(text, Style(load_font(font), **style)).letters]


@pytest.mark.parametrize(
    ("text", "style", "expected"),
    [
        pytest.param("ava", {}, [0, 0.75, 1.75], id="kerning"),
        pytest.param("fia", {}, [0, 1], id="a ligature"),
        pytest.param("fia", {"letter_spacing": 0.5}, [0, 1.5, 3], id="spacing parts a ligature"),
        pytest.param("e\u0301a", {}, [0, 1], id="a combining accent"),
        pytest.param("\ufeffa\u200bb", {}, [0, 1], id="invisible characters"),
        pytest.param("ab", {"align": 0.5, "letter_spacing": 1}, [-1.5, 0.5], id="centred"),
        pytest.param("אבג", {}, [2, 1, 0], id="right to left"),
        pytest.param("a אב b", {}, [0, 3, 2, 5], id="Hebrew in Latin"),
        pytest.param("א 12 (ab)", {}, [8, 5, 6, 3, 1, 2, 0], id="a number and brackets in Hebrew"),
    ],
)
def test_letters_are_shaped_and_ordered(blocks, text, style, expected):
    assert places(blocks, text, **style) == [(x, 0) for x in expected]


@pytest.mark.parametrize(
    ("text", "style", "expected"),
    [
        pytest.param("a\r\n\nb", {}, [(0, 0), (0, 2)], id="line ends"),
        pytest.param("a b ab", {"wrap": 3, "align": 1}, [(-3, 0), (-1, 0), (-2, 1), (-1, 1)], id="at spaces"),
        pytest.param("abb", {"wrap": 2}, [(0, 0), (1, 0), (0, 1)], id="a long word"),
        pytest.param(
            "日本。語", {"wrap": 2}, [(0, 0), (0, 1), (1, 1), (0, 2)], id="never before a full stop"
        ),
        pytest.param("אב ג", {"wrap": 2}, [(1, 0), (0, 0), (0, 1)], id="right to left"),
    ],
)
def test_lines_break(blocks, text, style, expected):
    assert places(blocks, text, **style) == expected


def test_the_outputs_describe_the_nearest_letter(blocks):
    inputs = {"text": "a bb\nb ab", "font": str(blocks), "size": 0.25, "line_spacing": 0.75}
    at = np.ix_([5, 14], [2, 12, 17])  # The rows and the columns of the letters.

    def output(name):
        return field((20, 20), output=name, **inputs)[at]

    assert output("index")[..., 0].tolist() == [[0, 1, 2], [3, 4, 5]]
    assert output("word")[..., 0].tolist() == [[0, 1, 1], [2, 3, 3]]
    assert output("line")[..., 0].tolist() == [[0] * 3, [1] * 3]
    assert (output("count")[..., 0] == 6).all()
    centers = [[[x, y] for x in (-0.375, 0.125, 0.375)] for y in (0.1875, -0.1875)]
    assert output("center")[..., :2] == pytest.approx(np.array(centers))


def ink_box(**inputs):
    x, y = (each[field((40, 40), size=0.25, **inputs)[..., 0] < 0] for each in pixel_positions((40, 40)))
    return pytest.approx([x.min() - 1 / 80, y.min() - 1 / 80, x.max() + 1 / 80, y.max() + 1 / 80])


@pytest.mark.parametrize(
    ("anchor", "top"), [("middle", 0.25), ("top", 0), ("baseline", 0.25), ("bottom", 0.5)]
)
def test_the_anchor_lies_at_the_position_whatever_space_trails(blocks, anchor, top):
    inputs = {"text": "a \t\na\n \n", "font": str(blocks), "line_spacing": 0.5, "anchor": anchor}
    assert ink_box(**inputs, position=[0.2, 0]) == [0.1, top - 0.5, 0.3, top]


@pytest.mark.parametrize(("fit_width", "half"), [(0.25, 0.1), (0.9, 0.2)])
def test_text_shrinks_to_fit_and_never_grows(tmp_path, fit_width, half):
    font = saved(block_font({"a": [(200, 100, 800, 900)]}), tmp_path / "a.ttf")
    assert ink_box(text="aa", font=font, fit_width=fit_width) == [-half, -half / 2, half, half / 2]


def test_a_collection_gives_the_chosen_face(tmp_path):
    collection = TTCollection()
    collection.fonts = [block_font({"a": [(100, 0, 900, top)]}).font for top in (1000, 400)]
    collection.save(path := tmp_path / "two.ttc")
    assert ink_box(text="a", font=str(path), face=1, anchor="baseline") == [-0.1, 0, 0.1, 0.1]
    with pytest.raises(fxloom.FxloomError, match=r"`face` is 2, but two\.ttc has the faces 0 to 1"):
        ink_box(font=str(path), face=2)


def test_a_variable_font_takes_a_weight(tmp_path):
    builder = block_font({"a": [(100, 0, 900, 400)]})
    builder.setupFvar([("wght", 400, 400, 900, "Weight")], [])
    taller = [(0, 0), (0, 400), (0, 400), *[(0, 0)] * 5]
    builder.setupGvar({"u0061": [TupleVariation({"wght": (0, 1, 1)}, taller)]})
    font = saved(builder, tmp_path / "variable.ttf")
    assert ink_box(text="a", font=font, weight=650, anchor="baseline") == [-0.1, 0, 0.1, 0.15]


def test_the_bundled_font_has_latin_greek_and_cyrillic():
    text = "ÀßŁőĞẫ€…ΑΩάΰςЁЯжїґђ"
    assert len(lay_out(text, Style(load_font(None))).letters) == len(text)  # A notice would raise.


def test_a_missing_character_is_named_and_still_takes_its_place(blocks):
    with pytest.warns(fxloom.Notice) as notices:
        counts = field((8, 8), output="count", text="aЖ𐍈", font=str(blocks))
    assert (counts[..., 0] == 3).all()
    assert sorted(str(each.message) for each in notices) == [
        "node 'it': blocks.ttf lacks Ж (U+0416 CYRILLIC CAPITAL LETTER ZHE), so the bundled font is used",
        "node 'it': blocks.ttf lacks 𐍈 (U+10348 GOTHIC LETTER HWAIR), so a box is drawn",
    ]


@pytest.mark.parametrize(
    ("damage", "reason"),
    [
        (None, "no such file"),
        (lambda content: b"", "it is not a TTF, OTF or TTC file"),
        (lambda content: b"wOF2" + content[4:], "it is a web font"),
        (lambda content: content[:40], "it is cut short"),
        (lambda content: content[:-5000], "it is cut short, in its table"),
        (lambda content: content[:90_000] + bytes(64) + content[90_064:], "it is damaged: its table 'CFF'"),
    ],
)
def test_a_missing_or_damaged_font_is_an_error_on_its_node(tmp_path, damage, reason):
    if damage:
        (tmp_path / "bad.otf").write_bytes(damage(BUNDLED.read_bytes()))
    with pytest.raises(fxloom.FxloomError, match=rf"node 'it'.*cannot read the font .*bad\.otf: {reason}"):
        field((8, 8), font=str(tmp_path / "bad.otf"))


@pytest.mark.parametrize("text", ["", " \n\t"])
def test_empty_text_is_far_from_everywhere(text):
    assert (field((8, 8), text=text)[..., 0] >= 1e6).all()


@pytest.mark.parametrize(
    ("inputs", "reason"),
    [
        ({"text": "a" * 10_001}, "the text has 10,001 characters; the limit is 10,000"),
        ({"text": "a" * 4097, "reveal": 0.5}, "the text has 4,097 letters; the limit is 4,096 if they"),
        ({"text": "a" * 900 + "\n" * 900 + "a"}, "ems, which is too large"),
        ({"text": "a\ud800"}, r"the lone surrogate U\+D800"),
    ],
)
def test_text_past_a_limit_is_refused(inputs, reason):
    with pytest.raises(fxloom.FxloomError, match=reason):
        field((8, 8), **inputs)


def test_a_parameter_changes_the_text(tmp_path):
    content = graph(
        {"size": [2, 2]},
        name=node("parameter", kind="text", value="one"),
        it=node("text", text=wire("name")),
        image=node("output", value=wire("it.count")),
    )
    effect = fxloom.load(write(tmp_path / "card.json", content))
    assert [effect.render(dtype="float32", **set_)[0, 0, 0] for set_ in ({}, {"name": "seven"})] == [3, 5]
