"""A table of numbers that shaders and per-frame programs search, for inputs with many keyframes.

A chain of comparisons would take code for every key, in the per-frame program and in every export.

A number is one texel: four digits in base 65,536. So it keeps a 64-bit float's precision on the CPU, and
survives the rounding to 24 bits that a table undergoes in an ISF export.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fxloom._ir.draw import fetch
from fxloom._ir.expr import Expr
from fxloom._ir.math import floor, minimum
from fxloom._ir.typed import dot, lift, select, vector

MakeTable = Callable[[ArrayLike], Expr]
"""Turns (height, width, 4) numbers into an image."""

_WIDTH = 1024
_BASE = 65_536
_PLACE_VALUES = tuple(float(_BASE) ** -place for place in range(4))


class NumberTable:
    def __init__(self, columns: NDArray[np.float64], make_table: MakeTable) -> None:
        """`columns` is (columns, entries). Long columns wrap into bands, one below another."""
        self._columns, self._count = columns.shape
        _, exponents = np.frexp(np.abs(columns).max(axis=1))
        self._scales = np.ldexp(2 / _BASE, exponents.clip(-60, 1023))
        width = min(self._count, _WIDTH)
        remainder = np.pad(columns / self._scales[:, None], ((0, 0), (0, -self._count % width)))
        digits = []
        for _ in _PLACE_VALUES:
            digits.append(remainder.round())
            remainder = (remainder - digits[-1]) * _BASE
        bands = np.split(np.dstack(digits), remainder.shape[1] // width, axis=1)
        self._image = make_table(np.vstack(bands).astype(np.float32))

    def read(self, column: int, index: Expr) -> Expr:
        band = floor(index * (1 / _WIDTH))
        texel = fetch(self._image, vector(index - band * _WIDTH, band * self._columns + column) + 0.5)
        return dot(floor(texel + 0.5), _PLACE_VALUES) * float(self._scales[column])

    def search(self, column: int, value: Expr) -> Expr:
        """Return the index of the last entry of an ascending column that is at most `value`, or else 0."""
        found = lift(0.0)
        for power in reversed(range(self._count.bit_length())):
            candidate = minimum(found + 2.0**power, self._count - 1.0)
            found = select(value >= self.read(column, candidate), candidate, found)
        return found
