"""The public node API: all that a node, fxloom's own or a plug-in's, is written with."""

from fxloom._base.errors import FxloomError, suggest
from fxloom._glsl.user_function import glsl_function
from fxloom._glsl.user_shader import GlslShader, glsl_shader
from fxloom._ir.area_reads import area_filtered
from fxloom._ir.color import from_srgb, mix, premultiply, to_srgb, unpremultiply
from fxloom._ir.controls import Button, Key, button_state, pointer_state
from fxloom._ir.draw import (
    Attachment,
    Draw,
    Framebuffer,
    fetch,
    instance,
    interpolate,
    iteration,
    previous,
    raster,
    render_pass,
    sample,
    size_of,
)
from fxloom._ir.easing import EasingDirection, EasingShape, eased
from fxloom._ir.estimates import estimate_max
from fxloom._ir.expr import Expr, Value
from fxloom._ir.game_objects import (
    GameObject,
    GameObjects,
    GameProperty,
    GameRow,
    GameTable,
    GameType,
    game_objects,
    in_game,
)
from fxloom._ir.light_map import from_light_map
from fxloom._ir.math import (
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
from fxloom._ir.mesh import Mesh
from fxloom._ir.mipmaps import at_mip_level, mipmapped
from fxloom._ir.normals import as_normal
from fxloom._ir.payloads import Filter, Format, RasterFormat, Wrap
from fxloom._ir.pictures import picture
from fxloom._ir.reading import averaged_if_shrunk, buffered, inside, is_unwarped, rasterize
from fxloom._ir.scope import bind, depends_on, loop, refusal, shared, variable
from fxloom._ir.source_pixels import per_source_pixel, unfiltered
from fxloom._ir.space import (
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
from fxloom._ir.state import state, state_images
from fxloom._ir.surroundings import backdrop, emitting, world_point, world_scale
from fxloom._ir.trace_context import (
    Colorspace,
    PictureFile,
    adds_light,
    always,
    draws_around,
    embedded_picture,
    inspect_pictures,
    natural_size,
    node_id,
    notice,
    small_filter,
    stored_frames,
    stored_pixels,
    table,
    watch_file,
)
from fxloom._ir.typed import columns, convert, dot, lift, mat4, rgba, select, vector
from fxloom._ir.uniform import is_uniform
from fxloom._ir.wrapping import Wrapping, wrapping_of, wraps_like
from fxloom._registry import hints
from fxloom._registry.assets import AssetFiles, load_asset
from fxloom._registry.node_types import node
from fxloom._registry.ports import (
    Bool,
    Color,
    Curve,
    Feedback,
    Field,
    Float,
    Gradient,
    Int,
    Mat4,
    Number,
    Ports,
    Vec2,
    Vec3,
    Vec4,
    port,
)

# fmt: off
__all__ = [  # noqa: RUF022  By topic.
    "node", "port", "Ports", "hints", "notice", "FxloomError", "suggest",
    "load_asset", "AssetFiles", "watch_file", "embedded_picture",
    "Expr", "Value", "Bool", "Int", "Float", "Vec2", "Vec3", "Vec4", "Color", "Number", "Field", "Feedback",
    "Mat4", "Gradient", "Curve", "PictureFile", "Colorspace", "Filter", "Wrap", "Format", "RasterFormat",
    "lift", "convert", "vector", "rgba", "mat4", "columns", "split", "each", "select", "equal",
    "floor", "ceil", "truncate", "fract", "mod", "sign", "minimum", "maximum", "clamp", "step", "smoothstep",
    "eased", "EasingShape", "EasingDirection",
    "mix", "sqrt", "exp", "log", "power", "sin", "cos", "atan2", "nonzero",
    "dot", "cross", "length", "normalize", "ddx", "ddy", "coverage",
    "to_srgb", "from_srgb", "premultiply", "unpremultiply",
    "variable", "bind", "depends_on", "refusal", "loop", "shared", "state", "state_images",
    "duration", "step_rate", "pointer_state", "button_state", "Button", "Key",
    "uv", "screen", "pixel", "time", "canvas", "resolution", "zoom", "texel", "margin", "pixel_art",
    "tiling", "picture", "natural_size", "inspect_pictures", "stored_pixels", "table",
    "stored_frames", "per_source_pixel", "unfiltered",
    "glsl_function", "glsl_shader", "GlslShader", "draws_around", "estimate_max",
    "Wrapping", "wrapping_of", "wraps_like",
    "buffered", "mipmapped", "at_mip_level", "rasterize", "to_image", "from_image", "inside",
    "area_filtered", "averaged_if_shrunk",
    "Mesh", "Draw", "raster", "sample", "fetch", "size_of", "render_pass", "Attachment", "Framebuffer",
    "always", "is_uniform", "as_normal", "adds_light", "world_point", "world_scale",
    "emitting", "backdrop", "small_filter", "is_unwarped",
    "instance", "interpolate", "iteration", "previous",
    "in_game", "game_objects", "GameTable", "GameType", "GameProperty", "GameObject", "GameObjects",
    "GameRow", "from_light_map", "node_id",
]
# fmt: on
