"""A page fits its automatic padding and duration to the visitor's picture."""

import numpy as np
import pytest

import fxloom
from browsing import alike, pixels

_GIVE = "([data, side]) => fxloom.setSource('source', new ImageData(new Uint8ClampedArray(data), side))"


def give(page, side, border=0):
    picture = np.pad(np.full((side, side, 4), 255, np.uint8), [(border, border), (border, border), (0, 0)])
    page.evaluate(_GIVE, [picture.ravel().tolist(), len(picture)])
    return picture


def test_an_outline_gets_room_only_round_a_picture_that_lacks_it(exported):
    page, outline = exported("outline", "--set", "corners=square"), fxloom.load("outline")
    assert pixels(page).shape == (512, 512, 4)
    for border, side in ((0, 32), (4, 32), (9, 38)):
        picture = give(page, 20, border)
        assert pixels(page).shape == (side, side, 4)
        assert alike(pixels(page), outline.render(source=picture, corners="square"))


def test_a_dissolve_lasts_as_long_as_the_picture_and_the_values_need(exported):
    page = exported("chunk_dissolve")
    give(page, 100)
    assert page.evaluate("fxloom.draw(), fxloom.duration") == pytest.approx(4.263 + 1 / 30, abs=1e-3)
    page.evaluate("fxloom.set('duration', 9)")
    assert page.evaluate("fxloom.draw(), fxloom.duration") == pytest.approx(9 + 1 / 30)
