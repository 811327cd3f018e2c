"""What the reference shows for the nodes that a fluid is made of."""

from uses import SCENE, use

_DISC = use("shape_mask", shape=use("circle", radius=0.3))
_POLES = use("expression", formula="a * (uv.x - 0.5) * 0.002", a=_DISC)

EXAMPLES_FLUID = {
    "advect": use("advect", value=SCENE, velocity=use("curl_noise")),
    "at_resolution": use("at_resolution", value=use("buffer", value=SCENE, filter="nearest"), size=[24, 16]),
    "neighbors": use(
        "expression", formula="0.5 + 4 * (a - b)", a=use("neighbors", "left", value=SCENE), b=SCENE
    ),
    "open_sides": use("open_sides", solid=_DISC),
    "poisson_step": use("add", a=use("poisson_step", source=_POLES), b=0.5),
}
