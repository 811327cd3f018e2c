"""Three axes in 3D, which are the columns of a 3 × 3 matrix."""

from typing import NamedTuple

from fxloom.node import Expr, cross, dot, mat4, nonzero, normalize, select, vector


def reciprocal_or_zero(determinant: Expr) -> Expr:
    """Return 1 / `determinant`, or 0 for a matrix that has no inverse."""
    return select(abs(determinant) > 1e-20, 1 / nonzero(determinant), 0)


class Axes(NamedTuple):
    """A frame's x, y and z, as seen from the space around it. They may be scaled and sheared."""

    x: Expr
    y: Expr
    z: Expr

    def vector(self, v: Expr) -> Expr:
        """Transform a direction out of the frame."""
        return self.x * v.x + self.y * v.y + self.z * v.z

    def normal(self, normal: Expr) -> Expr:
        """Transform a normal out of the frame, by the inverse transpose. The result has length 1."""
        return normalize(self._cofactors().vector(normal) * select(self._determinant() < 0, -1, 1))

    def inverse_vector(self, v: Expr) -> Expr:
        """Transform a direction into the frame."""
        return self._cofactors()._transposed(v) * reciprocal_or_zero(self._determinant())

    def inverse_normal(self, normal: Expr) -> Expr:
        """Transform a normal into the frame. The result has length 1."""
        return normalize(self._transposed(normal))

    def matrix(self, origin: Expr) -> Expr:
        """Return the 4 × 4 matrix that takes points out of the frame, if that starts at `origin`."""
        return mat4(vector(self.x, 0), vector(self.y, 0), vector(self.z, 0), vector(origin, 1))

    def _transposed(self, v: Expr) -> Expr:
        return vector(*(dot(axis, v) for axis in self))

    def _cofactors(self) -> "Axes":
        return Axes(cross(self.y, self.z), cross(self.z, self.x), cross(self.x, self.y))

    def _determinant(self) -> Expr:
        return dot(self.x, cross(self.y, self.z))


UNIT_AXES = Axes(vector(1, 0, 0), vector(0, 1, 0), vector(0, 0, 1))
