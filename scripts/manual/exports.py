"""Rewrite the table in docs/exports.md, by exporting the effect of each gallery graph to each target."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory

from fxloom import FxloomError
from fxloom._base import gallery
from fxloom._document import model
from fxloom._document.library import Library
from fxloom._export import ExportSubject, Target
from fxloom._export.job import export

PAGE = Path(__file__).parents[2] / "docs" / "exports.md"
_HEAD = "| Effect | For an engine, add | Godot | Unity | Web | ISF |\n|---|---|---|---|---|---|\n"
_WHOLE_GRAPH = ExportSubject()
_EFFECTS = {
    **dict.fromkeys(
        ("campfire", "explosion_3d", "fireworks", "missile_trail"), ExportSubject("object", "effect")
    ),
    "grass": ExportSubject("object", "grass"),
    "halftone_shading": ExportSubject("material", "planet"),
    "ocean": ExportSubject("object", "sea"),
    "painted_stage": ExportSubject("material", "game_object"),
    "sky": ExportSubject("sky"),
    "snow_depth": ExportSubject("object", "snow"),
    "snow_trail": ExportSubject("object", "snow"),
    "trees": ExportSubject("object", "oaks"),
}
"""The effect itself, in the graphs that show one in a 3D scene."""


def row(name: str) -> str:
    subject = _EFFECTS.get(name, _WHOLE_GRAPH)
    option = "" if subject is _WHOLE_GRAPH else f"`--{subject.kind} {subject.name or ''}".strip() + "`"
    engines = [_form(name, target, subject) for target in ("godot", "unity")]
    others = [_form(name, target, _WHOLE_GRAPH) for target in ("web", "isf")]
    return f"| {' | '.join([f'`{name}`', option, *engines, *others])} |\n"


def _form(name: str, target: Target, subject: ExportSubject) -> str:
    """Return what the user puts in the game, or "no"."""
    with TemporaryDirectory() as folder:
        try:
            files = export(model.read(gallery.graphs()[name]), target, Path(folder), subject, Library()).files
        except FxloomError:
            return "no"
        if target == "isf":
            major, minor = re.findall(r'"GLSL_VERSION": "?(\d)\.?(\d+)', files[0].read_text("utf-8"))[0]
            return f"GLSL {major}.{minor}"
    forms = {
        ".tscn": "scene",
        ".prefab": "prefab",
        ".tres": "material",
        ".mat": "material",
        ".cs": "component",
    }
    if subject.kind == "material":
        return "material"
    suffixes = {file.suffix for file in files}
    return next((form for suffix, form in forms.items() if suffix in suffixes), "yes")


if __name__ == "__main__":
    text = PAGE.read_text(encoding="utf-8").partition(_HEAD)[0]
    PAGE.write_text(text + _HEAD + "".join(map(row, gallery.graphs())), encoding="utf-8")
