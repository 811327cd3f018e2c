"""The gallery's effects for sprites and pictures, by themselves and as groups."""

import json

import numpy as np
import pytest
from scipy import ndimage

import fxloom
from fxloom._base.gallery import graphs
from graphing import count, graph, node, picture, random_pixels, render, sprite, wire

EFFECTS = {
    "bloom": {"threshold": 0.2},
    "burn_dissolve": {"progress": 0.5},
    "crt": {"curvature": 0.3},
    "halftone": {"shape": "line", "mode": "cmyk", "angle": 20},
    "hit_flash": {"amount": 0.4},
    "outline": {"width": 2, "corners": "square"},
}
"""Each with settings that differ from its own."""
SPRITE = sprite(96, 64)


def drawn(name, source=SPRITE, **values):
    return fxloom.load(name).render(source=source, padding=0, **values)


def flat(level, width=240, height=180):
    return np.full((height, width, 3), level, np.uint8)


@pytest.mark.parametrize("name", EFFECTS)
def test_an_effect_explains_itself_and_renders_with_no_arguments(name):
    content = json.loads(graphs()[name].read_text(encoding="utf-8"))
    assert content["description"].endswith(".")
    for each in content["nodes"].values():
        if each["type"] == "parameter":
            inputs = each["inputs"]
            assert inputs["help"].endswith(".")
            assert inputs["kind"] not in ("float", "int") or inputs["min"] < inputs["max"]
    assert fxloom.load(name).render(scale_=0.25)[..., :3].std() > 20


@pytest.mark.parametrize(("name", "values"), EFFECTS.items())
def test_an_effect_keeps_its_source_s_size_and_is_the_same_as_a_group(name, values):
    alone = drawn(name, **values)
    assert alone.shape == SPRITE.shape
    assert not np.array_equal(alone, drawn(name))
    group = node("group", graph=f"lib:{name}", source=wire("source"), **values)
    grouped = render(graph(source=picture(SPRITE), it=group, image=node("output", value=wire("it.image"))))
    assert abs(grouped.astype(int) - alone)[alone[..., 3] > 0].max() <= 1
    assert abs(grouped[..., 3].astype(int) - alone[..., 3]).max() <= 1


def test_the_effects_can_be_chained():
    nodes, last = {"source": picture(SPRITE)}, "source"
    for name, values in EFFECTS.items():
        nodes[name] = node("group", graph=f"lib:{name}", source=wire(last), **values)
        last = f"{name}.image"
    assert render(graph(**nodes, image=node("output", value=wire(last))))[..., :3].std() > 10


def test_bloom_leaves_a_dim_picture_alone():
    dim = random_pixels(40, 30) // 2
    assert np.array_equal(drawn("bloom", dim), dim)


def test_bloom_spreads_a_lamp_s_own_colour_into_transparency():
    lamp = np.zeros((121, 121, 4), np.uint8)
    lamp[50:71, 50:71] = (255, 128, 0, 255)
    row = drawn("bloom", lamp, size=18)[60]
    assert row[71, 3] > 30
    assert (np.diff(row[71:, 3].astype(int)) <= 0).all()
    assert row[85, 3] > 0
    assert abs(row[71:86, :3] - np.array([255, 128, 0])).max() <= 1


def test_outline_is_as_wide_as_asked_and_leaves_the_sprite_alone():
    solid = SPRITE[..., 3] >= 128
    found, away = drawn("outline", width=4, color="#00ff00"), ndimage.distance_transform_edt(~solid)
    assert np.array_equal(found[SPRITE[..., 3] == 255], SPRITE[SPRITE[..., 3] == 255])
    assert (found[(away > 2) & (away <= 3)] == (0, 255, 0, 255)).all()
    assert not found[away > 5.5, 3].any()


def test_outline_is_exact_on_the_sample_pixel_art():
    file = graphs()["outline"].parent / "assets" / "pixel_sprite.png"
    solid = drawn("outline", file, width=0)[..., 3] > 0
    found = drawn("outline", file, width=1, corners="square")
    assert np.array_equal(found[..., 3], 255 * ndimage.binary_dilation(solid, np.ones((3, 3))))


def test_a_burn_is_whole_at_first_and_gone_at_last_whatever_its_settings():
    burn = fxloom.load("burn_dissolve")
    for values in ({}, {"seed": 9, "rise": 0}, {"rise": 1, "ember_width": 0.2, "char_width": 0}):
        assert np.array_equal(burn.render(source=SPRITE, **values), SPRITE)
        assert not burn.render(source=SPRITE, progress=1, **values)[..., 3].any()
    assert not burn.render(source=SPRITE, frame=59)[..., 3].any()


def test_a_burn_only_advances_and_compiles_nothing_as_it_plays():
    burn, paper = fxloom.load("burn_dissolve"), flat(200)
    burn.render(source=paper, glow=0)
    before = count("programs_compiled")
    alphas = np.array([burn.render(source=paper, glow=0, time=t)[..., 3] for t in (0.5, 0.8, 1.1, 1.4)], int)
    assert count("programs_compiled") == before
    assert (np.diff(alphas, axis=0) <= 0).all()
    assert (np.diff(alphas.mean((1, 2))) < -25).all()


def test_a_burn_has_an_edge_that_glows_and_char_behind_it():
    found = drawn("burn_dissolve", flat(160, 32, 400), progress=0.5, rise=1)
    column = found[:, 16].astype(int)
    front = np.flatnonzero(column[:, 3] == 255).max()
    assert column[front - 3, 0] == 255
    assert column[front - 9, 2] < 150
    assert column[front - 45 : front - 20, :3].max(axis=1).min() < 90
    assert (column[:100] == (160, 160, 160, 255)).all()
    assert 0 < column[front + 6, 3] < 255
    assert not column[front + 40 :, 3].any()


def test_a_burn_s_progress_may_be_keyframes():
    group = node(
        "group", graph="lib:burn_dissolve", source=wire("source"), progress={"keys": [[0, 1], [4, 0]]}
    )
    content = graph(source=picture(SPRITE), it=group, image=node("output", value=wire("it.image")))
    assert (
        abs(render(content, time=2)[..., 3].astype(int) - drawn("burn_dissolve", progress=0.5)[..., 3]).max()
        <= 1
    )
    assert np.array_equal(render(content, time=4), SPRITE)


def test_a_flash_runs_from_the_sprite_to_its_silhouette_and_keeps_alpha():
    frames = [drawn("hit_flash", amount=amount, color="#ffffe0") for amount in (0, 0.3, 0.6, 1)]
    visible = SPRITE[..., 3] > 0
    assert np.array_equal(frames[0], SPRITE)
    assert (frames[-1][visible][:, :3] == (255, 255, 224)).all()
    assert (np.diff([frame[visible].mean() for frame in frames]) > 5).all()
    assert all(np.array_equal(frame[..., 3], SPRITE[..., 3]) for frame in frames)


def test_a_flash_shows_when_opened_and_has_faded_by_the_end():
    assert drawn("hit_flash")[SPRITE[..., 3] > 0][:, :3].mean() > 200
    assert np.array_equal(drawn("hit_flash", time=0.9), SPRITE)


def test_a_crt_has_scanlines_phosphors_and_dark_corners_but_keeps_its_brightness():
    found = drawn("crt", flat(128), spacing=5, curvature=0, glow=0).astype(float)
    middle = found[60:120, 90:150, :3]

    def period(values):
        return len(values) / abs(np.fft.rfft(values - values.mean())).argmax()

    assert period(middle.mean((1, 2))) == 5
    assert period(middle[..., 0].mean(0)) == 3
    assert middle.mean() == pytest.approx(128, abs=15)
    assert found[0, 0].tolist() == [0, 0, 0, 255]


def test_a_crt_s_glass_bulges():
    lit = drawn("crt", flat(255), curvature=0.4, glow=0)[..., :3].max(axis=2) > 0
    assert lit[:, 120].sum() > lit[:, 25].sum() + 6


def test_halftone_still_prints_its_plain_dots_by_default():
    found = drawn("halftone", flat(255, 1000, 600))[..., 0]
    assert abs(int(found[10, 10]) - 128) <= 1
    assert found[0, 0] == 255
    assert (255 - found).mean() / 127.5 == pytest.approx(0.28, abs=0.01)
