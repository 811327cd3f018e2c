"""Every gallery graph in a browser gives the picture of its render."""

from functools import partial

import numpy as np
import pytest

import fxloom
from browsing import alike, pixels
from fxloom._base import gallery
from fxloom._document import model
from fxloom._render.renderer import Renderer
from stateful import STATEFUL

STEPS = 24
"""How far a graph with state is followed, since a chaotic loop magnifies rounding."""


def changes(page):
    """For each slider or colour on the page, a value far from its own."""
    for parameter in page.evaluate("fxloom.parameters"):
        if parameter["kind"] in ("float", "int", "color"):
            control = page.get_by_label(parameter["name"], exact=True).first
            if control.get_attribute("type") == "color":
                yield parameter["name"], control, "#20e060"
            elif control.get_attribute("type") == "range":
                low, high = (float(control.get_attribute(end)) for end in ("min", "max"))
                value = low + (high - low) * (0.3 if float(control.input_value()) > (low + high) / 2 else 0.7)
                yield (
                    parameter["name"],
                    control,
                    round(value) if parameter["kind"] == "int" else round(value, 4),
                )


@pytest.mark.parametrize("name", gallery.graphs())
def test_a_page_shows_what_render_does_at_two_times_and_after_a_change(name, exported):
    prepared = Renderer().prepare(model.read(gallery.graphs()[name]))
    size = (
        [side // 2 for side in prepared.canvas_size]
        if max(prepared.canvas_size) > 512
        else prepared.canvas_size
    )
    page = exported(name, "--size", "{}x{}".format(*size))
    render = partial(fxloom.load(name).render, size_=size)
    later = STEPS / prepared.timeline.step_rate if name in STATEFUL else prepared.timeline.duration * 0.3
    assert alike(pixels(page, 0), render(time=0))
    before = pixels(page, later)
    assert alike(before, render(time=later))

    values = {}
    for parameter, control, value in changes(page):
        control.fill(value if isinstance(value, str) else f"{value:g}")
        values[parameter] = page.evaluate("name => fxloom.get(name)", parameter)
        if not alike(after := pixels(page, later), before):
            break
    assert not np.array_equal(after, before)
    assert alike(after, render(time=later, **values))


def test_the_site_leads_to_each_graph_and_back(cli, visit, tmp_path, monkeypatch):
    graphs = {name: gallery.graphs()[name] for name in ("recolor", "stars")}
    monkeypatch.setattr(gallery, "graphs", lambda: graphs)
    code, _, errors = cli("gallery", "--web", "site")
    assert (code, "node 'method': this parameter is fixed" in errors) == (0, True)
    page = visit((tmp_path / "site/index.html").as_uri(), offline=True)
    assert page.locator("h2").all_inner_texts() == list(graphs)
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 100)")
    page.get_by_text("stars", exact=True).click()
    page.wait_for_function("window.fxloom")
    assert alike(pixels(page), fxloom.load("stars").render())
    page.get_by_text("← Gallery").click()
    page.wait_for_url("**/index.html")
