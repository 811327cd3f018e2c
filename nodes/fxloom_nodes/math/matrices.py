"""Nodes for 4 × 4 matrices, which multiply column vectors from the left.

The formulas work on columns, so the zeros and ones of a plain transform fold away.
"""

from typing import Literal, NamedTuple

from fxloom import node as fx
from fxloom.node import Expr, Field, Float, Mat4, Vec3, Vec4, columns, cross, dot, mat4, node, port, vector
from fxloom_nodes.common.axes import UNIT_AXES, Axes, reciprocal_or_zero
from fxloom_nodes.math.vectors import to_type_of, to_vec3
from fxloom_nodes.scene3d.transforms import Transform

Lines = Literal["columns", "rows"]


class MatrixLines(NamedTuple):
    x: Vec4
    y: Vec4
    z: Vec4
    w: Vec4


def _product(matrix: Expr, v: Expr) -> Expr:
    x, y, z, w = (column * part for column, part in zip(columns(matrix), fx.split(v), strict=True))
    return x + y + z + w


@node("Vector", synonyms=("trs", "compose matrix", "rotation matrix", "translation matrix", "model matrix"))
def transform_matrix(
    position: Vec3 = port((0, 0, 0), -10, 10),
    rotation: Vec3 = port((0, 0, 0), -180, 180),
    scale: Vec3 = port((1, 1, 1), 0, 4),
) -> Mat4:
    """The matrix that scales, rotates about z, x and y in that order, and moves, as an `object_3d` does."""
    transform = Transform.of(position, rotation, scale)
    return Axes(*map(transform.vector, UNIT_AXES)).matrix(transform.position)


@node("Vector", synonyms=("matrix construction", "make matrix", "matrix 4x4", "mat4"))
def combine_matrix(
    x: Vec4 = port((1, 0, 0, 0)),
    y: Vec4 = port((0, 1, 0, 0)),
    z: Vec4 = port((0, 0, 1, 0)),
    w: Vec4 = port((0, 0, 0, 1)),
    by: Lines = "columns",
) -> Mat4:
    """A matrix from its four columns or rows. A transform's columns are its three axes and its position."""
    matrix = mat4(x, y, z, w)
    return matrix if by == "columns" else transpose_matrix(matrix)


@node("Vector", synonyms=("matrix split", "matrix rows", "matrix columns"))
def split_matrix(matrix: Mat4, by: Lines = "columns") -> MatrixLines:
    """The four columns or rows of a matrix. A transform's columns are its three axes and its position."""
    return MatrixLines(*columns(matrix if by == "columns" else transpose_matrix(matrix)))


@node("Vector", synonyms=("matrix multiply", "matrix product", "concatenate transforms", "mul"))
def multiply_matrices(a: Mat4, b: Mat4) -> Mat4:
    """The product a × b: the matrix that applies `b` first, and then `a`."""
    return mat4(*(_product(a, column) for column in columns(b)))


@node("Vector", synonyms=("matrix transpose",))
def transpose_matrix(matrix: Mat4) -> Mat4:
    """Swap a matrix's rows and columns."""
    return mat4(*zip(*map(fx.split, columns(matrix)), strict=True))


def _adjugate_rows(matrix: Expr) -> list[Expr]:
    """Return the rows of the inverse, times the determinant.

    See Lengyel, "Foundations of game engine development", volume 1 (2016), section 1.7.5.
    """
    (a, x), (b, y), (c, z), (d, w) = ((column.xyz, column.w) for column in columns(matrix))
    s, t, u, v = cross(a, b), cross(c, d), a * y - b * x, c * w - d * z
    return [
        vector(cross(b, v) + t * y, -dot(b, t)),
        vector(cross(v, a) - t * x, dot(a, t)),
        vector(cross(d, u) + s * w, -dot(d, s)),
        vector(cross(u, c) - s * z, dot(c, s)),
    ]


@node("Vector", synonyms=("matrix determinant", "det", "volume scale"))
def determinant(matrix: Mat4) -> Float:
    """A matrix's determinant. For a transform it is the factor on volumes, and negative if it mirrors."""
    return dot(_adjugate_rows(matrix)[0], columns(matrix)[0])


@node("Vector", synonyms=("matrix inverse", "inverse transform", "undo transform"))
def invert_matrix(matrix: Mat4) -> Mat4:
    """The matrix that undoes this one. If there is none, as for a scale of 0, the result is all zeros."""
    factor = reciprocal_or_zero(determinant(matrix))
    return transpose_matrix(mat4(*(row * factor for row in _adjugate_rows(matrix))))


@node(
    "Vector", synonyms=("transform point", "transform direction", "transform normal", "matrix times vector")
)
def apply_matrix(
    matrix: Mat4, value: Field = port((1, 1, 1)), kind: Literal["point", "direction", "normal"] = "point"
) -> Field:
    """Transform a 2D or 3D point, direction or normal by a matrix. A vec4 is multiplied as it is.

    A point is divided by its new w, so a projection works. A direction is not moved. A normal stays across
    its surface under any scale, and comes out with length 1. A colour keeps its alpha.
    """
    if value.type == "vec4":
        return _product(matrix, value)
    given = to_vec3(value)
    if kind == "point":
        moved = _product(matrix, vector(given, 1))
        return to_type_of(value, moved.xyz * reciprocal_or_zero(moved.w))
    axes = Axes(*(column.xyz for column in columns(matrix)[:3]))
    return to_type_of(value, axes.normal(given) if kind == "normal" else axes.vector(given))
