"""The names of the inputs, pictures and results in the Plan of a whole 3D object or a sky."""

from fxloom._compile.hosts.spec import SHADER_VALUES, SUPPLIED, SceneSpec
from fxloom._ir.expr import Type

_SCRIPT_VALUES: dict[str, Type] = {
    "viewer": "vec3",
    "viewer_up": "vec3",
    "viewer_forward": "vec3",
    "viewer_half_height": "float",
    "viewer_near": "float",
    "viewer_far": "float",
    "sky_color": "vec3",
    "ground_color": "vec3",
    "point": "vec3",
}
"""The script sets these. The viewer is the game's main camera, which shadows and reflections follow too."""
SCENE = SceneSpec((*_SCRIPT_VALUES.items(), *SHADER_VALUES.items()), ("opaque", "mirror"), "object")
OFFSET = "offset"
"""The result that says how far the object moves the point in the input `point`. Not every object has it."""

PATH_LENGTH = 8
"""The input `node_path_N` is the position of the object's node N frames ago, and then the time there."""

GROUND, UNDERSIDE = f"{SUPPLIED}ground", f"{SUPPLIED}underside"
"""Maps from above, with x to the right and z down. The input `NAME_place` is (x, z) of a map's corner, the
side of a pixel in metres, and a height. A side of 0 means that the game gives no map.

A pixel of the ground is (height, 1), or (0, 0) where there is none. The map's own height is its lowest, which
is used there. In a pixel of the undersides, red, green and blue add up to 0 at `UNDERSIDE_RANGE` / 2 below
the map's height, and to 3 as far above it.
"""
UNDERSIDE_RANGE = 8.0
