"""Measures how much two pictures differ, and draws them side by side."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from fxloom._media.write import write_picture

Pixels = NDArray[np.uint8]

_MIN_SIDE, _MAX_SIDE, _GAP, _CAPTION, _CHECK = 256, 2048, 8, 26, 8
_BACKGROUND, _TEXT_COLOR = (32, 32, 36, 255), (228, 228, 232, 255)


def distance(a: Pixels, b: Pixels) -> NDArray[Any]:
    """Return each pixel's largest difference in any channel. Colour is weighted by alpha."""

    def visible(pixels: Pixels) -> NDArray[Any]:
        return np.dstack([pixels[..., :3] * (pixels[..., 3:] / 255), pixels[..., 3]])

    return np.asarray(np.abs(visible(a) - visible(b)).max(axis=2))


def write_comparison(path: Path, pictures: Sequence[tuple[str, Pixels]], tolerance: float = 0) -> None:
    """Write pictures side by side with captions. Two of one size get a third that marks their differences."""
    panels = [(caption, _on_checkerboard(_fitted(pixels, pictures))) for caption, pixels in pictures]
    if len(pictures) == 2 and (a := pictures[0][1]).shape == (b := pictures[1][1]).shape:
        difference = distance(a, b)
        count = np.count_nonzero(difference > tolerance)
        caption = f"{count:,} of {difference.size:,} pixels differ" if count else "no pixel differs"
        panels.append((caption, _marked(panels[1][1], difference * (difference > tolerance))))
    widths = [max(panel.width, _MIN_SIDE) + _GAP for _, panel in panels]
    sheet = Image.new(
        "RGBA", (_GAP + sum(widths), _CAPTION + max(p.height for _, p in panels) + _GAP), _BACKGROUND
    )
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(14)
    for at, (caption, panel) in enumerate(panels):
        left = _GAP + sum(widths[:at])
        pen.text((left, 4), caption, _TEXT_COLOR, font)
        sheet.paste(panel, (left, _CAPTION))
    write_picture(path, np.array(sheet), color=True)


def is_comparison(path: Path) -> bool:
    """Whether a file is a picture that `write_comparison` made, judging by the margin above its captions."""
    with suppress(OSError, ValueError, Image.DecompressionBombError):
        if path.is_file():
            with Image.open(path, formats=["PNG"]) as image:
                margin = np.array(image.crop((0, 0, image.width, 2)).convert("RGBA"))
                return image.width > _MIN_SIDE and bool((margin == _BACKGROUND).all())
    return False


def _fitted(pixels: Pixels, pictures: Sequence[tuple[str, Pixels]]) -> Image.Image:
    """Scale a picture by an integer factor shared by all: sprites are enlarged, and huge pictures reduced."""
    side, image = max(max(each.shape[:2]) for _, each in pictures), Image.fromarray(pixels)
    if side > _MAX_SIDE:
        return image.reduce(-(-side // _MAX_SIDE))
    times = -(-_MIN_SIDE // side)
    return image.resize((image.width * times, image.height * times), Image.Resampling.NEAREST)


def _on_checkerboard(image: Image.Image) -> Image.Image:
    y, x = np.ogrid[: image.height, : image.width]
    checks = np.where((x // _CHECK + y // _CHECK) % 2, 104, 136).astype(np.uint8)
    return Image.alpha_composite(Image.fromarray(checks).convert("RGBA"), image)


def _marked(panel: Image.Image, difference: NDArray[Any]) -> Image.Image:
    """Dim a picture, and mark differences from red for the smallest to yellow for 128 or more."""
    if (
        step := -(-max(difference.shape) // _MAX_SIDE)
    ) > 1:  # The largest of each block, so that none is lost.
        for axis in (0, 1):
            difference = np.maximum.reduceat(difference, np.arange(0, difference.shape[axis], step), axis)
    difference = np.array(
        Image.fromarray(difference.astype(np.float32)).resize(panel.size, Image.Resampling.NEAREST)
    )
    pixels = np.array(panel.convert("L").point(lambda level: level // 3).convert("RGBA"))
    pixels[difference > 0, :3] = 255, 0, 40
    pixels[..., 1] = np.where(difference > 0, np.minimum(2 * difference, 255), pixels[..., 1])
    return Image.fromarray(pixels)
