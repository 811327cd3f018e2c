"""Draws two versions of a graph side by side."""

from pathlib import Path

from fxloom._base.errors import UsageError
from fxloom._dependencies.files import guard_inputs
from fxloom._document.model import Document
from fxloom._files.atomic import require_writable
from fxloom._media.write import FORMATS
from fxloom._render.renderer import Renderer
from fxloom._vcs.comparison import write_comparison
from fxloom._vcs.test_shots import StillFrame


def write_before_and_after(
    path: Path, before: Document, after: Document, still: StillFrame, force: bool
) -> None:
    if not ((format := FORMATS.get(path.suffix.lower())) and 8 in format.depths):
        raise UsageError(f"cannot write {path}: a comparison needs an 8-bit picture format, such as .png")
    require_writable(path)
    renderer, versions = Renderer(), {"before": before, "after": after}
    guard_inputs(versions.values(), renderer.library, force=force).require_file(path)
    write_comparison(path, [(caption, still.draw(each, renderer)) for caption, each in versions.items()])
