"""Lists too long for one row of a texture, wrapped into a picture."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fxloom.node import Expr, FxloomError, fetch, floor, table, vector

_WIDTH = 2048
_MAX_ENTRIES = 2**24
"""Past this a float cannot count them."""


def listed(rows: NDArray[Any], what: str) -> Callable[[Expr], Expr]:
    """A way to read any number of rows by their index. Each is a vec4, filled up with zeros."""
    if len(rows) > _MAX_ENTRIES:
        raise FxloomError(f"{what} takes {len(rows):,} texels; the limit is {_MAX_ENTRIES:,}")
    image = table(np.pad(rows, ((0, -len(rows) % _WIDTH), (0, 4 - rows.shape[1]))).reshape(-1, _WIDTH, 4))

    def entry(index: Expr) -> Expr:
        line = floor(index * (1 / _WIDTH))
        return fetch(image, vector(index - line * _WIDTH, line) + 0.5)

    return entry
