"""A bevel, occlusion and curvature, on shapes for which they have closed forms."""

import numpy as np
import pytest

from graphing import floats, graph, node, picture, wire

SIZE = 96
Y, X = np.mgrid[:SIZE, :SIZE] + 0.5 - SIZE / 2
RADIUS = np.hypot(X, Y)
DISC = "clamp(40.5 - length(p), 0, 1)"


def drawn(type, port, formula, output="out", scale=1, **inputs):
    """The formula is of `p`, in pixels from the centre with y down."""
    nodes = {
        "p": node("expression", formula="(uv - 0.5) * canvas"),
        "field": node("expression", a=wire("p"), formula=formula.replace("(p", "(a")),
        "it": node(type, **{port: wire("field")}, **inputs),
        "image": node("output", value=wire(f"it.{output}")),
    }
    return floats(graph({"size": [SIZE, SIZE]}, **nodes), scale=scale)


@pytest.mark.parametrize(
    ("profile", "curve"),
    [
        ("chisel", lambda t: t),
        ("round", lambda t: 1 - (1 - t) ** 2),
        ("cove", lambda t: t**2),
        ("smooth", lambda t: 3 * t**2 - 2 * t**3),
    ],
)
def test_a_bevels_height_follows_its_profile_inwards_from_the_edge(profile, curve):
    found = drawn("bevel", "image", DISC, "height", width=16, profile=profile, softness=0)[..., 0]
    assert abs(found - curve(np.clip((40 - RADIUS) / 16, 0, 1))).max() < 0.02


@pytest.mark.parametrize("scale", [1, 3])
def test_a_chiselled_disc_has_the_normals_of_a_cone(scale):
    found = drawn("bevel", "image", DISC, "normal", scale, width=16, profile="chisel")
    expected = np.dstack([X / RADIUS, -Y / RADIUS, np.ones_like(X)]) / np.sqrt(2)
    error = abs(found[scale // 2 :: scale, scale // 2 :: scale, :3] * 2 - 1 - expected)
    assert error[abs(RADIUS - 32) < 4].max() < 0.03


def test_a_sprite_that_fills_its_canvas_is_lit_along_its_borders_and_keeps_its_top():
    source = picture(np.full((40, 40, 4), (0.2, 0.2, 0.2, 1), np.float32))
    found = floats(graph(source=source, it=node("bevel", image=wire("source"), angle=90)))
    assert found[3, 20, 0] > 0.5
    assert found[-4, 20, 0] < 0.1
    assert abs(found[15:25, 15:25] - (0.2, 0.2, 0.2, 1)).max() < 1e-4


@pytest.mark.parametrize("scale", [1, 3])
def test_occlusion_beside_a_wall_is_the_form_factor_of_the_open_sky(scale):
    found = drawn("occlusion_from_height", "height", "step(0, (p).x)", scale=scale, depth=8, radius=48)
    row, x = found[SIZE // 2 * scale, scale // 2 :: scale, 0], X[0]
    expected = (1 + np.cos(np.arctan(8 / abs(x)))) / 2
    assert abs(row - expected)[x < -1].max() < 0.09  # A sheer wall's top lies between two samples.
    assert row[x > 0].min() > 0.999


def test_occlusion_on_a_slope_is_that_of_a_tilted_horizon():
    found = drawn("occlusion_from_height", "height", "(p).x / 10", depth=10, radius=16)[..., 0]
    assert abs(found[30:-30, 30:-30] - (1 + np.sqrt(0.5)) / 2).max() < 0.003


@pytest.mark.parametrize("sign", [1, -1])
def test_curvature_is_the_laplacian_and_ignores_a_tilt(sign):
    dome = f"(p).x / 50 - {sign} * length(p) * length(p) / 1000"
    bend = 2 * 4 * (3 / 8 * 3**2) * (4 / 1000)  # Twice the strength, 3/8 sigma², and the Laplacian.
    expected = {"out": 0.5 + sign * bend / 2, "convex": bend * (sign > 0), "concave": bend * (sign < 0)}
    for output, value in expected.items():
        found = drawn("curvature_from_height", "height", dome, output, sigma=3, strength=4)
        assert abs(found[20:-20, 20:-20, 0] - value).max() < 0.003
