"""Dyeing: changing one colour of a sprite into another, and its shading with it."""

from itertools import product
from typing import Literal, NamedTuple

from fxloom.node import (
    Color,
    Expr,
    Int,
    Vec3,
    clamp,
    dot,
    equal,
    floor,
    from_srgb,
    hints,
    length,
    lift,
    maximum,
    minimum,
    mix,
    mod,
    node,
    nonzero,
    per_source_pixel,
    port,
    rgba,
    select,
    smoothstep,
    split,
    to_srgb,
    vector,
)
from fxloom_nodes.color.adjust import channel_mixer
from fxloom_nodes.color.spaces import from_hsv, from_oklab, to_hsv, to_oklab

# Each sums to 1, so shading keeps its contrast. They are named for the channel that has the 2.
_WEIGHTS = {"b": (-0.5, -0.5, 2), "g": (-0.5, 2, -0.5), "r": (2, -0.5, -0.5)}
CHOICES = ("auto", *map("".join, product(_WEIGHTS, repeat=3)))
_TIE = 1e-5


class Solution(NamedTuple):
    red: Vec3
    green: Vec3
    blue: Vec3
    constant: Vec3
    weights: Int


def _automatic_weights(source: Expr, target: Expr) -> Expr:
    return color_solve(source, target).weights


_PINNED_WEIGHTS: hints.Dye = hints.Dye("from", "to", "weights", _automatic_weights)


@node("Color", synonyms=("solve", "match color"), hints=[hints.Eyedropper("from"), _PINNED_WEIGHTS])
def color_solve(
    from_: Color = port("#242743"), to: Color = port("#e8ebb1"), weights: Int = port("auto", options=CHOICES)
) -> Solution:
    """The channel mixer settings that send one colour exactly to another.

    Each output channel weighs one input channel by 2 and the others by −0.5. `auto` takes the weights that
    need the smallest constant. That choice can flip as a colour changes, so `weights` can pin it: `bgr` gives
    the 2 to blue for the red output, to green for the green and to red for the blue.
    """
    start, goal = to_srgb(from_), to_srgb(to)
    reached = [dot(row, start) for row in _WEIGHTS.values()]
    rows, constants, number = [], [], lift(1)
    for target, digit in zip(split(goal), (9, 3, 1), strict=True):
        misses = [abs(target - value) for value in reached]
        good_enough = minimum(*misses) + _TIE
        best = select(misses[0] <= good_enough, 0.0, select(misses[1] <= good_enough, 1.0, 2.0))
        choice = select(weights > 0, mod(floor((weights - 0.5) / digit) + 0.5, 3) - 0.5, best)
        rows.append(_pick(choice, [vector(*row) for row in _WEIGHTS.values()]))
        constants.append(target - _pick(choice, reached))
        number += choice * digit
    red, green, blue = rows
    return Solution(red, green, blue, vector(*constants), number)


def _pick(index: Expr, three: list[Expr]) -> Expr:
    return select(index < 0.5, three[0], select(index < 1.5, three[1], three[2]))


@node("Color", synonyms=("recolor", "tint", "colorize"), hints=[hints.Eyedropper("from"), _PINNED_WEIGHTS])
def dye(
    color: Color = port("#242743"),
    from_: Color = port("#242743"),
    to: Color = port("#e8ebb1"),
    method: Literal["mixer", "oklab", "hsv"] = "oklab",
    weights: Int = port("auto", options=CHOICES),
) -> Color:
    """Send `from` to `to`, and the shades around it likewise. Equal colours change nothing.

    `oklab` keeps the new hue in the shadows and fits the shading into the range that is left. `mixer` is a
    channel mixer set by `color_solve`, with its `weights`. `hsv` turns the hue and rescales the rest. A
    picture's own pixels are dyed, and filtered afterwards.
    """
    if method == "mixer":
        solved = color_solve(from_, to, weights)
        dyed = channel_mixer(color, solved.red, solved.green, solved.blue, solved.constant).rgb
    else:
        dyed = (_by_oklab if method == "oklab" else _by_hsv)(color.rgb, from_.rgb, to.rgb)
    return per_source_pixel(rgba(select(equal(from_.rgb, to.rgb), color.rgb, dyed), color.a), color)


def _by_oklab(rgb: Expr, start: Expr, goal: Expr) -> Expr:
    pixel, old, new = to_oklab(rgb), to_oklab(start), to_oklab(goal)
    # Lightness keeps its contrast near the dyed colour and bends to reach black and white, never past them.
    rise = pixel.x - old.x
    had, has = select(rise > 0, 1 - old.x, old.x), maximum(select(rise > 0, 1 - new.x, new.x), 0)
    squeeze = maximum(1 / maximum(has, 1e-4) - 1 / maximum(had, 1e-4), 0)
    lightness = new.x + rise / (1 + squeeze * abs(rise))
    # A shade is as much less colourful than `to` as it was than `from`. A grey `from` has no say in that.
    chroma = length(old.yz)
    share = mix(1, minimum(length(pixel.yz) / maximum(chroma, 1e-4), 1.25), smoothstep(0.02, 0.08, chroma))
    room = clamp(
        minimum(lightness / maximum(new.x, 1e-4), (1.0001 - lightness) / maximum(1.0001 - new.x, 1e-4)) * 1.5
    )
    grey = lightness * lightness * lightness
    tinted = from_oklab(vector(lightness, new.yz * minimum(share, room * 1.25)))
    # Toward grey until it is in gamut, as clipping a channel would turn the hue.
    low, high = minimum(*split(tinted)), maximum(*split(tinted))
    ceiling = maximum(*split(goal), grey, 1)
    keep = minimum(
        select(low < -1e-5, grey / nonzero(grey - low), 1),
        select(high > ceiling + 1e-5, (ceiling - grey) / nonzero(high - grey), 1),
    )
    return mix(grey, tinted, clamp(keep))


def _by_hsv(rgb: Expr, start: Expr, goal: Expr) -> Expr:
    pixel, old, new = (to_hsv(to_srgb(each)) for each in (rgb, start, goal))
    hue = new.x + (mod(pixel.x - old.x + 0.5, 1) - 0.5) * smoothstep(0.02, 0.1, old.y)
    return from_srgb(
        from_hsv(vector(hue, _rescaled(pixel.y, old.y, new.y), _rescaled(pixel.z, old.z, new.z)))
    )


def _rescaled(value: Expr, old: Expr, new: Expr) -> Expr:
    """Two straight pieces, from (0, 0) through (`old`, `new`) to (1, 1)."""
    below = new * (1 - (old - value) / maximum(old, 1e-3))
    return select(value < old, below, new + (value - old) * (1 - new) / maximum(1 - old, 1e-3))
