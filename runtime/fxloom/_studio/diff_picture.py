"""Two versions of a graph, drawn side by side."""

import os
from pathlib import Path

from fxloom._document import Document
from fxloom._files.atomic import require_writable
from fxloom._files.write import picture_format
from fxloom._problems import UsageError
from fxloom._render.stage import Renderer
from fxloom._studio.comparison import write_comparison
from fxloom._studio.dependencies import dependencies
from fxloom._studio.shots import Still


def write_before_and_after(path: Path, before: Document, after: Document, still: Still) -> None:
    if 8 not in picture_format(path).depths:
        raise UsageError(f"cannot write {path}: a comparison needs an 8-bit format, such as .png")
    require_writable(path)
    renderer, versions = Renderer(), {"before": before, "after": after}
    read = (file for each in versions.values() for file in dependencies(each, renderer.library).files)
    if os.path.realpath(path) in map(os.path.realpath, read):
        raise UsageError(f"the output {path} would overwrite an input")
    write_comparison(path, [(caption, still.draw(each, renderer)) for caption, each in versions.items()])
