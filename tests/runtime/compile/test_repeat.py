"""`repeat` runs a group several times within a frame."""

import numpy as np
import pytest

from fxloom import FxloomError
from fxloom._backends.gl import shared_device
from graphing import count, effect, floats, graph, node, picture, reference, request_for, sprite, wire, write
from repeat_cases import CANVAS, CASES, SOURCE, Case, chained, formula, nested, repeated

BLUR = CASES["blur by the round"]


@pytest.mark.parametrize("name", CASES)
@pytest.mark.parametrize("canvas", [{}, {"tile": True}, {"padding": 6}], ids=["plain", "tiling", "padded"])
def test_it_equals_the_group_chained_by_hand(tmp_path, name, canvas):
    found, expected = (
        floats(make(tmp_path, CASES[name], 3, CANVAS | canvas), time=1) for make in (repeated, chained)
    )
    assert np.ptp(expected[..., :3]) > 0.2
    np.testing.assert_allclose(found, expected, atol=2e-3)


@pytest.mark.parametrize("name", ["pointwise", "warp", "blur by the round"])
def test_a_sprite_keeps_its_alpha_and_gets_the_same_automatic_padding(tmp_path, name):
    case = CASES[name]._replace(shown="image")
    found, expected = (
        floats(make(tmp_path, case, 3, {"padding": "auto"}, picture(sprite(24, 16))) | {"version": 2})
        for make in (repeated, chained)
    )
    np.testing.assert_allclose(found * found[..., 3:], expected * expected[..., 3:], atol=3e-3)


def test_an_inner_repeat_may_take_its_rounds_from_the_outer_round(tmp_path):
    nodes, last = {"source": SOURCE}, "source"
    for outer in range(3):
        for inner in range(outer + 1):
            nodes[f"blur{outer}{inner}"] = node("blur", image=wire(last), sigma=0.7 + 1.5 * inner)
            last = f"blur{outer}{inner}"
        nodes[f"mixed{outer}"], last = formula("color(x.gbr * 0.9 + 0.1 * uv.y, 1)", x=last), f"mixed{outer}"
    expected = floats(graph(CANVAS, **nodes, shown=formula("color(x.rgb, 1)", x=last)))
    content = repeated(tmp_path, nested(tmp_path), 3)
    np.testing.assert_allclose(floats(content), expected, atol=2e-3)


@pytest.mark.parametrize("name", ["number", "several outputs"])
def test_the_numpy_reference_agrees(tmp_path, name):
    request = request_for(repeated(tmp_path, CASES[name], 3))
    np.testing.assert_allclose(reference(request, 1), request.draw(1)[0], atol=5e-3)


def test_plain_numbers_are_counted_without_a_pass(tmp_path):
    body = graph(
        a_in=node("parameter", value=0),
        b_in=node("parameter", value=1),
        sum=node("add", a=wire("a_in"), b=wire("b_in")),
        a=node("output", value=wire("b_in")),
        b=node("output", value=wire("sum")),
    )
    it = node("repeat", graph=str(write(tmp_path / "fibonacci.json", body)), rounds=20)
    content = graph(CANVAS, it=it, image=node("output", value=wire("it.a")))
    assert floats(content)[0, 0, 0] == 6765
    assert len(request_for(content).compiled.frame_program.plan.passes) == 1


def test_a_pointwise_body_is_one_shader(tmp_path):
    plan = request_for(repeated(tmp_path, CASES["pointwise"], 500)).compiled.frame_program.plan
    assert len(plan.passes) == 1


@pytest.mark.parametrize("name", ["pointwise", "warp", "number"])
@pytest.mark.parametrize("rounds", [0, -3])
def test_no_rounds_give_the_start(tmp_path, name, rounds):
    expected = floats(graph(CANVAS, source=SOURCE, shown=formula("color(x.rgb, 1)", x="source")))
    np.testing.assert_allclose(floats(repeated(tmp_path, CASES[name], rounds)), expected, atol=1e-6)


@pytest.mark.parametrize("name", ["pointwise", "several outputs"])
def test_another_number_of_rounds_compiles_nothing(tmp_path, name):
    expected = floats(chained(tmp_path, CASES[name], 3))
    live = effect(repeated(tmp_path, CASES[name], 1))
    live.render(dtype="float32")
    before = count("programs_compiled")
    live.render(dtype="float32", rounds=40)
    np.testing.assert_allclose(live.render(dtype="float32", rounds=3), expected, atol=1e-4)
    assert count("programs_compiled") == before


def test_memory_does_not_grow_with_the_rounds(tmp_path):
    size = 512
    live = effect(repeated(tmp_path, CASES["warp"], 2, {"size": [size, size], "padding": 0}))
    live.render()
    before = shared_device().describe()["texture_bytes"]
    live.render(rounds=100)
    assert shared_device().describe()["texture_bytes"] - before < 25 * size * size * 16


def test_a_repeat_that_does_not_change_is_drawn_once(tmp_path):
    case = BLUR._replace(shown="image * time")
    live = effect(repeated(tmp_path, case, 4))
    live.render(time=1)
    before = count("passes_run")
    live.render(time=2)
    assert count("passes_run") == before + 1


@pytest.mark.parametrize("name", ["pointwise", "warp"])
def test_too_many_rounds_are_refused(tmp_path, name):
    live = effect(repeated(tmp_path, CASES[name], 2))
    live.render()
    with pytest.raises(FxloomError, match=r"it.*rounds.*the limit is 4,096"):
        live.render(rounds=10**9)


def test_the_rounds_of_nested_repeats_count_together(tmp_path):
    case = nested(tmp_path)
    case.body["times"] = formula("100")
    with pytest.raises(FxloomError, match="counting those of the repeats around"):
        floats(repeated(tmp_path, case, 100))


def test_a_graph_that_repeats_itself_is_refused(tmp_path):
    case = Case({**BLUR.body, "it": node("repeat", graph="body.json")})
    with pytest.raises(FxloomError, match=r"holds itself: body\.json -> body\.json"):
        floats(repeated(tmp_path, case, 2))


def test_a_delay_of_what_is_fed_back_is_refused(tmp_path):
    case = Case({**BLUR.body, "it": node("delay", value=wire("image_in"))})
    with pytest.raises(FxloomError, match=r"it/it.*move it out of the repeat"):
        floats(repeated(tmp_path, case, 2))


def test_a_delay_that_is_the_same_in_every_round_works(tmp_path):
    ramp = formula("uv.x * time")
    body = {**BLUR.body, "ramp": ramp, "late": node("delay", value=wire("ramp"))}
    case = Case({**body, "it": formula("x * 0.5 + late", x="image_in", late="late")})
    found, expected = (floats(make(tmp_path, case, 3), time=0.2) for make in (repeated, chained))
    np.testing.assert_allclose(found, expected, atol=1e-5)


def test_a_repeat_can_be_in_the_loop_of_a_delay(tmp_path):
    def stepped(content, last):
        content["nodes"]["source"] = node("delay", initial=wire("first"), value=wire(last))
        content["nodes"]["first"] = SOURCE
        return floats(content, time=0.05)

    case = CASES["several outputs"]
    found, expected = (
        stepped(repeated(tmp_path, case, 2), "it.image"),
        stepped(chained(tmp_path, case, 2), "link1.image"),
    )
    np.testing.assert_allclose(found, expected, atol=1e-4)


def test_an_output_that_does_not_fit_its_parameter_is_named(tmp_path):
    case = CASES["number"]
    case = case._replace(body={**case.body, "next_size": formula("uv")})
    with pytest.raises(FxloomError, match="the output 'size' is a vec2, and 'size_in' takes a float"):
        floats(repeated(tmp_path, case, 2))


def test_the_round_comes_with_a_count_and_a_progress_even_in_a_group(tmp_path):
    parts = formula("vec3(n, total, progress)", n="round", total="round.count", progress="round.progress")
    inner = write(tmp_path / "inner.json", graph(round=node("repeat_round"), parts=parts))
    body = graph(
        image_in=node("parameter", kind="vec3", value=[0, 0, 0]),
        inner=node("group", graph=str(inner)),
        sum=node("add", a=wire("image_in"), b=wire("inner")),
    )
    path = str(write(tmp_path / "body.json", body))
    assert list(floats(graph(CANVAS, it=node("repeat", graph=path, rounds=5)))[0, 0, :3]) == [10, 25, 2.5]
    assert list(floats(graph(CANVAS, it=node("group", graph=path)))[0, 0, :3]) == [0, 1, 0]
