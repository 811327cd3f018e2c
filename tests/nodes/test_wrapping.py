"""A filter reads past the canvas's edges as its picture's `wrap` says.

The expected picture comes from a larger canvas, on which the picture is laid out three times each way and
nothing wraps.
"""

import numpy as np
import pytest

from fxloom._codegen.stages import shader
from fxloom._registry.node_types import node_types
from fxloom._render.renderer import Renderer
from graphing import effect, graph, node, parse, picture, request_for, sprite, wire

TYPES = node_types()
WIDTH, HEIGHT = 45, 31
ART = np.roll(sprite(WIDTH, HEIGHT), (12, 19), (0, 1))
"""A disc that lies across all four edges."""
PADS = {"repeat": "wrap", "mirror": "symmetric"}
TIED_TO_THE_CANVAS = {
    "radial_blur",
    "zoom_blur",
    "grain",
    "halftone",
    "phosphor_mask",
    "poisson_step",
    "scanlines",
    "vignette",
}
FILTERS = [
    name
    for name, type in sorted(TYPES.items())
    if (type.category in ("Filter", "Stylize") and name not in TIED_TO_THE_CANVAS)
    or name in ("grow_mask", "feather_mask")
]
SETTINGS = {
    "chromatic_aberration": [{"mode": "linear", "angle": 30}],
    "blur": [{"sigma": sigma} for sigma in (0, 0.8, 4, 7)],
    "bokeh": [{"radius": 5, "blades": 5}],
    "variable_blur": [{"sigma": 4, "amount": wire("alpha")}],
    "slope_blur": [{"distance": 6, "height": wire("alpha")}],
    "bloom": [{"size": 6, "threshold": 0.2}],
    "directional_blur": [{"angle": 35}, {"distance": 0}],
    "distance_field": [{"reach": 12}],
    "glow": [{"size": 10}],
    "outline": [{"corners": pen, "position": "center"} for pen in ("round", "square", "diamond")],
}


def drawn(nodes, size, canvas=None, live=False, time=0):
    content = graph({"size": list(size), **(canvas or {})}, **nodes)
    pixels = request_for(content, Renderer(all_live=live)).draw(time)[0]
    return np.dstack([pixels[..., :3] * pixels[..., 3:], pixels[..., 3]])


def laid_out(pixels, wrap, x, y):
    return np.pad(pixels, ((y, y), (x, x), (0, 0)), PADS[wrap])


def expected(nodes, wrap, padding=0):
    large = laid_out(ART, wrap, WIDTH, HEIGHT)
    pixels = drawn({"source": picture(large), **nodes}, large.shape[1::-1])
    return pixels[HEIGHT - padding : 2 * HEIGHT + padding, WIDTH - padding : 2 * WIDTH + padding]


def filtered(name, settings):
    port = next(iter(TYPES[name].inputs.values()))
    source = "alpha" if port.type == "float" else "source"
    alpha = node("channel_mask", image=wire("source"), channel="alpha")
    it, shown = node(name, **{port.name: wire(source)}, **settings), next(iter(TYPES[name].outputs))
    return {"alpha": alpha, "it": it, "image": node("output", value=wire(f"it.{shown}"))}


def cases():
    for name in FILTERS:
        for settings in SETTINGS.get(name, [{}]):
            yield pytest.param(name, settings, id="-".join([name, *map(str, settings.values())]))


@pytest.mark.parametrize("how", ["repeat", "mirror", "tile", "padded"])
@pytest.mark.parametrize(("name", "settings"), list(cases()))
def test_a_filter_reads_past_the_edges_as_its_picture_wraps(name, settings, how):
    nodes, wrap = filtered(name, settings), "mirror" if how == "mirror" else "repeat"
    canvas = {"tile": how == "tile", "padding": 2 * (how == "padded")}
    source = picture(ART, wrap="clamp" if how == "tile" else wrap)
    found = drawn({"source": source, **nodes}, (WIDTH, HEIGHT), canvas)
    # The two pyramids of a blur differ a little, a bloom's narrowest halos the most. Distances are in pixels.
    tolerance = {"bloom": 0.03, "distance_field": 0.1}.get(name, 0.006)
    assert abs(found - expected(nodes, wrap, canvas["padding"])).max() < tolerance


@pytest.mark.parametrize("wrap", PADS)
@pytest.mark.parametrize("size", [(67, 41), (64, 32), (131, 5)], ids=str)
def test_a_blur_of_any_width_is_the_gaussian_of_the_endless_picture(size, wrap):
    width, height = size
    values = np.zeros((height, width, 4), np.float32)
    values[:, : width // 3], values[height // 2], values[:, -2] = 1, 0.5, 1
    period = np.pad(values[..., 0], ((0, height), (0, width)), PADS[wrap])
    down, across = np.meshgrid(*map(np.fft.fftfreq, period.shape), indexing="ij")
    renderer = Renderer(all_live=True)
    for sigma in (1.5, 4.9, 5.1, 9, 16, 33, 70, 400, 1e5):
        nodes = {
            "source": picture(values, wrap=wrap, colorspace="data"),
            "it": node("blur", image=wire("source"), sigma=sigma),
        }
        found = request_for(graph({"size": list(size)}, **nodes), renderer).draw(0)[0][..., 0]
        gain = np.exp(-2 * (np.pi * sigma) ** 2 * (down**2 + across**2))
        exact = np.fft.ifft2(np.fft.fft2(period) * gain).real[:height, :width]
        assert abs(found - exact).max() < 1.5 / 255, sigma


BLUR = "vec4 f(sampler2D image, vec2 uv, vec2 canvas) { return texture(image, uv + 5.0 / canvas); }"
BY_PIXELS = node("expression", formula="vec2(7, -4) / canvas")
LINKS = {
    "colour work": {"link": node("hue_saturation", color=wire("source"), hue=40)},
    "mixed with itself": {
        "b": node("invert", value=wire("source")),
        "link": node("blend", base=wire("source"), top=wire("b")),
    },
    "blur": {"link": node("blur", image=wire("source"), sigma=1)},
    "outline": {"link": node("outline", image=wire("source"), width=2)},
    "buffer": {"link": node("buffer", value=wire("source"))},
    "warp": {"by": BY_PIXELS, "link": node("warp", source=wire("source"), offset=wire("by"))},
    "warped buffer": {
        "by": BY_PIXELS,
        "kept": node("buffer", value=wire("source")),
        "link": node("warp", source=wire("kept"), offset=wire("by")),
    },
    "warped blur": {
        "by": BY_PIXELS,
        "soft": node("blur", image=wire("source"), sigma=1),
        "link": node("warp", source=wire("soft"), offset=wire("by")),
    },
    "transform": {
        "by": node("expression", formula="vec2(7, 4) / canvas.y"),
        "link": node("transform", source=wire("source"), position=wire("by")),
    },
    "glsl": {"link": node("glsl", code=BLUR, image=wire("source"))},
    "feedback": {
        "link": node("delay", value=wire("soft"), initial=wire("source")),
        "soft": node("blur", image=wire("link"), sigma=1),
    },
}


@pytest.mark.parametrize("live", [False, True], ids=["render", "editor"])
@pytest.mark.parametrize("link", LINKS)
def test_the_wrap_carries_through_a_chain(link, live):
    nodes = {**LINKS[link], "it": node("blur", image=wire("link"), sigma=2)}
    large = laid_out(ART, "repeat", WIDTH, HEIGHT)
    whole = drawn({"source": picture(large), **nodes}, large.shape[1::-1], time=0.05)
    found = drawn({"source": picture(ART, wrap="repeat"), **nodes}, (WIDTH, HEIGHT), live=live, time=0.05)
    assert abs(found - whole[HEIGHT:-HEIGHT, WIDTH:-WIDTH]).max() < 0.006


def test_a_shader_file_reads_a_repeating_picture_past_its_edges(tmp_path):
    header = '/*{"INPUTS": [{"NAME": "inputImage", "TYPE": "image"}]}*/'
    main = "void main() { gl_FragColor = IMG_PIXEL(inputImage, gl_FragCoord.xy + vec2(9.0, 0.0)); }"
    (path := tmp_path / "shift.fs").write_text(f"{header}\n{main}")
    source = {"source": picture(ART, wrap="repeat")}
    found = drawn({**source, "it": node("isf", file=str(path), inputImage=wire("source"))}, (WIDTH, HEIGHT))
    assert abs(found - np.roll(drawn(source, (WIDTH, HEIGHT)), -9, 1)).max() < 0.006


def sampler_wraps(live=False, **nodes):
    content = graph({"size": [WIDTH, HEIGHT]}, **nodes, it=node("blur", image=wire(list(nodes)[-1])))
    passes = request_for(content, Renderer(all_live=live)).compiled.frame_program.plan.passes
    return {sampler.wrap for work in passes for draw in work.draws for sampler in shader(draw).samplers}


@pytest.mark.parametrize("live", [False, True], ids=["render", "editor"])
def test_a_noise_is_filtered_across_the_edges_only_if_it_tiles(live):
    assert "repeat" in sampler_wraps(live, noise=node("fbm", tile=True))
    assert sampler_wraps(live, noise=node("fbm")) == {"clamp"}


def test_what_does_not_repeat_with_the_canvas_stays_clamped():
    """Or the foot of a flame that is cut out of a repeating texture would glow at the top."""
    texture = picture(ART, wrap="repeat")
    for other in (node("gradient"), picture(ART), picture(ART, wrap="mirror")):
        product = node("multiply", a=wire("texture"), b=wire("other"))
        assert sampler_wraps(texture=texture, other=other, product=product) == {"clamp"}
    zoomed = node("transform", source=wire("texture"), scale=[2, 2])
    assert sampler_wraps(texture=texture, zoomed=zoomed) == {"clamp"}
    kept = node("buffer", value=wire("texture"), wrap="clamp")
    assert sampler_wraps(texture=texture, kept=kept) == {"clamp"}


@pytest.mark.parametrize("wrap", PADS)
def test_a_picture_that_wraps_gets_no_automatic_padding(wrap):
    content = graph(
        source=picture(sprite(WIDTH, HEIGHT), wrap=wrap), it=node("outline", image=wire("source"), width=9)
    )
    assert effect(content | {"version": 2}).render().shape[:2] == (HEIGHT, WIDTH)


@pytest.mark.parametrize("canvas", [{}, {"pixel_art": True}], ids=["smooth", "pixel art"])
@pytest.mark.parametrize("name", ["blur", "outline", "directional_blur", "edges"])
def test_at_another_scale_moving_a_repeating_picture_only_moves_the_result(name, canvas):
    def doubled(pixels):
        nodes = {"source": picture(pixels, wrap="repeat"), **filtered(name, {})}
        result = request_for(graph({"size": [WIDTH, HEIGHT], **canvas}, **nodes), scale=2).draw(0)[0]
        return result * result[..., 3:]

    moved = doubled(np.roll(ART, (9, 14), (0, 1)))
    assert (abs(moved - np.roll(doubled(ART), (18, 28), (0, 1))) > 0.02).mean() < 0.005


def test_a_stored_buffer_whose_wrap_was_the_default_follows_its_picture():
    stored = parse(graph(kept=node("buffer", wrap="clamp"), before=node("delay", wrap="repeat")))
    assert [stored.nodes[id].inputs["wrap"] for id in ("kept", "before")] == ["auto", "repeat"]


@pytest.mark.parametrize("wrap", PADS)
@pytest.mark.parametrize(
    ("name", "settings"), [("radial_blur", {"angle": 40}), ("zoom_blur", {"amount": -0.3})]
)
def test_a_blur_about_the_middle_reads_past_the_edges(name, settings, wrap):
    """The larger canvas has longer streaks at its corners, and so takes more reads."""
    nodes = filtered(name, settings)
    found = drawn({"source": picture(ART, wrap=wrap), **nodes}, (WIDTH, HEIGHT))
    clamped = drawn({"source": picture(ART), **nodes}, (WIDTH, HEIGHT))
    errors = [abs(each - expected(nodes, wrap)).max() for each in (found, clamped)]
    assert errors[0] < 0.05 < errors[1]
