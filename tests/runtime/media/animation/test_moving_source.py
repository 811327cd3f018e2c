"""What a render keeps of its moving source: the sound of a video, and the timing of an animated picture."""

import subprocess
from pathlib import Path

import av
import numpy as np
import pytest
from PIL import Image, ImageSequence

import ffmpeg
from graphing import graph, node, picture, wire, write

RATE = 48_000
CLICKS = 0.1, 0.35, 0.9
"""When a short tone sounds, in a clip of one second."""


def sound_of(path, channels=1):
    """As (samples, channels)."""
    command = ["ffmpeg", "-v", "error", "-i", path, "-ar", str(RATE)]
    command += ["-ac", str(channels), "-f", "f32le", "-"]
    return np.frombuffer(subprocess.run(command, capture_output=True, check=True).stdout, "<f4").reshape(
        -1, channels
    )


def clicks_in(path):
    """When each tone begins."""
    loud = np.flatnonzero(np.abs(sound_of(path)[:, 0]) > 0.2)
    return (loud[np.diff(loud, prepend=-RATE) > RATE / 50] / RATE).tolist()


def clip(name, options="", clicks=CLICKS, seconds=1, rate=44_100, channels=1, input_options=""):
    """A second of picture at 20 fps, with tones in its first channel."""
    time = np.arange(int(seconds * rate)) / rate
    samples = np.zeros((len(time), channels), "<f4")
    for click in clicks:
        samples[:, 0] += 0.7 * np.sin(2 * np.pi * 2000 * (time - click)) * (abs(time - click - 0.01) < 0.01)
    samples.tofile("sound.raw")
    sound = f"{input_options} -f f32le -ar {rate} -ac {channels} -i sound.raw"
    frames = np.full((20, 16, 16, 4), 255, np.uint8)
    return ffmpeg.write(Path(name), frames, 20, f"{sound} -pix_fmt yuv420p {options}")


def rendered(cli, source, target, *options, **canvas):
    file = write(Path("graph.json"), graph(canvas, source=picture(str(source))))
    code, _, message = cli("render", file, *options, "-o", target)
    assert code == 0, message
    return target


def streams_of(path):
    command = [
        "ffprobe",
        "-v",
        "error",
        "-show_entries",
        "stream=codec_name",
        "-of",
        "default=nw=1:nk=1",
        path,
    ]
    return subprocess.run(command, capture_output=True, check=True, text=True).stdout.split()


def close(times):
    return pytest.approx(list(times), abs=0.002)


@pytest.mark.parametrize(("target", "codec"), [("b.mp4", "aac"), ("b.webm", "opus"), ("b.mov", "pcm_s24le")])
@pytest.mark.parametrize("source", ["a.mp4", "a.webm"])
def test_a_video_keeps_its_sound_in_sync(source, target, codec, cli):
    rendered(cli, clip(source), target, "--frames", "0-19", fps=20)
    assert streams_of(target)[1:] == [codec]
    # Before version 6, FFmpeg's WebM starts the picture 7 ms after its Opus sound.
    late = float(ffmpeg.probe(source)["start_time"])
    assert clicks_in(target) == close(click - late for click in CLICKS)
    assert ffmpeg.probe(target)["seconds"] == pytest.approx(1, abs=0.01)
    with av.open(target) as file:
        starts = {type(frame): frame.time for frame in reversed(list(file.decode()))}
    assert list(starts.values()) == close([0, 0])


@pytest.mark.parametrize(
    ("options", "seconds", "clicks"),
    [
        ("--frames 6-19", 0.7, [0.05, 0.6]),
        ("--frames 0-44", 2.25, [0.1, 0.35, 0.9, 1.1, 1.35, 1.9, 2.1]),
        ("--frames 0-9 --preroll 1000.8", 0.5, [0.1, 0.3]),
        ("--time 0.33", 0.05, [0.02]),
        ("--fps 10 --frames 3-9", 0.7, [0.05, 0.6]),
    ],
)
def test_sound_is_cut_and_looped_as_the_picture_is(options, seconds, clicks, cli):
    """The sound outlasts the picture, and its last tone is never heard."""
    source = clip("a.mp4", clicks=(*CLICKS, 1.2), seconds=1.5)
    rendered(cli, source, "b.mov", *options.split(), fps=20)
    assert (len(sound_of("b.mov")) / RATE, clicks_in("b.mov")) == (
        pytest.approx(seconds, abs=1e-4),
        close(clicks),
    )


@pytest.mark.parametrize(
    ("name", "options", "clicks"),
    [
        ("a.mkv", {"options": "-c:a flac -output_ts_offset 3"}, [0.1, 0.35, 1.1, 1.35]),
        ("a.mkv", {"options": "-c:a flac", "input_options": "-itsoffset 0.2"}, [0.3, 0.55, 1.3, 1.55]),
        ("a.avi", {"options": "-c:a pcm_u8", "rate": 11_025}, [0.1, 0.35, 1.1, 1.35]),
        ("a.mov", {"options": "-c:a pcm_s16be", "rate": 96_000}, [0.1, 0.35, 1.1, 1.35]),
    ],
)
def test_sound_that_starts_late_or_ends_early_keeps_its_place(name, options, clicks, cli):
    rendered(cli, clip(name, clicks=CLICKS[:2], seconds=0.5, **options), "b.mp4", "--frames", "0-39", fps=20)
    assert clicks_in("b.mp4") == close(clicks)


@pytest.mark.parametrize("channels", [2, 3, 6, 8])
@pytest.mark.parametrize("target", ["b.mp4", "b.webm", "b.mov"])
def test_channels_stay_apart(target, channels, cli):
    rendered(cli, clip("a.mkv", "-c:a pcm_s16le", channels=channels), target, "--frames", "0-4", fps=20)
    first, *others = np.abs(sound_of(target, 6 if channels == 3 else channels)).max(0)
    assert first > 0.5
    assert max(others) < 0.05


def test_a_blended_loop_fades_its_sound_too(cli):
    """The tone at 0.1 s is a quarter faded in, and the one at 0.9 s, 0.2 s past the end, half faded out."""
    source = clip("a.mov", "-c:a pcm_s16le", clicks=(0.09, 0.89), rate=RATE)
    rendered(cli, source, "b.mov", "--frames", "0-13", "--loop-blend", 8, fps=20)
    peaks = np.abs(sound_of("b.mov")[:, 0]).reshape(-1, RATE // 100).max(1)
    assert (peaks[9], peaks[20]) == pytest.approx((0.7 / 4, 0.7 / 2), abs=0.01)


def test_the_sound_is_the_source_s_and_a_silent_source_gives_none(cli):
    nodes = {
        "overlay": node("texture", file=str(clip("other.mp4", clicks=[0.5]))),
        "source": picture(str(clip("a.mp4"))),
        "it": node("multiply", a=wire("overlay"), b=wire("source")),
    }
    cli("render", write(Path("two.json"), graph({"fps": 20}, **nodes)), "--frames", "0-19", "-o", "b.mp4")
    assert clicks_in("b.mp4") == close(CLICKS)
    assert streams_of(rendered(cli, clip("silent.mp4", "-an"), "c.mp4")) == ["h264"]


def animation(name, milliseconds):
    first, *rest = (Image.new("RGB", (16, 16), (40 * index, 90, 0)) for index in range(len(milliseconds)))
    first.save(name, save_all=True, append_images=rest, duration=milliseconds, lossless=True)
    return name


def delays_of(path):
    with Image.open(path) as image:
        return [frame.load() and round(frame.info["duration"]) for frame in ImageSequence.Iterator(image)]


@pytest.mark.parametrize(
    ("milliseconds", "fps"), [([100, 100, 300], 10), ([70, 110, 30, 500], 100), ([70, 70, 140], 100 / 7)]
)
def test_a_gif_from_a_gif_has_the_same_frames_and_delays(milliseconds, fps, cli):
    rendered(cli, animation("a.gif", milliseconds), "b.gif", fps=fps, duration=sum(milliseconds) / 1000)
    assert delays_of("b.gif") == milliseconds
    assert np.array_equal(ffmpeg.read("b.gif"), ffmpeg.read("a.gif"))
    assert Path("b.gif").stat().st_size < 1.5 * Path("a.gif").stat().st_size


@pytest.mark.parametrize("target", ["b.gif", "b.apng", "b.webp"])
def test_a_source_s_fine_clock_gives_no_frame_that_browsers_slow_down(target, cli):
    source = animation("a.gif", [70, 110, 30])
    assert delays_of(rendered(cli, source, target, fps=100, duration=0.21)) == [70, 110, 30]
    nodes = {
        "source": picture(source),
        "now": node("time"),
        "it": node("add", a=wire("source"), b=wire("now")),
    }
    cli("render", write(Path("moving.json"), graph({"fps": 100, "duration": 0.21}, **nodes)), "-o", target)
    assert delays_of(target) == [20] * 9 + [30]


@pytest.mark.parametrize("target", ["b.apng", "b.webp"])
def test_a_rate_that_is_asked_for_keeps_every_frame(target, cli):
    rendered(cli, animation("a.gif", [70, 110, 30]), target, "--fps", 100, duration=0.21)
    assert delays_of(target) == [10] * 21


@pytest.mark.parametrize("seed", range(6))
def test_an_automatic_canvas_gives_any_gif_back_with_its_delays(seed, cli):
    random = np.random.default_rng(seed)
    milliseconds = (10 * random.integers(1, 4) * random.integers(2, 4 + 4 * seed, 6)).tolist()
    assert delays_of(rendered(cli, animation("a.gif", milliseconds), "b.gif")) == milliseconds
