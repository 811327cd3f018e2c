"""What `lib:tree` promises, on one tree that an orthographic camera sees at ten pixels to a metre."""

import numpy as np
import pytest
from scipy import ndimage

from graphing import effect, graph, node, wire
from modelling import SQUARE, SQUARE_UVS, Gltf

SIDE = 100
RED, YELLOW, BLUE = range(3)


def scene(tree, sun, **others):
    return effect(
        graph(
            {"size": [SIDE, SIDE]},
            eye=node("parameter", kind="vec3", value=[0, 4, 30]),
            span=node("parameter", kind="float", value=10),
            light=node("parameter", kind="vec3", value=[1, 0, 0]),
            **others,
            tree=node("group", graph="lib:tree", variety=0, **tree),
            camera=node("orthographic_camera", position=wire("eye"), target=[0, 4, 0], size=wire("span")),
            sun=node("sun", direction=wire("light"), color="#ffffff", **sun),
            scene=node(
                "render",
                objects=[wire(name) for name in ("tree.object", "floor") if name in ("tree.object", *others)],
                camera=wire("camera"),
                sun=wire("sun"),
                smooth_edges=False,
            ),
        )
    )


@pytest.fixture(scope="module")
def tree():
    """Its floor is clear, but for the shadow, and is edge on unless the camera is raised."""
    names = {
        "wind": ("vec2", [0, 0]),
        "snow": ("float", 0),
        "detail": ("float", 1),
        "show_levels": ("float", 0),
    }
    made = scene(
        {name: wire(name) for name in names},
        {"reach": 16, "softness": 0.3},
        **{name: node("parameter", kind=kind, value=value) for name, (kind, value) in names.items()},
        plane=node("plane_3d", size=[60, 60]),
        shadow=node("shadow"),
        shade=node("expression", a=wire("shadow"), formula="color(0, 0, 0, 1 - a)"),
        floor=node("object_3d", mesh=wire("plane"), color=wire("shade"), mode="blend", casts_shadow=False),
    )
    return lambda **values: made.render(dtype="float32", **values)


def level(pixels):
    """Which tint the leaves have."""
    red, green, blue = pixels[: SIDE // 2][pixels[: SIDE // 2, :, 3] == 1, :3].mean(axis=0)
    return BLUE if blue > red else YELLOW if green > red / 2 else RED


def test_the_crown_is_lit_on_the_side_of_the_sun(tree):
    from_right, from_left = (tree(light=(x, 0.2, 0))[..., 1] for x in (1, -1))
    assert from_right[:, 62:].sum() > 2 * from_left[:, 62:].sum()
    assert from_left[:, :38].sum() > 2 * from_right[:, :38].sum()


def test_cards_are_as_full_from_any_side(tree):
    areas = [tree(eye=eye)[:65, :, 3].sum() for eye in ((0, 4, 30), (30, 4, 0), (-21, 4, -21))]
    assert min(areas) > 0.8 * max(areas) > 1200


def test_wind_moves_the_crown_and_not_the_foot(tree):
    calm, blown = tree()[..., 3], tree(wind=(3, 0), time=1)[..., 3]
    assert calm[88:92].sum() > 16
    assert np.array_equal(calm[88:92], blown[88:92])
    assert ndimage.center_of_mass(blown[:50])[1] > ndimage.center_of_mass(calm[:50])[1] + 2


def test_snow_lies_on_top(tree):
    bare, snowy = (tree(snow=snow, light=(0, 1, 1))[..., :3].min(axis=2) > 0.5 for snow in (0, 1))
    assert not bare.any()
    assert snowy[25:50].sum() > 300
    assert snowy[25:50].sum() > 4 * snowy[58:80].sum()


def test_the_level_follows_the_size_on_screen(tree):
    spans = (10, 36, 90)
    assert [level(tree(span=span, show_levels=1, light=(0, 1, 1))) for span in spans] == [RED, YELLOW, BLUE]


def test_the_shadow_is_that_of_the_level_that_is_seen(tree):
    """From above, the low sun lays the crown's shadow well clear of the tree."""

    def shadow(detail):
        return tree(eye=(0, 40, 0.01), span=30, light=(-2, 1, 0), detail=detail)[:, 64:, 3]

    fine, still_fine, coarse = map(shadow, (4, 2, 0.1))
    assert fine.sum() > 300
    assert np.array_equal(fine, still_fine)
    assert (abs(fine - coarse) > 0.3).sum() > 20
    assert coarse.sum() == pytest.approx(fine.sum(), rel=0.25)


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    """A red post under a ball of green leaves, each turned at random and with half cut away."""
    file, rng = Gltf(), np.random.default_rng(0)
    spots = rng.normal(size=(300, 1, 3))
    spots = spots / np.linalg.norm(spots, axis=2, keepdims=True) * 2.5 + (0, 5, 0)
    turns = np.linalg.qr(rng.normal(size=(300, 3, 3)))[0]
    picture = {"baseColorTexture": file.texture([[(0, 255, 0, 255), (0, 255, 0, 0)]])}
    leaves = file.mesh(
        (spots + np.array(SQUARE) @ turns * 0.7).reshape(-1, 3),
        NORMAL=np.repeat(turns[:, 2], 4, axis=0),
        TEXCOORD_0=SQUARE_UVS * 300,
        indices=file.array((np.arange(300)[:, None] * 4 + (0, 1, 2, 2, 1, 3)).ravel(), "uint16"),
        material=file.add("materials", name="leaves", pbrMetallicRoughness=picture),
    )
    bark = file.add("materials", name="bark", pbrMetallicRoughness={"baseColorFactor": [1, 0, 0, 1]})
    post = file.mesh(np.array(SQUARE) * (0.3, 2, 0) + (0, 2, 0), mode=5, material=bark)
    file.add("scenes", nodes=[file.add("nodes", mesh=mesh) for mesh in (leaves, post)])
    path = file.save(tmp_path_factory.mktemp("tree") / "tree.glb")

    def draw(**inputs):
        return scene(
            {"leaves": wire("parts"), "trunk": wire("parts.rest"), "own_colors": 1, "wind": [0, 0], **inputs},
            {"shadows": False},
            file=node("model", file=str(path)),
            parts=node("pick_part", mesh=wire("file"), name="leaves"),
        ).render(dtype="float32")

    return draw


def test_hull_normals_shade_a_models_leaves_as_one_volume(model):
    def follows_the_sun(pixels):
        rows, columns = np.nonzero(pixels[..., 1] > 0)
        return np.corrcoef(columns, pixels[rows, columns, 1])[0, 1]

    soft, loose = model(volume=1), model(volume=0)
    assert follows_the_sun(soft) > 0.8
    assert abs(follows_the_sun(loose)) < 0.3
    assert not soft[..., 2].any(), "the model keeps its own colours"
