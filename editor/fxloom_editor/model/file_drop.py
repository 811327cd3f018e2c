"""Which nodes dropped files become."""

import json
import os
import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from fxloom._base import limits
from fxloom._files.numbering import members
from fxloom._registry.structural_names import GROUP

_LAST_NUMBER = re.compile(r"[0-9]+(?=[^0-9]*$)")
MODEL_SUFFIXES = (".gltf", ".glb", ".obj", ".fbx")
SHADER_SUFFIXES = (".fs", ".isf", ".frag", ".glsl")
_VERTEX_SUFFIXES = (".vs", ".vert")
_TYPES = {
    ".json": GROUP,
    ".cube": "lut",
    **dict.fromkeys(MODEL_SUFFIXES, "model"),
    **dict.fromkeys((*SHADER_SUFFIXES, *_VERTEX_SUFFIXES), "isf"),
}
"""Any other file is taken for a picture."""
_LEAST_FRAMES = 3
"""Two numbered pictures are likelier to be a pair of layers than a film."""


class Reader(NamedTuple):
    name: str
    type: str
    port: str
    path: Path


def readers_of(paths: Sequence[Path]) -> list[Reader]:
    """A node for each file, and one for all the frames of a sequence that is dropped whole."""
    alike = defaultdict(list)
    for path in dict.fromkeys(map(_principal, paths)):
        alike[path.with_stem(_LAST_NUMBER.sub("####", path.stem)) if path.stem else path].append(path)
    return [
        _reader(path)
        for pattern, files in alike.items()
        for path in ([pattern] if _is_sequence(pattern, files) else files)
    ]


def _principal(path: Path) -> Path:
    """A vertex shader comes along with the ISF file of its name."""
    beside = map(path.with_suffix, SHADER_SUFFIXES if path.suffix.lower() in _VERTEX_SUFFIXES else ())
    return next(filter(os.path.isfile, beside), path)


def _reader(path: Path) -> Reader:
    name, suffix = "_".join(path.stem.replace("####", "").lower().split()).strip("_-."), path.suffix.lower()
    type = "texture" if suffix == ".json" and _is_atlas(path) else _TYPES.get(suffix, "texture")
    return Reader(name, type, "graph" if type == GROUP else "file", path)


def _is_sequence(pattern: Path, files: Sequence[Path]) -> bool:
    if len(files) < _LEAST_FRAMES or pattern.suffix.lower() in _TYPES:
        return False
    with suppress(OSError):
        frames = members(pattern)
        return set(frames.values()) == set(files) and max(frames) - min(frames) + 1 == len(frames)
    return False


def _is_atlas(path: Path) -> bool:
    with suppress(OSError, ValueError, TypeError, RecursionError), path.open("rb") as file:
        content = json.loads(file.read(limits.GRAPH_BYTES))
        return "meta" in content and "nodes" not in content
    return False
