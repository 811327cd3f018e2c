"""Each format's variants give the samples that were stored."""

import os
import struct
import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

from fxloom._media.decode import READABLE_SUFFIXES
from fxloom._media.write import FORMATS
from fxloom._media.write_animation import ANIMATION_FORMATS
from specimens import bmp, hdr, noise, png, psd, rgba, saved, tga, tiff


def assert_holds(picture, samples):
    assert_array_equal(picture.pixels, rgba(samples), strict=True)
    assert picture.pixels.flags.c_contiguous
    assert (picture.deep, picture.srgb) == (samples.itemsize > 1, samples.dtype.kind != "f")
    assert picture.notices == ()


@pytest.mark.parametrize("interlaced", [False, True])
@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
@pytest.mark.parametrize("channels", [1, 2, 3, 4])
def test_png_is_exact_also_under_transparency(read, channels, dtype, interlaced):
    samples = noise(channels, dtype)
    assert_holds(read(png(samples, 8 * samples.itemsize, interlaced=interlaced)), samples)


@pytest.mark.parametrize("bits", [1, 2, 4])
def test_shallow_grey_png_spans_black_to_white(read, bits):
    levels = noise(1) % 2**bits
    assert_holds(read(png(levels, bits)), levels * (255 // (2**bits - 1)))


@pytest.mark.parametrize("bits", [1, 2, 4, 8])
def test_palette_png_takes_alpha_from_trns(read, bits):
    indices = noise(1) % 2
    picture = read(png(indices, bits, PLTE=bytes([1, 2, 3, 4, 5, 6]), tRNS=b"\x40"))
    assert_holds(picture, np.uint8([[1, 2, 3, 64], [4, 5, 6, 255]])[indices[..., 0]])


@pytest.mark.parametrize(("channels", "bits", "level"), [(1, 4, 17), (1, 16, 1), (3, 8, 1), (3, 16, 1)])
def test_png_colour_key_is_transparent(read, channels, bits, level):
    samples = np.array([[[5] * channels, [6] * channels]])
    picture = read(png(samples, bits, tRNS=b"\0\5" * channels))
    assert picture.pixels.tolist() == [[[5 * level] * 3 + [0], [6 * level] * 3 + [2 ** max(bits, 8) - 1]]]


def test_png_gamma_is_ignored(read):
    assert_holds(read(png(noise(), gAMA=struct.pack(">I", 100_000))), noise())


@pytest.mark.parametrize("options", [{}, {"progressive": True}, {"keep_rgb": True}])
@pytest.mark.parametrize(("mode", "color"), [("RGB", [200, 100, 50]), ("L", [90])])
def test_jpeg_gives_its_colour(read, mode, color, options):
    samples = np.full((9, 17, len(color)), color, np.uint8)
    assert_allclose(read(saved(samples, "JPEG", mode, quality=100, **options)).pixels, rgba(samples), atol=1)


def test_cmyk_jpeg_is_not_a_negative(read):
    inks = np.full((8, 8, 4), [0, 255, 102, 51], np.uint8)
    assert_allclose(read(saved(inks, "JPEG", "CMYK", quality=100)).pixels[4, 4], [204, 0, 122, 255], atol=1)


def test_ycck_jpeg_is_converted(read):
    # Pillow inverts what it is given, so this stores the YCbCr of pure cyan ink, and no black.
    data = saved(255 - np.full((8, 8, 4), [76, 85, 255, 255], np.uint8), "JPEG", "CMYK", quality=100)
    transform = data.index(b"Adobe") + 11
    picture = read(data[:transform] + b"\2" + data[transform + 1 :])
    assert_allclose(picture.pixels[4, 4], [0, 255, 255, 255], atol=2)


STORED_AS = {
    1: [[10, 50, 90], [130, 170, 210]],
    2: [[90, 50, 10], [210, 170, 130]],
    3: [[210, 170, 130], [90, 50, 10]],
    4: [[130, 170, 210], [10, 50, 90]],
    5: [[10, 130], [50, 170], [90, 210]],
    6: [[90, 210], [50, 170], [10, 130]],
    7: [[210, 90], [170, 50], [130, 10]],
    8: [[130, 10], [170, 50], [210, 90]],
}


@pytest.mark.parametrize("orientation", STORED_AS)
@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "TIFF"])
def test_exif_turns_come_out_upright(read, format, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    options = {"JPEG": {"quality": 100}, "WEBP": {"lossless": True}}.get(format, {})
    picture = read(saved(np.uint8(STORED_AS[orientation]), format, exif=exif, **options))
    assert_allclose(picture.pixels[..., 0], STORED_AS[1], atol=2 if format == "JPEG" else 0)


@pytest.mark.parametrize("format", ["JPEG", "WEBP"])
def test_damaged_exif_does_not_stop_a_picture(read, format):
    assert read(saved(noise(3), format, exif=b"Exif\0\0II*\0\x08\0\0\0\x09\0\x12")).size == (7, 5)


@pytest.mark.parametrize(("origin", "down", "across"), [(0, -1, 1), (16, -1, -1), (32, 1, 1), (48, 1, -1)])
def test_tga_starts_at_any_corner(read, origin, down, across):
    body = noise()[::down, ::across, [2, 1, 0, 3]].tobytes()
    assert_holds(read(tga(body, (7, 5), descriptor=origin | 8)), noise())


@pytest.mark.parametrize(
    ("body", "header", "expected"),
    [
        (b"\x07\x09", {"kind": 3, "bits": 16}, [7, 7, 7, 9]),
        (b"\1", {"kind": 1, "bits": 8, "palette": bytes([0, 0, 0, 3, 2, 1])}, [1, 2, 3, 255]),
        (b"\x00\xfc", {"bits": 16, "descriptor": 0}, [255, 0, 0, 255]),
        (b"\x00\x7c", {"bits": 15, "descriptor": 0}, [255, 0, 0, 255]),
        (b"\3\2\1\0", {"descriptor": 0}, [1, 2, 3, 255]),
        (b"\3\2\1\7", {"descriptor": 0}, [1, 2, 3, 7]),
        (b"\3\2\1\0", {"descriptor": 8}, [1, 2, 3, 0]),
    ],
    ids=["grey", "palette", "16 bits", "15 bits", "padding", "undeclared alpha", "declared alpha"],
)
def test_tga_pixel_layouts(read, body, header, expected):
    assert read(tga(body, (1, 1), **header)).pixels.tolist() == [[expected]]


def test_tga_run_may_cross_rows(read):
    picture = read(tga(b"\x82\3\2\1\4" + b"\x00\7\6\5\0", (2, 2), kind=10))
    assert_holds(picture, np.uint8([[[1, 2, 3, 4], [1, 2, 3, 4]], [[1, 2, 3, 4], [5, 6, 7, 0]]]))


def test_hdr_keeps_values_above_one(read):
    assert_holds(read(hdr(bytes([128, 64, 32, 132]))), np.float32([[[8, 4, 2]]]))


@pytest.mark.parametrize(
    ("size", "orientation"),
    [("+Y 2 +X 3", 4), ("-Y 2 -X 3", 2), ("+X 3 -Y 2", 5), ("-X 3 -Y 2", 6), ("+X 3 +Y 2", 8)],
)
def test_hdr_follows_its_axes(read, size, orientation):
    body = b"".join(bytes([level] * 3 + [136]) for row in STORED_AS[orientation] for level in row)
    assert read(hdr(body, size)).pixels[..., 0].tolist() == STORED_AS[1]


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("dtype", [np.uint8, np.uint16, np.float32])
@pytest.mark.parametrize("channels", [1, 2, 3, 4])
def test_tiff_is_exact_also_under_transparency(read, channels, dtype, order):
    samples = noise(channels, dtype)
    straight = {} if channels % 2 else {338: [2]}
    assert_holds(read(tiff(samples, 1 if channels < 3 else 2, order, straight)), samples)


@pytest.mark.parametrize(
    ("pixel", "photometric", "tags", "expected"),
    [
        ([10, 20, 51, 51], 2, {338: [1]}, [50, 100, 255, 51]),
        ([1, 2, 3, 4], 2, {}, [1, 2, 3, 4]),
        ([1, 2, 3, 4], 2, {338: [0]}, [1, 2, 3, 255]),
        ([1, 2, 3, 4, 5, 6], 2, {338: [2, 0, 0]}, [1, 2, 3, 4]),
        ([55], 0, {}, [200, 200, 200, 255]),
        ([1], 3, {320: [257 * 7] * 256 + [257 * 8] * 256 + [257 * 9] * 256}, [7, 8, 9, 255]),
        ([1, 4], 3, {320: [257 * 7] * 256 + [257 * 8] * 256 + [257 * 9] * 256, 338: [2]}, [7, 8, 9, 4]),
        ([0, 255, 102, 51], 5, {}, [204, 0, 122, 255]),
        ([0, 255, 102, 51, 9], 5, {338: [2]}, [204, 0, 122, 9]),
    ],
    ids=["premultiplied", "unnamed", "spare", "many", "inverted", "palette", "palette+a", "cmyk", "cmyk+a"],
)
def test_tiff_channel_meanings(read, pixel, photometric, tags, expected):
    assert read(tiff(np.uint8([[pixel]]), photometric, tags=tags)).pixels.tolist() == [[expected]]


@pytest.mark.parametrize(("dtype", "white"), [(np.uint8, 255), (np.uint16, 65535)])
def test_tiff_whose_white_is_zero_inverts_grey_but_not_alpha(read, dtype, white):
    assert_holds(read(tiff(dtype([[[55, 9]]]), 0, tags={338: [2]})), dtype([[[white - 55, 9]]]))


def test_half_tiff_becomes_float(read):
    assert_holds(read(tiff(np.float16([[[0.5], [7]]]), 1)), np.float32([[[0.5], [7]]]))


def test_lab_tiff_is_converted(read):
    assert_allclose(read(tiff(np.uint8([[[128, 0, 0]]]), 8)).pixels, [[[119, 119, 119, 255]]], atol=1)


@pytest.mark.parametrize(
    ("format", "options"),
    [
        ("TIFF", {"compression": "tiff_lzw"}),
        ("TIFF", {"big_tiff": True}),
        ("TGA", {"compression": "tga_rle"}),
        ("WEBP", {"lossless": True, "exact": True}),
        ("BMP", {}),
    ],
)
@pytest.mark.parametrize("channels", [3, 4])
def test_lossless_files_from_another_writer_are_exact(read, format, options, channels):
    assert_holds(read(saved(noise(channels), format, **options)), noise(channels))


@pytest.mark.parametrize("format", ["TIFF", "BMP", "TGA"])
def test_one_bit_files_are_black_and_white(read, format):
    white = noise(1) > 128
    assert_holds(read(saved(white[..., 0], format)), white * np.uint8(255))


def test_top_down_bmp_with_unused_fourth_byte_is_opaque(read):
    assert_holds(read(bmp(b"\3\2\1\0\6\5\4\0", (1, -2))), np.uint8([[[1, 2, 3]], [[4, 5, 6]]]))


@pytest.mark.parametrize("layout", [{}, {"packed": True}, {"packed": True, "large": True, "layers": 2}])
@pytest.mark.parametrize("dtype", [np.uint8, np.uint16, np.float32])
@pytest.mark.parametrize(("mode", "channels"), [(1, 1), (3, 3)])
def test_psd_merged_picture_is_exact(read, mode, channels, dtype, layout):
    assert_holds(read(psd(noise(channels, dtype), mode, **layout)), noise(channels, dtype))


@pytest.mark.parametrize("level", [np.uint8(1), np.uint16(257)])
def test_psd_transparency_loses_its_white_matte(read, level):
    # (0, 100, 255) at 20 % over white, then a red that rounding has made darker than can be.
    merged = np.uint8([[[204, 224, 255, 51], [203, 255, 255, 51]]]) * level
    assert_holds(read(psd(merged, layers=-1)), np.uint8([[[0, 100, 255, 51], [0, 255, 255, 51]]]) * level)


@pytest.mark.parametrize("layout", [{"layers": 1}, {"resources": {1053: b"\0\0\0\3"}}])
def test_psd_selection_is_not_transparency(read, layout):
    assert_holds(read(psd(noise(), packed=True, **layout)), noise()[..., :3])


def test_psd_bitmap_palette_and_cmyk(read):
    assert read(psd(np.uint8([[[1], [0], [1]]]), 0, bits=1)).pixels[0, :, 0].tolist() == [0, 255, 0]
    palette = b"\1" * 256 + b"\2" * 256 + bytes(range(256))
    indexed = psd(np.uint8([[[7], [9]]]), 2, palette=palette, resources={1047: b"\0\7"})
    assert read(indexed).pixels.tolist() == [[[1, 2, 7, 0], [1, 2, 9, 255]]]
    assert read(psd(255 - np.uint8([[[0, 255, 102, 51]]]), 4)).pixels.tolist() == [[[204, 0, 122, 255]]]


@pytest.mark.parametrize("name", ["A.PNG", "héros déjà 日本.png", "wrong.jpg", "wrong.null", "{0} %s.png"])
def test_any_name_will_do(read, name):
    assert_holds(read(png(noise()), name=name), noise())


@pytest.mark.skipif(sys.platform != "linux", reason="other systems do not allow such names")
@pytest.mark.parametrize("name", [os.fsdecode(b"h\xe9ros.png"), "what?a=b.png", "back\\slash.png"])
def test_any_linux_name_will_do(read, name):
    assert_holds(read(png(noise()), name=name), noise())


def test_dialogs_offer_what_is_written_and_what_is_only_read():
    assert set(READABLE_SUFFIXES) == {
        *FORMATS,
        *ANIMATION_FORMATS,
        ".psd",
        ".psb",
        ".m4v",
        ".mkv",
        ".avi",
        ".json",
    }


def test_libraries_load_only_when_needed(tmp_path):
    (tmp_path / "in.png").write_bytes(png(noise()))
    script = """
import sys, pathlib
from fxloom._media.read import read_picture
from fxloom._media.write import write_picture
assert not {"PIL", "OpenImageIO"} & set(sys.modules)
write_picture(pathlib.Path("out.png"), read_picture(pathlib.Path("in.png"), "auto").pixels, color=True)
assert "PIL" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
