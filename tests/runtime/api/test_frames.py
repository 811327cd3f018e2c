"""An effect's frames, one after another, and what a notebook shows of them."""

import re
from base64 import b64decode
from io import BytesIO
from itertools import count, islice

import numpy as np
import pytest
from PIL import Image, ImageSequence

import fxloom
from fxloom._api import notebook
from graphing import count as so_far
from graphing import effect, graph, node, picture, sprite, wire

CANVAS = {"size": [2, 1], "fps": 10, "duration": 0.5, "step_rate": 10}
CLOCK = graph(CANVAS, now=node("time"))
COUNTER = graph(
    CANVAS,
    step=node("parameter", value=1),
    where=node("expression", formula="uv.x"),
    before=node("delay", value=wire("total"), initial=wire("where")),
    total=node("add", a=wire("before"), b=wire("step")),
)


def firsts(frames):
    return [round(float(pixels[0, 0, 0]), 5) for pixels in frames]


def test_frames_cover_the_duration_at_the_canvas_s_rate_or_another():
    assert firsts(effect(CLOCK).frames(dtype="float32")) == [0, 0.1, 0.2, 0.3, 0.4]
    assert firsts(effect(CLOCK).frames(dtype="float32", fps=4)) == [0, 0.25]


def test_frames_come_in_any_order_and_without_end():
    counter = effect(COUNTER)
    assert firsts(counter.frames([40, 2, 2], dtype="float32", step=2)) == [82.25, 6.25, 6.25]
    assert firsts(islice(counter.frames(count(3), dtype="float32"), 2)) == [4.25, 5.25]


def test_two_runs_of_one_effect_side_by_side_each_step_once_a_frame():
    counter = effect(COUNTER)
    runs = [counter.frames(range(30), dtype="float32", step=step) for step in (1, 3)]
    before = so_far("passes_run")
    assert [firsts(pair) for pair in zip(*runs, strict=True)] == [[n + 1.25, 3 * n + 3.25] for n in range(30)]
    assert so_far("passes_run") - before <= 2 * 2 * 30


@pytest.mark.parametrize(
    ("numbers", "call", "message"),
    [
        (None, {"stpe": 1}, "did you mean 'step'"),
        (None, {"fps": 0}, "fps must be above 0"),
        (None, {"time": 1}, "no parameter 'time'"),
        (10, {}, r"such as range\(10\)"),
    ],
)
def test_a_wrong_call_fails_before_the_first_frame_is_asked_for(numbers, call, message):
    with pytest.raises(fxloom.UsageError, match=message):
        effect(COUNTER).frames(numbers, **call)


def test_infinity_in_many_frames_is_one_notice_at_the_caller_s_line():
    content = graph(
        CANVAS, now=node("time"), zero=node("parameter"), it=node("divide", a=wire("now"), b=wire("zero"))
    )
    with pytest.warns(fxloom.Notice, match="node 'it'") as caught:
        assert len(list(effect(content).frames())) == 5
    assert [each.filename for each in caught] == [__file__]


def shown(content):
    return effect(content)._repr_mimebundle_()


def opened(text):
    return Image.open(BytesIO(b64decode(text)))


def film(bundle):
    frames = ImageSequence.all_frames(opened(re.search(r'base64,(.*?)"', bundle["text/html"])[1]))
    return [(each.convert("L").getpixel((0, 0)), each.info["duration"]) for each in frames]


def test_a_still_effect_shows_as_its_picture_and_a_large_one_smaller():
    bundle = shown(graph(source=picture(sprite())))
    assert set(bundle) == {"text/plain", "image/png"}
    assert np.array_equal(opened(bundle["image/png"]), sprite())
    assert opened(shown(graph({"size": [2048, 64]}, it=node("uv")))["image/png"]).size == (512, 16)


def test_pixel_art_shows_in_whole_large_pixels():
    found = opened(shown(graph({"pixel_art": True}, source=picture(sprite())))["image/png"])
    assert np.array_equal(found, sprite().repeat(13, 0).repeat(13, 1))


def test_a_moving_effect_plays_at_its_own_pace_and_its_description_is_no_markup():
    clock = fxloom.new(**CANVAS, description='"><script>')
    clock.add("output", value=clock.add("time"))
    bundle = clock._repr_mimebundle_()
    assert np.allclose(film(bundle), [(25.5 * n, 100) for n in range(5)], atol=2)
    assert "<script>" not in bundle["text/html"]


def test_a_long_or_slow_effect_shows_only_its_start(monkeypatch):
    long = graph(
        {"size": [2, 1], "fps": 1000, "duration": 1e9}, it=node("expression", formula="fract(time * 4)")
    )
    assert sum(length for _, length in film(shown(long))) == 4000
    monkeypatch.setattr(notebook, "monotonic", count(step=4).__next__)
    assert len(film(shown(long))) == 3


def test_an_effect_that_cannot_be_drawn_says_why():
    assert fxloom.new()._repr_mimebundle_() == {
        "text/plain": '<fxloom.Effect of 0 nodes> cannot be drawn: the graph has no node of type "output"'
    }
