"""A flipbook between its frames."""

import numpy as np
import pytest

from fxloom import FxloomError
from graphing import floats, graph, node, picture, wire

CELLS = np.float32([[[1, 0, 0, 1], [0, 1, 0, 0], [0, 0, 1, 1], [9, 9, 9, 1]]]).repeat(4, 0).repeat(4, 1)
"""Red, a green that cannot be seen, blue, and a cell that is not played."""


def played(time, sheet=CELLS, size=(12, 12), vectors=None, **inputs):
    nodes = {"sheet": picture(sheet), **({"vectors": vectors} if vectors else {})}
    inputs = {"columns": 4, "rows": 1, "count": 3, "fps": 1, **inputs}
    inputs |= {"motion": wire("vectors")} if vectors else {"blend": True}
    return floats(
        graph({"size": size}, **nodes, it=node("flipbook", source=wire("sheet"), **inputs)), time=time
    )


@pytest.mark.parametrize(
    ("time", "inputs", "expected"),
    [
        (0, {}, [1, 0, 0, 1]),
        (0.25, {}, [1, 0, 0, 0.75]),
        (2.25, {}, [0.25, 0, 0.75, 1]),
        (3e6 + 2.25, {}, [0.25, 0, 0.75, 1]),
        (0.25, {"fps": -1}, [0.75, 0, 0.25, 1]),
        (2.25, {"playback": "once"}, [0, 0, 1, 1]),
        (2.25, {"playback": "ping_pong"}, [0, 0, 1, 0.75]),
        (5, {"fps": 0, "progress": 0.5}, [0, 0, 1, 0.5]),
    ],
    ids=str,
)
def test_a_frame_fades_into_the_next_by_alpha_and_takes_nothing_from_other_cells(time, inputs, expected):
    assert abs(played(time, **inputs) - expected).max() < 1e-3


def dots():
    """Three frames of 16 pixels, in which a dot moves 4 pixels to the right and 4 up."""
    sheet = np.zeros((16, 64, 4), np.float32)
    for frame in range(3):
        sheet[12 - 4 * frame, 16 * frame + 3 + 4 * frame] = 1
    return sheet


@pytest.mark.parametrize("colorspace", ["data", "auto"])
@pytest.mark.parametrize(("blue", "scale"), [(0, 0.25), (64, 0)])
@pytest.mark.parametrize(
    ("time", "playback", "place"),
    [(0.25, "loop", (11, 4)), (2.25, "ping_pong", (5, 10)), (2.5, "once", (4, 11))],
)
def test_motion_vectors_carry_a_dot_along_its_path(time, playback, place, blue, scale, colorspace):
    vectors = picture(np.full((1, 4, 4), (255, 255, blue, 255), np.uint8), colorspace=colorspace)
    alpha = played(time, dots(), (16, 16), vectors, playback=playback, motion_scale=scale)[..., 3]
    assert alpha[place] == pytest.approx(1, abs=0.03)
    assert alpha.sum() == pytest.approx(1, abs=0.01)


def test_a_large_vector_does_not_reach_into_the_next_cell():
    vectors = picture(np.full((1, 4, 4), 255, np.uint8), colorspace="data")
    assert abs(played(2.5, vectors=vectors, motion_scale=-3) - [0.5, 0, 0.5, 1]).max() < 1e-3


def test_a_number_is_no_motion_vector():
    with pytest.raises(FxloomError, match="takes a picture of motion vectors"):
        played(0, vectors=node("time"))
