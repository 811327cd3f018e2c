"""Puts a render's point and spot lights in a small texture, and loops over it in a shader.

A surface's shader is then the same for one light as for hundreds. The texture has a column for each light
that is on, so a light of no intensity costs nothing. Lights with shadows come first, and have a loop of their
own. The falloff and the cone are those of glTF's KHR_lights_punctual.
"""

from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import NamedTuple

from fxloom import node as fx
from fxloom.node import Draw, Expr, FxloomError, clamp, dot, select, variable, vector
from fxloom_nodes.common.plane import direction
from fxloom_nodes.scene3d.light_shadows import (
    MAX_SHADOWED_LIGHTS,
    RECEIVES,
    shadow_casting,
    shadow_rows,
    visibility,
)
from fxloom_nodes.scene3d.pieces import Light
from fxloom_nodes.scene3d.surface import POSITION

MAX_LIGHTS = 256
NO_LIGHTS = {"has_lights": fx.lift(False)}
"""The bindings that empty the list."""

_LIGHTS_PER_DRAW = 32
"""Their values fit in the 224 uniform vectors that WebGL2 promises."""
_NEAREST = 0.01
"""A light is no brighter than at this distance, in metres."""
_PLACE, _COLOR, _CONE, *_SHADOW, _COUNT = range(8)
"""The texture's rows. The last has the number of lights, and the number of those with shadows."""
_SIZE = vector(MAX_LIGHTS, _COUNT + 1)

_HAS_LIGHTS = variable("has_lights", "bool", False)
_HAS_CONES = variable("has_spot_lights", "bool", False)
_HAS_SHADOWS = variable(RECEIVES, "bool", False)
_TABLE = variable("light_table", "image")


class IncidentLight(NamedTuple):
    """One light, as it arrives at a point."""

    direction: Expr
    """The unit vector towards the light."""
    color: Expr
    shadow: Expr
    """The fraction of it that is not blocked."""


def list_variables(lights: Sequence[Light]) -> dict[str, Expr]:
    """Return the variables that `sum_over_lights` reads."""
    if len(lights) > MAX_LIGHTS:
        raise FxloomError(f"this render has {len(lights):,} point and spot lights; the limit is {MAX_LIGHTS}")
    return {
        "has_lights": fx.lift(bool(lights)),
        "has_spot_lights": fx.lift(any(light.direction is not None for light in lights)),
        RECEIVES: fx.lift(False),
        "light_table": _table(lights),
    }


def _table(lights: Sequence[Light]) -> Expr:
    casting = shadow_casting(lights)
    ordered = [*casting, *(light for light in lights if light.shadow_size is None)]
    pixels = list(map(_rows, ordered))
    for own, more in zip(pixels, shadow_rows(casting), strict=False):
        own += more
    columns = list(accumulate((select(light.is_on, 1.0, 0.0) for light in ordered), initial=fx.lift(0)))
    column, row = fx.split(fx.floor(fx.to_image(fx.uv()) * _SIZE))
    draws = [Draw(vector(columns[-1], columns[len(casting)], 0, 0))]
    for start in range(0, len(ordered), _LIGHTS_PER_DRAW):
        pixel = vector(0, 0, 0, 0)
        # A light that is off has the column of the next one, which replaces it.
        for index in range(start, min(start + _LIGHTS_PER_DRAW, len(ordered))):
            for own_row, value in enumerate(pixels[index]):
                pixel = select((column >= columns[index]) & fx.equal(row, own_row), value, pixel)
        draws.append(Draw(pixel, keep=(column >= columns[start]) & (row < _COUNT)))
    return fx.raster(*draws, size=_SIZE)


def _rows(light: Light) -> list[Expr]:
    """Return a light's pixels. The cone is linear in the cosine from its axis, and constant for a point."""
    axis, offset = vector(0, 0, 0), fx.lift(1)
    if light.direction is not None:
        inner, outer = direction(light.inner_angle).x, direction(light.outer_angle).x
        scale = 1 / fx.maximum(inner - outer, 1e-3)
        axis, offset = light.direction * scale, -outer * scale
    reach = fx.maximum(light.range, 1e-6)
    return [vector(light.position, 1 / (reach * reach)), vector(light.color, 0), vector(axis, offset)]


def _read(column: Expr | int, row: int) -> Expr:
    return fx.fetch(_TABLE, vector(column + 0.5, row + 0.5))


def _incident(index: Expr, shadows: bool) -> IncidentLight:
    place, cone = _read(index, _PLACE), _read(index, _CONE)
    to_light = place.xyz - POSITION
    squared = dot(to_light, to_light)
    towards = to_light / fx.sqrt(fx.maximum(squared, 1e-12))
    of_range = fx.minimum(squared * place.w, 1)
    falloff = (1 - of_range * of_range) / fx.maximum(squared, _NEAREST**2)
    beam = select(_HAS_CONES, clamp(cone.w - dot(cone.xyz, towards)), 1)
    shadow = visibility([_read(index, row) for row in _SHADOW], -to_light, towards) if shadows else fx.lift(1)
    return IncidentLight(towards, _read(index, _COLOR).rgb * (falloff * beam * beam), shadow)


def takes_lights(field: Expr) -> bool:
    """Whether point and spot lights change a field."""
    return fx.depends_on(field, "has_lights")


def sum_over_lights(reflected: Callable[[IncidentLight], Expr]) -> Expr:
    """Add up the RGB that a surface reflects of each point and spot light. With none, it is a constant 0."""

    def summed(first: Expr | int, end: Expr, shadows: bool) -> Expr:
        def add_light(index: Expr, total: Expr) -> list[Expr]:
            return [total + reflected(_incident(first + index, shadows))]

        count = clamp(end - first, 0, MAX_SHADOWED_LIGHTS if shadows else MAX_LIGHTS)
        return fx.loop(count, [(0, 0, 0)], add_light)[0]

    # The counts come from the texture, because constant ones would unroll the loops.
    counts = _read(0, _COUNT)
    casting = select(_HAS_SHADOWS, counts.y, 0)
    total = select(_HAS_SHADOWS, summed(0, casting, True), 0) + summed(casting, counts.x, False)
    return select(_HAS_LIGHTS, total, 0)
