"""`fxloom doctor`."""

import platform
from importlib.metadata import version

from fxloom._cli.options import Json
from fxloom._cli.report import print_json, print_table, report
from fxloom._problems import OpenGLError


def doctor(*, json: Json = False) -> None:
    """Check that this machine can render, and show what it renders with."""
    from fxloom import _document
    from fxloom._effect import Effect
    from fxloom._gl import shared_device
    from fxloom._registry import load_plugins, node_types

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
        # Through a float target and back, which is what every graph of several passes needs.
        nodes = {
            "uv": _document.Node("uv"),
            "kept": _document.Node("buffer", {"value": {"from": "uv"}}),
            "image": _document.Node("output", {"value": {"from": "kept"}}),
        }
        pixel = Effect(_document.Document(nodes)).render(size=(4, 2), dtype="float32")[1, 0].tolist()
        if [round(part, 4) for part in pixel] != [0.125, 0.75, 0, 1]:
            raise OpenGLError(f"the driver drew a test picture wrongly, as {pixel}; update it")
        facts["test_render"] = "ok"
    finally:
        if json:
            print_json(facts)
        else:
            print_table("This machine", [(key.replace("_", " "), str(value)) for key, value in facts.items()])
