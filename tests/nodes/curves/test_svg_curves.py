"""Curves from SVG files. Each file's view box is 100 high, and centred on its origin."""

import numpy as np
import pytest
import shapely
from numpy.testing import assert_allclose
from shapely import Point, Polygon, affinity, box

import fxloom
from curve_cases import field, pixel_points, signed_distance
from fxloom.node import load_asset
from fxloom_nodes.curves.flattening import filled_outline, flatten
from fxloom_nodes.curves.svg_file import read_svg
from graphing import effect, graph, node, wire

PIXELS = pixel_points()
NESTED = "M-40-40H40V40H-40Z M-20-20H20V20H-20Z"


@pytest.fixture
def svg(tmp_path):
    def write(body, root='viewBox="-50 -50 100 100"'):
        path = tmp_path / f"{len(list(tmp_path.iterdir()))}.svg"
        path.write_text(f'<svg xmlns="http://www.w3.org/2000/svg" {root}>{body}</svg>')
        return path

    return write


def area_of(path):
    """The filled area, in the file's own units."""
    shapes, area = load_asset(path, read_svg).shapes, Polygon()
    for ring in filled_outline(shapes, flatten(shapes)):
        area = area.symmetric_difference(Polygon(ring * (100, -100)))
    return area


def seen(path, type="curve_fill", inputs=None, **settings):
    curve = node("curve_path", file=str(path), **settings)
    return field("it", curve=curve, it=node(type, curve=wire("curve"), **(inputs or {})))


def disc(x, y, radius):
    return Point(x, y).buffer(radius, 128)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ('<circle cx="10" cy="-5" r="30"/>', disc(10, -5, 30)),
        ('<ellipse rx="40%" ry="15pt"/>', affinity.scale(disc(0, 0, 20), 2, 1)),
        ('<rect x="-30" y="-20" width="60" height="40" rx="10"/>', box(-20, -10, 20, 10).buffer(10, 128)),
        ('<polygon points="0,0 30,0\n0,040"/>', Polygon([(0, 0), (30, 0), (0, 40)])),
        ('<path d="M-20 0a20 20 0 0140 0\na20,20 0 01-40 0"/>', disc(0, 0, 20)),
        ('<path d="M-30 0Q0 60 30 0"/>', Polygon([(x, 30 - x * x / 30) for x in np.linspace(-30, 30, 200)])),
        (f'<path d="{NESTED}"/>', box(-40, -40, 40, 40)),
        (f'<g fill-rule="evenodd"><path d="{NESTED}"/></g>', box(-40, -40, 40, 40) - box(-20, -20, 20, 20)),
        ('<path d="M-40-40H40V40H-40Z M-20-20V20H20V-20Z"/>', box(-40, -40, 40, 40) - box(-20, -20, 20, 20)),
        ('<circle r="20"/><circle cx="20" r="20"/>', disc(0, 0, 20) | disc(20, 0, 20)),
        (
            '<g transform="translate(10) rotate(90 5 0)">'
            '<rect width="10" height="5" transform="scale(2,3)"/></g>',
            box(0, -5, 15, 15),
        ),
        (
            '<rect width="10" height="10" transform="skewX(45)"/>',
            Polygon([(0, 0), (10, 0), (20, 10), (10, 10)]),
        ),
        (
            '<symbol id="s" viewBox="0 0 2 2"><circle cx="1" cy="1" r="1"/></symbol>'
            '<use href="#s" x="-10" width="40" height="20"/>',
            disc(10, 10, 10),
        ),
        (
            '<style>.a,.b{fill:none}</style><circle class="b" r="40"/><circle r="10"/>'
            '<defs><circle r="30"/></defs><g style="display: none"><circle r="20"/></g>',
            disc(0, 0, 10),
        ),
    ],
)
def test_shapes_transforms_and_fill_rules_give_the_area_that_svg_defines(svg, body, expected):
    area = area_of(svg(body))
    assert area.boundary.hausdorff_distance(expected.boundary) < 0.03
    assert area.area == pytest.approx(expected.area, rel=2e-3)


def test_a_file_is_filled_with_y_up_and_no_edge_where_its_shapes_overlap(svg):
    path = svg('<rect x="-30" y="-40" width="40" height="40"/><rect y="-10" width="30" height="30"/>')
    expected = affinity.translate(box(-0.3, 0, 0.1, 0.4) | box(0, -0.2, 0.3, 0.1), 0.1)
    assert_allclose(seen(path, position=[0.1, 0]), signed_distance(expected, PIXELS), atol=1e-5)


def test_a_wide_file_is_fitted_to_the_canvas_and_part_picks_a_group(svg):
    body = '<g id="left"><rect width="300" height="100"/></g><circle cx="500" cy="50" r="40"/>'
    path = svg(body, 'width="600" height="100"')
    assert_allclose(seen(path, part="left"), signed_distance(box(-0.75, -0.125, 0, 0.125), PIXELS), atol=1e-5)
    with pytest.raises(fxloom.FxloomError, match="named 'lft'; did you mean 'left'"):
        seen(path, part="lft")


def test_a_trim_runs_on_through_the_subpaths_without_joining_them(svg):
    path = svg(
        '<path fill="none" stroke="red" d="M-40-20H40M-40 20H40"/><rect fill="none" width="9" height="9"/>'
    )
    nodes = {"file": node("curve_path", file=str(path), reverse=True)}
    nodes["cut"] = node("curve_trim", curve=wire("file"), start=0.25, end=0.625)
    found = field("it", **nodes, it=node("curve_stroke", curve=wire("cut"), width=0))
    expected = shapely.MultiLineString([[(0, -0.2), (-0.4, -0.2)], [(0.4, 0.2), (0.2, 0.2)]])
    assert_allclose(found, shapely.distance(expected, PIXELS), atol=1e-5)


def test_a_morph_splits_one_loop_into_two(svg):
    two = svg('<rect x="-40" y="-10" width="20" height="20"/><rect x="10" y="-20" width="30" height="40"/>')
    nodes = {"b": node("curve_path", file=str(two)), "morph": node("curve_morph", b=wire("b"), amount=1)}
    found = field("it", **nodes, it=node("curve_fill", curve=wire("morph")))
    expected = box(-0.4, -0.1, -0.2, 0.1) | box(0.1, -0.2, 0.4, 0.2)
    assert_allclose(found, signed_distance(expected, PIXELS), atol=1e-5)


def test_a_link_to_another_file_is_not_followed_and_a_notice_says_so(svg):
    other = svg('<circle id="big" r="45"/>')
    path = svg(f'<circle r="10"/><use href="{other.name}#big"/><text>A</text>')
    assert area_of(path).area == pytest.approx(100 * np.pi, rel=2e-3)
    content = graph(
        {"size": [8, 8]}, curve=node("curve_path", file=str(path)), it=node("curve_fill", curve=wire("curve"))
    )
    with pytest.warns(fxloom.Notice, match="without its links to other files, text"):
        effect(content).render()


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("<path", "not valid XML"),
        ("<text>A</text>", "no paths or shapes; convert its text"),
        ('<path id="p" d="M0 0L1"/>', "in the path p: its data is damaged"),
        ('<path d="M0 0L1 nan"/>', "has the character 'n'"),
        ('<path d="M0 0L1e999 1"/>', "too large"),
        ('<circle r="big"/>', "'big' is not a length"),
        ('<g id="g"><use href="#g"/></g>', "uses itself"),
        (f'<path d="M0 0{"h1" * 10_001}"/>', "more than 10,000 points"),
        (
            f'<polygon points="{" ".join(map(str, np.random.default_rng(0).integers(0, 999, 2000)))}"/>',
            "cross more",
        ),
    ],
    ids=range(9),
)
def test_a_bad_file_is_an_error_on_the_node(svg, body, message):
    with pytest.raises(fxloom.FxloomError, match=f"node 'curve'.*{message}"):
        seen(svg(body))
