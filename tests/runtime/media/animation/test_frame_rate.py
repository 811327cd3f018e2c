"""The frame rate and length that a clip reports."""

from itertools import accumulate

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import ffmpeg
from fxloom._media.frame_rate import frame_rate
from fxloom._media.read import read_picture
from graphing import write


def frames(count):
    """Flat frames whose red is ten times their number."""
    colors = np.array([(10 * n, 100, 50, 255) for n in range(count)], np.uint8)
    return np.ascontiguousarray(np.broadcast_to(colors[:, None, None], (count, 16, 16, 4)))


def saved(path, milliseconds):
    first, *rest = map(Image.fromarray, frames(len(milliseconds)))
    first.save(path, save_all=True, append_images=rest, duration=milliseconds, lossless=True)
    return path


def clip_of(path):
    return read_picture(path, "auto").clip


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.webm", "a.mov", "a.avi", "a.apng"])
@pytest.mark.parametrize(("numerator", "denominator"), [(24000, 1001), (60000, 1001), (25, 1), (25, 2)])
def test_a_steady_video_has_its_exact_rate(name, numerator, denominator, tmp_path):
    clip = clip_of(ffmpeg.write(tmp_path / name, frames(20), f"{numerator}/{denominator}"))
    assert clip.fps == numerator / denominator
    assert clip.seconds == pytest.approx(20 * denominator / numerator, abs=1e-9)


@pytest.mark.parametrize(
    ("name", "milliseconds", "fps"),
    [
        ("a.gif", [100, 100, 300], 10),
        ("a.gif", [70, 70], 100 / 7),
        ("a.gif", [120, 40, 200], 25),
        ("a.gif", [70, 110, 30], 100),
        ("a.gif", [30, 40, 30, 30], 30),
        ("a.gif", [2000, 4000], 0.5),
        ("a.gif", [200_000, 200_000], 0.01),
        ("a.png", [125, 250, 125], 8),
        ("a.webp", [42, 41, 42, 42], 24),
        ("a.webp", [33, 33, 34, 33, 33, 33], 30),
        ("a.webp", [125, 42, 83, 250], 24),
        ("a.webp", [35, 100, 15], 200),
    ],
)
def test_every_frame_of_an_animated_picture_starts_on_a_frame(name, milliseconds, fps, tmp_path):
    clip = clip_of(saved(tmp_path / name, milliseconds))
    assert clip.fps == pytest.approx(fps, rel=1e-9)
    assert clip.seconds == pytest.approx(sum(milliseconds) / 1000, abs=0.001 * name.endswith(".webp") + 1e-9)


def test_delays_with_no_common_step_keep_their_sum(tmp_path):
    clip = clip_of(saved(tmp_path / "a.webp", [101, 37, 213]))
    assert (clip.seconds, clip.seconds * clip.fps) == pytest.approx((0.351, 35))


def test_an_atlas_with_rounded_durations_plays_frame_for_frame(tmp_path):
    Image.fromarray(np.hstack(frames(4))).save(tmp_path / "sheet.png")
    cells = [
        {"frame": {"x": 16 * n, "y": 0, "w": 16, "h": 16}, "duration": duration}
        for n, duration in enumerate([42, 41, 42, 42])
    ]
    clip = clip_of(write(tmp_path / "sheet.json", {"frames": cells, "meta": {"image": "sheet.png"}}))
    assert clip.fps == 24
    assert [clip.at(n / 24).pixels[0, 0, 0] for n in range(4)] == [0, 10, 20, 30]


def test_a_phone_s_jitter_skips_and_repeats_no_frame(tmp_path):
    options = (
        "-vf settb=1/9000,setpts=N*300+mod(N\\,3)*40 -enc_time_base 1/9000 -fps_mode passthrough -c:v png"
    )
    clip = clip_of(ffmpeg.write(tmp_path / "a.mov", frames(19), 30, options))
    assert clip.fps == 30
    assert [clip.at(n / 30).pixels[0, 0, 0] for n in range(19)] == list(range(0, 190, 10))


def test_a_screen_recording_has_the_rate_of_its_busy_parts():
    durations = [*np.random.default_rng(1).normal(1 / 60, 0.0004, 50), 3.217, 1.1]
    assert frame_rate([0, *accumulate(durations)], 0.0005, stated=1000) == 60


@given(st.lists(st.integers(2, 60), min_size=2, max_size=12))
def test_any_gif_drawn_at_its_rate_and_rounded_to_hundredths_has_the_same_times(delays):
    hundredths = np.array([0, *accumulate(delays)])
    fps = frame_rate((hundredths / 100).tolist(), 0.005)
    nearest_frames = np.round(hundredths / 100 * fps)
    assert fps <= 50 or fps == 100
    assert np.array_equal(np.floor(nearest_frames * 100 / fps + 0.5 + 1e-9), hundredths)
