"""A flipbook with motion vectors, for the tests of each export."""

import numpy as np
from PIL import Image

from graphing import graph, node, picture, wire

SIDE = 48


def moving_bar(folder):
    """Half way between two frames of a white bar on black, at x = 2 to 6 and at x = 14 to 18 of 24."""
    sheet = np.zeros((SIDE, SIDE, 4), np.uint8)
    sheet[..., 3] = sheet[:, 2:6] = sheet[:, 24 + 14 : 24 + 18] = 255
    Image.fromarray(sheet).save(folder / "bar.png")
    Image.fromarray(np.full((4, 4, 4), (255, 128, 0, 255), np.uint8)).save(folder / "bar.motion.png")
    inputs = {"columns": 2, "rows": 1, "fps": 0, "progress": 0.25, "motion_scale": 0.5}
    return graph(
        {"padding": 0},
        source=picture(str(folder / "bar.png")),
        vectors=node("texture", file=str(folder / "bar.motion.png"), colorspace="data"),
        it=node("flipbook", source=wire("source"), motion=wire("vectors"), **inputs),
    )


def assert_bar_is_half_way(levels):
    """`levels` is one channel from 0 to 1. The frame is twice as wide, so the bar is at x = 16 to 24."""
    assert levels[:, 17:23].min() > 0.98
    assert max(levels[:, :15].max(), levels[:, 25:].max()) < 0.02
