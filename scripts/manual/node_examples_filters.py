"""What the reference shows for the filters of the page `filters.md`."""

from uses import SCENE, SPRITE, use

_STONES = use("expression", a=use("voronoi", "edge", scale=4), formula="clamp((a - 0.05) * 40, 0, 1)")
_HEIGHT = use("bevel", "height", image=_STONES)
_PANEL = use("bevel", image=use("fill", shape=use("box", size=[1.5, 0.9], rounding=0.2)), width=12)
_FROM_THE_MIDDLE = use("expression", formula="abs(uv.y - 0.5) * 3 - 0.2")

EXAMPLES_FILTERS = {
    "variable_blur": use("variable_blur", image=SCENE, amount=_FROM_THE_MIDDLE, sigma=5),
    "bokeh": use("bokeh", image=SCENE, radius=6, blades=6),
    "slope_blur": use("slope_blur", image=_STONES, height=use("fbm", scale=10), distance=4, mode="min"),
    "bevel": use("bevel", image=_STONES, profile="chisel"),
    "occlusion_from_height": use("occlusion_from_height", height=_HEIGHT),
    "curvature_from_height": use("curvature_from_height", height=_HEIGHT, sigma=2),
    "islands": use("islands", "color", mask=_STONES),
    "corner_pin": use("corner_pin", source=SCENE),
    "nine_slice": use("nine_slice", source=_PANEL, left=48, top=48, right=48, bottom=48, size=[120, 140]),
    "make_tileable": use("make_tileable", source=SCENE),
    "extract_palette": use("extract_palette", image=SPRITE),
}
