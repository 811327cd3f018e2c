"""Turns a picture file into a field."""

from fxloom._ir.expr import Expr
from fxloom._ir.mipmaps import minifiable
from fxloom._ir.payloads import Filter, Wrap
from fxloom._ir.reading import clear_in_padding, read
from fxloom._ir.source_pixels import picture_read
from fxloom._ir.space import uv
from fxloom._ir.trace_context import Colorspace, PictureFile, current
from fxloom._ir.typed import convert


def picture(
    file: PictureFile | None, colorspace: Colorspace = "auto", filter: Filter = "linear", wrap: Wrap = "clamp"
) -> Expr:
    """A picture stretched over the canvas: a colour, or for `data` a vec4. With no file it is transparent."""
    if file is None:
        return convert((0, 0, 0, 0), "vec4" if colorspace == "data" else "color")
    image, srgb = current.get().open_picture(file, colorspace)
    if colorspace == "data":
        value = read(image, uv(), "vec4", "plain", filter, wrap)
    else:
        value = read(image, uv(), "color", "srgb" if srgb else "linear", filter, wrap)
    if wrap == "clamp":
        value = clear_in_padding(value)
    return picture_read(minifiable(value, image, wrap) if filter == "linear" else value, image, filter)
