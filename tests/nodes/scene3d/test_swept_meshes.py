"""The meshes for effects: torus, ring, arc, cone and spiral."""

import numpy as np
import pytest

from fxloom._render.renderer import Renderer
from graphing import count, effect, floats, graph, node, request_for, wire
from scenes import at, formula, from_above, ground, scene

FRONT = node("orthographic_camera", position=[0, 0, 10], target=[0, 0, 0], size=8)
ASLANT = node("orthographic_camera", position=[4, 7, 6], target=[0, 0.5, 0], size=8)
FINE = {"size": [128, 128]}
SHAPES = {
    "torus_3d": {"radius": 2.3, "thickness": 2, "rings": 96},
    "ring_3d": {"radius": 3.5, "width": 2.5, "height": 1},
    "arc_3d": {"radius": 3.5, "width": 2.5, "peak": 0.3, "tilt": 25, "rings": 16},
    "cone_3d": {"bottom_radius": 3, "top_radius": 1, "height": 3, "bulge": -0.5, "twist": 40, "rings": 64},
    "spiral_3d": {"start_radius": 2, "end_radius": 3, "height": 3, "width": 2, "tilt": 50, "rings": 16},
}


def shown(mesh, color="#ffffff", camera=None, settings=None, canvas=None, **nodes):
    it = node("object_3d", mesh=wire("mesh"), color=color)
    return scene(["it"], canvas, settings=settings, camera=camera or from_above(), mesh=mesh, it=it, **nodes)


@pytest.mark.parametrize(
    ("mesh", "camera", "area"),
    [
        (node("torus_3d", radius=2.5, thickness=1), None, 2 * np.pi * 2.5),
        (node("torus_3d", radius=2, thickness=2), FRONT, 4 * 2 + np.pi),
        (node("ring_3d", radius=3, width=1, sweep=-270), None, 0.75 * np.pi * (9 - 4)),
        (node("ring_3d", radius=2, width=50), None, np.pi * 4),
        # The integral of (R w - w² / 2) over the angle. The means of a parabola and its square are 2/3, 8/15.
        (node("arc_3d", radius=3, width=2, peak=0.2), None, np.pi * (3 * 2 * 2 / 3 - 2 * 8 / 15)),
        (node("cone_3d", bottom_radius=2, top_radius=1, height=-3, bulge=0.5), FRONT, 3 * 3 + 2),
        (
            node("spiral_3d", start_radius=1, end_radius=3.5, turns=2, width=0.5, tilt=0, taper=0),
            None,
            2 * 2 * np.pi * 2.25 * 0.5,
        ),
    ],
    ids=lambda each: each["type"] if isinstance(each, dict) and "camera" not in each["type"] else "",
)
def test_a_shape_covers_its_area(mesh, camera, area):
    pixels = floats(shown(mesh, camera=camera, settings={"supersample": 4}))
    assert pixels[..., 3].sum() / 64 == pytest.approx(area, rel=0.01)


def test_a_torus_has_its_volume_and_its_normals():
    content = shown(node("torus_3d", segments=256, **SHAPES["torus_3d"]), canvas=FINE)
    depth, normal = (
        floats(content | {"nodes": content["nodes"] | {"image": node("output", value=wire(f"scene.{each}"))}})
        for each in ("depth", "normal")
    )
    (x, z), y = ground(side=128), np.maximum(10 - depth[..., 0], 0)
    assert 2 * y.sum() / 16**2 == pytest.approx(2 * np.pi**2 * 2.3, rel=0.005)
    outside = 1 - 2.3 / np.hypot(x, z)
    assert normal[y > 0][:, :3] == pytest.approx(np.dstack([x * outside, y, z * outside])[y > 0], abs=0.005)


def test_the_uv_runs_along_the_sweep_and_outwards():
    ring = node("ring_3d", radius=3.5, width=2, start=90, sweep=240)
    pixels = floats(shown(ring, wire("place"), place=formula("vec3(uv, 0)")))
    x, z = ground()
    inside, degrees = pixels[..., 3] > 0, np.degrees(np.arctan2(-x, -z))
    assert pixels[inside][:, 0] == pytest.approx(((degrees - 90) % 360 / 240)[inside], abs=0.002)
    assert pixels[inside][:, 1] == pytest.approx((np.hypot(x, z)[inside] - 1.5) / 2, abs=0.002)


def surface_checks(name):
    """Red and green compare the normal and the tangent with the drawn triangles. Blue does the bitangent."""
    nodes = {
        "turns": node("parameter", kind="float", value=1),
        "scale": node("parameter", kind="vec3", value=[1, 1, 1]),
        "lift": node("parameter", kind="float", value=0),
        "sweep": formula("a * 300", "turns"),
        "coarse": node(
            name, **SHAPES[name], **{"turns": wire("turns")} if "spiral" in name else {"sweep": wire("sweep")}
        ),
        "mesh": node("subdivide", mesh=wire("coarse"), levels=1),
        "here": node("position_3d"),
        "axes": node("normal_3d"),
        "push": formula("a * (0, sin(b.x) + uv.x, 0)", "lift", "here"),
        "check": node(
            "glsl",
            code="""vec3 check(vec3 p, vec2 uv, vec3 n, vec3 t, vec3 b) {
                vec3 px = dFdx(p), py = dFdy(p);
                vec2 ux = dFdx(uv), uy = dFdy(uv);
                float area = sign(ux.x * uy.y - ux.y * uy.x);
                vec3 by_u = normalize(px * uy.y - py * ux.y) * area;
                vec3 by_v = normalize(py * ux.x - px * uy.x) * area;
                return vec3(dot(n, normalize(cross(py, px))), dot(t, by_u), float(dot(b, by_v) < 0.0)) + 1.0;
            }""",
            p=wire("here"),
            n=wire("axes.mesh"),
            t=wire("axes.tangent"),
            b=wire("axes.bitangent"),
        ),
        "it": node(
            "object_3d",
            mesh=wire("mesh"),
            color=wire("check"),
            offset=wire("push"),
            scale=wire("scale"),
            sides="front",
        ),
    }
    return effect(scene(["it"], camera=ASLANT, **nodes))


@pytest.mark.parametrize("name", SHAPES)
def test_normals_tangents_and_winding_follow_the_triangles(name):
    made = surface_checks(name)
    for values in ({}, {"turns": -1}, {"scale": (-1, 0.7, 1)}, {"lift": 0.4}):
        pixels = made.render(dtype="float32", **values)
        checks = pixels[pixels[..., 3] > 0][:, :3] - 1
        assert len(checks) > 150, values
        assert np.percentile(checks, 2, axis=0) == pytest.approx(1, abs=0.01), values


def test_sizes_and_angles_are_live():
    renderer = Renderer(all_live=True)

    def covered(**inputs):
        return request_for(shown(node("ring_3d", **inputs)), renderer).draw(0)[0][..., 3]

    assert at(covered(radius=3, width=1, sweep=180), -2.5, 0) == 1
    compiled = count("programs_compiled")
    smaller = covered(radius=2, width=0.8, sweep=300)
    assert (at(smaller, -2.5, 0), at(smaller, 1.5, 0), count("programs_compiled")) == (0, 1, compiled)


def test_a_blended_ring_is_sorted_by_its_center_and_not_by_its_rim():
    nodes = {
        "bowl": node("ring_3d", radius=3.5, width=3.5, height=0.5),
        "card": node("card_3d", size=[2, 2]),
        "red": node("object_3d", mesh=wire("bowl"), color="#ff0000", mode="blend", position=[0, -1, 0]),
        "blue": node("object_3d", mesh=wire("card"), color="#0000ff", mode="blend", position=[0, -2, 0.5]),
    }
    pixels = floats(scene(["blue", "red"], camera=FRONT, **nodes))
    assert at(pixels, 0, 0.7)[:3] == pytest.approx((0, 0, 1))
    assert at(pixels, 2, 0.55)[:3] == pytest.approx((1, 0, 0))


def test_random_points_on_a_disc_are_spread_by_area():
    nodes = {"disc": node("ring_3d", radius=2, width=2, rings=16), "id": formula("floor(pixel.x)")}
    it = node("point_on_mesh", mesh=wire("disc"), id=wire("id"))
    points = floats(graph({"size": [2000, 1]}, **nodes, it=it))[0, :, :3]
    assert (np.linalg.norm(points, axis=1) < 1).mean() == pytest.approx(1 / 4, abs=0.03)
