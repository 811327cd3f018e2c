"""What a host can run and what it supplies, and the names that those supplies have in a Plan."""

from dataclasses import dataclass
from typing import Final, Literal

from fxloom._compile.profile import UNCUT, DeviceProfile
from fxloom._compile.resolve import Runs
from fxloom._ir.expr import Expr, Type, make
from fxloom._ir.opcodes import Op

SOURCE = "source"
"""The image parameter that a host may replace with its own picture."""
DEPTH_PARAMETER = "source_depth"
"""The parameter that a screen's host replaces with the depth of its scene."""
SUPPLIED = "engine "
"""The prefix of the name of each input and image that a `HostSpec` adds to a Plan."""
_MAP_PARTS = ("origin", "right", "down")
SCREEN_OFFSET = make(Op.INPUT, "vec2", (), f"{SUPPLIED}screen offset")
"""The offset from a pixel of the canvas to the same point on the screen, in pixels."""
NEAREST = make(Op.INPUT, "bool", (), f"{SUPPLIED}nearest")
"""Whether the sprite's own sampler gives the nearest pixel, unblended, at the point being shaded."""
WORLD_MAP = tuple(make(Op.INPUT, "vec2", (), f"{SUPPLIED}world {part}") for part in _MAP_PARTS)
"""The world position of the canvas's top left corner, and its change for one canvas pixel right and down.
World positions are in pixels, with y up."""
UNSNAPPED = make(Op.INPUT, "bool", (), f"{SUPPLIED}unsnapped")
"""Always true. A Plan reads it to ask that positions are not snapped to the pixels of a pixel art sprite."""
BEHIND = f"{SUPPLIED}behind"
"""The picture of what the host has drawn so far, sRGB-encoded. Its size is the input `BEHIND + ":size"`."""
BEHIND_MAP = tuple(make(Op.INPUT, "vec2", (), f"{BEHIND} {part}") for part in _MAP_PARTS)
"""As `WORLD_MAP`, for the uv in that picture, from its top left."""
BLENDS_ENCODED = make(Op.INPUT, "bool", (), f"{SUPPLIED}blends encoded")
"""Whether the host blends sRGB-encoded values, and not linear light."""
SCREEN_COLOR = f"{SUPPLIED}screen color"
"""The picture of a camera: sRGB-encoded with straight alpha, and of the size `RESOLUTION`."""
SCREEN_DEPTH = f"{SUPPLIED}screen depth"
"""The texture, of the same size, whose x is the depth in metres along the camera's axis."""
BASE_TEXTURE = f"{SUPPLIED}base_texture"
"""The colour picture of the mesh that a material is drawn on."""
AUTOMATIC: Final = "automatic"
"""The filter of a read that leaves the choice of mip level to the host's sampler."""
SHADER_VALUES: dict[str, Type] = {
    **dict.fromkeys(("eye", "right", "up", "forward", "facing_eye"), "vec3"),
    **dict.fromkeys(("main_eye", "main_right", "main_up", "main_forward"), "vec3"),
    "near": "float",
    "far": "float",
    "half_size": "vec2",
    "pixel_height": "float",
    "perspective": "bool",
    "facing_perspective": "bool",
    "fog_color": "vec3",
    "fog_amount": "float",
    "sun_direction": "vec3",
    "sun_color": "vec3",
    "sun_visibility": "float",
}
"""What an engine knows only while it draws, as each camera and each light has its own.

In a shadow map, the axes and `facing_NAME` are the light's, and `main_NAME` is the camera's that it is for.
"""
SURFACE_FLAGS = (
    "casts_shadow",
    "receives_shadow",
    "reflected",
    "premultiplied",
    "partly_solid",
    "only_shadow",
    "ignores_lamps",
)
"""For an engine's draw number N, the result `N FLAG` is a constant."""


@dataclass(frozen=True)
class SceneSpec:
    """What a host tells a material, an object or a sky about its scene."""

    values: tuple[tuple[str, Type], ...]
    """Each value's name and type. In the Plan it is the input `SUPPLIED + name`."""
    images: tuple[str, ...]
    """The names of images that cover the viewport. In the Plan each is the texture `SUPPLIED + name`."""
    subject: Literal["material", "object", "sky"] = "material"


@dataclass(frozen=True)
class HostSpec:
    runs: Runs
    profile: DeviceProfile = UNCUT
    scales: bool = False
    """Whether it may draw at another resolution than the canvas's size."""
    padding: Literal["none", "largest", "measured"] = "none"
    """It draws no padding, the largest that any picture needs, or what it measures for each picture."""
    grows: int = 0
    """The most padding by which one draw can grow its sprite's quad. If any, small filters are merged."""
    replaces_source: bool = False
    """Whether its own picture always replaces `SOURCE`. Samples made for the original are then left out."""
    shows_samples: bool = False
    """Whether it shows the samples until a picture is replaced, and so needs a second Plan without them."""
    shows_animation: bool = False
    """Whether it shows the present value of each animated parameter, which is then a result of the Plan."""
    cell_is_canvas: bool = False
    """Whether `SOURCE` is a cell of an 8-bit sRGB sprite sheet, whose size is the canvas's."""
    screen_offset: bool = False
    """Whether it supplies `SCREEN_OFFSET`, so that dither patterns stay fixed to the screen."""
    world_map: bool = False
    """Whether it supplies `WORLD_MAP`. Otherwise the canvas's centre is the world's origin."""
    behind: bool = False
    """Whether it supplies `BEHIND` and `BEHIND_MAP`. Otherwise the graph's stand-in shows."""
    blends_encoded: bool = False
    """Whether it supplies `BLENDS_ENCODED`, so that added light can be corrected for it."""
    game_objects: bool = False
    """Whether it supplies the tables of `_ir/game_objects.py`, and places the graph's own objects."""
    light_map: bool = False
    """Whether it can draw a material's `LightMap`, in a scene of its own."""
    linear_result: bool = False
    """Whether the result is the field's own numbers in 16-bit floats, and not an 8-bit picture."""
    scales_sprite: bool = False
    """Whether it runs the shader for each screen pixel, at any scale of the sprite.

    It supplies `NEAREST` and `UNSNAPPED`.
    """
    mipmaps: bool = False
    """Whether it makes mipmaps for pictures. They replace the graph's, so a picture stays replaceable."""
    screen: bool = False
    """Whether it supplies `SCREEN_COLOR` in the place of `SOURCE`, and `SCREEN_DEPTH`."""
    scene: SceneSpec | None = None
    """What it supplies to a material. It is None for a flat effect."""


def supplied(name: str, type: Type) -> Expr:
    """Return the input for one of the values of a `SceneSpec`."""
    return make(Op.INPUT, type, (), SUPPLIED + name)
