"""Reads a model file of any supported format."""

import re
import struct
from codecs import BOM_UTF8
from dataclasses import replace
from pathlib import Path

import numpy as np

from fxloom.node import AssetFiles, FxloomError, load_asset
from fxloom_nodes.models.formats.data import Model, damaged
from fxloom_nodes.models.formats.fbx import read_fbx
from fxloom_nodes.models.formats.folder import Folder
from fxloom_nodes.models.formats.gltf import read_gltf
from fxloom_nodes.models.formats.obj import read_obj

_WRONG_SHAPE = (
    ArithmeticError,
    AttributeError,
    IndexError,
    RecursionError,
    TypeError,
    ValueError,
    struct.error,
)
"""What comes of a value that is not of the kind that its format prescribes."""


def read_model(path: Path) -> Model:
    return load_asset(path, _read, "model")


def _read(files: AssetFiles) -> Model:
    folder = Folder(files)
    try:
        with np.errstate(all="ignore"):
            model = _parse(folder.read(folder.model), folder)
    except KeyError as error:
        raise damaged(f"{error} is missing") from None
    except _WRONG_SHAPE as error:
        raise damaged(f"a value is of the wrong kind or size: {error}") from None
    except MemoryError:
        raise FxloomError("there is not enough memory for it") from None
    if not model.pieces and not model.rig.clips:
        raise FxloomError("it has no triangles")
    return replace(model, notices=tuple(dict.fromkeys(folder.notices)))


def _parse(content: bytes, folder: Folder) -> Model:
    """The first bytes decide, and the name only where they say nothing."""
    head, suffix = content[:1024].removeprefix(BOM_UTF8).lstrip(), folder.model.suffix.lower()
    if not content:
        raise FxloomError("the file is empty")
    if head.startswith(b"version https://git-lfs"):
        raise FxloomError("it is a Git LFS pointer; fetch the model with `git lfs pull`")
    if head.startswith((b"glTF", b"{")):
        return read_gltf(content, folder)
    if head.startswith((b"Kaydara FBX", b"; FBX")) or b"FBXHeaderExtension" in head:
        return read_fbx(content, folder)
    if suffix == ".obj" or re.search(rb"(?:^|[\r\n])(v|mtllib)[ \t]", head):
        return read_obj(content, folder)
    if suffix == ".gltf":
        return read_gltf(content, folder)
    raise FxloomError("it is not a model in a known format (glTF, GLB, OBJ, FBX)")
