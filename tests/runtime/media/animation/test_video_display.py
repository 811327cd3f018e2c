"""A video is shown as a player shows it: its pixel aspect, its display matrix and its colours."""

import subprocess

import numpy as np
import pytest

import ffmpeg
from fxloom._media.read import read_picture
from graphing import random_pixels


def halves(width=48, height=48):
    """Two frames that are white on the left and black on the right."""
    frames = np.full((2, height, width, 4), 255, np.uint8)
    frames[:, :, width // 2 :, :3] = 0
    return frames


def remuxed(source, target, options):
    subprocess.run(
        ["ffmpeg", "-v", "error", "-i", source, "-c", "copy", *options.split(), target], check=True
    )
    return target


def with_matrix(path, a, b, c, d):
    data = path.read_bytes()
    at = data.index(b"tkhd") + 44
    path.write_bytes(data[:at] + (np.array([a, b, 0, c, d]) << 16).astype(">i4").tobytes() + data[at + 20 :])
    return path


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.webm", "a.avi"])
@pytest.mark.parametrize(("aspect", "size"), [("3/2", (72, 48)), ("3/4", (48, 64))])
def test_pixels_that_are_not_square_are_stretched(name, aspect, size, tmp_path):
    path = ffmpeg.write(tmp_path / name, halves(), 30, f"-vf setsar={aspect} -pix_fmt yuv420p -q:v 2")
    picture = read_picture(path, "auto").at(1 / 30)
    assert picture.size == size
    assert (picture.pixels[..., 1] > 127).sum(1).tolist() == [size[0] // 2] * size[1]


@pytest.mark.parametrize("name", ["b.mp4", "b.mkv"])
def test_the_container_s_aspect_wins_over_the_stream_s(name, tmp_path):
    path = ffmpeg.write(tmp_path / "a.mp4", halves(), 30, "-vf setsar=3/2 -pix_fmt yuv420p")
    assert read_picture(remuxed(path, tmp_path / name, "-aspect 2:1"), "auto").size == (96, 48)


def test_an_aspect_that_only_the_stream_states_is_heeded(tmp_path):
    path = ffmpeg.write(tmp_path / "a.mp4", halves(), 30, "-pix_fmt yuv420p")
    path = remuxed(path, tmp_path / "b.mp4", "-bsf:v h264_metadata=sample_aspect_ratio=2/1")
    path.write_bytes(path.read_bytes().replace(b"pasp", b"free"))
    assert read_picture(path, "auto").size == (96, 48)


@pytest.mark.parametrize(
    ("matrix", "shown"),
    [
        ((-1, 0, 0, 1), np.fliplr),
        ((1, 0, 0, -1), np.flipud),
        ((0, 1, 1, 0), lambda pixels: pixels.swapaxes(0, 1)),
        ((0, -1, -1, 0), lambda pixels: pixels.swapaxes(0, 1)[::-1, ::-1]),
    ],
)
def test_a_display_matrix_can_mirror(matrix, shown, tmp_path):
    frames = np.array([random_pixels(6, 4, seed=seed) for seed in range(2)])
    path = with_matrix(ffmpeg.write(tmp_path / "a.mov", frames, 30, "-c:v png"), *matrix)
    assert np.array_equal(read_picture(path, "auto").at(1 / 30).pixels, shown(frames[1]))


def test_pixels_are_stretched_before_they_are_turned(tmp_path):
    path = ffmpeg.write(tmp_path / "a.mp4", halves(48, 32), 30, "-vf setsar=2 -pix_fmt yuv420p")
    assert read_picture(with_matrix(path, 0, 1, -1, 0), "auto").size == (32, 96)


def test_a_title_that_is_not_utf_8_does_no_harm(tmp_path):
    path = ffmpeg.write(tmp_path / "a.avi", halves(), 30, "-metadata title=cafX -metadata:s:v title=cafX")
    path.write_bytes(path.read_bytes().replace(b"cafX", "café".encode("latin-1")))
    assert read_picture(path, "auto").at(1 / 30).size == (48, 48)


@pytest.mark.parametrize(
    ("primaries", "curve", "signal", "light"),
    [
        # From BT.2408: a grey card is at 38 % and 26 cd/m² under both curves, and white is 203 cd/m².
        ("bt2020", "smpte2084", [0.38] * 3, [26 / 203] * 3),
        ("bt2020", "arib-std-b67", [0.38] * 3, [26 / 203] * 3),
        ("bt709", "arib-std-b67", [0.38] * 3, [26 / 203] * 3),
        ("bt2020", "smpte2084", [0.58] * 3, [0.75] * 3),
        ("bt2020", "arib-std-b67", [1, 1, 1], [1, 1, 1]),
        # The first columns of the published matrices to BT.709.
        ("bt2020", "bt709", [1, 0, 0], [1.6605, -0.1246, -0.0182]),
        ("smpte432", "bt709", [1, 0, 0], [1.2249, -0.0420, -0.0197]),
    ],
)
def test_hdr_and_wide_gamut_video_is_converted(primaries, curve, signal, light, tmp_path):
    frames = np.full((2, 16, 16, 4), np.array([*signal, 1]) * 65535).astype(np.uint16)
    options = "-vf scale=out_color_matrix=bt2020 -colorspace bt2020nc -pix_fmt yuv444p10le -c:v ffv1"
    tags = f"-color_primaries {primaries} -color_trc {curve}"
    path = ffmpeg.write(tmp_path / "a.mkv", frames, 30, f"{options} {tags}")
    picture = read_picture(path, "auto")
    assert (picture.srgb, picture.notices) == (False, ())
    assert picture.pixels[8, 8] == pytest.approx([*light, 1], rel=0.025, abs=0.003)
    assert read_picture(path, "data").pixels[8, 8, :3] / 65535 == pytest.approx(signal, abs=0.01)
