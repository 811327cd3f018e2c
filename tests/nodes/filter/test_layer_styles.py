"""Outlines, glows and drop shadows."""

import numpy as np
import pytest
from scipy import ndimage

from graphing import apply, graph, node, picture, render, sprite, wire

BLUE, RED = (20, 60, 200, 255), (255, 0, 0, 255)
Y, X = np.mgrid[:64, :80] + 0.5
DISC = np.hypot(X - 40.3, Y - 31.6) - 15
PENS = {"square": np.ones((3, 3), bool), "diamond": ndimage.generate_binary_structure(2, 1)}
PIXEL_ART = {"pixel_art": True}


def shape(alpha):
    pixels = np.full((*alpha.shape, 4), BLUE, np.uint8)
    pixels[..., 3] = np.round(np.clip(alpha, 0, 1) * 255)
    return pixels


def styled(type, pixels, canvas=None, output="out", scale=1, **inputs):
    it = node(type, image=wire("source"), **{"color": "#ff0000", **inputs})
    content = graph(canvas, source=picture(pixels), it=it, image=node("output", value=wire(f"it.{output}")))
    return render(content, scale=scale)


def specks():
    """Lone pixels, thin lines, holes and blobs, some of them on the border."""
    random = np.random.default_rng(3)
    blobs = ndimage.gaussian_filter(random.normal(size=X.shape), 3) > 0.07
    return blobs ^ (random.random(X.shape) < 0.004)


def assert_outlined(found, mask, line):
    assert (found[line] == RED).all()
    assert (found[mask & ~line] == BLUE).all()
    assert not found[~mask & ~line, 3].any()


@pytest.mark.parametrize("canvas", [PIXEL_ART, None], ids=["pixel art", "smooth"])
@pytest.mark.parametrize("corners", PENS)
@pytest.mark.parametrize("width", [1, 2, 3, 7])
def test_square_and_diamond_pens_grow_and_shrink_hard_pixels_exactly(width, corners, canvas):
    mask = specks()
    grown = ndimage.binary_dilation(mask, PENS[corners], width)
    shrunk = ndimage.binary_erosion(mask, PENS[corners], width)
    for position, line in (("outside", grown & ~mask), ("inside", mask & ~shrunk)):
        found = styled("outline", shape(mask * 1), canvas, width=width, corners=corners, position=position)
        assert_outlined(found, mask, line)


def test_a_round_line_one_pixel_wide_on_pixel_art_is_the_four_neighbours():
    mask = specks()
    found = styled("outline", shape(mask * 1), PIXEL_ART, width=1)
    assert_outlined(found, mask, ndimage.binary_dilation(mask) & ~mask)


@pytest.mark.parametrize("width", [2, 3, 6])
def test_a_wide_round_line_on_pixel_art_is_hard_and_as_symmetrical_as_its_shape(width):
    mask = np.zeros((31, 31), bool)
    mask[15, 15] = True
    alpha = styled("outline", shape(mask * 1), PIXEL_ART, width=width)[..., 3]
    assert set(alpha.flat) == {0, 255}
    assert (alpha[15] > 0).sum() == 2 * width + 1
    assert np.array_equal(alpha, np.rot90(alpha))


@pytest.mark.parametrize("corners", ["round", "square"])
@pytest.mark.parametrize("width", [1, 2, 3])
def test_a_centred_line_on_pixel_art_is_as_wide_as_asked(width, corners):
    found = styled("outline", shape(1 * (X < 40)), PIXEL_ART, width=width, position="center", corners=corners)
    assert (found[30] == RED).all(axis=1).sum() == width


@pytest.mark.parametrize(
    ("position", "inner", "outer"), [("outside", 0, 6), ("center", 3, 3), ("inside", 6, 0)]
)
def test_a_round_line_is_antialiased_and_leaves_no_gap(position, inner, outer):
    pixels = shape(0.5 - DISC)
    found = styled("outline", pixels, width=6, position=position)
    assert abs(found[..., 3] / 255 - np.clip(0.5 + outer - DISC, 0, 1)).max() < 0.06
    assert (found[-inner - 0.6 > DISC] == BLUE).all()
    assert (found[(-inner + 0.6 < DISC) & (outer - 0.6 > DISC)] == RED).all()
    mask = styled("outline", pixels, output="mask", width=6, position=position)[..., 0] / 255
    assert mask.sum() == pytest.approx(np.pi * ((15 + outer) ** 2 - (15 - inner) ** 2), rel=0.01)


@pytest.mark.parametrize("corners", ["round", "square", "diamond"])
def test_a_line_reaches_into_the_padding_and_keeps_its_width_at_another_scale(corners):
    found = styled("outline", shape(np.ones((10, 10))), {"padding": 8}, scale=2, width=3, corners=corners)
    assert found[26, :, 3].sum() / 255 == pytest.approx(2 * 16, abs=0.1)


@pytest.mark.parametrize(
    ("type", "inputs"),
    [
        ("outline", {"width": 0}),
        ("outline", {"width": 0, "corners": "square", "position": "center"}),
        ("glow", {"size": 0}),
        ("glow", {"intensity": 0}),
        ("drop_shadow", {"opacity": 0}),
    ],
)
def test_none_of_a_style_changes_nothing(type, inputs):
    assert np.array_equal(styled(type, sprite(), **inputs), sprite())


@pytest.mark.parametrize(("own_color", "expected"), [(0, RED), (1, BLUE)])
def test_a_glow_fades_out_into_transparent_pixels_without_darkening(own_color, expected):
    found = styled("glow", shape(1 * (X < 30)), size=16, own_color=own_color)[30]
    assert (found[:30] == BLUE).all()
    assert found[30, 3] > 150
    assert (np.diff(found[30:46, 3].astype(int)) < 0).all()
    assert found[46:, 3].max() < 12
    assert (found[30:46, :3] == expected[:3]).all()


@pytest.mark.parametrize("type", ["glow", "drop_shadow"])
def test_an_inside_style_keeps_alpha_and_spares_the_middle(type):
    pixels = shape(0.5 - DISC + 10)
    found = styled(type, pixels, position="inside", **{"size" if type == "glow" else "distance": 6})
    assert np.array_equal(found[..., 3], pixels[..., 3])
    assert (found[31, 40] == BLUE).all()
    assert found[15, 24, 0] > 120


def test_a_shadow_is_the_alpha_moved_blurred_and_put_behind():
    alpha = 1.0 * (DISC < 0)
    found = styled("drop_shadow", shape(alpha), distance=5, angle=-36.8699, softness=2, opacity=0.5)
    shadow = 0.5 * ndimage.gaussian_filter(np.roll(alpha, (3, 4), (0, 1)), 2)
    assert abs(found[..., 3] / 255 - (alpha + shadow * (1 - alpha))).max() < 0.004
    assert (found[alpha > 0] == BLUE).all()
    assert (found[(alpha == 0) & (shadow > 0.01)][:, :3] == RED[:3]).all()


def test_a_sprite_on_the_border_trails_no_streak_in_its_shadow():
    found = styled("drop_shadow", shape(1 * (X < 2)), distance=10, angle=0, softness=0, opacity=1)
    assert np.flatnonzero(found[30, :, 3]).tolist() == [0, 1, 10, 11]


@pytest.mark.parametrize(
    ("type", "inputs"),
    [
        ("outline", {"width": 3, "corners": "square"}),
        ("outline", {"width": 3, "corners": "diamond"}),
        ("outline", {"width": 3}),
        ("glow", {"size": 8}),
    ],
)
def test_an_inside_style_follows_the_edges_where_a_sprite_touches_the_border(type, inputs):
    card = np.full((30, 40, 4), (20, 40, 200, 255), np.uint8)
    tight, roomy = (
        apply(type, np.pad(card, [(n, n), (n, n), (0, 0)]), "image", position="inside", **inputs)
        for n in (0, 16)
    )
    assert np.median(abs(tight.astype(int) - roomy[16:-16, 16:-16])[[0, 1, 2, -1]]) <= 2
    assert abs(tight[15].astype(int) - roomy[31, 16:-16]).max() <= 3
    assert tight[15, 0, 0] > 150 > 30 > tight[15, 20, 0]


def test_a_shape_that_goes_on_past_the_border_has_no_inside_line_there():
    nodes = {"shape": node("circle", radius=5), "disc": node("fill", shape=wire("shape"), color="#0000ff")}
    line = node("outline", image=wire("disc"), position="inside")
    assert (render(graph({"size": [16, 16]}, **nodes, it=line)) == (0, 0, 255, 255)).all()
