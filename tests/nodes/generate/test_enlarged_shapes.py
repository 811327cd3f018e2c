"""A shape that a `transform` enlarges is painted with as sharp an edge as one that was made that large."""

import pytest

from fields import averaged, drawn, positions
from graphing import node, wire


@pytest.mark.parametrize("scale", [(4, 4), (6, 2), (1.5, 1.5)], ids=str)
def test_an_enlarged_circle_covers_each_pixel_by_its_true_share(scale):
    found = drawn(
        small=node("circle", radius=0.1),
        large=node("transform", source=wire("small"), scale=list(scale)),
        mask=node("shape_mask", shape=wire("large")),
    )[..., 0]
    fine = positions(samples=16)
    exact = averaged((fine.real / scale[0]) ** 2 + (fine.imag / scale[1]) ** 2 < 0.1**2, 16)
    assert abs(found - exact).max() < 0.08
