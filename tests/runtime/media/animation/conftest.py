import pytest

from graphing import graph, node, write

_CODE = """color shade(vec2 uv, float time) {{
    vec4 c = {};
    return color(mix(c.rgb / 12.92, pow((c.rgb + 0.055) / 1.055, vec3(2.4)), step(0.04045, c.rgb)), c.a);
}}"""


@pytest.fixture
def shaded(tmp_path):
    """Writes `effect.json`, a second at 10 fps, whose pixels are the sRGB values of a GLSL expression."""

    def make(expression, **canvas):
        canvas = {"size": [64, 48], "fps": 10, "duration": 1, **canvas}
        return write(tmp_path / "effect.json", graph(canvas, it=node("glsl", code=_CODE.format(expression))))

    return make
