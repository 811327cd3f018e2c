"""Keeping a folder of generated pages and pictures up to date."""

import io
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from PIL import Image

Files = Mapping[str, str | Image.Image]
"""The whole content of a folder, by relative path. Pictures are RGB, and are saved as WebP."""

_FEW_COLORS = 128


def stale(folder: Path, files: Files) -> list[str]:
    """The files that differ, are missing or should not be there."""
    present = {path.relative_to(folder).as_posix() for path in folder.rglob("[!.]*") if path.is_file()}
    differing = {name for name in present & files.keys() if not _holds(folder / name, files[name])}
    return sorted(differing | (present ^ files.keys()))


def update(folder: Path, files: Files) -> list[str]:
    """Touch only what is stale, so that another driver's rounding makes no change to commit."""
    names = stale(folder, files)
    for name in names:
        path, content = folder / name, files.get(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        if content is None:
            path.unlink()
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else _encoded(content))
    return names


def _encoded(picture: Image.Image) -> bytes:
    """Flat colours stay exact, which for them is also small."""
    file = io.BytesIO()
    picture.save(file, "webp", quality=88, lossless=picture.getcolors(_FEW_COLORS) is not None)
    return file.getvalue()


def _holds(path: Path, content: str | Image.Image) -> bool:
    if isinstance(content, str):
        return path.read_text(encoding="utf-8") == content
    with Image.open(path) as saved, Image.open(io.BytesIO(_encoded(content))) as fresh:
        if saved.size != fresh.size:
            return False
        # Drivers and encoders differ from pixel to pixel, and agree on the mean of a block.
        old, new = (np.asarray(each.convert("RGB").reduce(4), int) for each in (saved, fresh))
    return bool((np.abs(old - new).max(axis=2) > 6).mean() <= 0.01)
