"""Tiling graphs that each export is tried on."""

from graphing import graph, node, wire


def one_draw():
    """A scrolling noise, a fitted pattern and a shape across a corner, all over the `source`."""
    return graph(
        {"tile": True},
        source=node("parameter", kind="image", value="lib:assets/hero.png"),
        clouds=node("fbm", scale=2.3, octaves=3),
        wall=node("bricks", scale=3.4, angle=20),
        stone=node("mix", a=wire("clouds"), b=wire("wall"), t=0.3),
        under=node("blend", base=wire("stone"), top=wire("source")),
        shape=node("star", center=[0.5, 0.45], radius=0.3),
        painted=node("fill", shape=wire("shape"), base=wire("under")),
        by=node("expression", formula="vec2(0.3, 0.2) * (1 + time)"),
        moved=node("warp", source=wire("painted"), offset=wire("by")),
    )


def many_passes():
    """The same through a blur's pyramid, a jump flood and a streak."""
    content = one_draw()
    del content["nodes"]["image"]
    return graph(
        content["canvas"],
        **content["nodes"],
        soft=node("blur", image=wire("moved"), sigma=6),
        smeared=node("directional_blur", image=wire("soft"), distance=10, angle=30),
        badge=node("fill", shape=wire("shape")),
        lined=node("outline", image=wire("badge"), width=5),
        both=node("blend", base=wire("smeared"), top=wire("lined")),
    )
