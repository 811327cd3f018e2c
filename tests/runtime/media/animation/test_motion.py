"""Motion blur, and sheets of motion vectors."""

import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import fxloom
from graphing import effect, floats, graph, node, to_encoded, to_linear, wire

BAR = "uv.x * 64.0 - time * 160.0 > 0.0 && uv.x * 64.0 - time * 160.0 < 4.0"
"""Four pixels wide. It moves 16 pixels in each frame."""


def pixels(path):
    with Image.open(path) as image:
        return np.array(image)


def test_a_bar_is_spread_over_its_path_and_keeps_its_colour(cli, shaded):
    bar = shaded(f"{BAR} ? vec4(1, 0.6, 0.2, 1) : vec4(0, 0, 1, 0)")
    assert cli("render", bar, "--frame", 1, "--motion-blur", 0.5, "-o", "a.png") == (0, "", "")
    row, x = pixels("a.png")[0], np.arange(64) + 0.5
    covered = np.clip(np.minimum(x - 16, 8) - np.maximum(x - 20, 0), 0, None) / 8
    assert row[:, 3] == pytest.approx(covered * 255, abs=0.51)
    assert (row[covered > 0, :3] == (255, 153, 51)).all()
    assert np.array_equal(fxloom.load(bar).render(frame=1, motion_blur=0.5), pixels("a.png"))


@pytest.mark.parametrize(("level", "light"), [(1, 1), (1.35, 1.986)])
def test_samples_are_averaged_in_linear_light_before_it_is_clipped(level, light, shaded):
    bar = fxloom.load(shaded(f"vec4(vec3({BAR} ? {level:.2f} : 0.0), 1)"))
    (frame,) = bar.frames([2], fps=20, motion_blur=1, dtype="uint16")
    assert frame[0, 22, 0] / 65535 == pytest.approx(to_encoded(light / 2), abs=0.003)


def test_a_bright_streak_over_nothing_keeps_its_light_and_hue(shaded):
    """The bar's light is (1.986, 1, 0), and it covers the pixel for a quarter of the time."""
    bar = fxloom.load(shaded(f"{BAR} ? vec4(1.35, 1, 0, 1) : vec4(0)"))
    *color, alpha = bar.render(frame=1, motion_blur=1, blur_samples=32)[0, 24] / 255
    assert to_linear(color) * alpha == pytest.approx([1.986 / 4, 1 / 4, 0], abs=0.005)


@pytest.mark.parametrize("step_rate", [10, 60])
def test_a_particle_leaves_an_even_streak_whatever_the_step_rate(step_rate):
    nodes = {
        "birth": node("emitter_2d", position=[-2, 0], rate=0, burst=1, speed=0, velocity=[10, 0], lifetime=9),
        "flight": node("particles_2d", emitter=wire("birth")),
        "dot": node("draw_particles_2d", particles=wire("flight"), size=0.2, color="#ffffff"),
    }
    spark = effect(graph({"size": [128, 32], "fps": 10, "step_rate": step_rate}, **nodes))
    still, streak = (
        spark.render(frame=2, motion_blur=shutter, blur_samples=32, dtype="float32")[16, :, 3]
        for shutter in (0, 1)
    )
    start = np.average(np.arange(128), weights=still)
    assert np.average(np.arange(128), weights=streak) == pytest.approx(start + 16, abs=0.3)
    assert streak[round(start) + 5 : round(start) + 28] == pytest.approx(still.sum() / 32, rel=0.05)


@pytest.mark.parametrize("drawer", ["draw_particles_3d", "trail_3d"])
def test_3d_particles_and_their_trails_blur_alike_at_any_step_rate(drawer):
    def streak(step_rate):
        nodes = {
            "birth": node("emitter_3d", position=[-3, 0, 0], rate=0, burst=1, speed=0, velocity=[10, 0, 0]),
            "flight": node("particles_3d", emitter=wire("birth"), force=[0, 0, 0]),
            "drawn": node(drawer, particles=wire("flight")),
            "eye": node("orthographic_camera", position=[0, 0, 5], size=0.5),
            "scene": node("render", camera=wire("eye"), objects=[wire("drawn")]),
        }
        canvas = {"size": [96, 16], "fps": 10, "step_rate": step_rate}
        return floats(graph(canvas, **nodes), frame=3, motion_blur=1)[..., 3].sum(axis=0)

    slow, fast = streak(10), streak(320)
    assert fast[52:72].min() > 0
    assert abs(slow - fast).max() < 0.1 * fast.max()


def test_a_running_total_grows_between_its_steps_only_under_the_shutter():
    total = graph({"size": [1, 1], "fps": 10, "step_rate": 10}, it=node("accumulate", rate=10))
    found = [floats(total, time=0.2, motion_blur=0.5), floats(total, time=0.25)]
    assert [each[0, 0, 0] for each in found] == pytest.approx([2.25, 2])


def test_a_blurred_normal_keeps_its_encoding():
    nodes = {
        "ball": node("object_3d"),
        "scene": node("render", objects=[wire("ball")]),
        "image": node("output", value=wire("scene.normal")),
    }
    ball = effect(graph({"size": [16, 16]}, **nodes))
    assert abs(ball.render(motion_blur=1).astype(int) - ball.render()).max() <= 1


@pytest.mark.parametrize("options", ["--motion-blur 180", "--motion-blur nan", "--blur-samples 100000"])
def test_a_wrong_shutter_is_refused(options, cli, shaded):
    code, _, message = cli("render", shaded("vec4(1)"), *options.split(), "-o", "a.png")
    assert (code, "motion blur" in message) == (2, True)


def disc(seconds):
    """It moves 6 pixels to the right and 3 up in a frame of 64 by 48."""
    distance = f"distance(uv * vec2(64, 48), vec2(16, 32) + {seconds} * vec2(60, -30))"
    return f"vec4(1, 0.6, 0.2, clamp(7.0 - {distance}, 0.0, 1.0))"


@pytest.mark.parametrize("seconds", ["time", "floor(time * 10.0 + 0.001) / 10.0"], ids=["smooth", "stepped"])
@pytest.mark.parametrize("layout", ["", "--trim --gutter 2"])
def test_vectors_are_in_cells_with_green_up_as_unity_reads_them(layout, seconds, cli, shaded):
    options = "--frames", "0-4", "--sheet", 3, "--motion-vectors", *layout.split()
    assert cli("render", shaded(disc(seconds)), *options, "-o", "s.png") == (0, "", "")
    meta, motion = json.loads(Path("s.json").read_text())["meta"], pixels("s.motion.png") / 255
    assert meta["motionVectors"]["image"] == "s.motion.png"
    assert motion[..., 2] == pytest.approx(meta["motionVectors"]["scale"], abs=1e-6)
    cell = np.divide(motion.shape[1::-1], (3, 2))
    vectors = (motion[..., :2] * 2 - 1) * meta["motionVectors"]["scale"] * cell
    assert abs(vectors[pixels("s.png")[..., 3] > 128] - (6, 3)).max() < 0.6


@pytest.mark.parametrize("name", ["disc", "fire"])
def test_a_flipbook_comes_closer_to_the_true_frames_with_vectors_than_by_blending(name, shaded, tmp_path):
    source = fxloom.load(shaded(disc("time")) if name == "disc" else name)
    size, times = (64, 48), (0.125, 0.25, 0.375)
    source.write(tmp_path / "s.png", size=size, fps=10, frames=(0, 5), sheet=3, motion_vectors=True)

    def seen(frames):
        light = np.array(list(frames))
        return light[..., :3].clip(0, 1) * light[..., 3:]

    def error(**inputs):
        nodes = {
            "sheet": node("texture", file=str(tmp_path / "s.png")),
            "vectors": node("texture", file=str(tmp_path / "s.motion.png"), colorspace="data"),
            "book": node("flipbook", source=wire("sheet"), columns=3, rows=2, fps=10, **inputs),
        }
        book = effect(graph({"size": size}, **nodes))
        played = seen(book.render(time=time, dtype="float32") for time in times)
        return np.sqrt(((played - true) ** 2).mean())

    true = seen(source.render(size=size, time=time, dtype="float32") for time in times)
    assert error(motion=wire("vectors")) < error(blend=True) * (0.3 if name == "disc" else 0.8)


PUFFS = {
    "over nothing": "vec4(1, 0.6, 0.2, {})",
    "over grey": "vec4(0.3 + vec3(0.7, 0.4, 0.1) * {}, 1)",
    "over a pattern": "vec4(vec3(0.2 + 0.1 * sin(uv.x * 20.0) * sin(uv.y * 12.0) + 0.7 * {}), 1)",
}


@pytest.mark.parametrize(("puff", "speed"), [*((puff, 0) for puff in PUFFS), ("over nothing", 1)])
@pytest.mark.parametrize(
    "strength",
    ["max(1.0 - abs(time - 0.4) / 0.3, 0.0)", "float(abs(time - 0.4) < 0.07)"],
    ids=["fade", "flash"],
)
def test_a_change_of_brightness_is_not_taken_for_motion(strength, puff, speed, shaded, tmp_path):
    """A soft puff comes out of nothing and goes again, while it moves `speed` pixels in each frame."""
    distance = f"distance(uv * vec2(64, 48), vec2(24.0 + time * {speed * 10}.0, 24))"
    source = fxloom.load(shaded(PUFFS[puff].format(f"{strength} * exp(-pow({distance}, 2.0) / 60.0)")))
    source.write(tmp_path / "s.png", size=(64, 48), fps=10, frames=(0, 8), sheet=9, motion_vectors=True)
    motion = pixels(tmp_path / "s.motion.png") / 255
    vectors = (motion[..., :2] * 2 - 1) * motion[..., 2:3] * (64, 48)
    assert abs(vectors).max() < speed + 1
    assert vectors[24, 4 * 64 + 24 + 4 * speed] == pytest.approx((speed, 0), abs=0.3)


def test_someone_else_s_file_is_not_replaced_by_motion_vectors(cli, shaded):
    Path("s.motion.png").write_text("mine")
    for _ in range(2):
        _, printed, message = cli(
            "render", shaded("vec4(1)"), "--pack", "--motion-vectors", "-o", "s.png", "--json"
        )
        assert json.loads(printed)["files"] == ["s.png", "s.json", "s.motion2.png"]
    assert (Path("s.motion.png").read_text(), "s.motion2.png" in message) == ("mine", True)


def test_a_batch_blurs_and_writes_vectors_as_a_render_does(cli, shaded):
    options = shaded(disc("time")), "--frames", "0-2", "--sheet", 3, "--motion-vectors", "--motion-blur", 0.5
    assert cli("render", *options, "-o", "a.png")[0] == cli("batch", *options, "-o", "b.png")[0] == 0
    for suffix in (".png", ".motion.png"):
        assert Path(f"a{suffix}").read_bytes() == Path(f"b{suffix}").read_bytes()
