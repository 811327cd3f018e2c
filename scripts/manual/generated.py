"""Keeping a folder of generated pages and pictures up to date."""

import io
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image, ImageSequence


@dataclass(frozen=True)
class Film:
    """A moving picture. Its frames are drawn when they are wanted, since checking it takes only one."""

    frame: Callable[[int], Image.Image]
    count: int
    fps: float

    def start(self, index: int) -> int:
        """In milliseconds."""
        return round(index * 1000 / self.fps)


Files = Mapping[str, str | Image.Image | Film]
"""The whole content of a folder, by relative path. Pictures are RGB, and are saved as WebP."""

_FEW_COLORS = 128
FILM_BYTES = 300_000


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


def _encoded(picture: Image.Image | Film) -> bytes:
    """Flat colours stay exact, which for them is also small."""
    if isinstance(picture, Film):
        return _encoded_film(picture)
    file = io.BytesIO()
    picture.save(file, "webp", quality=88, lossless=picture.getcolors(_FEW_COLORS) is not None)
    return file.getvalue()


def _encoded_film(film: Film) -> bytes:
    """As good as fits: first the quality gives way, and then the size."""
    frames = [film.frame(index) for index in range(film.count)]
    lengths = [film.start(index + 1) - film.start(index) for index in range(film.count)]
    for quality, scale in [(85, 1), (70, 1), (55, 1), *((45, 0.9**n) for n in range(20))]:
        size = round(frames[0].width * scale), round(frames[0].height * scale)
        first, *rest = (frame.resize(size, Image.Resampling.LANCZOS) for frame in frames)
        file = io.BytesIO()
        first.save(file, "webp", save_all=True, append_images=rest, duration=lengths, quality=quality)
        if file.tell() < FILM_BYTES:
            break
    return file.getvalue()


def _holds_film(path: Path, film: Film) -> bool:
    """Goes by the length and one early frame, before drivers' rounding has grown in a simulation."""
    index = min(film.count // 3, round(film.fps / 2))
    with Image.open(path) as saved:
        end, shown = 0, None
        for frame in ImageSequence.Iterator(saved):  # Equal frames are stored as one.
            frame.load()
            if end <= film.start(index):
                shown = frame.convert("RGB")
            end += frame.info.get("duration", 0)
        if saved.n_frames > 1 and end != film.start(film.count):
            return False
    old, new = (
        np.asarray(each.resize((24, 24), Image.Resampling.BILINEAR), int)
        for each in (shown, film.frame(index))
    )
    return bool((np.abs(old - new).max(axis=2) > 12).mean() <= 0.01)


def _holds(path: Path, content: str | Image.Image | Film) -> bool:
    if isinstance(content, Film):
        return _holds_film(path, content)
    if isinstance(content, str):
        return path.read_text(encoding="utf-8") == content
    with Image.open(path) as saved, Image.open(io.BytesIO(_encoded(content))) as fresh:
        if saved.size != fresh.size:
            return False
        # Drivers and encoders differ from pixel to pixel, and agree on the mean of a block.
        old, new = (np.asarray(each.convert("RGB").reduce(4), int) for each in (saved, fresh))
    return bool((np.abs(old - new).max(axis=2) > 6).mean() <= 0.01)
