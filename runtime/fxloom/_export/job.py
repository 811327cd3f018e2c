"""One export, as the command line and the editor both run it."""

from collections.abc import Callable, Mapping
from pathlib import Path

from fxloom._base.errors import Problem, UsageError
from fxloom._compile.trace import trace
from fxloom._dependencies.files import files_read, guard_inputs, parts_of
from fxloom._dependencies.privacy import NO_PERMISSIONS, Permissions, require_shareable
from fxloom._document.library import Library
from fxloom._document.model import Document
from fxloom._export import Target, isf, owned
from fxloom._export.engines.assets import SOURCE
from fxloom._export.export_input import ExportInput, prepare, prepare_material
from fxloom._export.godot import effect as godot_effect
from fxloom._export.godot import material as godot_material
from fxloom._export.owned import Exported, Kept
from fxloom._export.unity import flat as unity_effect
from fxloom._export.unity import surface as unity_material
from fxloom._export.web import documents
from fxloom._files.generated import Record
from fxloom._render.auto_timing import END_TIME

_Files = Callable[[ExportInput, Path], tuple[Mapping[str, str | Kept], list[Problem]]]
"""It may look in the folder, but writes nothing. Its first file is the one to start from."""

EFFECTS: dict[Target, _Files] = {
    "web": lambda export_input, _: documents.files(export_input),
    "godot": godot_effect.files,
    "unity": unity_effect.files,
    "isf": isf.files,
}
MATERIALS: dict[Target, _Files] = {"godot": godot_material.files, "unity": unity_material.files}


def export(
    document: Document,
    target: Target,
    folder: Path,
    output: str | None,
    library: Library,
    material: str | None = None,
    force: bool = False,
    permissions: Permissions = NO_PERMISSIONS,
) -> Exported:
    """`material` names a 3D object, to export in place of the output."""
    if material is None:
        replaced = (
            () if target == "web" else (SOURCE,)
        )  # A page shows its samples until it is given a picture.
        export_input, files_of = prepare(document, output, library, replaced), EFFECTS[target]
    elif target not in MATERIALS:
        raise UsageError(f"a material is for the target {' or '.join(MATERIALS)}, not {target}")
    elif output is not None:
        raise UsageError("a material comes from an object, not an output; leave --output out")
    else:
        export_input, files_of = prepare_material(document, material, library), MATERIALS[target]
    require_shareable(*_sources_of(export_input), document, library, permissions)
    files, notices = files_of(export_input, folder)
    name = export_input.name if target == "web" else export_input.stem
    record = Record.of_graph(name, document.path, folder, material or "")
    written = owned.write(folder, files, record, target, guard_inputs([document], library, force=force))
    return Exported(written.files, list(dict.fromkeys([*export_input.notices, *notices, *written.notices])))


def _sources_of(export_input: ExportInput) -> tuple[set[Path], dict[Path, str]]:
    """Every file whose content can reach an export, and those among them that their node holds back.

    They are what the traced nodes read, the groups that those nodes are in, and what decides the canvas.
    """
    prepared, files, barred = export_input.prepared, set[Path](), dict[Path, str]()
    ends = [id for id in prepared.graph if id.rpartition("/")[2] == END_TIME]
    for traced in (
        export_input.traced,
        trace(prepared.graph, ends, prepared.renderer.image_cache, lambda _: False),
    ):
        graphs = (prepared.graph[id].place.file for id in traced.outputs)
        files |= files_read(traced).union(filter(None, graphs))
        barred |= traced.barred
    if prepared.sizer and isinstance(sizer := prepared.sizer._source, Path):
        files |= {sizer, *parts_of(sizer)}
    return files, barred
