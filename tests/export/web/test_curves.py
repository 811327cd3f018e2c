"""Curves stay live in a page, on its GPU and in the arithmetic that its script does."""

from browsing import alike, pixels
from graphing import graph, node, render, wire


def test_a_morph_a_trim_and_a_point_on_a_file_s_curve_follow_a_parameter(exported):
    content = graph(
        {"size": [64, 64], "padding": 0},
        amount=node("parameter", kind="float", value=0.3),
        flower=node("curve_path", file="lib:assets/sigil.svg", part="flower", scale=5),
        spot=node("curve_point", curve=wire("flower"), along=wire("amount")),
        line=node("curve_path", points=[[-0.4, 0], wire("spot"), [0.4, 0]]),
        morph=node("curve_morph", a=wire("line"), b=wire("flower"), amount=wire("amount")),
        cut=node("curve_trim", curve=wire("morph"), end=wire("amount")),
        shape=node("curve_stroke", curve=wire("cut")),
        drawn=node("fill", shape=wire("shape")),
    )
    page = exported(content)
    assert alike(before := pixels(page, 0), render(content))
    page.evaluate("fxloom.set('amount', 0.8)")
    assert alike(after := pixels(page, 0), render(content, amount=0.8))
    assert not alike(before, after)
