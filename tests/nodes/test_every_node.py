"""What holds for the whole library. A new node is covered without a line here, unless it needs a file."""

import json
import re
import subprocess
from functools import lru_cache

import numpy as np
import pytest

import fxloom
from fxloom._document import model
from fxloom._document.library import Library
from fxloom._export.web.passes import es_shader, for_webgl
from fxloom._render.renderer import Renderer
from graphing import graph, node, reference, request_for, write
from refusals import EXTREMES, REFUSALS, reason_to_refuse
from showing import TYPES, alone, in_use

TIME = 0.07
VISUAL = ("Mask", "Space", "Noise", "Pattern", "Shape", "Filter", "Stylize")


def required_inputs(name, folder):
    if name in ("group", "repeat"):
        fed_back = {"out_in": node("parameter", kind="color")} if name == "repeat" else {}
        inner = graph(**fed_back, out=node("output", value="#336699"))
        return {"graph": str(write(folder / "inner.json", inner))}
    return {}


def outputs_of(name):
    return list(TYPES[name].outputs) or ["out"]


@lru_cache(maxsize=16)
def live_renderer(name, output):
    """As in the editor, modes that differ only in live values share one compile."""
    return Renderer(all_live=True)


def assert_matches_reference(made):
    pixels, finite = made.draw(TIME)
    assert finite
    if any(shader.authors for _, shader in made.compiled.frame_program.frame.shaders()):
        return  # A user's own GLSL has no NumPy meaning. test_custom.py works the default code out instead.
    if any(each.type and each.type.name == "environment" for each in made.compiled.graph.values()):
        return  # NumPy takes minutes over its filter. test_environment.py integrates the light instead.
    expected = reference(made, TIME)
    if made.compiled.type == "color":  # Filtering leaves the colour under a clear pixel ill-defined.
        pixels, expected = (np.dstack([p[..., :3] * p[..., 3:], p[..., 3]]) for p in (pixels, expected))
    # A pixel on a hard edge may round to either side.
    assert np.isclose(pixels, expected, rtol=2e-3, atol=2e-3).all(axis=2).mean() >= 0.99


def modes():
    for name, type in sorted(TYPES.items()):
        yield pytest.param(name, {}, id=name)
        for port in type.inputs.values():
            others = port.options[1:9] if port.options and not port.setting else port.options
            for option in others if port.type != "bool" else [not port.default]:
                if option != port.default and name != "parameter":
                    yield pytest.param(name, {port.name: option}, id=f"{name}-{port.name}={option}")


@pytest.mark.parametrize("name", sorted(TYPES))
def test_a_node_is_documented_renders_as_numpy_does_and_survives_saving(name, tmp_path):
    type = TYPES[name]
    assert re.fullmatch(r"[a-z][a-z0-9_]*", name)
    assert type.category.istitle()
    assert type.summary.endswith(".")
    for output in outputs_of(name):
        content = alone(name, output, required_inputs(name, tmp_path))
        made = request_for(content)
        assert_matches_reference(made)

        first, second = tmp_path / "first.json", tmp_path / "second.json"
        fxloom.load(write(tmp_path / "typed.json", content)).save(first)
        fxloom.load(first).save(second)
        assert first.read_bytes() == second.read_bytes()
        ports = Library().type_of(model.read(first), "it").ports()
        used = {each for each in type.ports() if not ports[each].unused}
        assert set(json.loads(first.read_bytes())["nodes"]["it"]["inputs"]) >= used
        assert np.array_equal(fxloom.load(second).render(time=TIME, dtype="float32"), made.draw(TIME)[0])


@pytest.fixture(scope="module")
def for_the_web(tmp_path_factory):
    """Shaders by their node, which must compile as GLSL ES. glslang is slow to start, so it runs once."""
    yield (shaders := {})
    assert glslang_errors(shaders, tmp_path_factory.mktemp("es")) == ""


@pytest.mark.parametrize(("name", "mode"), list(modes()))
def test_a_node_at_work_in_any_mode_matches_numpy_and_compiles_as_glsl_es(name, mode, tmp_path, for_the_web):
    for output in outputs_of(name):
        content = in_use(name, output, {**required_inputs(name, tmp_path), **mode})
        made = request_for(content, live_renderer(name, output))
        assert_matches_reference(made)
        for_the_web |= dict.fromkeys(es_shaders(made.compiled.frame_program), name)


@lru_cache(maxsize=16)
def es_shaders(frame_program):
    plan = frame_program.plan
    made = [es_shader(draw, plan) for work in for_webgl(plan).passes for draw in work.draws]
    return {("frag", each.fragment) for each in made} | {
        ("vert", each.vertex) for each in made if each.attributes
    }


def glslang_errors(shaders, folder):
    paths = [f"{name}-{index}.{stage}" for index, ((stage, _), name) in enumerate(shaders.items())]
    for path, (_, text) in zip(paths, shaders, strict=True):
        assert text.startswith("#version 300 es\n")
        (folder / path).write_text(text)
    run = subprocess.run(["glslangValidator", *paths], cwd=folder, capture_output=True, text=True)
    return "".join(re.findall(r".*\n(?:ERROR.*\n)+", run.stdout)) or "failed" * bool(run.returncode)


def test_code_that_only_a_desktop_takes_is_found(tmp_path):
    made = request_for(alone("glsl", "out", {"code": "float twice(vec2 uv) { return uv.x * 2; }"}))
    errors = glslang_errors(dict.fromkeys(es_shaders(made.compiled.frame_program), "own"), tmp_path)
    assert "own-0.frag" in errors
    assert "wrong operand types" in errors


def extremes(name, value):
    """For each input that holds numbers, a literal made of this one."""
    spellings = {
        **dict.fromkeys(("float", "int", "vec2", "vec3", "vec4", "number"), value),
        "color": [value] * 4,
        "gradient": [[value, "#ff0000"], [value, "#00ff00"]],
        "curve": [[value, 0], [value, 1]],
    }
    ports = [port for port in TYPES[name].inputs.values() if port.type in spellings and not port.options]
    return {
        port.name: [spellings[port.type]] * list_length(name, port) if port.many else spellings[port.type]
        for port in ports
    }


def list_length(name, port):
    """Some lists must match another in length."""
    return (
        2 if (name, port.name) == ("levels_of_detail", "sizes") else 3 if name == "regions_from_colors" else 1
    )


def is_finite(content, renderer):
    return request_for(content, renderer).draw(TIME)[1]


def test_every_listed_refusal_is_of_an_input_that_is_tried():
    assert all(input in extremes(name, 0) for name, input in REFUSALS)


@pytest.mark.parametrize("name", sorted(TYPES))
def test_zero_negative_and_huge_values_give_a_finite_picture_or_the_listed_refusal(name, tmp_path):
    renderer, failures = Renderer(all_live=True), []
    for value in EXTREMES:
        for port, literal in extremes(name, value).items():
            content = in_use(name, outputs_of(name)[0], {**required_inputs(name, tmp_path), port: literal})
            if reason := reason_to_refuse(name, port, value):
                with pytest.raises(fxloom.FxloomError, match=reason):
                    is_finite(content, renderer)
            elif not is_finite(content, renderer):
                failures.append((port, value))
    assert failures == ([("b", 0)] if name == "divide" else [])


def all_extremes(name, value):
    """Without the inputs that refuse this value, since one refusal would hide what the others do."""
    return {port: x for port, x in extremes(name, value).items() if not reason_to_refuse(name, port, value)}


@pytest.mark.parametrize(("name", "mode"), list(modes()))
def test_in_every_mode_all_inputs_can_be_extreme_at_once(name, mode, tmp_path):
    for output in outputs_of(name):
        for value in EXTREMES:
            inputs = {**required_inputs(name, tmp_path), **all_extremes(name, value), **mode}
            finite = is_finite(in_use(name, output, inputs), live_renderer(name, output))
            assert finite == ((name, value) != ("divide", 0)), (output, value)


@pytest.mark.parametrize("name", [name for name in sorted(TYPES) if TYPES[name].category in VISUAL])
def test_on_a_tiling_canvas_a_node_matches_numpy_and_takes_extreme_values(name, for_the_web):
    def tiling(inputs):
        content = in_use(name, outputs_of(name)[0], inputs)
        return content | {"canvas": {**content["canvas"], "tile": True}}

    renderer = Renderer(all_live=True)
    assert_matches_reference(made := request_for(tiling({}), renderer))
    for_the_web |= dict.fromkeys(es_shaders(made.compiled.frame_program), name)
    for value in EXTREMES:
        inputs = all_extremes(name, value)
        for chosen in (inputs, *({port: literal} for port, literal in inputs.items())):
            assert is_finite(tiling(chosen), renderer), chosen


@pytest.mark.parametrize("name", [name for name in sorted(TYPES) if TYPES[name].category in VISUAL])
def test_with_nothing_wired_a_visual_node_shows_something(name):
    pixels = request_for(alone(name, outputs_of(name)[0], {}) | {"canvas": {"size": [96, 64]}}).draw(TIME)[0]
    assert np.ptp(pixels * pixels[..., 3:], axis=(0, 1)).max() > 0.1
