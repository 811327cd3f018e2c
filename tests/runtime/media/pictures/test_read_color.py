"""Colour profiles, the `colorspace` setting, and arrays as pictures."""

import struct

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import ImageCms

from fxloom._base.errors import FxloomError, UsageError
from fxloom._media.read import picture_from_array
from specimens import (
    ADOBE_RGB,
    SRGB,
    gamma_profile,
    noise,
    press_profile,
    psd,
    rgba,
    saved,
    tiff,
)

ROTATED = gamma_profile(2, [SRGB[1], SRGB[2], SRGB[0]])


def bmp_v5(samples, profile):
    body = samples[..., ::-1].tobytes()
    header = struct.pack(
        "<IiiHH40x4s52xII4x", 124, *samples.shape[1::-1], 1, 24, b"DEBM", 124 + len(body), 999
    )
    return struct.pack("<2s8xI", b"BM", 138) + header + body + profile


@pytest.mark.parametrize("format", ["PNG", "JPEG", "TIFF", "WEBP", "PSD", "BMP"])
def test_profile_is_applied_in_every_format(read, format):
    samples = np.full((8, 8, 3), [255, 128, 0], np.uint8)
    if format == "PSD":
        data = psd(samples, resources={1039: ROTATED})
    elif format == "BMP":
        data = bmp_v5(samples, ROTATED)
    else:
        options = {"JPEG": {"quality": 100}, "WEBP": {"lossless": True}}.get(format, {})
        data = saved(samples, format, icc_profile=ROTATED, **options)
    picture = read(data)
    assert_allclose(picture.pixels[4, 4], [0, 1, (128 / 255) ** 2, 1], atol=0.01)
    assert (picture.srgb, picture.deep, picture.notices) == (False, False, ())


def test_wide_gamut_is_not_clipped_and_alpha_is_kept(read):
    data = saved(np.uint8([[[0, 255, 0, 51]]]), "PNG", icc_profile=gamma_profile(2.2, ADOBE_RGB))
    assert_allclose(read(data).pixels[0, 0], [-0.3984, 1, -0.0429, 0.2], atol=0.001)


def test_profile_keeps_sixteen_bits(read):
    levels = noise(1, np.uint16)
    picture = read(saved(levels[..., 0], "PNG", icc_profile=gamma_profile(1.5)))
    assert_allclose(picture.pixels, rgba((levels / 65535) ** 1.5), atol=1e-7)
    assert picture.deep


def test_srgb_profile_changes_nothing(read):
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    picture = read(saved(noise(), "PNG", icc_profile=profile))
    assert_array_equal(picture.pixels, noise(), strict=True)
    assert picture.srgb


@pytest.mark.parametrize("format", ["JPEG", "TIFF"])
def test_cmyk_goes_through_its_profile(read, format):
    inks = np.full((8, 8, 4), [255, 0, 0, 0], np.uint8)
    picture = read(saved(inks, format, "CMYK", icc_profile=press_profile()))
    assert_allclose(picture.pixels[4, 4], [119, 119, 119, 255], atol=2)


def test_table_profile_says_that_it_costs_depth(read):
    picture = read(psd(np.full((1, 1, 4), 65535, np.uint16), 4, resources={1039: press_profile()}))
    assert picture.pixels.tolist() == [[[255, 255, 255, 255]]]
    assert "at 8 bits" in picture.notices[0]


@pytest.mark.parametrize(
    "profile", [b"nonsense", ROTATED[:200], press_profile()], ids=["junk", "cut", "cmyk"]
)
def test_unusable_profile_is_ignored_with_a_notice(read, profile):
    picture = read(psd(noise(3), resources={1039: profile}))
    assert_array_equal(picture.pixels, rgba(noise(3)))
    assert "colour profile was ignored" in picture.notices[0]


@pytest.mark.parametrize(("colorspace", "srgb"), [("srgb", True), ("linear", False), ("data", False)])
def test_named_colorspace_overrides_the_file(read, colorspace, srgb):
    tagged = read(saved(noise(), "PNG", icc_profile=ROTATED), colorspace)
    assert_array_equal(tagged.pixels, noise(), strict=True)
    assert tagged.srgb == read(tiff(noise(3, np.float32), 2), colorspace).srgb == srgb


@pytest.mark.parametrize(
    ("array", "expected"),
    [
        (np.uint8([[7]]), np.uint8([7, 7, 7, 255])),
        (np.array([[[7, 9]]], ">u2"), np.uint16([7, 7, 7, 9])),
        ([[[0.5, 2.0, -1.0]]], np.float32([0.5, 2, -1, 1])),
        ([[True]], np.uint8([255, 255, 255, 255])),
    ],
)
def test_arrays_widen_to_rgba(array, expected):
    assert_array_equal(picture_from_array(array, "auto").pixels[0, 0], expected, strict=True)


def test_array_is_left_as_it_was():
    array = np.full((1, 1, 4), np.nan, np.float32)
    assert picture_from_array(array, "auto").pixels.tolist() == [[[0, 0, 0, 0]]]
    assert np.isnan(array).all()


@pytest.mark.parametrize("array", [np.zeros(4), np.zeros((0, 4)), np.zeros((2, 2, 5)), np.zeros((2, 2), int)])
def test_other_arrays_are_refused(array):
    with pytest.raises(UsageError, match="is not a picture"):
        picture_from_array(array, "auto")


def test_huge_array_is_refused_before_it_is_copied():
    with pytest.raises(FxloomError, match="the limit is 16,384"):
        picture_from_array(np.broadcast_to(np.uint8(0), (10**6, 10**6)), "auto")
