"""`fxloom doctor`."""

import platform
from importlib.metadata import version

from fxloom._base.errors import OpenGLError
from fxloom._cli.options import Json
from fxloom._cli.report import print_json, print_table, report


def doctor(*, json: Json = False) -> None:
    """Check that this machine can render, and show what it renders with."""
    from fxloom._api.effect import Effect
    from fxloom._backends.gl import shared_device
    from fxloom._document import model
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
        # Draw through a float target and read it back, as every multipass graph does.
        nodes = {
            "uv": model.Node("uv"),
            "kept": model.Node("buffer", {"value": {"from": "uv"}}),
            "image": model.Node("output", {"value": {"from": "kept"}}),
        }
        pixel = Effect(model.Document(nodes)).render(size=(4, 2), dtype="float32")[1, 0].tolist()
        if [round(part, 4) for part in pixel] != [0.125, 0.75, 0, 1]:
            raise OpenGLError(f"the driver drew a test picture wrongly, as {pixel}; update it")
        facts["test_render"] = "ok"
    finally:
        if json:
            print_json(facts)
        else:
            print_table("This machine", [(key.replace("_", " "), str(value)) for key, value in facts.items()])
