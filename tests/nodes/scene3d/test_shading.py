"""Shading models, normals, fog, and textures seen from afar."""

import numpy as np
import pytest

from graphing import floats, graph, node, picture, value_of, wire
from scenes import at, formula, from_above, ground, scene

SUN = np.array([2, 3, -6]) / 7
X, Z = ground(2)
NORMALS = np.dstack([X, np.sqrt(np.maximum(1 - X * X - Z * Z, 0)), Z])
ON_BALL = np.hypot(X, Z) < 0.9
FACING = np.maximum(NORMALS @ SUN, 0)
HALF = np.add(SUN, (0, 1, 0)) / np.linalg.norm(np.add(SUN, (0, 1, 0)))


def on_ball(shading, ambient=(0, 0), **nodes):
    """The red of a unit ball, in a white sun."""
    content = scene(
        ["ball"],
        camera=from_above(2),
        sun=node("sun", direction=SUN.tolist(), color="#ffffff", shadows=False),
        ambient=node("ambient_light", sky=ambient[0], ground=ambient[1], intensity=1),
        mesh=node("sphere_3d", radius=1, segments=256),
        shading=shading,
        ball=node("object_3d", mesh=wire("mesh"), color=wire("shading")),
        **nodes,
    )
    return floats(content)[..., 0][ON_BALL]


def test_lambert_is_the_cosine_plus_the_sky_above_and_the_ground_below():
    expected = 0.5 * (FACING + 0.1 + 0.3 * (NORMALS[..., 1] + 1) / 2)
    assert on_ball(node("lambert", color=0.5), (0.4, 0.1)) == pytest.approx(expected[ON_BALL], abs=2e-3)


def test_blinn_phong_raises_the_half_angle():
    found, lit = on_ball(node("blinn_phong", color=0, specular=0.8, shininess=40)), FACING[ON_BALL] > 0.05
    assert found[lit] == pytest.approx(0.8 * (NORMALS @ HALF)[ON_BALL][lit] ** 40, abs=3e-3)


def test_toon_has_flat_bands():
    found, facing = on_ball(node("toon", color=1, bands=2, threshold=0.2, softness=0)), FACING[ON_BALL]
    clear = np.minimum(abs(facing - 0.2), abs(facing - 0.6)) > 0.01
    assert found[clear] == pytest.approx(np.select([facing > 0.6, facing > 0.2], [1, 0.5])[clear])


@pytest.mark.parametrize("metal", [0, 1])
def test_metal_roughness_is_the_brdf_of_gltf(metal):
    nl, nv, nh, a2, base = FACING[ON_BALL], NORMALS[ON_BALL, 1], (NORMALS @ HALF)[ON_BALL], 0.5**4, 0.7
    distribution = a2 / (np.pi * (nh**2 * (a2 - 1) + 1) ** 2)
    visibility = 0.5 / (nv * np.sqrt(a2 + (1 - a2) * nl**2) + nl * np.sqrt(a2 + (1 - a2) * nv**2))
    head_on = base if metal else 0.04
    fresnel = head_on + (1 - head_on) * (1 - HALF[1]) ** 5
    brdf = (1 - fresnel) * base * (1 - metal) / np.pi + fresnel * distribution * visibility
    found = on_ball(node("metal_roughness", color=base, metallic=metal, roughness=0.5))
    assert found == pytest.approx(brdf * np.pi * nl, rel=0.01, abs=2e-3)


def test_fresnel_rises_towards_the_rim():
    expected = 0.1 + 0.9 * (1 - NORMALS[ON_BALL, 1]) ** 2
    assert on_ball(node("fresnel", power=2, base=0.1)) == pytest.approx(expected, abs=2e-3)


@pytest.mark.parametrize("thinning", [0, 0.2])
def test_fog_halves_with_its_distance_and_thins_with_height(thinning):
    fog = node("fog", color=1, distance=5, thinning=thinning)
    sheet = node("object_3d", mesh=wire("mesh"), color=0)
    air = ((1 - thinning) ** np.linspace(0, 10, 10_001)).mean() * 10
    found = at(floats(scene(["sheet"], fog=fog, mesh=node("plane_3d"), sheet=sheet)), 0, 0)[0]
    assert found == pytest.approx(1 - 0.5 ** (air / 5), abs=1e-3)


def on_floor(field, **nodes):
    """A field from −2 up, on a level sheet."""
    nodes |= {
        "field": field,
        "lifted": formula("vec3(a) + 2", "field"),
        "mesh": node("plane_3d", size=[8, 8]),
    }
    sheet = node("object_3d", mesh=wire("mesh"), color=wire("lifted"))
    return floats(scene(["sheet"], sheet=sheet, **nodes))[..., :3] - 2


@pytest.mark.parametrize(("y", "z"), [("up", -3), ("down", 3)])
def test_a_normal_map_s_red_points_right_and_its_green_to_the_top(y, z):
    bent = on_floor(node("normal_map", map=(np.array([2, 3, 6]) / 14 + 0.5).tolist(), y=y))
    assert at(bent, 0, 0) == pytest.approx(np.array([2, 6, z]) / 7, abs=2e-3)


def test_blended_normals_add_their_tilts():
    def tilted(degrees):
        return [np.sin(np.radians(degrees)) / 2 + 0.5, 0.5, np.cos(np.radians(degrees)) / 2 + 0.5]

    assert value_of("blend_normals", base=tilted(20), detail=tilted(35))[:3] == pytest.approx(tilted(55))


def test_the_normal_of_a_height_field():
    found = on_floor(
        node("ground_normal", height=wire("h")), here=node("position_3d"), h=formula("a.x * a.z / 4", "here")
    )
    x, z = ground()
    slopes = np.dstack([-z / 4, np.ones_like(x), -x / 4])
    assert found == pytest.approx(slopes / np.linalg.norm(slopes, axis=2, keepdims=True), abs=3e-3)


def test_maps_are_laid_on_the_ground_and_baked_from_it():
    x, z = ground()
    laid = node("project_down", source=wire("place"), center=[1, -2], size=[8, 16])
    found = on_floor(formula("vec3(a, 0)", "laid"), laid=laid, place=node("uv"))
    assert found[..., :2] == pytest.approx(np.dstack([(x - 1) / 8, (z + 2) / 16]) + 0.5, abs=2e-3)
    baked = node("ground_map", value=wire("h"), center=[1, 0], size=[12, 10])
    found = on_floor(baked, here=node("position_3d"), h=formula("sin(a.x) * cos(a.z)", "here"))
    assert found[..., 0] == pytest.approx(np.sin(x) * np.cos(z), abs=5e-3)


def test_triplanar_takes_the_side_that_a_surface_faces():
    ramp, place = formula("uv.x + 1"), NORMALS[ON_BALL]
    found = on_ball(node("triplanar", source=wire("ramp"), size=2, sharpness=3), ramp=ramp)
    weights = abs(place) ** 3
    sides = np.column_stack([-place[:, 2], place[:, 0], place[:, 0]]) / 2 + 1
    assert found == pytest.approx((weights * sides).sum(1) / weights.sum(1), abs=3e-3)


def test_noise_in_the_world_ignores_the_canvas_and_drifts_by_metres():
    def at_point(size, x, time=0):
        noise = node("noise_3d", position=[x, 0.3, 2], drift=[2, 0, 0], octaves=3, space="volume")
        return floats(graph({"size": size}, it=noise), time=time)[0, 0, 0]

    assert (
        at_point([2, 2], 1.1) == at_point([7, 3], 1.1) == pytest.approx(at_point([2, 2], 4.1, 1.5), abs=1e-4)
    )
    assert at_point([2, 2], 1.1) != pytest.approx(at_point([2, 2], 1.3), abs=1e-2)


def far_away(texture, size, **inputs):
    """A tiling picture on the ground, with one repeat to `size` metres, which is 8 times that in pixels."""
    nodes = {"texture": texture, "laid": node("project_down", source=wire("texture"), size=size)}
    sheet = node("object_3d", mesh=wire("mesh"), color=wire("laid"), **inputs)
    return floats(scene(["sheet"], mesh=node("plane_3d", size=[8, 8]), sheet=sheet, **nodes))


def test_a_texture_far_away_is_its_mean_unless_it_is_read_nearest():
    checks = (np.indices((64, 64)).sum(0) % 2 * 255).astype(np.uint8)
    assert far_away(picture(checks, wrap="repeat"), [1.37, 1.37])[..., 0] == pytest.approx(0.5, abs=0.01)
    assert np.ptp(far_away(picture(checks, wrap="repeat", filter="nearest"), [1.37, 1.37])[..., 0]) == 1


def test_a_slanted_texture_is_averaged_one_way_and_stays_sharp_the_other():
    rows, columns = np.indices((64, 64))
    stripes = (np.dstack([columns // 2 % 2, rows % 2, 0 * rows]) * 255).astype(np.uint8)
    pixels = far_away(picture(stripes, wrap="repeat"), [8, 1.1])
    assert pixels[..., 0] == pytest.approx(stripes[..., 0] / 255, abs=0.01)
    assert pixels[..., 1] == pytest.approx(0.5, abs=0.1)


@pytest.mark.parametrize("size", [8, 2.3, 1.1])
def test_a_cut_out_keeps_its_coverage_far_away(size):
    leaves = np.full((64, 64, 4), 255, np.uint8)
    leaves[..., 3] *= np.random.default_rng(1).random((32, 32)).repeat(2, 0).repeat(2, 1) < 0.25
    covered = far_away(picture(leaves, wrap="repeat"), [size, size], mode="cutout")[..., 3].mean()
    assert covered == pytest.approx((leaves[..., 3] > 0).mean(), abs=0.05)


def on_card(**nodes):
    """What the node `paint` gives a sheet that fills the picture."""
    canvas, inputs = nodes.pop("canvas", None), nodes.pop("inputs", {})
    sheet = node("object_3d", mesh=wire("mesh"), color=wire("paint"), **inputs)
    return floats(scene(["sheet"], canvas=canvas, mesh=node("plane_3d", size=[8, 8]), sheet=sheet, **nodes))


def test_a_texture_that_sizes_the_canvas_still_fills_its_mesh():
    assert on_card(paint=picture(np.full((40, 40), 255, np.uint8)), canvas={"size": "auto"}).min() > 0.999


def test_pixel_art_reads_a_mesh_s_texture_nearest():
    pixels = on_card(paint=picture(np.eye(2, dtype=np.uint8) * 255), canvas={"pixel_art": True})
    assert np.array_equal(pixels[..., 0], np.kron(np.eye(2), np.ones((32, 32))))


def test_an_opaque_texture_far_away_keeps_its_alpha():
    solid = picture(np.full((64, 64), 255, np.uint8), wrap="repeat")
    assert far_away(solid, [1.1, 1.1], mode="cutout", alpha=0.6)[..., 3].min() == 1


def test_a_tiled_texture_has_no_seam():
    framed = np.pad(np.full((32, 32), 255, np.uint8), 16)
    pixels = on_card(texture=picture(framed), paint=node("tile", source=wire("texture"), count=[3, 3]))
    assert pixels[:, [20, 21, 42, 43], 0].max() < 0.02


def test_pixelate_turns_with_its_mesh():
    nodes = {"ramp": formula("uv.x"), "paint": node("pixelate", source=wire("ramp"), size=[16, 16])}
    turned = on_card(**nodes, inputs={"rotation": [0, 180, 0]})
    assert np.array_equal(turned[::-1, ::-1], on_card(**nodes))
