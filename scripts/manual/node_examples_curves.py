"""What the pictures of the nodes for curves show in the reference."""

from typing import Any

from uses import SCENE, Use, use

_BLOB = use(
    "curve_path", closed=True, points=[[0, 0.15], [0.4, 0.3], [0.2, -0.35], [-0.45, -0.1], [-0.3, 0.35]]
)


def _line(curve: Use, **inputs: Any) -> Use:
    return use("fill", **{"color": "#e8843c", **inputs}, shape=use("curve_stroke", curve=curve, width=0.02))


_GUIDE = _line(use("curve_path"), color="#506080")
_FLYING = use(
    "particles_2d", emitter=use("emitter_2d", offset=use("curve_random_point"), rate=600, speed=0.04)
)

EXAMPLES_CURVES = {
    "curve_path": _line(use("curve_path")),
    "bolt": _line(use("bolt"), color="#b0c0ff"),
    "curve_trim": _line(use("curve_trim", start=0.2), base=_GUIDE),
    "curve_morph": _line(use("curve_morph", a=_BLOB), base=_line(_BLOB, color="#506080")),
    "curve_stroke": use("curve_stroke", width=0.12, taper=[[0, 0], [0.6, 1], [1, 0]]),
    "curve_fill": use("fill", color="#e8843c", shape=use("curve_fill", curve=_BLOB)),
    "curve_coordinates": _line(use("curve_path"), base=use("gradient_map", value=use("curve_coordinates"))),
    "curve_point": use(
        "fill",
        color="#ffffff",
        shape=use("circle", center=use("curve_point", along=0.3), radius=0.05),
        base=_GUIDE,
    ),
    "curve_scatter": use("draw_mesh_2d", color=SCENE, mesh=use("curve_scatter")),
    "curve_random_point": use("draw_particles_2d", size=0.02, particles=_FLYING),
}
