"""The extreme values that nodes may refuse, with the reason that each must give. All others must draw."""

from typing import NamedTuple

EXTREMES = (0, -1, -1_000_000_000, 1_000_000_000)
_HUGE = EXTREMES[3:]


class Refusal(NamedTuple):
    values: tuple[int, ...]
    reason: str
    """A regular expression for the message."""


def _out_of_range(input, low, high, values=EXTREMES):
    return Refusal(values, f"`{input}` is [-,\\d]+; it must be from {low} to {high:,}$")


_TOO_LARGE = Refusal(_HUGE, r"the picture is [,\d]+ pixels (wide|high); the limit is 16,384$")
_TOO_MANY_PARTICLES = Refusal(_HUGE, "more than the limit of 2,097,152 particles$")
_TOO_MANY_TRIANGLES = Refusal(_HUGE, r"a pass draws [,\d]+ triangles; the limit is 20,000,000$")

REFUSALS = {
    # These settings size a mesh that is built while the graph is traced.
    ("blade_3d", "segments"): _out_of_range("segments", 1, 64),
    ("box_3d", "cells"): _out_of_range("cells", 1, 512),
    ("branches_3d", "boughs"): _out_of_range("boughs", 1, 200),
    ("camera_grid", "cells"): _out_of_range("cells", 32, 1024),
    ("camera_grid", "levels"): _out_of_range("levels", 1, 20),
    ("card_3d", "cells"): _out_of_range("cells", 1, 2048),
    ("cylinder_3d", "rings"): _out_of_range("rings", 1, 2048),
    ("cylinder_3d", "segments"): _out_of_range("segments", 3, 2048),
    ("leaf_cards", "count"): _out_of_range("count", 1, 20_000),
    ("plane_3d", "cells"): _out_of_range("cells", 1, 2048),
    ("sphere_3d", "segments"): _out_of_range("segments", 3, 2048),
    **{
        (name, input): _out_of_range(input, 3 if input == "segments" or name == "torus_3d" else 1, 2048)
        for name in ("arc_3d", "cone_3d", "ring_3d", "spiral_3d", "torus_3d")
        for input in ("segments", "rings")
    },
    ("subdivide", "levels"): _out_of_range("levels", 0, 12, EXTREMES[1:]),
    # These lay text out while the graph is traced.
    **{
        (name, "face"): Refusal(EXTREMES[1:], "but the bundled font has one face, 0$")
        for name in ("text", "number_text")
    },
    **{
        (name, "letter_spacing"): _out_of_range("letter_spacing", -1, 100, EXTREMES[2:])
        for name in ("text", "number_text")
    },
    ("text", "line_spacing"): _out_of_range("line_spacing", -100, 100, EXTREMES[2:]),
    ("number_text", "decimals"): _out_of_range("decimals", 0, 6, EXTREMES[1:]),
    ("number_text", "digits"): _out_of_range("digits", 0, 12, EXTREMES[1:]),
    # This one is the length of a loop.
    ("parallax", "steps"): _out_of_range("steps", 1, 256),
    # These size a texture.
    ("extract_palette", "count"): _out_of_range("count", 1, 64),
    ("buffer", "scale"): _TOO_LARGE,
    ("delay", "size"): _TOO_LARGE,
    ("depth_capture", "size"): _TOO_LARGE,
    ("ground_map", "resolution"): _TOO_LARGE,
    **{(f"particles_{n}d", "capacity"): _TOO_MANY_PARTICLES for n in (2, 3)},
    **{(f"sub_emitter_{n}d", "count"): _TOO_MANY_PARTICLES for n in (2, 3)},
    **{(f"trail_{n}d", "segments"): _out_of_range("segments", 1, 256) for n in (2, 3)},
    # These count what is drawn.
    ("grid_2d", "cells"): _TOO_MANY_TRIANGLES,
    ("curve_scatter", "count"): _TOO_MANY_TRIANGLES,
    ("instances_2d", "count"): _TOO_MANY_TRIANGLES,
    ("instances_3d", "count"): _TOO_MANY_TRIANGLES,
    ("polygon_2d", "cells"): _TOO_MANY_TRIANGLES,
    ("repeat", "rounds"): Refusal(_HUGE, "too many rounds; the limit is 4,096$"),
    ("scatter_3d", "count"): _TOO_MANY_TRIANGLES,
    ("tiles_2d", "size"): _TOO_MANY_TRIANGLES,
}
"""By node and input."""


def reason_to_refuse(name, input, value):
    """None if the node must take this value."""
    refusal = REFUSALS.get((name, input))
    return refusal.reason if refusal and value in refusal.values else None
