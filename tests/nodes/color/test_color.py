import colorsys

import numpy as np
import pytest

from graphing import apply, floats, graph, node, picture, random_pixels, render, to_linear, value_of, wire

PIXELS = np.vstack(
    [random_pixels(8, 8), np.uint8([[(x, x, x, 255) for x in (0, 1, 2, 64, 127, 128, 254, 255)]])]
)
GREYS = np.uint8([[(x, x, x, 255) for x in range(256)]])


def coordinates(pixels, space):
    return apply("to_color_space", pixels, "color", dtype="float32", space=space)[..., :3].reshape(-1, 3)


def greys(type, **inputs):
    return apply(type, GREYS, "color", **inputs)[0, :, 0]


def test_hsv_and_hsl_match_colorsys():
    encoded = PIXELS[..., :3].reshape(-1, 3) / 255
    hsv = np.array([colorsys.rgb_to_hsv(*rgb) for rgb in encoded])
    hsl = np.array([colorsys.rgb_to_hls(*rgb) for rgb in encoded])[:, [0, 2, 1]]
    assert np.allclose(coordinates(PIXELS, "hsv") / (360, 1, 1), hsv, atol=1e-4)
    assert np.allclose(coordinates(PIXELS, "hsl") / (360, 1, 1), hsl, atol=1e-4)
    assert np.allclose(coordinates(PIXELS, "srgb"), encoded, atol=1e-5)


def test_oklab_matches_the_table_that_ottosson_published():
    xyz = [(0.950, 1, 1.089), (1, 0, 0), (0, 1, 0), (0, 0, 1)]
    lab = [(1, 0, 0), (0.450, 1.236, -0.019), (0.922, -0.671, 0.263), (0.153, -1.415, -0.449)]
    to_rgb = [
        (3.24097, -1.537383, -0.498611),
        (-0.969244, 1.875968, 0.041555),
        (0.05563, -0.203977, 1.056972),
    ]
    pixels = np.float32([[(*np.dot(to_rgb, each), 1) for each in xyz]])
    assert np.allclose(coordinates(pixels, "oklab"), lab, atol=1.5e-3)


def test_oklch_matches_the_primaries_of_css():
    pixels = np.uint8([[(255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255), (255, 255, 255, 255)]])
    expected = [
        (0.62796, 0.25768, 29.234),
        (0.86644, 0.29483, 142.495),
        (0.45201, 0.31321, 264.052),
        (1, 0, 0),
    ]
    assert np.allclose(coordinates(pixels, "oklch"), expected, rtol=1e-4, atol=1e-4)


@pytest.mark.parametrize("space", ["srgb", "linear", "hsv", "hsl", "oklab", "oklch"])
def test_a_colour_comes_back_from_any_space(space):
    there = node("to_color_space", color=wire("source"), space=space)
    back = node("from_color_space", value=wire("there.out"), alpha=wire("there.alpha"), space=space)
    assert np.array_equal(render(graph(source=picture(PIXELS), there=there, back=back)), PIXELS)


@pytest.mark.parametrize(
    ("type", "inputs"),
    [
        ("channel_mixer", {}),
        ("levels", {"in_black": 0, "in_white": 1}),
        ("curves", {"curve": [[0, 0], [0.3, 0.3], [1, 1]]}),
        ("exposure", {"stops": 0}),
        ("brightness_contrast", {"contrast": 0}),
        ("hue_saturation", {"hue": 0}),
        ("hue_saturation", {"hue": 360, "space": "hsv"}),
        ("white_balance", {"temperature": 6500}),
        ("grayscale", {"amount": 0}),
        ("posterize", {"levels": 256}),
        ("dither", {"levels": 256, "pattern": "white_noise"}),
        ("lut", {}),
    ],
)
def test_a_neutral_adjustment_changes_nothing(type, inputs):
    assert np.array_equal(apply(type, PIXELS, "color", **inputs), PIXELS)


@pytest.mark.parametrize(
    "type",
    [
        *("levels", "curves", "exposure", "brightness_contrast", "hue_saturation", "white_balance"),
        *("grayscale", "posterize", "threshold", "dither", "quantize", "tone_map"),
        *("replace_color", "palette_swap"),
    ],
)
def test_an_adjustment_keeps_alpha(type):
    assert np.array_equal(apply(type, PIXELS, "color")[..., 3], PIXELS[..., 3])


def test_levels_clips_bends_and_rescales():
    result = greys("levels", in_black=0.2, in_white=0.6, gamma=2, out_black=0.2, out_white=1)
    # 102 is halfway, and 51 + 204 × √½ is 195.2.
    assert result[[0, 50, 102, 153, 255]].tolist() == [51, 51, 195, 255, 255]


@pytest.mark.parametrize(("index", "channel"), list(enumerate(["red", "green", "blue", "alpha"])))
def test_levels_can_change_one_channel(index, channel):
    expected = PIXELS.copy()
    expected[..., index] = 255 - expected[..., index]
    assert np.array_equal(apply("levels", PIXELS, "color", in_black=1, in_white=0, channel=channel), expected)


def test_a_mask_is_adjusted_as_the_number_that_it_is():
    assert value_of("levels", color=0.3)[0] == pytest.approx(0.25)
    assert value_of("posterize", color=0.3)[0] == pytest.approx(1 / 3)
    assert value_of("threshold", color=0.4)[0] == 0


def test_a_stop_doubles_the_light():
    assert value_of("exposure", color=[0.1, 0.2, 3], stops=2, offset=0.1) == pytest.approx(
        [0.5, 0.9, 12.1, 1]
    )


def test_contrast_runs_from_flat_to_a_hard_edge():
    assert set(greys("brightness_contrast", contrast=-1, pivot=0.4)) == {102}
    assert greys("brightness_contrast", contrast=1).tolist() == [0] * 128 + [255] * 128
    assert greys("brightness_contrast", contrast=0, brightness=0.2)[[0, 100]].tolist() == [51, 151]


def test_invert_gives_the_negative_that_a_paint_program_does():
    assert np.array_equal(apply("invert", PIXELS, "value"), PIXELS ^ np.uint8([255, 255, 255, 0]))
    assert value_of("invert", value="#ff000080", amount=0.25, space="linear")[:3].tolist() == [
        0.75,
        0.25,
        0.25,
    ]


def test_posterize_cuts_equal_bands():
    assert greys("posterize", levels=4).tolist() == np.repeat([0, 85, 170, 255], 64).tolist()


def test_threshold_turns_white_at_its_level_and_goes_by_luminance():
    assert greys("threshold", level=100 / 255).tolist() == [0] * 100 + [255] * 156
    assert greys("threshold", level=0.4, softness=0.4)[[50, 76, 154]].tolist() == [0, 38, 255]
    assert [round(value_of("threshold", color=each)[0]) for each in ("#00c000", "#0000ff")] == [1, 0]


def test_hue_and_saturation_on_the_wheel_match_colorsys():
    result = apply("hue_saturation", PIXELS, "color", hue=100, saturation=0.5, space="hsv")
    hsv = (colorsys.rgb_to_hsv(*rgb) for rgb in PIXELS[..., :3].reshape(-1, 3) / 255)
    expected = np.array([colorsys.hsv_to_rgb((h + 100 / 360) % 1, s / 2, v) for h, s, v in hsv]) * 255
    assert np.abs(result[..., :3].reshape(-1, 3) - expected).max() < 0.51


def test_a_turn_in_oklab_keeps_lightness_and_stays_in_gamut():
    dull = np.uint8([[(150, 120, 110, 255)]])
    turned = apply("hue_saturation", dull, "color", dtype="float32", hue=90)
    assert np.allclose(coordinates(turned, "oklch") - coordinates(dull, "oklch"), (0, 0, 90), atol=0.01)
    vivid = apply("hue_saturation", PIXELS, "color", dtype="float32", hue=90, saturation=2)
    assert -1e-5 < vivid.min() < vivid.max() < 1 + 1e-5


def test_vibrance_spares_vivid_colours_and_lightness_fades():
    pixels = np.uint8([[(200, 0, 0, 255), (200, 160, 160, 255)]])
    result = apply("hue_saturation", pixels, "color", hue=0, vibrance=1, space="hsv")
    assert result[0, :, :3].tolist() == [[200, 0, 0], [200, 128, 128]]
    assert greys("hue_saturation", lightness=0.2)[[0, 255]].tolist() == [51, 255]
    assert greys("hue_saturation", lightness=-0.2)[[0, 255]].tolist() == [0, 204]


@pytest.mark.parametrize(
    ("method", "expected"), [("luminance", 151), ("average", 119), ("lightness", 128), ("value", 255)]
)
def test_grayscale_by_each_method(method, expected):
    # Luminance: 0.2126 + 0.7152 × 0.1329 + 0.0722 × 0 = 0.3076.
    result = apply("grayscale", np.uint8([[(255, 102, 0, 255)]]), "color", method=method)
    assert result[0, 0, :3] == pytest.approx([expected] * 3, abs=0.5)


def test_white_balance_turns_tungsten_light_into_daylight():
    to_xyz = np.array([(0.4124, 0.3576, 0.1805), (0.2126, 0.7152, 0.0722), (0.0193, 0.1192, 0.9505)])
    illuminant_a = np.linalg.solve(to_xyz, (1.0985, 1, 0.35585))
    xyz = to_xyz @ value_of("white_balance", color=illuminant_a.tolist(), temperature=2856)[:3]
    assert xyz[:2] / xyz.sum() == pytest.approx((0.3135, 0.3237), abs=1e-3)  # A black body at 6,500 K.


def test_white_balance_makes_the_picked_colour_grey_and_tints_toward_magenta():
    picked = [0.5, 0.4, 0.2]
    result = value_of("white_balance", color=picked, neutral=picked, temperature=6500)
    assert result[:3] == pytest.approx([0.40682] * 3, abs=1e-4)
    r, g, b, _ = value_of("white_balance", color=0.5, temperature=6500, tint=0.5)
    assert g < 0.5 < min(r, b)


@pytest.mark.parametrize("operator", ["aces", "agx", "neutral", "hable", "reinhard"])
def test_tone_mapping_rises_from_black_to_white(operator):
    light = np.float32([[(x, x, x, 1) for x in (-1, 0, *2.0 ** np.arange(-6, 3), 1e30)]])
    shown = apply("tone_map", light, "color", dtype="float32", operator=operator)[0, :, :3]
    assert shown[:2].max() < 1e-4
    assert (np.diff(shown[1:], axis=0) > 0).all()
    assert 0.99 < shown[-1].min() <= shown.max() <= 1
    assert np.ptp(shown, axis=1).max() < 1e-3


@pytest.mark.parametrize(
    ("operator", "light", "expected"),
    [
        ("reinhard", [1, 3, 0], [0.5, 0.75, 0]),
        ("hable", 5.6, [1, 1, 1]),
        ("neutral", [0.54, 0.34, 0.14], [0.5, 0.3, 0.1]),
        ("neutral", 1.04, [0.88] * 3),
        ("aces", 0.6, [0.6191] * 3),  # 1.02449 / 1.65476.
        ("agx", 0.18, [0.2145] * 3),  # Mid-grey is shown at about 0.497, to the power of 2.2.
    ],
)
def test_tone_mapping_meets_its_landmarks(operator, light, expected):
    assert value_of("tone_map", color=light, operator=operator)[:3] == pytest.approx(expected, abs=1e-3)


def dithered(shade, side=32, scale=1, **inputs):
    it = node("dither", color=shade, levels=2, **inputs)
    return floats(graph({"size": [side, side]}, it=it), scale=scale)[..., 0]


def test_dots_come_on_in_the_order_of_bayers_matrix():
    lit = sum(dithered(sixteenths / 16, 4) for sixteenths in range(1, 17))
    assert (lit - 1).tolist() == [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]]


@pytest.mark.parametrize("pattern", ["bayer2", "bayer4", "bayer8", "even_noise", "white_noise"])
@pytest.mark.parametrize("scale", [0.5, 1, 2])
def test_dither_keeps_the_mean_at_any_scale(pattern, scale):
    dots = dithered(0.25, 128, scale, pattern=pattern)
    assert set(dots.flat) == {0, 1}
    assert dots.mean() == pytest.approx(0.25, abs=0.015)


def test_dots_have_a_size_in_canvas_pixels():
    assert np.array_equal(dithered(0.4, 24, size=3), np.kron(dithered(0.4, 8), np.ones((3, 3))))


def test_dither_keeps_the_light_or_the_encoded_value():
    assert dithered("#404040", pattern="bayer8").mean() == pytest.approx(64 / 255, abs=1 / 128)
    linear = dithered("#404040", pattern="bayer8", space="linear")
    assert linear.mean() == pytest.approx(to_linear(64 / 255), abs=1 / 128)
