"""Triangle meshes, which are compared by their content."""

from collections.abc import Mapping
from hashlib import blake2b
from types import MappingProxyType
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fxloom._base import limits
from fxloom._base.errors import FxloomError


class Mesh:
    """Triangles, counter-clockwise from the front, and named values of 1 to 4 floats for each vertex.

    In a draw of the mesh, each attribute is the variable of that name.
    """

    def __init__(self, triangles: ArrayLike, **attributes: ArrayLike) -> None:
        limits.require(np.size(triangles) // 3, limits.TRIANGLES, "the mesh has {} triangles")
        indices = np.asarray(triangles)
        if indices.size % 3 or (indices.ndim > 1 and indices.shape[-1] % 3):
            raise FxloomError("a mesh's triangles must have three corners each")
        if indices.size and not (indices.dtype.kind in "iu" and 0 <= indices.min() <= indices.max() < 2**32):
            raise FxloomError("the corners of a mesh's triangles must be whole numbers, from 0 to 2^32 - 1")
        if indices.dtype == np.int32:  # None is negative, so the bits are the same.
            indices = indices.view(np.uint32)
        self.triangles: NDArray[np.uint32] = _private_copy(indices, np.uint32).reshape(-1, 3)
        columns = {name: _private_copy(values, np.float32) for name, values in sorted(attributes.items())}
        self.attributes: Mapping[str, NDArray[np.float32]] = MappingProxyType(
            {name: values[:, None] if values.ndim == 1 else values for name, values in columns.items()}
        )
        digest = blake2b(repr([(name, values.shape) for name, values in columns.items()]).encode())
        for name, values in self.attributes.items():
            if values.ndim != 2 or not 1 <= values.shape[1] <= 4:
                raise FxloomError(f"the mesh's {name!r} must have 1 to 4 numbers a vertex")
            if self.triangles.size and self.triangles.max() >= len(values):
                raise FxloomError(f"the mesh's {name!r} has too few vertices for its triangles")
        for array in (self.triangles, *self.attributes.values()):
            array.flags.writeable = False
            digest.update(array.reshape(-1).data)
        self._digest = digest.digest()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Mesh) and self._digest == other._digest

    def __hash__(self) -> int:
        return hash(self._digest)


def _private_copy(values: ArrayLike, dtype: type[np.generic]) -> NDArray[Any]:
    """A copy that nobody else can change. A read-only array, such as another mesh's, needs none."""
    read_only = isinstance(values, np.ndarray) and not values.flags.writeable
    return np.array(values, dtype, order="C", copy=None if read_only else True)
