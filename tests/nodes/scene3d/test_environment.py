"""Image-based light, against sums over the sphere that NumPy works out."""

import numpy as np
import pytest

from fxloom._render.renderer import Renderer
from graphing import count, floats, node, picture, request_for, wire
from scenes import formula, from_above, ground, scene

X, Z = ground(2)
ON_BALL = np.hypot(X, Z) < 0.9
NORMALS = np.dstack([X, np.sqrt(np.maximum(1 - X * X - Z * Z, 0)), Z])[ON_BALL]


def sphere_grid(width):
    """The direction of each pixel of an equirectangular picture, and its solid angle."""
    turn, polar = np.meshgrid(*((np.arange(n) + 0.5) * 2 * np.pi / width for n in (width, width // 2)))
    rays = np.dstack([-np.sin(polar) * np.sin(turn), np.cos(polar), np.sin(polar) * np.cos(turn)])
    return rays, np.sin(polar) * (2 * np.pi / width) ** 2


def grey(values):
    return picture(np.dstack([values] * 3 + [np.ones_like(values)]).astype(np.float32))


def ball(shading, source, **inputs):
    return scene(
        ["ball"],
        camera=from_above(2),
        source=source,
        ambient=node("environment", source=wire("source"), **inputs),
        mesh=node("sphere_3d", radius=1, segments=128),
        shading=shading,
        ball=node("object_3d", mesh=wire("mesh"), color=wire("shading")),
    )


@pytest.fixture(scope="module")
def red_of():
    """Draws with one renderer, so that tests with the same source filter it once."""
    renderer = Renderer(all_live=True)
    return lambda content: request_for(content, renderer).draw(0)[0][..., 0]


@pytest.mark.parametrize("metallic", [0, 1])
@pytest.mark.parametrize("roughness", [0, 0.3, 0.6, 1])
def test_a_white_sphere_keeps_the_brightness_of_a_uniform_environment(red_of, metallic, roughness):
    shading = node("metal_roughness", color=1, metallic=metallic, roughness=roughness)
    found = red_of(ball(shading, node("add", a=0.25, b=0), intensity=2))
    assert found[np.hypot(X, Z) < 0.99] == pytest.approx(0.5, rel=0.01)


RAYS, AREAS = sphere_grid(256)
ROOM = 0.3 + 0.25 * RAYS[..., 0] + 4 * np.exp(12 * (RAYS @ (0.36, 0.8, -0.48) - 1)) + (RAYS[..., 2] > 0.7)


@pytest.mark.parametrize("rotation", [0, 90])
def test_a_matt_surface_gets_the_cosine_weighted_sum_of_the_environment(red_of, rotation):
    rays = RAYS[..., ::-1] * (1, 1, -1) if rotation else RAYS  # A quarter turn takes +z to +x.
    expected = [(np.maximum(rays @ normal, 0) * ROOM * AREAS).sum() / np.pi for normal in NORMALS[::9]]
    found = red_of(ball(node("lambert", color=1), grey(ROOM), rotation=rotation))
    assert found[ON_BALL][::9] == pytest.approx(expected, rel=0.02)


@pytest.mark.parametrize("roughness", [0.25, 0.45, 0.8])
def test_a_metal_reflects_the_environment_through_the_ggx_brdf(red_of, roughness):
    halves, a2 = (RAYS + np.array([0, 1, 0])), roughness**4
    halves /= np.linalg.norm(halves, axis=2, keepdims=True)

    def reflected(normal):
        nl, nv, nh = np.maximum(RAYS @ normal, 0), normal[1], halves @ normal
        distribution = a2 / (np.pi * (nh**2 * (a2 - 1) + 1) ** 2)
        visibility = 0.5 / (nv * np.sqrt(a2 + (1 - a2) * nl**2) + nl * np.sqrt(a2 + (1 - a2) * nv**2))
        once = distribution * visibility * nl * AREAS
        # What one bounce loses comes back as diffuse light.
        return (once * ROOM).sum() + (1 - once.sum()) * (nl * ROOM * AREAS).sum() / np.pi

    shading = node("metal_roughness", color=1, metallic=1, roughness=roughness)
    found = red_of(ball(shading, grey(ROOM)))[ON_BALL][::17]
    errors = abs(found / list(map(reflected, NORMALS[::17])) - 1)
    # The filtered lobe is that of a surface seen head on. At a slant the true one is longer.
    assert errors[NORMALS[::17, 1] > 0.95].max() < 0.05
    assert errors.mean() < 0.05


@pytest.mark.parametrize(("row", "column"), [(300, 0), (32, 700)], ids=["on the seam", "near the pole"])
def test_a_sun_of_one_pixel_keeps_its_energy_and_blurs_to_a_smooth_ggx_lobe(red_of, row, column):
    (rays, areas), sky = sphere_grid(2048), np.zeros((1024, 2048))
    sky[row, column] = 1e5
    sun, power, source = rays[row, column], 1e5 * areas[row, column], grey(sky)
    found = red_of(ball(node("lambert", color=1), source))[ON_BALL]
    assert found == pytest.approx(power / np.pi * np.maximum(NORMALS @ sun, 0), abs=0.05 * power / np.pi)

    def lobe(cosine):
        nl, a2 = np.maximum(cosine, 0), 0.5**4
        return nl / ((1 + nl) / 2 * (a2 - 1) + 1) ** 2 / (nl + np.sqrt(a2 + (1 - a2) * nl**2))

    content = ball(node("ambient_reflection", direction=wire("normal"), roughness=0.5), source)
    content["nodes"]["normal"] = node("normal_3d")
    expected = power * lobe(NORMALS @ sun) / (lobe(RAYS[..., 1]) * AREAS).sum()
    assert red_of(content)[ON_BALL] == pytest.approx(expected, rel=0.15, abs=0.01 * expected.max())


def test_a_mirror_and_the_background_show_a_field_of_the_view_direction_turned():
    content = ball(
        node("metal_roughness", color=1, metallic=1, roughness=0), formula("a + 1", "view.ray"), rotation=90
    )
    content["nodes"]["view"] = node("view_direction")
    content["nodes"]["scene"]["inputs"]["background"] = wire("ambient.background")
    found, mirrored = floats(content)[..., :3], 2 * NORMALS[:, 1:2] * NORMALS - (0, 1, 0)
    assert found[ON_BALL] == pytest.approx(mirrored[:, ::-1] * (-1, 1, 1) + 1, abs=0.04)
    assert found[0, 0] == pytest.approx([1, 0, 1], abs=1e-3)


def test_pixels_that_are_not_numbers_do_not_spread(red_of):
    source = formula("a.x > 0.99999 ? sqrt(-a.x) : 1", "view.ray")
    content = ball(node("lambert", color=1), source)
    content["nodes"]["view"] = node("view_direction")
    assert red_of(content)[ON_BALL] == pytest.approx(1, rel=0.01)


def test_turning_and_dimming_an_environment_filters_nothing():
    content = ball(node("lambert"), grey(ROOM), rotation=wire("clock"), intensity=wire("clock"))
    content["nodes"]["clock"] = node("time")
    request = request_for(content)
    request.draw(1)
    before = count("passes_run")
    request.draw(2)
    assert count("passes_run") - before <= 2


def test_without_an_environment_a_reflection_shows_the_two_ambient_colours():
    content = ball(node("ambient_reflection"), node("time"))
    content["nodes"]["ambient"] = node("ambient_light", sky=0.75, ground=0.25, intensity=1)
    found = floats(content)[..., 0][ON_BALL]
    assert found[NORMALS[:, 1] > 0.75] == pytest.approx(0.75)
    assert found[NORMALS[:, 1] < 0.65] == pytest.approx(0.25)
