"""Converts decoded video frames to RGBA samples with square pixels, and finds which way up they are."""

import struct
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from fxloom._media.readers.video_color import chromaticities, linear_light
from fxloom._media.stored import DecodeError, StoredImage

if TYPE_CHECKING:
    from av import VideoFrame
    from av.video.reformatter import VideoReformatter

_UNTAGGED = 2
_EXIF_ORIENTATIONS = ((1, 2), (4, 3)), ((5, 6), (8, 7))
"""Indexed by whether the picture is transposed, then flipped top to bottom, then flipped left to right."""


@dataclass
class FrameConverter:
    """Every frame of a video is converted alike, whichever one decoding starts at."""

    coded_size: tuple[int, int]
    pixel_aspect: float = 1
    _orientation: int | None = None
    """Taken from the first frame, since H.264 and HEVC may state it there alone."""

    @property
    def size(self) -> tuple[int, int]:
        """The size in square pixels. As in browsers, one side is stretched and none is shrunk."""
        width, height = self.coded_size
        return round(width * max(self.pixel_aspect, 1)), round(height / min(self.pixel_aspect, 1))

    def convert(self, frame: "VideoFrame", reformatter: "VideoReformatter") -> StoredImage:
        import av
        from av.video.reformatter import Colorspace, Interpolation

        if self._orientation is None:
            self._orientation = _orientation(frame)
        width, height = self.coded_size
        guess = Colorspace.ITU709 if width >= 1280 or height > 576 else Colorspace.ITU601  # As players guess.
        deep = frame.format.components[0].bits > 8
        kernel = Interpolation.BILINEAR if self.size == self.coded_size else Interpolation.BICUBIC
        try:
            source = frame
            if deep and not frame.format.is_rgb:  # In one go, FFmpeg 8 overflows as it enlarges deep chroma.
                kept = frame.color_range
                source = frame.reformat(format="yuva444p16le", src_color_range=kept, dst_color_range=kept)
            converted = reformatter.reformat(
                source,
                *self.size,
                "rgba64le" if deep else "rgba",
                guess if frame.colorspace == _UNTAGGED and not frame.format.is_rgb else None,
                interpolation=kernel | Interpolation.ACCURATE_RND | Interpolation.FULL_CHR_H_INT,
                src_color_range=frame.color_range,
            )
        except av.FFmpegError as error:
            raise DecodeError(f"its pixels, {frame.format.name}, are not supported") from error
        wide = chromaticities(frame.color_primaries, frame.color_trc)
        return StoredImage(
            np.array(converted.to_ndarray()),
            chromaticities=wide,
            curve=linear_light(frame.color_trc, 16 if deep else 8) if wide else None,
            orientation=self._orientation,
        )


def _orientation(frame: "VideoFrame") -> int:
    """Return the EXIF orientation nearest to the display matrix, which maps (x, y) to (ax + cy, bx + dy)."""
    matrix = frame.side_data.get("DISPLAYMATRIX")
    if matrix is None:
        return 1
    a, b, _, c, d = struct.unpack_from("=5i", bytes(matrix))
    transposed = abs(b) + abs(c) > abs(a) + abs(d)
    across, down = (c, b) if transposed else (a, d)
    return _EXIF_ORIENTATIONS[transposed][down < 0][across < 0]
