"""Turns a picture file or an array into a `Picture`, applying the rules for colour and alpha."""

import re
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fxloom._base.errors import FxloomError, UsageError, suggest
from fxloom._base.limits import require_texture
from fxloom._files.numbering import members, names_sequence
from fxloom._ir.trace_context import Colorspace
from fxloom._media.animation import StoredAnimation
from fxloom._media.decode import decode
from fxloom._media.picture import Clip, Picture
from fxloom._media.profiles import ProfileError, apply_chromaticities, apply_profile, inks_to_srgb
from fxloom._media.readers.atlas import atlas, is_json
from fxloom._media.readers.sequence import sequence
from fxloom._media.stored import StoredImage

_OTHER_PLACEHOLDERS = re.compile(r"%\d*d|\*|#+|\$F\d*")
"""The placeholders that other programs use for a frame's number."""


def read_picture(path: Path, colorspace: Colorspace, fps: float = 30) -> Picture:
    """Read a picture file, or open an animation. Every error and notice names `path`.

    `fps` is the frame rate of an animation that has no timing of its own.
    """
    with _reading(path):
        found = _open(path, fps)
        if isinstance(found, StoredImage):
            picture = _to_picture(found, colorspace)
        else:
            clip = Clip(found, partial(_to_picture, colorspace=colorspace), partial(_reading, path))
            picture = replace(clip.first, clip=clip if len(found.times) > 2 else None)
    return replace(picture, notices=tuple(f"{path}: {notice}" for notice in picture.notices))


@contextmanager
def _reading(path: Path, prefix: str = "cannot read ") -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise FxloomError(f"{prefix}{path}: {(error.strerror or str(error)).lower()}") from error
    except FxloomError as error:
        raise FxloomError(f"{prefix}{path}: {error}") from error


def _open(path: Path, fps: float) -> StoredImage | StoredAnimation:
    if names_sequence(path):
        return sequence(path, fps, _part)
    _require_file(path)
    return atlas(path, fps, _part) if is_json(path) else decode(path)


def _part(path: Path) -> StoredImage:
    """Read a frame of a sequence, or the sheet of an atlas."""
    with _reading(Path(path.name), prefix=""):
        _require_file(path)
        return _first_frame(path)


def _first_frame(path: Path) -> StoredImage:
    found = decode(path)
    return found if isinstance(found, StoredImage) else next(frame() for frame in found.play(0))


def picture_from_bytes(content: bytes, colorspace: Colorspace, ignore_metadata: bool = False) -> Picture:
    """Read a picture file that is held in memory. An animation gives its first frame."""
    try:
        with TemporaryDirectory() as folder:  # Some of the decoders take nothing but a path.
            (path := Path(folder, "picture")).write_bytes(content)
            stored = _first_frame(path)
    except OSError as error:
        raise FxloomError((error.strerror or str(error)).lower()) from error
    if ignore_metadata:
        stored = replace(stored, profile=b"", chromaticities=(), orientation=1)
    return _to_picture(stored, colorspace)


def picture_from_array(array: ArrayLike, colorspace: Colorspace) -> Picture:
    """Copy grey, grey and alpha, RGB or RGBA samples, with straight alpha and the top row first."""
    samples = np.asarray(array)
    if samples.ndim not in (2, 3) or not samples.size or np.atleast_3d(samples).shape[2] > 4:
        raise UsageError(
            f"an array of shape {samples.shape} is not a picture;"
            " pass (height, width) or (height, width, 1 to 4 channels), with at least one pixel"
        )
    # Keyed so that any width of float and either byte order will do.
    types = {"b1": np.uint8, "u1": np.uint8, "u2": np.uint16}
    dtype = np.dtype(np.float32) if samples.dtype.kind == "f" else types.get(samples.dtype.str[1:])
    if dtype is None:
        raise UsageError(
            f"an array of {samples.dtype} is not a picture;"
            " pass uint8 (0 to 255), uint16 (0 to 65535), floats (0 to 1) or bool"
        )
    require_texture(samples.shape[1], samples.shape[0], 4 * np.dtype(dtype).itemsize)
    with np.errstate(over="ignore"):
        copy = np.array(samples, dtype, order="C")
    if samples.dtype == bool:
        copy *= 255
    return _to_picture(StoredImage(np.atleast_3d(copy)), colorspace)


def _require_file(path: Path) -> None:
    try:
        mode = path.stat().st_mode
    except FileNotFoundError:
        if not path.parent.is_dir():
            raise FxloomError(f"no such file; there is no folder {path.parent}") from None
        marked = _OTHER_PLACEHOLDERS.sub("####", path.name)
        if marked != path.name and members(path.with_name(marked)):
            raise FxloomError(f"no such file; for numbered frames, write {marked}") from None
        names = sorted(other.name for other in path.parent.glob("*") if other != path)
        raise FxloomError(f"no such file{suggest(path.name, names, list_all=False)}") from None
    except ValueError:
        raise FxloomError("no file can have this name") from None
    if not stat.S_ISREG(mode):
        raise FxloomError("it is a folder" if stat.S_ISDIR(mode) else "it is not a regular file")


def _to_picture(stored: StoredImage, colorspace: Colorspace) -> Picture:
    """Convert stored samples to upright RGBA with straight alpha. The samples may be changed in place."""
    samples, notices = stored.samples, list(stored.notices)
    floating = samples.dtype.kind == "f"
    channels = 4 if stored.cmyk else 3 if samples.shape[2] >= 3 else 1
    color, alpha = samples[..., :channels], samples[..., channels:]
    if floating and (count := _make_finite(color) + _make_finite(alpha, most=1)):
        notices.append(f"NaN or infinity in {count:,} of its samples was replaced by finite values")
    if stored.premultiplied and alpha.size and colorspace != "data" and _unpremultiply(color, alpha):
        notices.append("it has light where alpha is 0, which stays hidden unless alpha is replaced")

    srgb = colorspace == "srgb" or (colorspace == "auto" and not floating)
    converted = None
    try:
        if colorspace == "auto" and stored.profile:
            converted = apply_profile(stored.profile, color, notices)
        elif colorspace == "auto" and stored.chromaticities:
            light = color if stored.curve is None else stored.curve[color]
            converted = apply_chromaticities(stored.chromaticities, light)
            converted = light if converted is None and stored.curve is not None else converted
    except ProfileError as error:
        notices.append(f"its colour profile was ignored, because {error}")
    if converted is not None:
        pixels, srgb = _rgba(converted, alpha), converted.dtype.kind != "f"
    elif stored.cmyk:
        pixels = _rgba(inks_to_srgb(color), alpha)
    else:
        pixels = samples if samples.shape[2] == 4 else _rgba(color, alpha)

    if stored.window:
        pixels = _cropped(pixels, *stored.window)
    return Picture(_upright(pixels, stored.orientation), srgb, samples.itemsize > 1, tuple(notices))


def _full(samples: NDArray[Any]) -> int:
    return 1 if samples.dtype.kind == "f" else int(np.iinfo(samples.dtype).max)


def _make_finite(samples: NDArray[Any], most: float | None = None) -> int:
    """Replace NaN by 0 and infinities by the extremes present, and count them.

    The largest float would do as a number, but a blur would turn it into a white square.
    """
    finite = np.isfinite(samples)
    if count := samples.size - int(np.count_nonzero(finite)):
        least = samples.min(where=finite, initial=0)
        np.nan_to_num(samples, copy=False, neginf=least, posinf=most or samples.max(where=finite, initial=1))
    return count


def _unpremultiply(color: NDArray[Any], alpha: NDArray[Any]) -> bool:
    """Divide by alpha in place. Return whether any pixel has colour at alpha 0, which is left unchanged."""
    if color.dtype.kind == "f":
        with np.errstate(over="ignore"):
            np.divide(color, alpha, out=color, where=alpha > 0)
        np.clip(color, np.finfo(np.float32).min, np.finfo(np.float32).max, out=color)
    else:
        full = _full(color)
        divisor = np.where(alpha > 0, alpha, full)
        color[...] = np.minimum((color.astype(np.uint32) * full + divisor // 2) // divisor, full)
    return bool(color[alpha[..., 0] == 0].any())


def _rgba(color: NDArray[Any], alpha: NDArray[Any]) -> NDArray[Any]:
    pixels = np.empty((*color.shape[:2], 4), color.dtype)
    for channel in range(3):  # NumPy copies whole planes faster than runs of three.
        pixels[..., channel] = color[..., channel % color.shape[2]]
    if not alpha.size:
        pixels[..., 3] = _full(pixels)
    elif alpha.dtype == pixels.dtype:
        pixels[..., 3:] = alpha
    else:
        pixels[..., 3:] = alpha / np.float32(_full(alpha) / _full(pixels))
    return pixels


def _cropped(pixels: NDArray[Any], left: int, top: int, width: int, height: int) -> NDArray[Any]:
    """Cut a window out of `pixels`, transparent where it reaches past them."""
    frame = np.zeros((height, width, 4), pixels.dtype)
    inside = pixels[max(top, 0) : max(top + height, 0), max(left, 0) : max(left + width, 0)]
    frame[max(-top, 0) :, max(-left, 0) :][: inside.shape[0], : inside.shape[1]] = inside
    return frame


def _upright(pixels: NDArray[Any], orientation: int) -> NDArray[Any]:
    if orientation in (5, 6, 7, 8):
        pixels = pixels.swapaxes(0, 1)
    if orientation in (2, 3, 6, 7):
        pixels = pixels[:, ::-1]
    if orientation in (3, 4, 7, 8):
        pixels = pixels[::-1]
    return np.ascontiguousarray(pixels)
