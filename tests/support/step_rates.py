"""A graph whose groups step at rates of their own, for every target to play."""

import math

from graphing import graph, node, wire, write

RATES = (50, 7)
"""One above the caller's 20 and one below it. Neither divides it, or is divided by it."""


def counter(step_rate):
    """Its output counts its steps, in a texture."""
    content = graph(
        {"size": [2, 2], "step_rate": step_rate},
        more=node("add", a=wire("steps"), b=1),
        steps=node("delay", value=wire("more"), size=[2, 2]),
    )
    return content | {"version": 2}  # In version 1, a rate of 60 is read as "auto".


def three_counters(folder):
    """Red counts the caller's steps, and green and blue those of two groups."""
    fast, slow = (str(write(folder / f"count_{rate}.json", counter(rate))) for rate in RATES)
    return graph(
        {"size": [2, 2], "step_rate": 20},
        more=node("add", a=wire("own"), b=1),
        own=node("delay", value=wire("more")),
        fast=node("group", graph=fast),
        slow=node("group", graph=slow),
        it=node("expression", a=wire("own"), b=wire("fast"), c=wire("slow"), formula="vec3(a, b, c) / 255"),
    )


def counts_at(time):
    return [math.floor(time * rate + 1e-6) for rate in (20, *RATES)]
