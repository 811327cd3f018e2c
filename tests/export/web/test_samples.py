"""A page lays no sample over a visitor's picture, and dyes that picture's own pixels."""

from io import BytesIO

import numpy as np
from PIL import Image

import fxloom
from browsing import alike, pixels
from dyeing import BLUE, GREEN, RED, YELLOW, dyes, enlarged, largest_error, painted, regions


def choose(page, name, picture):
    file = BytesIO()
    Image.fromarray(picture).save(file, "PNG")
    chosen = {"name": "own.png", "mimeType": "image/png", "buffer": file.getvalue()}
    page.get_by_label(name, exact=True).set_input_files(chosen)


def test_a_visitor_s_sprite_needs_a_mask_of_its_own_shape(exported):
    page, source = exported("recolor"), painted(RED, BLUE)
    page.evaluate("all => Object.entries(all).forEach(each => fxloom.set(...each))", dyes(GREEN, YELLOW))
    assert alike(pixels(page), fxloom.load("recolor").render(**dyes(GREEN, YELLOW)))

    choose(page, "source", source)
    page.get_by_text("The sample for “mask” was made for another picture").wait_for()
    assert np.array_equal(pixels(page), source)

    choose(page, "mask", regions(12, 12))
    page.get_by_text("The mask is 12×12 and the picture that it marks is 12×8").wait_for()
    assert np.array_equal(pixels(page), source)

    choose(page, "mask", regions())
    page.locator("#message").wait_for(state="hidden")
    page.evaluate("fxloom.resize(12, 8, 3)")
    assert largest_error(pixels(page), enlarged(painted(GREEN, YELLOW), 3)) <= 1


def test_a_mask_that_was_given_first_outlasts_the_sample_sprite(exported):
    page = exported("recolor", "--set", "from_1=#be2832", "--set", "to_1=#46aa5a")
    choose(page, "mask", regions())
    page.get_by_text("The mask is 12×8 and the picture that it marks is 512×512").wait_for()
    choose(page, "source", painted(RED, BLUE))
    page.locator("#message").wait_for(state="hidden")
    assert np.array_equal(pixels(page), painted(GREEN, BLUE))


def test_the_shrine_s_walls_and_their_shadows_leave_with_its_floor(exported):
    page, floor = exported("shadows_2d"), np.full((90, 160, 4), (150, 150, 150, 255), np.uint8)
    choose(page, "source", floor)
    page.get_by_text("The sample for “walls”").wait_for()
    assert alike(pixels(page, 0), fxloom.load("shadows_2d").render(source=floor, walls=""))
