"""Converts colours to Rec. 709 from an ICC profile or from chromaticities.

Most profiles are three curves and a matrix. Those are evaluated here, in floats, because Pillow's binding of
Little CMS works in 8 bits and clips to the gamut. Little CMS handles the profiles that use lookup tables.
Section numbers refer to ICC.1:2022.
"""

import struct
from io import BytesIO
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fxloom._base import srgb
from fxloom._base.limits import require_texture

# The columns are the primaries of sRGB in the profile connection space: XYZ adapted to D50.
_SRGB_TO_XYZ = np.array(
    [[0.436041, 0.385113, 0.143046], [0.222485, 0.716905, 0.060610], [0.013920, 0.097067, 0.713913]]
)
_REC_709 = (0.64, 0.33, 0.30, 0.60, 0.15, 0.06, 0.3127, 0.3290)
_BRADFORD = np.array([[0.8951, 0.2664, -0.1614], [-0.7502, 1.7135, 0.0367], [0.0389, -0.0685, 1.0296]])  # E.3
_ROWS_AT_ONCE = 64


class ProfileError(Exception):
    """A profile cannot be used. The message gives the reason."""


def apply_profile(profile: bytes, color: NDArray[Any], notices: list[str]) -> NDArray[Any] | None:
    """Convert grey, RGB or CMYK samples to linear float32 or sRGB uint8.

    Return None if the profile changes nothing.
    """
    space = profile[16:20]
    if color.shape[2] not in {b"GRAY": (1,), b"RGB ": (1, 3), b"CMYK": (4,)}.get(space, ()):
        raise ProfileError("it is not for this kind of picture")
    if space == b"RGB ":
        color = np.broadcast_to(color, (*color.shape[:2], 3))
    try:
        with np.errstate(all="raise", under="ignore"):
            formula = _formula(profile)
    except (struct.error, ValueError, LookupError, ArithmeticError) as error:
        raise ProfileError("it is damaged") from error
    if formula:
        return _by_formula(color, *formula)
    return None if color.dtype.kind == "f" else _by_table(profile, color, notices)


def apply_chromaticities(chromaticities: tuple[float, ...], color: NDArray[Any]) -> NDArray[Any] | None:
    """Convert linear RGB to Rec. 709. Return None if it already is."""
    if color.shape[2] != 3:
        return None
    try:
        with np.errstate(all="raise", under="ignore"):
            source, target = _to_xyz(chromaticities), _to_xyz(_REC_709)
            # Equal-energy white marks plain XYZ, whose colours are absolute. Any other is adapted to D65.
            if not np.allclose(chromaticities[6:], 1 / 3, atol=0.001):
                gains = (_BRADFORD @ target.sum(axis=1)) / (_BRADFORD @ source.sum(axis=1))
                source = np.linalg.solve(_BRADFORD, gains[:, None] * _BRADFORD @ source)
            matrix = np.linalg.solve(target, source)
    except (ValueError, ArithmeticError) as error:
        raise ProfileError("its chromaticities are impossible") from error
    if not np.isfinite(matrix).all():
        raise ProfileError("its chromaticities are impossible")
    return _by_formula(color, np.empty((3, 0)), matrix)


def _to_xyz(chromaticities: tuple[float, ...]) -> NDArray[Any]:
    x, y = np.reshape(chromaticities, (4, 2)).T
    xyz = np.array([x, y, 1 - x - y])
    return np.asarray(xyz[:, :3] * np.linalg.solve(xyz[:, :3], xyz[:, 3] / y[3]))


def inks_to_srgb(inks: NDArray[Any]) -> NDArray[Any]:
    """Convert CMYK that has no profile as browsers do: each ink absorbs its share of the light."""
    full = np.iinfo(inks.dtype).max
    clear = full - inks
    light: NDArray[Any] = (clear[..., :3].astype(np.uint32) * clear[..., 3:] + full // 2) // full
    return light.astype(inks.dtype)


def _formula(profile: bytes) -> tuple[NDArray[Any], NDArray[Any]] | None:
    """Return each channel's curve at every 16-bit level, and the matrix to Rec.

    709. Return None for a profile that uses lookup tables.
    """
    (count,) = struct.unpack_from(">I", profile, 128)
    entries = struct.iter_unpack(">4sII", profile[132 : 132 + 12 * count])
    tags = {name: memoryview(profile)[start : start + size] for name, start, size in entries}
    if b"A2B0" in tags or profile[20:24] != b"XYZ ":
        return None
    if profile[16:20] == b"GRAY":
        return _curve(bytes(tags[b"kTRC"]))[None], np.eye(1)
    encoded = [bytes(tags[name]) for name in (b"rTRC", b"gTRC", b"bTRC")]
    curves = {tag: _curve(tag) for tag in set(encoded)}
    primaries = [struct.unpack_from(">3i", tags[name], 8) for name in (b"rXYZ", b"gXYZ", b"bXYZ")]
    matrix = np.linalg.solve(_SRGB_TO_XYZ, np.transpose(primaries) / 65536)
    # The profile's rounded numbers would leave white a little tinted.
    white = matrix.sum(axis=1, keepdims=True)
    return np.stack([curves[tag] for tag in encoded]), matrix / np.where(abs(white - 1) < 0.01, white, 1)


def _curve(tag: bytes) -> NDArray[Any]:
    x = np.linspace(0, 1, 65536)
    if tag[:4] == b"curv":  # 10.6
        (count,) = struct.unpack_from(">I", tag, 8)
        points = np.frombuffer(tag, ">u2", count, 12)
        if count < 2:
            return np.asarray(x ** (points[0] / 256 if count else 1))
        return np.asarray(np.interp(x, np.linspace(0, 1, count), points / 65535))
    if tag[:4] != b"para":  # 10.18
        raise ValueError("not a curve")
    (kind,) = struct.unpack_from(">H", tag, 8)
    numbers = [fixed / 65536 for fixed in struct.unpack_from(f">{(1, 3, 4, 5, 7)[kind]}i", tag, 12)]
    g, a, b, c, d, e, f = numbers + [1, 1, 0, 0, 0, 0, 0][len(numbers) :]
    power = np.maximum(a * x + b, 0) ** g
    return np.asarray(power + c if kind < 3 else np.where(x >= d, power + e, c * x + f)).clip(0, 1)


def _by_formula(color: NDArray[Any], curves: NDArray[Any], matrix: NDArray[Any]) -> NDArray[Any] | None:
    floating = color.dtype.kind == "f"  # Floats are linear already, so only their primaries count.
    if np.allclose(matrix, np.eye(len(matrix)), atol=0.004) and (floating or _is_srgb(curves)):
        return None
    require_texture(color.shape[1], color.shape[0], 16)
    tables = curves[:, :: 257 if color.dtype == np.uint8 else 1].astype(np.float32)
    linear = np.empty(color.shape, np.float32)
    for top in range(0, len(color), _ROWS_AT_ONCE):
        rows = color[top : top + _ROWS_AT_ONCE]
        if not floating:
            rows = np.stack([table.take(rows[..., index]) for index, table in enumerate(tables)], axis=2)
        with np.errstate(all="ignore"):
            mixed = rows @ matrix.T.astype(np.float32)
        linear[top : top + _ROWS_AT_ONCE] = np.nan_to_num(mixed) if floating else mixed
    return linear


def _is_srgb(curves: NDArray[Any]) -> bool:
    """Return whether curves are within one 8-bit level of the sRGB curve, as sRGB profiles are."""
    return bool(abs(255 * srgb.encoded(curves[:, ::257]) - np.arange(256)).max() <= 1)


def _by_table(profile: bytes, color: NDArray[Any], notices: list[str]) -> NDArray[Any] | None:
    from PIL import Image, ImageCms

    mode = {1: "L", 3: "RGB", 4: "CMYK"}[color.shape[2]]
    try:
        transform = ImageCms.buildTransform(
            ImageCms.ImageCmsProfile(BytesIO(profile)),
            ImageCms.createProfile("sRGB"),
            mode,
            "RGB",
            ImageCms.Intent.RELATIVE_COLORIMETRIC,
            ImageCms.Flags.BLACKPOINTCOMPENSATION,
        )
    except (OSError, ImageCms.PyCMSError) as error:
        raise ProfileError("it is damaged") from error

    def convert(samples: NDArray[Any]) -> NDArray[Any]:
        image = Image.frombytes(mode, (samples.shape[1], samples.shape[0]), samples.tobytes())
        return np.asarray(transform.apply(image))

    if mode != "CMYK":
        probe = 17 * np.indices((16,) * color.shape[2]).reshape(color.shape[2], 1, -1).T
        if abs(convert(probe.astype(np.uint8)) - probe).max() <= 2:
            return None
    if color.dtype == np.uint16:
        notices.append("its colour profile is a table, which was applied at 8 bits")
        color = ((color.astype(np.uint32) + 128) // 257).astype(np.uint8)
    return convert(color)
