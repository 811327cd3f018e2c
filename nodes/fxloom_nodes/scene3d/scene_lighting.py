"""Gathers the light of a render into the variables that its fields read."""

from collections.abc import Sequence

from fxloom import node as fx
from fxloom.node import Expr
from fxloom_nodes.scene3d.environment import Environment
from fxloom_nodes.scene3d.light_list import list_variables
from fxloom_nodes.scene3d.lights import Ambient, Sun, sun
from fxloom_nodes.scene3d.pieces import Light
from fxloom_nodes.scene3d.shadow_maps import no_map


def default_sun(ambient: Ambient | None) -> Sun:
    """Return the sun of a render that is given none. An environment shows its own, so it gets a dark one."""
    return sun(intensity=fx.lift(0), shadows=False) if isinstance(ambient, Environment) else sun()


def sun_variables(sun: Sun) -> dict[str, Expr]:
    """Return the light of a sun alone, which is all that the source of an environment can read."""
    return {
        **no_map(),
        **list_variables(()),
        "in_render": fx.lift(True),
        "sun_direction": sun.direction,
        "sun_color": sun.color,
        "has_environment": fx.lift(False),
        "sky_color": fx.vector(0, 0, 0),
        "ground_color": fx.vector(0, 0, 0),
    }


def light_variables(sun: Sun, ambient: Ambient, lights: Sequence[Light] = ()) -> dict[str, Expr]:
    of_sun, of_ambient = sun_variables(sun), {"sky_color": ambient.sky, "ground_color": ambient.ground}
    if isinstance(ambient, Environment):
        of_ambient = {name: fx.bind(each, **of_sun) for name, each in ambient.variables.items()}
    return of_sun | of_ambient | list_variables(lights)
