"""Bad files are refused by name. The `read` fixture also checks that nothing is printed."""

import os
import struct
from contextlib import suppress

import numpy as np
import pytest

from fxloom._base.errors import FxloomError
from fxloom._media.read import read_picture
from fxloom._media.readers.stderr import capture_stderr
from specimens import bmp, exr, hdr, noise, png, psd, saved, tga, tiff

SAMPLES = noise(3, size=(32, 32))
HALVES = np.ones((16, 16), np.float16)
WHOLE = {
    "PNG": png(SAMPLES),
    "PNG interlaced": png(SAMPLES, interlaced=True),
    "JPEG": saved(SAMPLES, "JPEG", quality=95),
    "JPEG progressive": saved(SAMPLES, "JPEG", quality=95, progressive=True),
    "JPEG CMYK": saved(noise(size=(32, 32)), "JPEG", "CMYK", quality=95),
    "TGA": saved(SAMPLES, "TGA"),
    "TGA packed": saved(SAMPLES, "TGA", compression="tga_rle"),
    "EXR": exr({"Y": SAMPLES[..., 0]}),
    "EXR chroma": exr({"Y": np.tile(HALVES, (2, 2)), "RY": HALVES, "BY": HALVES}),
    "HDR": hdr(SAMPLES.tobytes(), "-Y 192 +X 4"),
    "TIFF": saved(SAMPLES, "TIFF"),
    "TIFF Lab": saved(SAMPLES, "TIFF", "LAB"),
    "WebP": saved(SAMPLES, "WEBP"),
    "BMP": saved(SAMPLES, "BMP"),
    "BMP alpha": saved(noise(size=(32, 32)), "BMP"),
    "PSD": psd(SAMPLES),
    "PSD packed": psd(SAMPLES, packed=True),
}


def patched(data, at, new):
    return data[:at] + new + data[at + len(new) :]


def claiming(width, height):
    """A tiny file of each format, whose header gives this size."""
    jpeg, pixel = WHOLE["JPEG progressive"], noise(3, size=(1, 1))
    canvas = b"".join((side - 1).to_bytes(3, "little") for side in (width, height))
    return {
        "PNG": png(pixel, claim=(width, height)),
        "JPEG": patched(jpeg, jpeg.index(b"\xff\xc2") + 5, struct.pack(">HH", height, width)),
        "TGA": tga(b"", (width, height)),
        "EXR": exr({"Y": [[1]]}, claim=(width, height)),
        "HDR": hdr(b"", f"-Y {height} +X {width}"),
        "TIFF": tiff(pixel, 2, tags={256: [width], 257: [height]}),
        "WebP": patched(saved(noise(), "WEBP"), 24, canvas),
        "BMP": bmp(b"", (width, height)),
        "PSD": patched(psd(pixel), 14, struct.pack(">II", height, width)),
    }


@pytest.mark.parametrize("kind", WHOLE)
def test_file_cut_short_is_refused(read, kind):
    data = WHOLE[kind]
    read(data)
    for size in (20, 40, len(data) // 2, len(data) - 40):
        with pytest.raises(
            FxloomError, match=rf"cut\.bin: the {kind.split()[0]} file is damaged or cut short"
        ):
            read(data[:size], name="cut.bin")


@pytest.mark.parametrize("kind", WHOLE)
def test_damage_gives_a_picture_or_a_refusal(read, kind):
    for at in range(3, 160, 13):
        with suppress(FxloomError):
            read(patched(WHOLE[kind], at, b"\xff"))


@pytest.mark.parametrize("kind", ["JPEG", "JPEG progressive", "JPEG CMYK"])
def test_jpeg_with_a_hole_is_not_filled_with_grey(read, kind):
    with pytest.raises(FxloomError, match="damaged or cut short"):
        read(WHOLE[kind][:-100] + b"\xff\xd9")


def test_jpeg_with_stray_bytes_is_read_only_if_whole(read):
    data = WHOLE["JPEG"].replace(b"\xff\xdb", b"abc\xff\xdb", 1)
    picture = read(data)
    assert np.array_equal(picture.pixels, read(WHOLE["JPEG"]).pixels)
    assert "stray bytes" in picture.notices[0]
    with pytest.raises(FxloomError, match="damaged or cut short"):
        read(data[:-100])


@pytest.mark.parametrize(
    "data", [patched(WHOLE["PNG"], 500, b"flip"), png(SAMPLES, claim=(32, 64))], ids=["flipped", "half"]
)
def test_png_with_wrong_data_is_refused(read, data):
    with pytest.raises(FxloomError, match="the PNG file is damaged"):
        read(data)


@pytest.mark.parametrize("format", claiming(1, 1))
def test_size_past_the_limit_is_refused_with_both_numbers(read, format):
    with pytest.raises(FxloomError, match="huge: the picture is 60,000 pixels wide; the limit is 16,384"):
        read(claiming(60_000, 60_000)[format], name="huge")
    with pytest.raises(FxloomError, match="16,385 pixels high"):
        read(claiming(1, 16_385)[format])


@pytest.mark.parametrize("format", ["PNG", "JPEG"])
def test_size_that_the_file_cannot_hold_is_refused_unread(read, format):
    with pytest.raises(FxloomError, match="too short for 16000x16000 pixels"):
        read(claiming(16_000, 16_000)[format])


def test_limits_count_depth_and_the_display_window(read):
    with pytest.raises(FxloomError, match="takes 1,152,000,000 bytes; the limit is 1,073,741,824"):
        read(png(noise(), 16, claim=(12_000, 12_000)))
    with pytest.raises(FxloomError, match="20,000 pixels wide"):
        read(exr({"Y": [[1]]}, display=(0, 0, 19_999, 0)))


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"", "the file is empty"),
        (b"BMW parts list, second edition", "not a picture in a known format"),
        (bytes(100), "not a picture in a known format"),
        (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        (hdr(bytes(4)).replace(b"rgbe", b"xyze"), "XYZE is not supported"),
        (tiff(np.float64([[[0.5]]]), 1), "floats of 64 bits are not supported"),
        (psd(noise(3), 9), "save it as RGB"),
        (psd(noise(3), resources={1057: b"\0\0\0\1\0"}), "Maximize Compatibility"),
    ],
    ids=["empty", "text", "zeros", "pointer", "XYZE", "doubles", "Lab", "unmerged"],
)
def test_refusal_says_what_the_file_is(read, data, reason):
    with pytest.raises(FxloomError, match=rf"hero\.png: .*{reason}"):
        read(data, name="hero.png")


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("hreo.png", "no such file; did you mean 'hero.png'"),
        ("zzz", "no such file$"),
        ("art/hero.png", "there is no folder"),
        ("", "it is a folder"),
        ("a\0.png", "no file can have this name"),
    ],
)
def test_path_without_a_file_is_explained(tmp_path, name, reason):
    (tmp_path / "hero.png").touch()
    with pytest.raises(FxloomError, match=reason):
        read_picture(tmp_path / name, "auto")


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_pipe_is_refused_and_not_waited_for(tmp_path):
    os.mkfifo(tmp_path / "pipe.png")
    with pytest.raises(FxloomError, match="not a regular file"):
        read_picture(tmp_path / "pipe.png", "auto")


def test_other_messages_survive_a_good_read(capfd):
    with capture_stderr():
        os.write(2, b"during, ")
    os.write(2, b"after")
    assert capfd.readouterr().err == "during, after"
