"""`fxloom export --target isf`."""

import json
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import fxloom
import shader_node_cases
from fxloom._base import gallery as fxloom_gallery
from fxloom._document import model
from fxloom._document.library import Library
from fxloom._registry.literals import from_text
from fxloom._render.overrides import with_values
from graphing import effect, graph, node, picture, random_pixels, sprite, wire, write
from isf_exports import Export, difference
from shader_texts import INPUT_IMAGE, isf_text, main, saved

SPRITE = sprite(61, 47)
SMALL = {"size": [24, 15]}
ISF = ("--target", "isf", "-o", "out")


@pytest.fixture
def export(tmp_path):
    def compiled(content):
        made = Export(content, tmp_path / "out")
        assert made.errors() == ""
        return made

    return compiled


@pytest.fixture
def art(tmp_path):
    Image.fromarray(SPRITE).save(tmp_path / "sprite.png")
    return str(tmp_path / "sprite.png")


def gallery(name):
    return model.read(fxloom_gallery.graphs()[name])


def parameter(value, kind="float", **more):
    return node("parameter", kind=kind, value=value, **more)


@pytest.mark.parametrize(
    ("name", "version", "changed"),
    [
        ("halftone", 120, {}),
        ("bloom", 120, {"size": 9, "tint": "#ff8040", "threshold": 0.2}),
        ("outline", 120, {"width": 15, "color": "#2040ff"}),
    ],
)
def test_a_filter_loaded_again_matches_its_render_also_with_other_values(name, version, changed, export):
    made = export(gallery(name))
    assert made.version == version
    for values in filter(None, [{"source": SPRITE}, changed]):
        expected = fxloom.load(name).render(**{"source": SPRITE, **values}, padding=0)
        found = made.loaded(source=SPRITE, **{k: v for k, v in values.items() if k != "source"}).render()
        assert difference(found, expected) < 0.1 < difference(SPRITE, expected)


def test_feedback_at_many_steps_a_frame_matches_its_render(export):
    made, size = export(gallery("reaction_diffusion")), (96, 54)
    expected = fxloom.load("reaction_diffusion")
    assert difference(expected.render(size=size), expected.render(size=size, time=0.3)) > 1
    found = made.loaded({"size": list(size), "step_rate": 30}).render(time=0.3)
    assert difference(found, expected.render(size=size, time=0.3)) < 0.1


def test_a_buffer_that_is_used_again_persists_and_yet_carries_nothing_to_the_next_frame(export, art):
    blurs = {"once": node("blur", image=wire("source"), sigma=1), "it": node("blur", image=wire("once"))}
    made = export(graph(source=picture(art), **blurs))
    targets = [each["TARGET"] for each in made.header["PASSES"] if each.get("PERSISTENT")]
    assert len(targets) > len(set(targets))
    loaded = made.loaded(source=SPRITE)
    assert np.array_equal(loaded.render(), loaded.render(time=10**6))


@pytest.mark.parametrize("names", [["width"], ["repeat"], ["cell", "cELL"]])
def test_a_size_has_no_name_that_a_host_s_formulas_take_for_another(names, export, art):
    parameters = {name: parameter(0.5, min=0.25, max=1) for name in names}
    scale = node("multiply", a=wire(names[0]), b=wire(names[-1]))
    kept = node("buffer", value=wire("source"), scale=wire("scale"))
    content = graph(source=picture(art), **parameters, scale=scale, it=kept)
    made = export(content)
    assert set(re.findall(r"\$(\w+)", made.text)) <= {"WIDTH", "HEIGHT"}
    changed = {names[0]: 0.8}
    assert difference(made.loaded(source=SPRITE, **changed).render(), effect(content).render(**changed)) < 0.1


@pytest.mark.parametrize("name", ["over", "at", "isf_FragColor", "inversesqrt"])
def test_a_picture_may_have_a_name_that_the_code_has_a_use_for(name, export, art):
    code = "color f(color c) { return c * inversesqrt(4.0); }"
    content = graph(SMALL, **{name: picture(art)}, it=node("glsl", code=code, c=wire(name)))
    assert difference(export(content).loaded(SMALL).render(), effect(content).render()) < 0.1


def test_the_version_is_the_lowest_that_compiles(export):
    hashed = export(graph(SMALL, it=node("noise")))
    assert hashed.version == 130
    assert "Needs GLSL 1.30" in hashed.header["DESCRIPTION"]
    assert "ERROR" in hashed.errors(120)
    nodes = {"count": parameter(3, "int"), "it": node("switch", index=wire("count"), values=[0.1, 0.2, 0.9])}
    assert export(graph(SMALL, **nodes)).version == 120


def test_parameters_keep_their_names_ranges_and_defaults_and_stay_live(export):
    parameters = {
        "gain": parameter(0.5, min=0.25, max=2),
        "float": parameter(3, "int", min=1, max=9, help="*/ a | b"),
        "größe": parameter([0.1, 0.2], "vec2", min=-1, max=[1, 2]),
        "位置": parameter([0.1, 0.2, 0.3], "vec3"),
        "sum_1": parameter("#ff3300", "color"),
        "restart": parameter("b", "choice", options=["a", "b"]),
    }
    wires = dict(zip("abcd", map(wire, parameters), strict=False))
    content = graph(
        SMALL,
        **parameters,
        sum=node("expression", **wires, formula="(a * uv.x + c.x + c.y) / b + d"),
        it=node("switch", index=wire("restart"), values=[wire("sum_1"), wire("sum")]),
        lit=node("multiply", a=wire("it"), b=wire("sum_1")),
    )
    made = export(content)
    assert sorted(list(each.values()) for each in made.inputs.values()) == [
        ["float_value", "float", "long", 3, 1, 9],
        ["gain", "gain", "float", 0.5, 0.25, 2],
        ["grosse", "größe", "point2D", [0.1, 0.2], [-1, -1], [1, 2]],
        ["restart", "restart", "long", 1, [0, 1], ["a", "b"]],
        ["sum_1", "sum_1", "color", [1, 0.2, 0, 1]],
        ["x", "位置 x", "float", 0.1, -1.2, 1.2],
        ["y", "位置 y", "float", 0.2, -1.2, 1.2],
        ["z", "位置 z", "float", 0.3, -1.2, 1.2],
    ]
    found = made.loaded(SMALL, gain=1.5, float_value=7, grosse=[0, 1], y=0.6, sum_1="#80ffff").render()
    values = {"gain": 1.5, "float": 7, "größe": [0, 1], "位置": [0.1, 0.6, 0.3], "sum_1": "#80ffff"}
    assert difference(found, effect(content).render(**values)) < 0.05


def test_palettes_are_presets_and_a_mask_has_its_default_until_it_is_fed(export):
    own = gallery("recolor")
    own = with_values(own, Library(), [("mask", "lib:assets/hero_mask.png")], from_text)
    made = export(replace(own, extra={**own.extra, "palettes": {"Ice": {"to_2": "#80c0ff"}}}))
    assert made.inputs["palette"]["LABELS"] == ["(none)", "Ice"]
    hero = np.array(Image.open(own.folder / "assets" / "hero.png"))
    recolor = fxloom.load("recolor")
    assert difference(recolor.render(to_2="#80c0ff"), recolor.render()) > 0.5
    assert difference(made.loaded(source=hero, palette="Ice").render(), recolor.render(to_2="#80c0ff")) < 0.05
    green = np.broadcast_to(np.array([0, 255, 0, 255], np.uint8), hero.shape)
    fed = made.loaded(source=hero, nodes={"green": picture(green)}, mask=wire("green"), to_2="#80c0ff")
    assert difference(fed.render(), recolor.render(mask=green, to_2="#80c0ff")) < 0.05


def test_time_starts_again_on_the_event(export):
    made = export(graph(SMALL, it=node("time")))
    pulse = {"keys": [[0, False], [0.5, True], [0.51, False]]}
    loaded = made.loaded(SMALL, restart=pulse)
    assert [loaded.render(time=time)[0, 0, 0] for time in (0.4, 0.7)] == [102, 51]


def counter(step_rate):
    """Red counts the steps on the host, and green in a texture."""
    return graph(
        {**SMALL, "step_rate": step_rate},
        steps=node("delay", value=wire("more"), initial=0),
        more=node("add", a=wire("steps"), b=1),
        field=node("delay", value=wire("grown"), initial=wire("steps"), size=[3, 2]),
        grown=node("add", a=wire("field"), b=2),
        it=node("expression", a=wire("steps"), b=wire("field"), formula="vec3(a, b, time * 100) / 255"),
    )


@pytest.mark.parametrize(("fps", "expected"), [(120, [30, 60, 50]), (30, [30, 60, 50]), (10, [10, 20, 17])])
def test_steps_keep_their_rate_in_any_host_and_slow_down_in_a_slow_one(fps, expected, export):
    loaded = export(counter(60)).loaded({**SMALL, "step_rate": fps})
    assert loaded.render(time=0.5)[0, 0, :3].tolist() == expected


def test_a_restart_forgets_what_was_remembered(export):
    loaded = export(counter(60)).loaded(SMALL, restart={"keys": [[0, False], [0.3, True], [0.31, False]]})
    assert loaded.render(time=0.5)[0, 0, :3].tolist() == [12, 24, 20]


def test_a_delay_shows_the_picture_that_the_host_gave_a_step_earlier(export, art):
    made = export(graph(source=picture(art, colorspace="data"), it=node("delay", value=wire("source"))))
    film = {"now": node("expression", formula="time * 60 / 255")}
    assert made.loaded(SMALL, nodes=film, inputImage=wire("now")).render(time=7 / 60)[0, 0, 0] == 6


def test_the_pointer_is_an_input_once_it_is_asked_for(export):
    formula = "vec3(a.x, a.y, (b.x - c.x) * 0.1 + d * 0.5)"
    wires = {"a": wire("hand.uv"), "b": wire("hand"), "c": wire("hand.previous"), "d": wire("hand.down")}
    content = graph({"size": [10, 10]}, hand=node("pointer"), it=node("expression", **wires, formula=formula))
    made = export(content)
    assert (
        difference(made.loaded({"size": [10, 10]}).render(time=0.2), effect(content).render(time=0.2)) < 0.3
    )
    path = {"keys": [[0, [0, 0.8]], [1 / 60, [0.4, 0.8]]]}
    steered = made.loaded({"size": [10, 10]}, use_pointer=True, pointer=path)
    assert steered.render(time=1 / 60)[0, 0, :3].tolist() == [102, 51, 10]


def test_pictures_and_tables_are_imported_and_read_with_their_own_wraps(export, tmp_path):
    Image.fromarray(random_pixels(7, 5)).save(tmp_path / "tile.png")
    rows = (f"{b**2 * 1.5 - 0.2} {r} {g * 0.3333}" for b in (0, 1) for g in (0, 1) for r in (0, 1))
    (tmp_path / "look.cube").write_text("\n".join(["LUT_3D_SIZE 2", *rows]))
    content = graph(
        SMALL,
        tile=node("texture", file=str(tmp_path / "tile.png"), wrap="mirror"),
        kept=node("buffer", value=wire("tile"), scale=0.5, wrap="repeat"),
        moved=node("warp", source=wire("kept"), offset=[0.37, -0.61]),
        it=node("lut", color=wire("moved"), file=str(tmp_path / "look.cube")),
    )
    made = export(content)
    assert sorted(path.name for path in made.files) == [
        "README.md",
        "effect.fs",
        "effect_table.png",
        "effect_tile.png",
    ]
    assert difference(made.loaded(SMALL).render(), effect(content).render()) < 0.05


def test_a_size_that_moves_is_drawn_in_a_corner_of_its_buffer(export, art):
    scale = {"keys": [[0, 0.2], [1, 0.9]]}
    content = graph(source=picture(art), it=node("buffer", value=wire("source"), scale=scale))
    loaded = export(content).loaded(source=SPRITE)
    for time in (0, 0.4):
        assert difference(loaded.render(time=time), effect(content).render(time=time)) < 0.1


def test_code_of_the_user_s_own_goes_along_the_right_way_up(export, art, tmp_path):
    code = "color f(sampler2D art, vec2 uv) { return texture(art, uv.yx) * dFdy(uv.y) * 47.0; }"
    shader = isf_text(main("gl_FragColor = IMG_THIS_PIXEL(inputImage) * isf_FragNormCoord.y;"), INPUT_IMAGE)
    content = graph(
        source=picture(art),
        faded=node("isf", file=saved(tmp_path, shader), inputImage=wire("source")),
        it=node("glsl", code=code, art=wire("faded")),
    )
    made = export(content)
    assert made.version == 330
    assert difference(made.loaded(source=SPRITE).render(), effect(content).render()) < 0.1


@pytest.mark.parametrize(("type", "zero"), [("float", 0), ("vec2", [1, 0])])
def test_code_of_the_user_s_own_may_divide_by_an_input_of_zero(type, zero, export):
    code = f"""vec4 f(vec2 uv, {type} soft) {{
        return vec4(0.2, 0.4, 0.6, 1.0 - smoothstep(0.0, vec2(soft).y, uv.x - 0.5));
    }}"""
    content = graph({"size": [4, 1]}, it=node("glsl", code=code, soft=zero))
    for made in effect(content), export(content).loaded({"size": [4, 1]}):
        assert made.render()[0, :, 3].tolist() == [255, 255, 0, 0]


def test_padding_is_left_out_with_a_notice(export, art):
    made = export(graph({"padding": 3}, source=picture(art)))
    assert ["padding" in each.message for each in made.notices] == [True]
    assert np.array_equal(made.loaded(source=SPRITE).render(), SPRITE)


def _many_blurs():
    blurs = {f"blur{n}": node("blur", image=wire("source"), sigma=n + 1) for n in range(16)}
    return graph(
        source=node("parameter", kind="image"),
        **blurs,
        it=node("switch", index=wire("pick"), values=list(map(wire, blurs))),
        pick=node("noise"),
        image=node("output", value=wire("it")),
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (graph(it=node("draw_mesh_2d")), "node 'it': ISF cannot draw meshes"),
        (graph(it=node("texture", file="film.gif")), "node 'it', input 'file': ISF cannot import a moving"),
        (
            graph(t=node("time"), it=node("buffer", value=wire("t"), scale=wire("t"))),
            "node 'it': ISF cannot size",
        ),
        (_many_blurs(), "ISF reads up to 16 images"),
    ],
)
def test_what_isf_cannot_do_is_refused_with_its_node_and_a_way_out(content, message, cli):
    Image.new("RGB", (2, 2)).save("film.gif", save_all=True, append_images=[Image.new("RGB", (2, 2), "red")])
    write(Path("a.json"), {**content, "canvas": SMALL})
    code, _, errors = cli("export", "a.json", *ISF)
    assert (code, Path("out").exists()) == (1, False)
    assert message in errors
    assert "bake it" in errors or "make it an image parameter" in errors


def test_exporting_again_gives_the_same_files_and_keeps_a_shader_of_the_user_s_own(cli):
    code, printed, _ = cli("export", "hit_flash", *ISF, "--json")
    assert (code, json.loads(printed)["files"]) == (0, ["out/hit_flash.fs", "out/README.md"])
    first = Path("out/hit_flash.fs").read_text()
    assert "fx_pass1_image" in first
    assert "flash_" in first
    assert cli("export", "hit_flash", *ISF)[0] == 0
    assert Path("out/hit_flash.fs").read_text() == first
    Path("out/hit_flash.fs").write_text("mine")
    assert cli("export", "hit_flash", *ISF)[0] == 1
    assert Path("out/hit_flash.fs").read_text() == "mine"


def test_matrices_and_the_signs_of_derivatives_survive_the_export(export):
    content = shader_node_cases.flat()
    assert difference(export(content).loaded(content["canvas"]).render(), effect(content).render()) < 0.1
