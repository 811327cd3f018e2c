"""The shape of text, against FreeType's pictures and Shapely's distances."""

import freetype
import numpy as np
import pytest
import shapely
import uharfbuzz as hb
from fontTools.pens.basePen import decomposeQuadraticSegment
from fontTools.pens.recordingPen import DecomposingRecordingPen
from fontTools.ttLib import TTFont
from shapely.affinity import rotate, scale, translate

from graphing import floats, graph, node, wire
from scenes import formula
from text_cases import BUNDLED, arabic_font, block_font, field, japanese_font, pixel_positions, saved

SAMPLES = {
    "latin": (lambda: BUNDLED, "AVWag&"),
    "japanese": (japanese_font, "日本語のゲ"),
    "arabic": (arabic_font, "مرحبا بالعالم"),
}
FROM_ORIGIN = {"align": "left", "anchor": "baseline"}


def shaped(path, text):
    """Each glyph's id and place in ems, from HarfBuzz alone."""
    font, buffer = hb.Font(hb.Face(path.read_bytes())), hb.Buffer()
    buffer.add_str(text)
    buffer.guess_segment_properties()
    hb.shape(font, buffer)
    pen = 0
    for info, place in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
        yield info.codepoint, (pen + place.x_offset) / font.face.upem, place.y_offset / font.face.upem
        pen += place.x_advance


def freetype_coverage(path, text, em, canvas, origin):
    face, picture = freetype.Face(str(path)), np.zeros(canvas[::-1])
    face.set_pixel_sizes(em, em)
    for glyph, x, y in shaped(path, text):
        shift = freetype.Vector(round(x * em * 64), round(y * em * 64))
        face.set_transform(freetype.Matrix(0x10000, 0, 0, 0x10000), shift)
        face.load_glyph(
            glyph, freetype.FT_LOAD_NO_HINTING | freetype.FT_LOAD_NO_BITMAP | freetype.FT_LOAD_RENDER
        )
        bitmap, top, left = (
            face.glyph.bitmap,
            origin[1] - face.glyph.bitmap_top,
            origin[0] + face.glyph.bitmap_left,
        )
        if bitmap.rows:
            pixels = np.ctypeslib.as_array(bitmap._FT_Bitmap.buffer, (bitmap.rows, bitmap.pitch))
            picture[top : top + bitmap.rows, left : left + bitmap.width] += pixels[:, : bitmap.width] / 255
    return np.minimum(picture, 1)


@pytest.mark.parametrize("em", [32, 512])
@pytest.mark.parametrize("script", SAMPLES)
def test_coverage_agrees_with_freetype_within_the_box_of_the_ink(script, em):
    find, text = SAMPLES[script]
    (width, height), (x, y) = canvas, origin = (em * 11 // 2, em * 3 // 2), (em // 8, em)
    place = [(x - width / 2) / height, (height / 2 - y) / height]
    words = node("text", text=text, font=str(find()), size=em / height, position=place, **FROM_ORIGIN)
    content = graph(
        {"size": list(canvas), "padding": 0}, words=words, mask=node("shape_mask", shape=wire("words"))
    )
    expected = freetype_coverage(find(), text, em, canvas, origin)
    rows, columns = np.nonzero(expected)
    errors = abs(floats(content)[..., 0] - expected)
    assert errors.sum() / ((np.ptp(rows) + 1) * (np.ptp(columns) + 1)) < 2 / 255
    assert errors.max() < 0.5


def outline_of(font, name):
    """A glyph in ems, from fontTools. Its outer contours must not overlap."""
    pen, t = DecomposingRecordingPen(font.getGlyphSet()), np.linspace(0, 1, 33)[1:, None]
    font.getGlyphSet()[name].draw(pen)
    area, points = shapely.Polygon(), []
    for operation, controls in pen.value:
        if operation == "closePath":
            area, points = (
                area.symmetric_difference(shapely.Polygon(np.array(points) / font["head"].unitsPerEm)),
                [],
            )
        elif operation in ("moveTo", "lineTo"):
            points += controls
        else:
            for segment in decomposeQuadraticSegment(controls) if operation == "qCurveTo" else [controls]:
                level = [np.array(each, float) for each in (points[-1], *segment)]
                while len(level) > 1:  # De Casteljau's algorithm.
                    level = [a + (b - a) * t for a, b in zip(level, level[1:], strict=False)]  # noqa: RUF007
                points += list(level[0])
    return area


def signed_distances(area, x, y):
    return shapely.distance(area.boundary, shapely.points(x, y)) * np.where(
        shapely.contains_xy(area, x, y), -1, 1
    )


@pytest.mark.parametrize("size", [0.5, 0.04], ids=["near", "far"])
@pytest.mark.parametrize("script", SAMPLES)
def test_distances_are_those_of_the_joined_outlines(script, size):
    find, text = SAMPLES[script]
    font, canvas = TTFont(find()), (120, 45)
    glyphs = [translate(outline_of(font, font.getGlyphName(id)), x, y) for id, x, y in shaped(find(), text)]
    x, y = pixel_positions(canvas)
    expected = signed_distances(shapely.union_all(glyphs), x / size + 2.5, y / size + 0.3)
    inputs = {"text": text, "font": str(find()), "size": size, "position": [-2.5 * size, -0.3 * size]}
    found = field(canvas, **inputs, **FROM_ORIGIN)[..., 0] / size
    assert found == pytest.approx(expected, abs=5e-4, rel=0.003)


def test_a_corner_stays_sharp_at_twenty_thousand_pixels_to_the_em(tmp_path):
    font = saved(block_font({"a": [(0, 0, 500, 500)]}), tmp_path / "a.ttf")
    x, y = pixel_positions((20, 20))
    found = field((20, 20), text="a", font=font, size=1000, **FROM_ORIGIN)[..., 0]
    assert found == pytest.approx(signed_distances(shapely.box(0, 0, 500, 500), x, y), abs=0.002)


def test_overlapping_contours_and_touching_letters_have_no_edge_inside(tmp_path):
    font = saved(block_font({"+": [(0, 400, 1000, 600), (400, 0, 600, 1000)]}), tmp_path / "a.ttf")
    area = shapely.union_all(
        [shapely.box(0, 0.4, 2, 0.6), *(shapely.box(x, 0, x + 0.2, 1) for x in (0.4, 1.4))]
    )
    x, y = pixel_positions((91, 45))
    found = field((91, 45), text="++", font=font, size=0.8)[..., 0]
    assert found == pytest.approx(signed_distances(area, x / 0.8 + 1, y / 0.8 + 0.5) * 0.8, abs=1e-4)


def test_every_letter_of_a_page_is_found(tmp_path):
    font = saved(block_font({"a": [(200, 100, 800, 900)]}), tmp_path / "a.ttf")
    x, y = pixel_positions((173, 173))
    inputs = {"text": "a" * 2000, "font": font, "wrap": 50, "line_spacing": 0.5, "size": 1 / 56}
    page = shapely.MultiPolygon(
        [shapely.box(i + 0.2, j + 0.1, i + 0.8, j + 0.9) for i in range(50) for j in range(40)]
    )
    nearest = shapely.STRtree(page.geoms).query_nearest(
        shapely.points(x * 56 + 25, y * 56 + 20).ravel(), return_distance=True, all_matches=False
    )[1]
    for moving in ({}, {"letter_scale": 1.000001}):
        found = np.maximum(field((173, 173), **inputs, **moving)[..., 0].ravel() * 56, 0)
        assert found == pytest.approx(nearest, abs=1e-3)


def test_letters_move_turn_and_scale_across_one_another_without_being_cut(tmp_path):
    font = saved(block_font({"a": [(100, 300, 900, 700)]}), tmp_path / "a.ttf")
    nodes = {
        "each": node("letter"),
        "offset": formula("vec2(sin(a * 2.0) * 5, cos(a * 3.0) * 2)", "each.index"),
        "turn": formula("a * 25.0", "each.index"),
        "grow": formula("0.5 + a * 2", "each.progress"),
    }
    moves = {"letter_offset": wire("offset"), "letter_angle": wire("turn"), "letter_scale": wire("grow")}
    found = field((120, 60), nodes=nodes, text="a" * 12, font=font, size=0.1, reveal=10 / 12, **moves)[..., 0]
    x, y = pixel_positions((120, 60))
    expected = np.inf
    for index in range(10):
        block = rotate(scale(shapely.box(-0.4, -0.2, 0.4, 0.2), *[0.5 + index / 11 * 2] * 2), index * 25)
        block = translate(block, index - 5.5 + np.sin(index * 2) * 5, np.cos(index * 3) * 2)
        expected = np.minimum(expected, signed_distances(block, x * 10, y * 10))
    assert found * 10 == pytest.approx(expected, abs=2e-3)


def test_text_follows_a_path(tmp_path):
    font = saved(block_font({"a": [(100, 0, 900, 400)]}), tmp_path / "a.ttf")
    upward = node("curve_path", points=[[0.1, -0.4], [0.1, 0.4]])
    inputs = {"text": "aa", "font": font, "size": 0.2, "path": wire("way"), "path_offset": 0.1, **FROM_ORIGIN}
    found = field((40, 40), nodes={"way": upward}, **inputs)[..., 0]
    area = shapely.box(0.02, -0.28, 0.1, -0.12) | shapely.box(0.02, -0.08, 0.1, 0.08)
    assert found == pytest.approx(signed_distances(area, *pixel_positions((40, 40))), abs=1e-3)
