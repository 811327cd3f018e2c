"""Where values come from: pictures, places and the clock."""

from fxloom.node import Colorspace, Field, Filter, Float, PictureFile, Vec2, Wrap, node, picture, time, uv


@node("Input", synonyms=("image", "picture", "sprite", "file"))
def texture(
    file: PictureFile | None, colorspace: Colorspace = "auto", filter: Filter = "linear", wrap: Wrap = "clamp"
) -> Field:
    """A picture file, stretched over the canvas.

    `auto` takes integer files as sRGB and float files as linear, and applies a colour profile. `data` gives
    the stored values as a vec4, for masks and normal maps. With no file it is transparent.
    """
    return picture(file, colorspace, filter, wrap)


@node("Input", name="uv", synonyms=("texcoord", "coordinates"))
def uv_node() -> Vec2:
    """The place being shaded: (0, 0) at the top left and (1, 1) at the bottom right."""
    return uv()


@node("Input", name="time", synonyms=("clock", "seconds"))
def time_node() -> Float:
    """The time in seconds."""
    return time()
