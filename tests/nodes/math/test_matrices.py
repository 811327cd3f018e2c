"""Matrices, against NumPy's linear algebra."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import fxloom
from graphing import floats, graph, node, wire, write

A, B = np.random.default_rng(1).uniform(-2, 2, (2, 4, 4))
VALUE = np.array([0.3, -0.8, 0.6])
PLACE = {"position": [1, -2, 3], "rotation": [10, 50, -20], "scale": [-2, 0.5, 3]}
LINEAR = Rotation.from_euler("zxy", [-20, 10, 50], degrees=True).as_matrix() * PLACE["scale"]


def literal(matrix, by="columns"):
    lines = matrix.T if by == "columns" else matrix
    return node("combine_matrix", by=by, **dict(zip("xyzw", lines.tolist(), strict=True)))


def result(**nodes):
    return floats(graph({"size": [1, 1]}, **nodes))[0, 0]


def matrix_of(source, by="columns", **nodes):
    """The lines of a matrix, each drawn in one pixel."""
    nodes["lines"] = node("split_matrix", matrix=wire(source), by=by)
    nodes["column"] = node("expression", formula="floor(pixel.x)")
    picked = node("switch", index=wire("column"), values=[wire(f"lines.{each}") for each in "xyzw"])
    lines = floats(graph({"size": [4, 1]}, **nodes, picked=picked))[0]
    return lines.T if by == "columns" else lines


@pytest.mark.parametrize(
    ("it", "expected"),
    [
        (node("multiply_matrices", a=wire("a"), b=wire("b")), A @ B),
        (node("multiply_matrices", b=wire("b")), B),
        (node("transpose_matrix", matrix=wire("a")), A.T),
        (node("invert_matrix", matrix=wire("a")), np.linalg.inv(A)),
        (node("transform_matrix", **PLACE), np.block([[LINEAR, np.c_[PLACE["position"]]], [0, 0, 0, 1]])),
        ({**node("transform_matrix", **PLACE), "muted": True}, np.eye(4)),
    ],
    ids=["product", "unwired is the identity", "transpose", "inverse", "transform", "muted"],
)
@pytest.mark.parametrize("by", ["columns", "rows"])
def test_a_matrix_is_numpy_s(it, expected, by):
    assert matrix_of("it", by, a=literal(A), b=literal(B, "rows"), it=it) == pytest.approx(expected, abs=1e-5)


def test_the_determinant_is_numpy_s_and_a_flat_matrix_inverts_to_zeros():
    assert result(a=literal(A), it=node("determinant", matrix=wire("a")))[0] == pytest.approx(
        np.linalg.det(A)
    )
    flat = node("transform_matrix", scale=[1, 0, 1])
    assert not matrix_of("it", flat=flat, it=node("invert_matrix", matrix=wire("flat"))).any()


def applied(matrix, value, kind="point"):
    it = node("apply_matrix", matrix=wire("matrix"), value=np.array(value).tolist(), kind=kind)
    return result(matrix=matrix, it=it)[: len(value)]


def test_points_directions_and_normals_are_each_transformed_their_own_way():
    placed, normal = node("transform_matrix", **PLACE), np.linalg.inv(LINEAR).T @ VALUE
    assert applied(placed, VALUE) == pytest.approx(LINEAR @ VALUE + PLACE["position"])
    assert applied(placed, VALUE, "direction") == pytest.approx(LINEAR @ VALUE)
    assert applied(placed, VALUE, "normal") == pytest.approx(normal / np.linalg.norm(normal))
    projected = A @ [*VALUE, 1]
    assert applied(literal(A), VALUE) == pytest.approx(projected[:3] / projected[3])
    assert applied(literal(A), [*VALUE, 1]) == pytest.approx(projected)
    assert applied(node("transform_matrix", rotation=[0, 0, 90]), [2, 1]) == pytest.approx([-1, 2])


def test_a_matrix_can_differ_by_pixel_be_selected_and_be_warped():
    nodes = {
        "a": literal(A),
        "b": literal(B),
        "left": node("expression", formula="uv.x < 0.5"),
        "chosen": node("select", condition=wire("left"), if_true=wire("a"), if_false=wire("b")),
        "moved": node("warp", source=wire("chosen"), offset=[0.25, 0]),
        "inverse": node("invert_matrix", matrix=wire("moved")),
        "it": node("apply_matrix", matrix=wire("inverse"), value=[1, 2, 3, 4]),
    }
    expected = [np.linalg.solve(each, [1, 2, 3, 4]) for each in (A, B, B, B)]
    assert floats(graph({"size": [4, 1]}, **nodes))[0] == pytest.approx(np.array(expected), rel=1e-4)


def test_a_matrix_passes_through_a_group_whose_own_default_is_the_identity(tmp_path):
    inner = graph(
        given=node("parameter", kind="mat4"),
        turned=node("transpose_matrix", matrix=wire("given")),
        out=node("output", value=wire("turned")),
    )
    file = str(write(tmp_path / "inner.json", inner))
    assert matrix_of("it", a=literal(A), it=node("group", graph=file, given=wire("a"))) == pytest.approx(A.T)
    assert matrix_of("it", it=node("group", graph=file)) == pytest.approx(np.eye(4))


@pytest.mark.parametrize(
    ("it", "message"),
    [
        (node("multiply", a=wire("a")), "this input takes number, and the wire carries mat4$"),
        (node("determinant", matrix=wire("number")), "this input takes mat4, and the wire carries float$"),
        (node("determinant", matrix=3), "expected a wire of type mat4, not 3"),
        (node("reroute", value=wire("a")), "it gives a mat4, which is not a picture"),
    ],
)
def test_a_matrix_and_a_number_are_not_mistaken_for_each_other(it, message):
    with pytest.raises(fxloom.FxloomError, match=message):
        result(a=literal(A), number=node("time"), it=it)
