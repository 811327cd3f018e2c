"""Written files hold the pixels, as fxloom and as another reader see them."""

import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

from fxloom._base.errors import FxloomError, UsageError
from fxloom._media.read import read_picture
from fxloom._media.write import picture_format, write_picture
from specimens import noise, rgba

SUFFIXES = [".png", ".jpg", ".tga", ".exr", ".hdr", ".tif", ".webp", ".bmp"]


def pixels_for(path):
    return noise(dtype=np.uint8 if picture_format(path).depths else np.float32)


@pytest.mark.parametrize("color", [True, False])
@pytest.mark.parametrize("name", ["a.png", "a.tga", "a.tif", "a.TIFF", "a.webp", "a.bmp", "new/é ü.PNG"])
def test_eight_bits_are_exact_also_under_transparency(tmp_path, name, color):
    path = tmp_path / name
    assert write_picture(path, noise(), color=color) == ()
    assert_array_equal(read_picture(path, "auto").pixels, noise(), strict=True)
    with Image.open(path) as image:
        assert_array_equal(np.asarray(image), noise())


@pytest.mark.parametrize("name", ["a.png", "a.tif"])
def test_sixteen_bits_are_exact(tmp_path, name):
    pixels = noise(dtype=np.uint16)[::-1]
    write_picture(tmp_path / name, pixels, color=True)
    assert_array_equal(read_picture(tmp_path / name, "auto").pixels, pixels, strict=True)


@pytest.mark.parametrize(("color", "stored"), [(True, [0.05, -1, 5e5, 0.5]), (False, [0.1, -2, 1e6, 0.5])])
def test_exr_premultiplies_colour_but_not_data(tmp_path, color, stored):
    pixels = np.float32([[[0.1, -2, 1e6, 0.5]]])
    write_picture(tmp_path / "a.exr", pixels, color=color)
    assert_array_equal(read_picture(tmp_path / "a.exr", "data").pixels, np.float32([[stored]]))
    assert_array_equal(read_picture(tmp_path / "a.exr", "auto" if color else "data").pixels, pixels)


def test_hdr_keeps_bright_values_and_clamps_negative_ones(tmp_path):
    notices = write_picture(tmp_path / "a.hdr", np.float32([[[512, 128, -1, 1]]]), color=True)
    assert read_picture(tmp_path / "a.hdr", "auto").pixels.tolist() == [[[512, 128, 0, 1]]]
    assert "clamped" in notices[0]


@pytest.mark.parametrize(
    ("alpha", "color", "expected", "notice"),
    [(255, True, [200, 100, 50], ""), (51, True, [40, 20, 10], "black"), (51, False, [200, 100, 50], "left")],
)
def test_jpeg_says_what_became_of_alpha(tmp_path, alpha, color, expected, notice):
    pixels = np.full((8, 8, 4), [200, 100, 50, alpha], np.uint8)
    notices = write_picture(tmp_path / "a.jpg", pixels, color=color)
    with Image.open(tmp_path / "a.jpg") as image:
        assert_allclose(image.getpixel((4, 4)), expected, atol=2)
    assert notice in notices[0] if notice else not notices


@pytest.mark.parametrize("suffix", [".png", ".tga", ".tif", ".webp", ".bmp"])
def test_wholly_transparent_picture_stays_so(tmp_path, suffix):
    pixels = rgba(noise(3)) * np.uint8([1, 1, 1, 0])
    write_picture(tmp_path / f"a{suffix}", pixels, color=True)
    assert_array_equal(read_picture(tmp_path / f"a{suffix}", "auto").pixels, pixels)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_no_date_is_written(tmp_path, suffix):
    path = tmp_path / f"a{suffix}"
    write_picture(path, pixels_for(path), color=True)
    assert not re.search(rb"20\d\d:\d\d:\d\d", path.read_bytes())


@pytest.mark.skipif(sys.platform != "linux", reason="other systems do not allow such names")
@pytest.mark.parametrize("suffix", SUFFIXES)
def test_folder_name_need_not_be_unicode(tmp_path, suffix):
    path = tmp_path / os.fsdecode(b"h\xe9ros") / f"a{suffix}"
    write_picture(path, pixels_for(path), color=True)
    assert read_picture(path, "auto").size == (7, 5)


@pytest.mark.parametrize(
    ("name", "reason"),
    [("a.pgn", "did you mean '.png'"), ("a", "needs an extension"), ("a.psd", "'.psd' is not")],
)
def test_unknown_extension_is_a_wrong_call(name, reason):
    with pytest.raises(UsageError, match=reason):
        picture_format(Path(name))


def test_pixels_that_the_format_cannot_hold_are_refused(tmp_path):
    with pytest.raises(UsageError, match="JPEG takes"):
        write_picture(tmp_path / "a.jpg", noise(dtype=np.uint16), color=True)
    with pytest.raises(FxloomError, match="16384x1; the limit of WebP is 16,383"):
        write_picture(tmp_path / "a.webp", np.zeros((1, 16_384, 4), np.uint8), color=True)
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
def test_running_out_of_room_leaves_the_old_file(tmp_path):
    script = """
import pathlib, resource, sys
import numpy as np
from fxloom._media.write import picture_format, write_picture
from fxloom._base.errors import FxloomError

pixels = np.random.default_rng(1).integers(0, 256, (64, 64, 4), np.uint8)
_, most = resource.getrlimit(resource.RLIMIT_FSIZE)
for path in map(pathlib.Path, sys.argv[1:]):
    given = pixels if picture_format(path).depths else pixels.astype(np.float32)
    write_picture(path, given, color=False)
    old = path.read_bytes()
    for room in (10, len(old) // 2, len(old) - 1):
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, most))
        try:
            write_picture(path, given, color=False)
            print(path, room, "was not refused")
        except FxloomError as error:
            assert f"cannot write {path}: " in str(error)
        resource.setrlimit(resource.RLIMIT_FSIZE, (most, most))
        if path.read_bytes() != old:
            print(path, room, "was changed")
            path.write_bytes(old)
"""
    names = [f"a{suffix}" for suffix in SUFFIXES]
    run = subprocess.run(
        [sys.executable, "-Bc", script, *names], cwd=tmp_path, capture_output=True, text=True
    )
    assert (run.returncode, run.stdout, run.stderr) == (0, "", "")
    assert sorted(path.name for path in tmp_path.iterdir()) == sorted(names)


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
def test_a_png_of_many_bands_comes_back_whole(dtype, tmp_path):
    pixels = np.random.default_rng(0).integers(0, np.iinfo(dtype).max, (700, 401, 4), dtype, True)
    write_picture(tmp_path / "a.png", pixels, color=True)
    assert np.array_equal(read_picture(tmp_path / "a.png", "data").pixels, pixels)
