"""`fxloom edit`."""

import os
import sys
from importlib import import_module
from typing import Annotated

from cyclopts import Parameter

from fxloom._base.errors import UsageError

_DISPLAYS = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")


def edit(
    graph: Annotated[str | None, Parameter(help="A graph file, or a name from `fxloom gallery`.")] = None, /
) -> int:
    """Open the editor, on a graph or on its start page."""
    if sys.platform == "linux" and not any(map(os.environ.get, _DISPLAYS)):
        raise UsageError("the editor needs a display, and DISPLAY is not set; `fxloom render` needs none")
    # By name, since the runtime does not depend on the editor.
    return int(import_module("fxloom_editor.launch").launch(graph))
