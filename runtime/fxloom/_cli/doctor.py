"""`fxloom doctor`."""

import platform
from importlib.metadata import version

from fxloom._base.errors import OpenGLError, SourceLocation
from fxloom._cli.options import Json
from fxloom._cli.report import print_json, print_table, report


def doctor(*, json: Json = False) -> None:
    """Check that this machine can render, and show what it renders with."""
    from fxloom._backends.gl import shared_device
    from fxloom._registry.node_types import load_plugins, node_types

    facts = {
        "fxloom": version("fxloom"),
        "python": platform.python_version(),
        "system": platform.platform(),
        "node_types": len(node_types()),
    }
    report(load_plugins())
    try:
        driver = shared_device().describe()
        facts |= {"opengl": driver["version"], "renderer": driver["renderer"], "max_side": driver["max_side"]}
        pixel = _draw_test_pixel()
        if [round(part, 4) for part in pixel] != [0.125, 0.75, 0, 1]:
            raise OpenGLError(f"the driver drew a test picture wrongly, as {pixel}; update it")
        facts["test_render"] = "ok"
    finally:
        if json:
            print_json(facts)
        else:
            print_table("This machine", [(key.replace("_", " "), str(value)) for key, value in facts.items()])


def _draw_test_pixel() -> list[float]:
    """Draws the uv through a float target and reads it back, as every multipass graph does."""
    from fxloom._compile.flat_graph import FlatNode
    from fxloom._document.model import CANVAS_DEFAULTS, Document
    from fxloom._ir.reading import buffered
    from fxloom._ir.space import uv
    from fxloom._registry.node_type import NodeType
    from fxloom._render.renderer import Renderer

    test = NodeType("test", "", "", lambda: buffered(uv()), {}, {"out": "field"})
    prepared = Renderer().prepare(Document({}, {**CANVAS_DEFAULTS, "size": [4, 2]}))
    request = prepared.with_nodes({"test": FlatNode(SourceLocation(), test, {})}).request("test", depths=())
    return [float(part) for part in request.draw(0)[0][1, 0]]
