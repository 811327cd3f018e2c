"""The public node API: all that a node, fxloom's own or a plug-in's, is written with."""

from fxloom._lang.color import from_srgb, mix, premultiply, to_srgb, unpremultiply
from fxloom._lang.controls import Button, Key, button_state, pointer_state
from fxloom._lang.draw import (
    Draw,
    Filter,
    Format,
    Mesh,
    Wrap,
    fetch,
    instance,
    interpolate,
    iteration,
    previous,
    raster,
    sample,
    size_of,
)
from fxloom._lang.estimates import estimate_max
from fxloom._lang.expr import Expr, Value
from fxloom._lang.maths import (
    atan2,
    ceil,
    clamp,
    cos,
    cross,
    ddx,
    ddy,
    each,
    equal,
    exp,
    floor,
    fract,
    length,
    log,
    maximum,
    minimum,
    mod,
    nonzero,
    normalize,
    power,
    sign,
    sin,
    smoothstep,
    split,
    sqrt,
    step,
    truncate,
)
from fxloom._lang.mipmaps import mipmapped
from fxloom._lang.normals import as_normal
from fxloom._lang.reading import buffered, inside, rasterize
from fxloom._lang.scope import bind, depends_on, loop, refusal, shared, variable
from fxloom._lang.site import (
    Colorspace,
    PictureFile,
    always,
    draws_around,
    embedded_picture,
    inspect_pictures,
    natural_size,
    notice,
    picture,
    stored_frames,
    stored_pixels,
    table,
    watch_file,
)
from fxloom._lang.source_pixels import per_source_pixel, unfiltered
from fxloom._lang.space import (
    canvas,
    coverage,
    duration,
    from_image,
    margin,
    pixel,
    pixel_art,
    resolution,
    screen,
    step_rate,
    texel,
    tiling,
    time,
    to_image,
    uv,
    zoom,
)
from fxloom._lang.state import state
from fxloom._lang.typed import convert, dot, lift, mat4, rgba, select, vector
from fxloom._lang.uniform import is_uniform
from fxloom._lang.usercode import glsl_function
from fxloom._lang.usershader import GlslShader, glsl_shader
from fxloom._lang.wrapping import Wrapping, wrapping_of, wraps_like
from fxloom._ports import (
    Bool,
    Color,
    Curve,
    Feedback,
    Field,
    Float,
    Gradient,
    Int,
    Number,
    Ports,
    Vec2,
    Vec3,
    Vec4,
    port,
)
from fxloom._problems import FxloomError, suggest
from fxloom._registry import node

# fmt: off
__all__ = [  # noqa: RUF022  By topic.
    "node", "port", "Ports", "notice", "FxloomError", "suggest", "watch_file", "embedded_picture",
    "Expr", "Value", "Bool", "Int", "Float", "Vec2", "Vec3", "Vec4", "Color", "Number", "Field", "Feedback",
    "Gradient", "Curve", "PictureFile", "Colorspace", "Filter", "Wrap", "Format",
    "lift", "convert", "vector", "rgba", "mat4", "split", "each", "select", "equal",
    "floor", "ceil", "truncate", "fract", "mod", "sign", "minimum", "maximum", "clamp", "step", "smoothstep",
    "mix", "sqrt", "exp", "log", "power", "sin", "cos", "atan2", "nonzero",
    "dot", "cross", "length", "normalize", "ddx", "ddy", "coverage",
    "to_srgb", "from_srgb", "premultiply", "unpremultiply",
    "variable", "bind", "depends_on", "refusal", "loop", "shared", "state",
    "duration", "step_rate", "pointer_state", "button_state", "Button", "Key",
    "uv", "screen", "pixel", "time", "canvas", "resolution", "zoom", "texel", "margin", "pixel_art",
    "tiling", "picture", "natural_size", "inspect_pictures", "stored_pixels", "table",
    "stored_frames", "per_source_pixel", "unfiltered",
    "glsl_function", "glsl_shader", "GlslShader", "draws_around", "estimate_max",
    "Wrapping", "wrapping_of", "wraps_like",
    "buffered", "mipmapped", "rasterize", "to_image", "from_image", "inside",
    "Mesh", "Draw", "raster", "sample", "fetch", "size_of",
    "always", "is_uniform", "as_normal",
    "instance", "interpolate", "iteration", "previous",
]
# fmt: on
