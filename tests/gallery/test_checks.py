"""The figures that recolor, halftone, clouds and stars are held to."""

import colorsys
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

import fxloom
from fxloom._document.model import read
from fxloom._render.renderer import Renderer
from fxloom._render.summary import passes_of
from graphing import effect, floats, graph, node, random_pixels, to_linear, value_of, wire

GRAPHS = Path(__file__).parents[2] / "graphs"
METHODS = ["mixer", "oklab", "hsv"]
NAVY, CREAM = (36, 39, 67), (232, 235, 177)
ROWS = {"b": (-0.5, -0.5, 2), "g": (-0.5, 2, -0.5), "r": (2, -0.5, -0.5)}


@cache
def gallery(name):
    return fxloom.load(GRAPHS / f"{name}.json")


def spelt(color):
    return "#{:02x}{:02x}{:02x}".format(*color)


def mask_of(regions):
    return np.dstack([(np.asarray(regions) >> bit & 1) * 255 for bit in range(3)]).astype(np.uint8)


def dyed(colors, start, compile_key, method="mixer", **values):
    source = np.array([colors], np.uint8)
    mask = mask_of(np.ones(source.shape[:2], int))
    found = gallery("recolor").render(
        source=source, mask=mask, from_1=spelt(start), to_1=spelt(compile_key), method=method, **values
    )
    return found[0].astype(int)


def mixed(colors, start, compile_key, choice):
    weights = np.array([ROWS[letter] for letter in choice])
    return np.clip((np.subtract(colors, start) @ weights.T) + compile_key, 0, 255)


def least_constant(start, compile_key):
    return "".join(min(ROWS, key=lambda name: abs(part - np.dot(ROWS[name], start))) for part in compile_key)


def oklab(color):
    cones = [
        [0.4122214708, 0.5363325363, 0.0514459929],
        [0.2119034982, 0.6806995451, 0.1073969566],
        [0.0883024619, 0.2817188376, 0.6299787005],
    ]
    axes = [
        [0.2104542553, 0.7936177850, -0.0040720468],
        [1.9779984951, -2.4285922050, 0.4505937099],
        [0.0259040371, 0.7827717662, -0.8086757660],
    ]
    return axes @ np.cbrt(cones @ to_linear(np.divide(color[:3], 255)))


def hue(color):
    _, a, b = oklab(color)
    return np.degrees(np.arctan2(b, a))


def test_navy_to_cream_takes_the_first_weights_and_these_constants():
    colors = {"from_": spelt(NAVY), "to": spelt(CREAM)}
    for channel in ("red", "green", "blue"):
        assert value_of("color_solve", channel, **colors)[:3].tolist() == [-0.5, -0.5, 2]
    constants = value_of("color_solve", "constant", **colors)[:3]
    assert constants == pytest.approx([0.5314, 0.5431, 0.3157], abs=5e-5)


def test_the_mixer_sends_navy_to_cream_and_its_shadow_with_it():
    lit, shadow = dyed([(*NAVY, 200), (20, 22, 40, 7)], NAVY, CREAM)
    assert lit.tolist() == [*CREAM, 200]
    assert shadow[:3] == pytest.approx([194.5, 197.5, 139.5], abs=1)
    assert shadow[3] == 7


def test_the_mixer_takes_the_weights_that_need_the_least_constant():
    random = np.random.default_rng(1)
    colors = random.integers(0, 256, (64, 3))
    for start, compile_key in random.integers(0, 256, (40, 2, 3)):
        expected = mixed(colors, start, compile_key, least_constant(start, compile_key))
        assert abs(dyed(colors, start, compile_key)[:, :3] - expected).max() <= 0.51


@pytest.mark.parametrize("grey", [0, 1, 77, 128, 200, 255])
def test_equally_good_weights_give_way_to_the_first(grey):
    colors, start = [(90, 60, 30), (10, 80, 40)], (grey,) * 3
    assert (
        abs(dyed(colors, start, (140, 90, 120))[:, :3] - mixed(colors, start, (140, 90, 120), "bbb")).max()
        < 1
    )


@pytest.mark.parametrize("choice", list(map("".join, product(ROWS, repeat=3))))
def test_pinned_weights_are_used_and_still_land_on_the_target(choice):
    start, compile_key = (120, 90, 60), (100, 140, 180)
    colors = [start, (100, 80, 65), (135, 95, 50)]
    found = dyed(colors, start, compile_key, weights_1=choice)[:, :3]
    assert tuple(found[0]) == compile_key
    assert abs(found - mixed(colors, start, compile_key, choice)).max() <= 0.51


def test_a_dragged_dye_jumps_unless_its_weights_are_pinned():
    def largest_jump(weights):
        reds = [
            dyed([(110, 70, 60)], (120, 90, 60), (red, 90, 60), weights_1=weights)[0, 0]
            for red in range(105, 150, 2)
        ]
        return abs(np.diff(reds)).max()

    assert largest_jump("auto") > 15
    assert largest_jump("ggg") <= 3


@pytest.mark.parametrize("method", METHODS)
def test_every_method_lands_exactly_on_the_target(method):
    corners = [(0, 0, 0), (255, 255, 255), (255, 0, 0), (0, 0, 255), (128, 128, 128), NAVY]
    pairs = [*product(corners, repeat=2), *np.random.default_rng(2).integers(0, 256, (40, 2, 3)).tolist()]
    misses = [(a, b) for a, b in pairs if dyed([a], a, b, method=method)[0, :3].tolist() != list(b)]
    assert misses == []


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
@pytest.mark.parametrize("method", METHODS)
def test_only_the_dyed_region_changes_and_alpha_never(method, dtype):
    source = random_pixels(64, 40, dtype)
    regions = np.arange(64)[None].repeat(40, 0) // 8
    for region in range(8):
        values = {"method": method, f"to_{region}": "#40e090"}
        found = gallery("recolor").render(source=source, mask=mask_of(regions), dtype=dtype, **values)
        assert np.array_equal(found[regions != region], source[regions != region])
        assert np.array_equal(found[..., 3], source[..., 3])
        assert (found != source).any(axis=2)[regions == region].mean() > 0.9


@pytest.mark.parametrize("method", METHODS)
def test_with_no_dye_set_the_sample_sprite_comes_back_as_it_is(method):
    with Image.open(GRAPHS / "assets" / "hero.png") as file:
        assert np.array_equal(gallery("recolor").render(method=method), np.array(file.convert("RGBA")))


def test_a_pinned_region_whose_colours_are_equal_is_left_alone():
    assert dyed([(1, 200, 90)], NAVY, NAVY, weights_1="bgr")[0, :3].tolist() == [1, 200, 90]


def test_a_red_shadow_dyed_blue_turns_green_by_the_mixer_and_stays_blue_by_oklab():
    shadow, red, blue = (110, 20, 35), (180, 40, 40), (40, 80, 200)
    by_mixer, by_oklab = (dyed([shadow], red, blue, method=method)[0, :3] for method in METHODS[:2])
    assert by_mixer.argmax() == 1
    assert hue(by_oklab) == pytest.approx(hue(blue), abs=3)
    assert oklab(by_oklab)[0] < oklab(blue)[0] - 0.05


def test_by_default_the_scarf_dyed_blue_has_blue_shadows():
    source = gallery("recolor").render()
    found = gallery("recolor").render(from_2="#b42828", to_2="#2850c8")
    scarf = (found != source).any(axis=2) & (source[..., 3] == 255)
    assert scarf.sum() > 1000
    assert (found[scarf][:, 2] >= found[scarf][:, :2].max(axis=1)).all()


def test_oklab_dyes_dark_cloth_white_and_keeps_its_folds():
    shades = [np.round(np.multiply(NAVY, light)) for light in (0.5, 0.75, 1, 1.3, 1.7)]
    found = dyed(shades, NAVY, (240, 240, 240), method="oklab")[:, :3]
    assert np.ptp(found, axis=1).max() <= 1
    assert (np.diff(found[:, 0]) > 0).all()
    assert found.max() < 255


def test_hsv_turns_every_shade_by_the_same_angle():
    shades, red, green = [(180, 40, 40), (110, 20, 35), (220, 110, 90)], (180, 40, 40), (40, 180, 40)
    expected = [np.roll(shade, 1) for shade in shades]
    assert abs(dyed(shades, red, green, method="hsv")[:, :3] - expected).max() <= 1
    (darker,) = dyed([(90, 20, 20)], red, (20, 20, 90), method="hsv")
    assert colorsys.rgb_to_hsv(*darker[:3]) == pytest.approx((2 / 3, 7 / 9, 45), abs=0.01)


def regions_of(mask, size=None, **inputs):
    source = node("parameter", kind="image", value=mask, colorspace=inputs.pop("colorspace", "data"))
    content = graph(source=source, it=node("region_mask", mask=wire("source"), **inputs))
    return floats(content, size=size)[..., 0]


@pytest.mark.filterwarnings("ignore:.*soft:fxloom.Notice")
@pytest.mark.parametrize("colorspace", ["data", "auto"])
def test_a_mask_s_channels_count_from_a_tenth_of_the_stored_value(colorspace):
    bits = np.arange(16)[None, :, None] >> np.arange(4) & 1
    mask = (25 + bits).astype(np.uint8)
    assert regions_of(mask, colorspace=colorspace).tolist() == [[*range(8)] * 2]
    assert regions_of(mask, colorspace=colorspace, alpha=True).tolist() == [[*range(16)]]


def test_a_mask_of_another_size_is_never_filtered():
    assert regions_of(mask_of([[1, 2, 4]]), size=(30, 2))[0].tolist() == [1] * 10 + [2] * 10 + [4] * 10


def test_a_mask_with_soft_edges_gets_a_notice_that_names_its_node():
    hard = mask_of(np.where(np.hypot(*np.ogrid[-20:20, -20:20]) < 12, 3, 0))
    gallery("recolor").render(mask=hard)
    with pytest.warns(fxloom.Notice, match="node 'region'.*soft"):
        gallery("recolor").render(mask=ndimage.gaussian_filter(hard, (1, 1, 0)))


@pytest.mark.parametrize("all_live", [False, True])
@pytest.mark.parametrize("name", ["recolor", "recolor_demo", "halftone", "stars"])
def test_it_is_one_pass(name, all_live):
    prepared = Renderer(all_live).prepare(read(GRAPHS / f"{name}.json"))
    assert len(passes_of(prepared.request(prepared.output()))) == 1


def test_halftone_on_white_has_cells_of_20_pixels_and_dots_that_cover_28_percent():
    found = gallery("halftone").render(source=np.full((600, 1000), 255, np.uint8)).astype(int)
    grey = found[..., 0]
    assert abs(grey[10, 10] - 128) <= 1
    assert grey[0, 0] == 255
    assert (255 - grey).mean() / 127.5 == pytest.approx(0.28, abs=0.01)
    assert abs(grey - np.tile(grey[:20, :20], (30, 50))).max() <= 1
    assert ((grey > 135) & (grey < 248)).any()


def test_halftone_multiplies_the_encoded_colour_in_square_cells_from_the_top_left():
    source = np.tile(np.uint8([200, 100, 40, 77]), (130, 500, 1))
    found = gallery("halftone").render(source=source, scale=0.08, radius=0.25, darken=0.25)
    y, x = (np.mgrid[:130, :500] + 0.5) % 40 - 20
    assert (found[np.hypot(x, y) < 9] == (50, 25, 10, 77)).all()
    assert (found[np.hypot(x, y) > 11] == (200, 100, 40, 77)).all()


def moved(name, output, offset, **values):
    """A gallery graph, read `offset` further on."""
    nodes = {
        "seed": node("parameter", kind="int", value=0),
        "it": node("group", graph=str(GRAPHS / f"{name}.json"), seed=wire("seed"), **values),
        "offset": node("parameter", kind="vec2", value=offset),
        "moved": node("warp", source=wire(f"it.{output}"), offset=wire("offset")),
    }
    return graph({"size": [64, 64]}, **nodes)


@pytest.mark.parametrize("output", ["near", "far"])
def test_clouds_repeat_after_one_canvas_for_every_seed(output):
    clouds = effect(moved("clouds", output, [0, 0]))
    for seed in [*range(24), 100, 12345, -7, 2**24 + 1, 2**31 - 1]:
        here, *beyond = (
            clouds.render(seed=seed, offset=offset, dtype="float32")[..., 3]
            for offset in ([0, 0], [1, 0], [0, -1])
        )
        assert np.ptp(here) > 0.5
        assert abs(np.array(beyond) - here).max() < 0.5 / 255, seed


@pytest.mark.parametrize("output", ["near", "far"])
def test_clouds_show_no_seam_where_two_tiles_meet(output):
    seams, insides = [], []
    for seed in range(12):
        alpha = gallery("clouds").render(output=output, seed=seed, size=(128, 128))[..., 3].astype(int)
        for lines in (alpha, alpha.T):
            steps = abs(lines - np.roll(lines, 1, axis=0)).mean(axis=1)
            assert steps[0] <= 1.5 * steps[1:].max(), seed
            seams.append(steps[0])
            insides.append(steps[1:].mean())
    assert np.mean(seams) < 1.3 * np.mean(insides)


def test_clouds_are_white_and_grow_with_coverage():
    skies = [gallery("clouds").render(coverage=c, size=(96, 96)) for c in (0, 0.25, 0.5, 0.75, 1)]
    assert all((sky[..., :3] == 255).all() for sky in skies)
    alphas = np.array([sky[..., 3] for sky in skies]) / 255
    assert (np.diff(alphas, axis=0) >= 0).all()
    assert alphas.mean(axis=(1, 2))[[0, 4]] == pytest.approx([0, 1], abs=0.01)
    assert 0.3 < (alphas[2] > 0.05).mean() < 0.7


def test_each_seed_and_layer_has_clouds_of_its_own():
    skies = [
        gallery("clouds").render(seed=seed, output=output, size=(64, 64))[..., 3].ravel()
        for seed in range(4)
        for output in ("near", "far")
    ]
    assert abs(np.corrcoef(skies) - np.eye(8)).max() < 0.6


def star_peaks(alpha):
    """The brightest value of each patch of light, where patches that touch at a corner are one."""
    labels, count = ndimage.label(alpha > 0, np.ones((3, 3)))
    return np.array(ndimage.maximum(alpha, labels, range(1, count + 1)))


@pytest.mark.parametrize("count", [0, 1, 2, 7, 300, 301, 2000, 5000])
def test_there_are_exactly_that_many_stars_and_none_touch_even_across_tiles(count):
    for seed in (0, 1, 2, 99, -5):
        alpha = gallery("stars").render(count=count, seed=seed)[..., 3]
        assert alpha.shape == (512, 512)
        assert len(star_peaks(alpha)) == count
        assert len(star_peaks(np.tile(alpha, (2, 2)))) == 4 * count


def test_by_default_there_are_300_stars_and_one_in_ten_is_brighter():
    peaks = np.sort(star_peaks(gallery("stars").render()[..., 3]))
    assert len(peaks) == 300
    assert peaks[270] > 1.3 * peaks[269]


def test_a_star_falls_off_as_a_gaussian():
    alpha = gallery("stars").render(count=1, star_size=4, dtype="float32")[..., 3]
    y, x = np.unravel_index(alpha.argmax(), alpha.shape)
    fall = -np.log(alpha[y, x + 1 : x + 5] / alpha[y, x])
    assert fall / fall[0] == pytest.approx([1, 4, 9, 16], rel=0.02)
    assert alpha[y + 3, x + 4] == pytest.approx(alpha[y, x - 5], rel=1e-3)


def test_stars_lie_all_over_the_sky_and_elsewhere_for_each_seed():
    first, second = (gallery("stars").render(seed=seed)[..., 3] for seed in (1, 2))
    counts = [len(star_peaks(first[y : y + 256, x : x + 256])) for y in (0, 256) for x in (0, 256)]
    assert 50 < min(counts) <= max(counts) < 100
    assert ((first > 60) & (second > 60)).sum() < 0.1 * (first > 60).sum()


def test_stars_repeat_after_one_canvas():
    here, beyond = (floats(moved("stars", "image", offset, count=20)) for offset in ([0, 0], [1, -1]))
    assert here[..., 3].max() > 0.9
    assert abs(here - beyond)[..., 3].max() < 1e-3
