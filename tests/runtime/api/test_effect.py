"""The Python API."""

import gc
import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PIL import Image

import fxloom
from fxloom.node import Float, port
from fxloom.node import node as define
from graphing import count, effect, graph, node, picture, random_pixels, render, sprite, wire, write

COPY = graph(source=node("parameter", kind="image"))
ONE_PIXEL = {"size": [1, 1]}


def test_an_effect_knows_its_parameters_and_outputs():
    clouds = fxloom.load("clouds")
    assert {"seed", "coverage"} <= set(clouds.parameters)
    assert sorted(clouds.outputs) == ["far", "near"]


def test_a_second_call_with_other_values_and_pictures_compiles_nothing():
    recolor, mask = fxloom.load("recolor"), np.uint8([[(255, 0, 0)]])
    recolor.render(source=sprite(), mask=mask)
    before = count("programs_compiled")
    for size, color in ((37, (232, 235, 177)), (64, (0, 0, 0)), (1, (36, 39, 67)), (5, (255, 255, 255))):
        source = np.tile(np.uint8([36, 39, 67]), (size, size, 1))
        found = recolor.render(
            source=source, mask=mask, to_1="#{:02x}{:02x}{:02x}".format(*color), weights_1="rgb"
        )
        assert np.array_equal(found, np.full((size, size, 4), (*color, 255)))
    assert count("programs_compiled") == before


def test_another_seed_time_or_size_compiles_nothing():
    clouds = fxloom.load("clouds")
    first = clouds.render(size=(16, 16))
    before = count("programs_compiled")
    assert not np.array_equal(clouds.render(size=(16, 16), seed=9, coverage=0.7, time=3), first)
    assert clouds.render(size=(20, 8)).shape == (8, 20, 4)
    assert count("programs_compiled") == before


def test_no_node_s_python_runs_again_for_a_live_value_or_another_time(own_nodes):
    calls = []

    @define("Test")
    def watched(value: Float = port(0)) -> Float:
        calls.append(value)
        return value * 2

    doubled = effect(graph(ONE_PIXEL, p=node("parameter"), it=node("watched", value=wire("p"))))
    assert [doubled.render(p=p, time=p, dtype="float32")[0, 0, 0] for p in (0, 1, 5)] == [0, 2, 10]
    assert len(calls) == 1


def test_a_value_counts_for_one_call_whether_it_is_live_folded_or_a_setting():
    nodes = {"p": node("parameter", value=2), "it": node("multiply", a=wire("p"), b=3)}
    product = effect(graph(ONE_PIXEL, **nodes))
    calls = [{}, {"p": 5}, {"it.b": 10}, {}, {"it.a": 1}, {"p": 7}]
    assert [product.render(dtype="float32", **call)[0, 0, 0] for call in calls] == [6, 15, 20, 6, 3, 21]
    demo = fxloom.load("recolor_demo")
    first, other, again = (demo.render(scale=0.1, **call) for call in ({}, {"method": "mixer"}, {}))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


@pytest.mark.parametrize(
    ("array", "expected"),
    [
        (np.uint8([[7]]), [7, 7, 7, 255]),
        (np.uint8([[(7, 9)]]), [7, 7, 7, 9]),
        (np.uint8([[(1, 2, 3)]]), [1, 2, 3, 255]),
        (np.array([[(257, 514, 771, 1028)]], ">u2"), [1, 2, 3, 4]),
        (np.array([[0.5]]), [188, 188, 188, 255]),
        (np.array([[True]]), [255, 255, 255, 255]),
    ],
)
def test_an_array_is_a_picture_with_any_channels_and_type(array, expected):
    found = render(COPY, source=array)
    assert (found.dtype, found.tolist()) == (np.uint8, [[expected]])


def test_an_array_may_be_any_view_and_is_left_as_it_was():
    pixels = random_pixels(9, 7)
    view = pixels[::-1, ::2].transpose(1, 0, 2)
    view.flags.writeable = False
    assert np.array_equal(render(COPY, source=view), view)
    assert np.array_equal(pixels, random_pixels(9, 7))


def test_an_array_changed_in_place_is_read_again_and_results_are_the_caller_s_own():
    copy, pixels = effect(COPY), sprite()
    first = copy.render(source=pixels)
    first[:] = 0
    assert np.array_equal(copy.render(source=pixels), sprite())
    pixels[3, 4] = 99
    assert np.array_equal(copy.render(source=pixels), pixels)


def test_a_picture_file_that_changed_is_read_again(tmp_path):
    copy, path = effect(COPY), tmp_path / "a.png"
    for second, grey in enumerate((10, 20)):
        Image.new("L", (1, 1), grey).save(path)
        os.utime(path, (second, second))
        assert copy.render(source=path)[0, 0, 0] == grey


def test_a_graph_loaded_by_a_relative_path_still_finds_its_files_from_another_directory(
    tmp_path, monkeypatch
):
    write(tmp_path / "here" / "graph.json", graph(it=node("texture", file="a.png")))
    Image.fromarray(sprite()).save(tmp_path / "here" / "a.png")
    monkeypatch.chdir(tmp_path / "here")
    loaded = fxloom.load("graph.json")
    monkeypatch.chdir(tmp_path)
    assert np.array_equal(loaded.render(), sprite())


def test_the_result_can_be_16_bit_or_unclamped_linear_floats():
    bright = effect(graph(ONE_PIXEL, it=node("color", value=[4, 0.5, 0, 0.2])))
    assert bright.render(dtype=np.uint16)[0, 0] == pytest.approx([65535, 48192, 0, 13107], abs=1)
    assert bright.render(dtype="float32")[0, 0] == pytest.approx([4, 0.5, 0, 0.2])


def test_tuples_and_numpy_values_do_for_lists_and_numbers():
    shown = effect(graph(ONE_PIXEL, p=node("parameter", kind="vec2")))
    for value in ((2, 2), np.array([2, 2]), np.float32(2), [np.int64(2), 2.0]):
        assert shown.render(p=value, dtype="float32", frame=np.int64(1))[0, 0, :2].tolist() == [2, 2]


def test_a_parameter_goes_before_an_option_of_its_name():
    found = effect(graph(ONE_PIXEL, scale=node("parameter"))).render(scale=0.2, scale_=3)
    assert (found.shape, found[0, 0, 0]) == ((3, 3, 4), 51)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ({"sorce": 1}, "did you mean 'source'"),
        ({"to_1": "cream"}, "node 'to_1', input 'value': expected a colour"),
        ({"to_1": object()}, "expected a colour"),
        ({"to_1": [float("nan")] * 3}, "expected a colour"),
        ({"method": "oklb"}, "did you mean 'oklab'"),
        ({"source": 5}, "expected the path of a picture"),
        ({"source": np.zeros((2, 2), np.int64)}, "an array of int64 is not a picture"),
        ({"source": np.zeros((3, 8, 8), np.uint8)}, r"shape \(3, 8, 8\) is not a picture"),
        ({"output": "img"}, "did you mean 'image'"),
        ({"time": 1, "frame": 1}, "not both"),
        ({"time": -1}, "time must be a number from 0 up"),
        ({"time": 10**400}, "time must be a number from 0 up"),
        ({"scale": 0}, "scale must be above 0"),
        ({"size": 64}, r"size must be \(width, height\)"),
        ({"size": np.array(64)}, r"size must be \(width, height\)"),
        ({"size": (10**400, 1)}, "the limit is 16,384"),
        ({"dtype": "float64"}, "dtype must be one of uint8, uint16, float32"),
    ],
)
def test_a_wrong_call_is_a_usage_error_and_the_effect_works_on(call, message):
    recolor = fxloom.load("recolor")
    with pytest.raises(fxloom.UsageError, match=message):
        recolor.render(**call)
    assert np.array_equal(recolor.render(source=sprite(), mask=""), sprite())


def test_effects_can_be_called_from_several_threads_at_once():
    shared = effect(COPY)

    def same(seed):
        pixels = random_pixels(8 + seed % 3, 8, seed=seed)
        return np.array_equal((shared if seed % 2 else effect(COPY)).render(source=pixels), pixels)

    with ThreadPoolExecutor(4) as threads:
        assert all(threads.map(same, range(40)))


def test_many_calls_take_no_more_textures_than_a_few():
    soft = effect(graph(source=picture(sprite()), it=node("blur", image=wire("source"))))

    def after(seeds):
        for seed in seeds:
            soft.render(source=random_pixels(64, 64, seed=seed))
        gc.collect()
        return count("texture_bytes")

    few = after(range(5))
    assert after(range(5, 60)) <= few


def blamed(time=0, **nodes):
    with pytest.warns(fxloom.Notice, match="NaN or infinity") as caught:
        render(graph({"size": [8, 8]}, uv=node("uv"), **nodes), time=time)
    return str(caught[0].message).split("'")[1]


def test_infinity_is_blamed_on_the_first_node_that_makes_it():
    spoilt = {
        "zero": node("multiply", a=wire("uv"), b=0),
        "bad": node("divide", a=wire("uv"), b=wire("zero")),
    }
    assert blamed(**spoilt, after=node("multiply", a=wire("bad"), b=2)) == "bad"
    assert blamed(**spoilt, after=node("blur", image=wire("bad"))) == "bad"
    assert blamed(bad=node("divide", a=1, b=0), after=node("add", a=wire("bad"), b=wire("uv"))) == "bad"
    assert (
        blamed(big=node("multiply", a=wire("uv"), b=1e30), bad=node("multiply", a=wire("big"), b=wire("big")))
        == "bad"
    )


def test_a_per_frame_value_too_large_for_a_shader_reaches_it_as_infinity():
    late = {"now": node("time"), "late": node("multiply", a=wire("now"), b=1e30)}
    huge = node("multiply", a=wire("late"), b=wire("late"))
    assert blamed(1, **late, huge=huge, after=node("add", a=wire("huge"), b=wire("uv"))) == "huge"


def test_infinity_that_grows_in_a_loop_is_blamed_on_the_node_and_not_on_the_delay():
    loop = {
        "grown": node("multiply", a=wire("a_past"), b=1e10),
        "a_past": node("delay", value=wire("grown"), initial=wire("uv")),
    }
    assert blamed(time=1, **loop) == "grown"


def test_infinity_that_never_reaches_the_result_gets_no_notice():
    nodes = {
        "a_spare": node("divide", a=1, b=0),
        "chosen": node("switch", index=0, values=[wire("uv"), wire("a_spare")]),
    }
    assert render(graph(ONE_PIXEL, uv=node("uv"), **nodes))[0, 0].tolist() == [128, 128, 0, 255]


@pytest.mark.parametrize("zero", [0, [0, 1, 1], wire("live"), wire("partly")])
def test_a_colour_divided_by_zero_is_infinite_whether_or_not_the_zero_is_folded_in(zero):
    nodes = {
        "live": node("parameter"),
        "partly": node("combine", x=0, y=wire("live"), z=1, type="vec3"),
        "source": picture(np.uint8([[(200, 100, 50)]])),
        "bad": node("divide", a=wire("source"), b=zero),
    }
    for dtype, full in (("uint8", 255), ("float32", np.inf)):
        with pytest.warns(fxloom.Notice, match="node 'bad'"):
            assert render(graph(**nodes), dtype=dtype)[0, 0, 0] == full


def test_completion_finds_every_public_name():
    assert {"load", "new", "Effect", "FxloomError"} <= set(dir(fxloom))
