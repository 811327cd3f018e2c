"""Rendering a graph for the manual, and laying pictures out on a sheet."""

import json
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

import fxloom

ROOT = Path(__file__).resolve().parents[2]
SLATE = "#59607a"
_PAGE, _GAP = "#14161f", 4


def art(name: str) -> Image.Image:
    with Image.open(ROOT / "graphs" / "assets" / f"{name}.png") as file:
        return file.convert("RGBA")


def render(nodes: Mapping[str, Any], size: tuple[int, int], /, **values: Any) -> NDArray[np.uint8]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "example.json")
        path.write_text(json.dumps({"format": "fxloom", "version": 1, "nodes": nodes}))
        return fxloom.load(path).render(size=size, **values)


def over(pixels: NDArray[np.uint8] | Image.Image, backdrop: str = SLATE) -> Image.Image:
    picture = Image.fromarray(np.asarray(pixels))
    return Image.alpha_composite(Image.new("RGBA", picture.size, backdrop), picture).convert("RGB")


def shrunk(picture: Image.Image, size: tuple[int, int]) -> Image.Image:
    """In linear light, as the eye does it. A mean of sRGB values would darken fine dots and lines."""
    light = (np.asarray(picture, np.float32) / 255) ** 2.2
    planes = [Image.fromarray(light[..., n]).resize(size, Image.Resampling.HAMMING) for n in range(3)]
    return Image.fromarray(np.uint8(np.dstack(planes).clip(0, 1) ** (1 / 2.2) * 255 + 0.5))


def labelled(picture: Image.Image, text: str) -> Image.Image:
    """With a tag in its bottom left corner."""
    result, font = picture.copy(), ImageFont.load_default(15)
    pen = ImageDraw.Draw(result)
    pen.rectangle((0, result.height - 24, pen.textlength(text, font) + 16, result.height), _PAGE)
    pen.text((8, result.height - 6), text, "#ffffff", font, anchor="ls")
    return result


def sheet(*rows: Sequence[Image.Image]) -> Image.Image:
    width = max(sum(each.width + _GAP for each in row) for row in rows) + _GAP
    result, top = Image.new("RGB", (width, sum(row[0].height + _GAP for row in rows) + _GAP), _PAGE), _GAP
    for row in rows:
        left = _GAP
        for each in row:
            result.paste(each, (left, top))
            left += each.width + _GAP
        top += row[0].height + _GAP
    return result
