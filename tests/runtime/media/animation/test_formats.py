"""Each animated format, read back by FFmpeg. It has no decoder for animated WebP, so libwebp reads that."""

import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageSequence

import ffmpeg
from fxloom._media.write_animation import writing_animation
from fxloom._media.writers.spec import AnimationSpec
from graphing import graph, node, random_pixels, write

SUFFIXES = [".gif", ".apng", ".webp", ".mp4", ".webm", ".mov"]
SATURATED = "uv.x < 0.5 ? vec4(1.0 - time, 0.1, time, 1) : vec4(0.1, 0.9, 0.2 + time / 2.0, 1)"


def pillow_frames(path):
    with Image.open(path) as image:
        return np.array([np.array(frame.convert("RGBA")) for frame in ImageSequence.Iterator(image)])


def read(path):
    return pillow_frames(path) if str(path).endswith(".webp") else ffmpeg.read(path)


def seconds(path):
    if not str(path).endswith(".webp"):
        return ffmpeg.probe(path)["seconds"]
    with Image.open(path) as image:
        return sum(frame.load() and frame.info["duration"] for frame in ImageSequence.Iterator(image)) / 1000


def written(path, frames, fps=10):
    footage = AnimationSpec(frames.shape[2:0:-1], len(frames), fps, 8 * frames.itemsize, color=True)
    with writing_animation(path, footage) as add:
        for frame in frames:
            add(frame)
    return path


@pytest.mark.parametrize("size", [(64, 48), (63, 37)])
@pytest.mark.parametrize("suffix", SUFFIXES)
def test_every_frame_comes_back_with_its_colours(suffix, size, cli, shaded):
    code, printed, _ = cli(
        "render", shaded(SATURATED, size=size), "--frames", "0-9", "-o", f"a{suffix}", "--json"
    )
    frames, time = read(f"a{suffix}"), np.arange(10) / 10
    width, height = (64, 38) if (suffix, size) == (".mp4", (63, 37)) else size
    assert (code, frames.shape, json.loads(printed)["size"]) == (0, (10, height, width, 4), [width, height])
    left, right = [1 - time, 0.1, time, 1], [0.1, 0.9, 0.2 + time / 2, 1]
    for part, expected in ((frames[:, :, :20], left), (frames[:, :, 44:], right)):
        colors = np.stack(np.broadcast_arrays(*expected), 1)[:, None, None] * 255
        assert np.abs(part - colors).max() <= (4 if suffix in (".mp4", ".webm") else 1.5)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_single_pixel_in_a_single_frame_can_be_written(suffix, cli, shaded):
    assert cli("render", shaded(SATURATED, size=[1, 1]), "--frames", "4-4", "-o", f"a{suffix}")[0] == 0
    (frame,) = read(f"a{suffix}")
    assert np.abs(frame - np.array([25.5, 229.5, 102, 255])).max() <= 4


@pytest.mark.parametrize("suffix", [".apng", ".webp", ".webm", ".mov"])
def test_alpha_comes_back_straight(suffix, cli, shaded):
    effect = shaded("vec4(0.9, 0.5, 0.1, uv.x < 0.5 ? 0.0 : 1.0 - time)")
    assert cli("render", effect, "--frames", "0-9", "-o", f"a{suffix}") == (0, "", "")
    frames = read(f"a{suffix}")
    assert frames[:, :, :24, 3].max() <= 1
    assert np.abs(frames[:, :, 40:, 3] - np.linspace(255, 25.5, 10)[:, None, None]).max() <= 2
    assert np.abs(frames[:, :, 32:, :3] - np.array([229.5, 127.5, 25.5])).max() <= 4


def test_mp4_is_laid_over_black_with_one_notice(cli, shaded):
    _, _, message = cli("render", shaded("vec4(1, 0.5, 0, time < 0.45 ? 1.0 : 0.5)"), "-o", "a.mp4")
    assert message.count("MP4 has no alpha") == 1
    assert np.abs(ffmpeg.read("a.mp4")[-1] - np.array([128, 64, 0, 255])).max() <= 4


@pytest.mark.parametrize("suffix", [".mp4", ".webm", ".mov"])
def test_video_says_which_colours_it_has(suffix, cli, shaded):
    cli("render", shaded(SATURATED), "-o", f"a{suffix}")
    stream = ffmpeg.probe(f"a{suffix}")
    tags = [stream[f"color_{key}"] for key in ("space", "primaries", "transfer", "range")]
    assert tags == ["bt709", "bt709", "iec61966-2-1", "tv"]


@pytest.mark.parametrize("fps", [24, 30, 12.5])
@pytest.mark.parametrize("suffix", SUFFIXES)
def test_an_animation_lasts_its_duration_even_if_nothing_moves(suffix, fps, tmp_path):
    path = written(tmp_path / f"a{suffix}", np.full((round(2 * fps), 4, 4, 4), 255, np.uint8), fps)
    assert (len(read(path)), seconds(path)) == (2 * fps, pytest.approx(2, abs=0.002))


def test_ntsc_rates_are_exact(cli, shaded):
    cli("render", shaded(SATURATED), "--fps", "29.97", "-o", "a.mp4")
    assert ffmpeg.probe("a.mp4")["r_frame_rate"] == "30000/1001"


def test_a_gif_too_fast_for_players_is_drawn_at_50_fps_and_keeps_its_length(cli, shaded):
    _, _, message = cli("render", shaded("vec4(time, 0, 0, 1)", fps=60), "-o", "a.gif")
    assert "50 frames, not 60" in message
    assert seconds("a.gif") == pytest.approx(1)
    assert ffmpeg.read("a.gif")[:, 0, 0, 0] == pytest.approx(np.arange(50) / 50 * 255, abs=1)


@pytest.mark.parametrize("reader", [ffmpeg.read, pillow_frames])
@pytest.mark.parametrize("seed", range(4))
def test_a_gif_of_few_colours_is_exact_as_parts_come_and_go(seed, reader, tmp_path):
    random, frames = np.random.default_rng(seed), np.zeros((30, 15, 17, 4), np.uint8)
    for index in range(30):
        frames[index] = frames[index - 1]
        top, left = random.integers(0, 12, 2)
        frames[index, top : top + 7, left : left + 7] = [
            *random.integers(0, 256, 3),
            random.choice([0, 127, 128, 255]),
        ]
    found, visible = reader(written(tmp_path / "a.gif", frames)), frames[..., 3] >= 128
    assert np.array_equal(found[..., 3], visible * 255)
    assert np.array_equal(found[visible][:, :3], frames[visible][:, :3])


def test_a_gif_of_a_photograph_is_close_and_what_stands_still_does_not_flicker(tmp_path):
    with Image.open(Path(__file__).parents[4] / "graphs" / "assets" / "valley.png") as image:
        frames = np.array([np.array(image.convert("RGBA").reduce(4))] * 3)
    frames[1, :20, :20, :3], frames[2, 30:50, 30:50, :3] = (255, 0, 255), (0, 255, 0)
    found = ffmpeg.read(written(tmp_path / "a.gif", frames))
    assert np.abs(found.astype(int) - frames)[..., :3].mean() < 2.5
    assert (found[:, 60:] == found[0, 60:]).all()
    assert found[2, 40, 40].tolist() == [0, 255, 0, 255]


@pytest.mark.parametrize(
    ("suffix", "dtype"), [(".apng", np.uint8), (".apng", np.uint16), (".webp", np.uint8)]
)
def test_lossless_formats_keep_every_sample(suffix, dtype, tmp_path):
    frames = np.array([random_pixels(13, 9, dtype)] * 4)
    frames[1:, 3:6, 5:8], frames[3, 8, 12] = random_pixels(3, 3, dtype, seed=1), 0
    path = written(tmp_path / f"a{suffix}", frames)
    assert np.array_equal(read(path) if dtype == np.uint8 else ffmpeg.read(path, dtype), frames)


def test_prores_at_depth_16_holds_more_than_8_bits(cli, shaded):
    cli("render", shaded("vec4(vec3(0.5 + time / 25.0), 1)"), "--depth", "16", "-o", "a.mov")
    greys = ffmpeg.read("a.mov", np.uint16)[:, 9, 9, 1] / 65535
    assert greys[0] == pytest.approx(0.5, abs=1 / 255)
    assert greys - greys[0] == pytest.approx(np.arange(10) / 250, abs=0.0012)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_the_same_frames_give_the_same_bytes_under_any_name(suffix, tmp_path):
    frames = np.array([random_pixels(16, 16, seed=seed) for seed in range(3)])
    first, second = (written(tmp_path / f"{name}{suffix}", frames) for name in ("a", "é 1:%d\udce9/b"))
    assert first.read_bytes() == second.read_bytes()


@pytest.mark.parametrize(
    ("moves", "options", "frames"),
    [
        (True, "", 10),
        (True, "--loop-blend 2", 10),
        (True, "--frames 2-4", 3),
        (True, "--frame 0", 1),
        (True, "--time 0", 1),
        (False, "", 1),
    ],
)
def test_webp_is_an_animation_if_the_picture_moves_and_no_moment_is_asked_for(moves, options, frames, cli):
    content = graph({"size": [8, 8], "fps": 10, "duration": 1}, it=node("time" if moves else "uv"))
    cli("render", write(Path("graph.json"), content), *options.split(), "-o", "a.webp")
    with Image.open("a.webp") as written:
        assert written.n_frames == frames
    assert (b"ANIM" in Path("a.webp").read_bytes()) == (frames > 1)


def test_a_flame_s_moving_edge_keeps_its_alpha_in_webm(cli):
    for name in ("a.webm", "a.apng"):
        assert cli("render", "fire", "--scale", "0.25", "--frames", "0-7", "-o", name)[0] == 0
    assert np.abs(read("a.webm")[..., 3].astype(int) - read("a.apng")[..., 3]).max() <= 4
