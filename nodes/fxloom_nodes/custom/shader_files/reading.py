"""From a path to a `ShaderFile`, which is kept until one of its files changes."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from fxloom.node import FxloomError
from fxloom_nodes.custom.shader_files.data import ShaderFile
from fxloom_nodes.custom.shader_files.header import read_header
from fxloom_nodes.custom.shader_files.headerless import declared_controls, headerless_shader, is_headerless
from fxloom_nodes.custom.shader_files.interactive import interactive_shader

MAX_BYTES = 2_000_000


def vertex_files(path: Path) -> list[Path]:
    """Where an ISF file's vertex shader may be."""
    return [path.parent / f"{path.stem}{suffix}" for suffix in (".vs", ".vert")]


def read_shader(path: Path) -> ShaderFile:
    vertex = next((each for each in vertex_files(path) if os.path.isfile(each)), None)  # noqa: PTH113  It never raises.
    if vertex == path:
        raise FxloomError(f"{path.name} is a vertex shader; choose the .fs file, which brings it along")
    vertex_text = _text(vertex) if vertex else ""
    if vertex and not re.search(r"\bvoid\s+main\b", vertex_text):  # Parsing it would quote any file.
        raise FxloomError(f"{vertex.name} is not a vertex shader: it has no function `void main`")
    return _parsed(path, _text(path), vertex and (vertex_text, vertex.name))


def content_of(path: Path, limit: int, what: str) -> bytes:
    try:
        size = path.stat().st_size
        if not path.is_file():
            raise ValueError("it is not a file")
        if size > limit:
            raise ValueError(f"it has {size:,} bytes; the limit is {limit:,}")
        return path.read_bytes()
    except (OSError, ValueError) as error:
        reason = error.strerror if isinstance(error, OSError) else error
        raise FxloomError(f"cannot read the {what} {path}: {reason}") from None


@contextmanager
def in_file(name: str, line: int | None = None) -> Iterator[None]:
    """Say where a fault lies."""
    try:
        yield
    except FxloomError as error:
        raise FxloomError(f"{name}: {f'line {line}: ' if line else ''}{error}") from None


def _text(path: Path) -> str:
    content = content_of(path, MAX_BYTES, "shader")
    return re.sub("\r\n?", "\n", content.decode(json.detect_encoding(content), "replace"))


@lru_cache(maxsize=64)
def _parsed(path: Path, text: str, vertex: tuple[str, str] | None) -> ShaderFile:
    with in_file(path.name):
        header = None if is_headerless(text) else read_header(text)
        file = (
            interactive_shader(header, text, path, vertex) if header else headerless_shader(text, path.name)
        )
    given = file.fragment._replace(text="void main() {}", name="").shader.uniforms
    own = {name: type for name, type in file.fragment.shader.uniforms.items() if name not in given}
    with in_file(path.name):
        return replace(file, controls={**file.controls, **dict(declared_controls(text, own))})
