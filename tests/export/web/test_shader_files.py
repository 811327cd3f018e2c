import fxloom
from browsing import alike, pixels
from graphing import graph, node, wire, write
from shader_texts import INPUT_IMAGE, holding, isf_text, main, saved


def test_passes_buffers_and_a_vertex_shader_run_in_a_browser(exported, tmp_path):
    code = """
        precision mediump float;
        varying vec2 turned;
        float fade = 0.9 - TIME;
        void main() {
            vec4 before = IMG_PIXEL(trail, gl_FragCoord.xy - 0.7) * fade;
            if (PASSINDEX == 0) gl_FragColor = max(IMG_NORM_PIXEL(inputImage, turned), before);
            else gl_FragColor = IMG_THIS_PIXEL(trail);
        }"""
    passes = [{"TARGET": "trail", "PERSISTENT": True, "FLOAT": True, "WIDTH": "$WIDTH / 3"}, {}]
    saved(tmp_path, isf_text(code, INPUT_IMAGE, PASSES=passes))
    saved(
        tmp_path,
        "varying vec2 turned;" + main("isf_vertShaderInit(); turned = isf_FragNormCoord.yx;"),
        "shader.vs",
    )
    saved(tmp_path, "void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, p * 0.03); }", "toy.glsl")
    nodes = {"toy": node("isf", file="toy.glsl"), "it": node("isf", file="shader.fs", inputImage=wire("toy"))}
    page = exported(graph({"size": [64, 48]}, **nodes))
    assert alike(pixels(page, 0.1), fxloom.load(tmp_path / "effect.json").render(time=0.1))


def test_a_shader_that_only_a_desktop_takes_is_refused_with_its_line(cli, tmp_path):
    write(tmp_path / "a.json", holding(saved(tmp_path, isf_text(main("gl_FragColor = vec4(TIME * 2);")))))
    code, _, errors = cli("export", "a.json", "--target", "web", "-o", "out")
    assert code == 1
    assert "node 'it': shader.fs: line 2: " in errors
    assert "write 2.0 for 2" in errors
