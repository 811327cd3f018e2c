"""Reading Wavefront OBJ. ufbx parses it; its MTL files are found here, as any other file of a model is."""

import re

from fxloom.node import FxloomError
from fxloom_nodes.models.formats.counting import obj_triangles
from fxloom_nodes.models.formats.data import MAX_TRIANGLES, Model, require
from fxloom_nodes.models.formats.fbx import plain_text, read_with_ufbx
from fxloom_nodes.models.formats.folder import Folder

_LIBRARY = re.compile(rb"mtllib[ \t]+([^\n]*\S)")
_BUMP = re.compile(rb"(?im)^[ \t]*map_bump")
"""Blender's `map_Bump` is one of the spellings that ufbx does not know."""
_AFTER_A_NAME = re.compile(r"(?i)(?<=\.mtl)\s+")


def read_obj(content: bytes, folder: Folder) -> Model:
    if len(content) > 2 * MAX_TRIANGLES:  # A triangle takes two bytes at the least.
        require(obj_triangles(content), MAX_TRIANGLES, "triangles")
    content = plain_text(content)
    lines = dict.fromkeys(
        found[1].decode(errors="replace")
        for found in _LIBRARY.finditer(content)
        if not content[content.rfind(b"\n", 0, found.start()) + 1 : found.start()].strip()
    )
    libraries = []
    for name in (name.strip('"') for line in lines for name in _AFTER_A_NAME.split(line)):
        try:
            libraries.append(plain_text(folder.named("material file", name, f"{folder.model.stem}.mtl")))
        except FxloomError as error:
            folder.notices.append(f"{error}; the model is drawn without it")
    return read_with_ufbx(content, folder, _BUMP.sub(b"bump", b"\n".join(libraries)))
