"""Reads OpenEXR files, and chooses the picture among their channels and windows."""

import re
import struct
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np

from fxloom._base.limits import require_texture
from fxloom._media.readers.openimageio import head, opened, read
from fxloom._media.readers.stderr import capture_stderr
from fxloom._media.stored import StoredImage


def exr(path: Path) -> StoredImage:
    header = head(path)
    if box := re.search(rb"dataWindow\0box2i\0\x10\0\0\0(.{16})", header, re.DOTALL):
        left, top, right, bottom = struct.unpack("<4i", box[1])
        require_texture(max(right - left + 1, 0), max(bottom - top + 1, 0), 16)
    chroma = re.search(rb"\0RY\0[\x01\x02]\0\0\0", header) is not None
    with _reader(chroma), opened(path, ".exr") as file:
        spec = file.spec()
        require_texture(spec.full_width, spec.full_height, 16)
        color, alpha, notices = _choose(spec.channelnames)
        stored = read(file, color + alpha, floats=True)
        window = (spec.full_x - spec.x, spec.full_y - spec.y, spec.full_width, spec.full_height)
        chromaticities = spec.getattribute("chromaticities")
    return replace(
        stored,
        # Red and green alone are a flow map, not grey with alpha.
        samples=np.insert(stored.samples, 2, 0, axis=2) if len(color) == 2 else stored.samples,
        premultiplied=True,
        chromaticities=chromaticities if isinstance(chromaticities, tuple) else (),
        window=None if window == (0, 0, *stored.samples.shape[1::-1]) else window,
        notices=notices,
    )


@contextmanager
def _reader(chroma: bool) -> Iterator[None]:
    """Choose one of OpenImageIO's two EXR readers, which is a global setting.

    Only the older one reads luminance and chroma.
    """
    import OpenImageIO as oiio

    with capture_stderr():  # It also keeps other threads out.
        before = oiio.get_int_attribute("openexr:core")
        oiio.attribute("openexr:core", int(not chroma))
        try:
            yield
        finally:
            oiio.attribute("openexr:core", before)


def _choose(names: Sequence[str]) -> tuple[list[int], list[int], tuple[str, ...]]:
    """Return the colour channels, the alpha channel if any, and a notice if the choice was a guess."""
    layers: dict[str, dict[str, int]] = {}
    for index, name in enumerate(names):
        layer, _, channel = name.rpartition(".")
        short = {"RED": "R", "GREEN": "G", "BLUE": "B", "ALPHA": "A"}.get(channel.upper(), channel.upper())
        layers.setdefault(layer, {})[short] = index
    # Blender calls the finished picture "Combined".
    for layer in sorted(layers, key=lambda layer: (layer != "", not layer.endswith("Combined"))):
        channels = layers[layer]
        for wanted in ("RGB", "XYZ", "RG", "Y"):
            if channels.keys() >= set(wanted):
                alpha = [channels["A"]] if "A" in channels else []
                guess = (f"it has several layers; {layer!r} was read",) if layer and len(layers) > 1 else ()
                return [channels[name] for name in wanted], alpha, guess
    return [0], [], (f"it has no colour channels; {names[0]!r} was read as grey",) if len(names) > 1 else ()
