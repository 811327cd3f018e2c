"""Puts a render's point and spot lights in a small texture, and loops over it in a shader.

A surface's shader is then the same for one light as for hundreds. The texture has a column for each light
that is on, so a light of no intensity costs nothing. The falloff and the cone are those of glTF's
KHR_lights_punctual.
"""

from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import NamedTuple

from fxloom import node as fx
from fxloom.node import Draw, Expr, FxloomError, clamp, dot, select, variable, vector
from fxloom_nodes.common.plane import direction
from fxloom_nodes.scene3d.pieces import Light
from fxloom_nodes.scene3d.surface import POSITION

MAX_LIGHTS = 256
NO_LIGHTS = {"has_lights": fx.lift(False)}
"""The bindings that empty the list."""

_LIGHTS_PER_DRAW = 32
"""Their values fit in the 224 uniform vectors that WebGL2 promises."""
_NEAREST = 0.01
"""A light is no brighter than at this distance, in metres."""
_PLACE, _COLOR, _CONE, _COUNT = range(4)
"""The texture's rows."""
_SIZE = vector(MAX_LIGHTS, _COUNT + 1)

_HAS_LIGHTS = variable("has_lights", "bool", False)
_HAS_CONES = variable("has_spot_lights", "bool", False)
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
        "light_table": _table(lights),
    }


def _table(lights: Sequence[Light]) -> Expr:
    column, row = fx.split(fx.floor(fx.to_image(fx.uv()) * _SIZE))
    are_on = [select((dot(light.color, 1) > 0) & (light.range > 0), 1.0, 0.0) for light in lights]
    *columns, count = accumulate(are_on, initial=fx.lift(0))
    draws = [Draw(count)]
    for start in range(0, len(lights), _LIGHTS_PER_DRAW):
        end = min(start + _LIGHTS_PER_DRAW, len(lights))
        rows = _rows(lights[start])
        # A light that is off has the column of the next one, which replaces it.
        for index in range(start + 1, end):
            pairs = zip(_rows(lights[index]), rows, strict=True)
            rows = [select(column >= columns[index], new, old) for new, old in pairs]
        pixel = select(row < _COLOR, rows[_PLACE], select(row < _CONE, rows[_COLOR], rows[_CONE]))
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


def _incident(index: Expr) -> IncidentLight:
    place, cone = _read(index, _PLACE), _read(index, _CONE)
    to_light = place.xyz - POSITION
    squared = dot(to_light, to_light)
    towards = to_light / fx.sqrt(fx.maximum(squared, 1e-12))
    of_range = fx.minimum(squared * place.w, 1)
    falloff = (1 - of_range * of_range) / fx.maximum(squared, _NEAREST**2)
    beam = select(_HAS_CONES, clamp(cone.w - dot(cone.xyz, towards)), 1)
    return IncidentLight(towards, _read(index, _COLOR).rgb * (falloff * beam * beam), fx.lift(1))


def sum_over_lights(reflected: Callable[[IncidentLight], Expr]) -> Expr:
    """Add up the RGB that a surface reflects of each point and spot light. With none, it is a constant 0."""
    # The count comes from the texture, because a constant one would unroll the loop.
    count = clamp(_read(0, _COUNT).x, 0, MAX_LIGHTS)
    (total,) = fx.loop(count, [(0, 0, 0)], lambda index, total: [total + reflected(_incident(index))])
    return select(_HAS_LIGHTS, total, 0)
