"""OpenCV, in 32-bit floats and on every core. The photograph is opaque."""

import math
from collections.abc import Callable
from functools import partial

import cv2
import numpy as np

import work as w
from with_numpy import DECODED, Frames, excess, open_driver, photo, vignette
from work import Job, Pixels

__all__ = ["CONTENDERS", "open_driver"]


def _encode(linear: Pixels) -> Pixels:
    curved = cv2.pow(linear, 1 / 2.4)
    cv2.addWeighted(curved, 1.055, curved, 0, -0.055, curved)
    # The straight piece lies under the curve only to the left of where they cross.
    return cv2.min(cv2.max(curved, (0.04045,) * 4), cv2.multiply(linear, (12.92,) * 4))


def grade(job: Job) -> Frames:
    source, darkening = photo(job), vignette(job).repeat(3, axis=2)
    (black, white, gamma), (low, high), (matrix, offset) = w.LEVELS, w.BLUE_RANGE, w.encoded_matrix()
    encoded = np.column_stack([matrix, [offset] * 3])
    to_bytes = 255 * np.array([[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, high - low, low]])

    def clip(c: Pixels, least: float) -> Pixels:
        return cv2.min(cv2.max(c, (least,) * 4, c), (1,) * 4, c)

    def make(frame: int) -> Pixels:
        c = cv2.transform(cv2.LUT(source, DECODED), w.linear_matrix() * 2 ** w.stops(frame))
        cv2.max(cv2.add(cv2.multiply(c, darkening, c), (*w.FLARE, 0), c), (0,) * 4, c)
        c = _encode(cv2.divide(c, cv2.add(c, (1,) * 4), c))
        cv2.addWeighted(c, 1 / (white - black), c, 0, -black / (white - black), c)
        c = clip(cv2.transform(cv2.pow(clip(c, 0), 1 / gamma, c), encoded, c), w.FADE)
        return cv2.convertScaleAbs(cv2.transform(c, to_bytes, c))

    return Frames(make)


def _gaussian(light: Pixels, sigma: float) -> Pixels:
    return cv2.GaussianBlur(light, (0, 0), sigma, borderType=cv2.BORDER_REPLICATE)


def _pyramid(light: Pixels, sigma: float) -> Pixels:
    """The picture's edges are padded first, or the small levels would clamp to the wrong colour."""
    factor, (height, width, _) = 2 ** max(int(math.log2(sigma / 2.5)), 0), light.shape
    after = (factor + -side % factor for side in (height, width))
    padded = cv2.copyMakeBorder(light, factor, next(after), factor, next(after), cv2.BORDER_REPLICATE)
    small = cv2.resize(padded, None, fx=1 / factor, fy=1 / factor, interpolation=cv2.INTER_AREA)
    blurred = _gaussian(small, math.sqrt((sigma / factor) ** 2 - 1 / 4))
    return cv2.resize(blurred, padded.shape[1::-1], padded)[factor : factor + height, factor : factor + width]


def bloom(job: Job, blur: Callable[[Pixels, float], Pixels]) -> Frames:
    source = photo(job)

    def make(frame: int) -> Pixels:
        light, (red, green, blue) = cv2.LUT(source, DECODED), cv2.split(source)
        share = cv2.LUT(cv2.merge([cv2.max(red, cv2.max(green, blue))] * 3), excess(DECODED, frame))
        cv2.scaleAdd(blur(cv2.multiply(light, share, share), job.sigma), w.INTENSITY, light, light)
        return cv2.convertScaleAbs(_encode(light), alpha=255)

    return Frames(make)


def reaction(job: Job) -> Frames:
    """Diffusion, feeding and killing are one kernel for each chemical."""
    cells = list(cv2.split(job.load("start"))[:2])
    stencil, middle = np.array([[1, 4, 1], [4, -20, 4], [1, 4, 1]]) / 6, np.pad([[1]], 1)
    losses = w.FEED, w.FEED + w.KILL
    kernels = [
        stencil * d + middle * (1 - w.RATE * loss) for d, loss in zip(w.DIFFUSION, losses, strict=True)
    ]

    def make(_: int) -> Pixels:
        for _ in range(w.STEPS):
            met = cv2.multiply(cv2.multiply(*cells), cells[1])
            for index, (sign, fed) in enumerate([(-1, w.FEED * w.RATE), (1, 0)]):
                cell = cv2.filter2D(
                    cells[index], -1, kernels[index], delta=fed, borderType=cv2.BORDER_REPLICATE
                )
                cells[index] = cv2.scaleAdd(met, sign * w.RATE, cell, cell).clip(0, 1, out=cell)
        return cv2.merge(cells)

    return Frames(make)


CONTENDERS = {
    "OpenCV": {"grade": grade, "bloom": partial(bloom, blur=_gaussian), "reaction": reaction},
    "OpenCV's pyramid": {"bloom": partial(bloom, blur=_pyramid)},
}
