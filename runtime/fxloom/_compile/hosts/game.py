"""What a game supplies to an exported object: its node's place, its player, its ground and what touches it.

Nodes with a `GameInput` hint read these through a `Game`. All are in the graph's world.
"""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from itertools import pairwise

from fxloom._compile.flat_graph import FlatGraph, FlatNode
from fxloom._compile.hosts.spec import supplied
from fxloom._compile.hosts.world_spec import GROUND, PATH_LENGTH, UNDERSIDE, UNDERSIDE_RANGE
from fxloom._compile.legalize.sampling import filtered_in_shader
from fxloom._ir.draw import fetch, size_of
from fxloom._ir.expr import Expr, make
from fxloom._ir.math import clamp, maximum, minimum
from fxloom._ir.opcodes import Op
from fxloom._ir.space import time
from fxloom._ir.surroundings import emitting
from fxloom._ir.typed import dot, select, vector
from fxloom._ir.walk import postorder
from fxloom._registry.hints import GameGround, GameInput, GamePlayer, GameTransform

_OVERHEAD = 1e6


def _node_position() -> Expr:
    """Interpolate between the last frames, so that steps follow an even path at any frame rate."""
    path = [supplied(f"node_path_{index}", "vec4") for index in range(PATH_LENGTH)]
    position = path[0].xyz
    for later, earlier in pairwise(path):
        share = clamp((later.w - time()) / maximum(later.w - earlier.w, 1e-9))
        position += (earlier.xyz - later.xyz) * share
    return position


class _Game:
    """The `Game` of one node."""

    player = GamePlayer(
        supplied("player_position", "vec3"),
        supplied("player_heading", "float"),
        supplied("player_grounded", "bool"),
        supplied("player_distance", "float"),
    )
    transform = GameTransform(_node_position(), *(supplied(f"node_{axis}", "vec3") for axis in "xyz"))

    def __init__(self, id: str, areas: dict[str, Expr]) -> None:
        self._id, self._areas = id, areas

    def moves(self, value: Expr) -> bool:
        return not set(self.transform).isdisjoint(postorder([value]))

    def ground(self, spot: Expr, center: Expr, size: Expr) -> GameGround:
        self._areas[self._id] = vector(center - abs(size) / 2, center + abs(size) / 2)
        place, pixel = _read(GROUND, spot)
        height = select(pixel.y > 0, pixel.x / maximum(pixel.y, 1e-6), place.w)
        return GameGround(height, select(pixel.y > 0.5, 1.0, 0.0), place.z > 0)

    def underside(self, spot: Expr) -> Expr:
        place, pixel = _read(UNDERSIDE, spot, "nearest")
        share = dot(pixel.xyz, 1) / 3
        return select((place.z > 0) & (share < 0.99), place.w + (share - 0.5) * UNDERSIDE_RANGE, _OVERHEAD)


def _read(name: str, spot: Expr, filter: str = "linear") -> tuple[Expr, Expr]:
    """Return a map's place, and its pixel at an (x, z). Not every device can filter 32-bit floats."""
    image = make(Op.PICTURE, "image", (make(Op.INPUT, "vec2", (), f"{name}:size"),), name)
    place = make(Op.INPUT, "vec4", (), f"{name}_place")

    def at(cell: Expr) -> Expr:
        return fetch(image, clamp(cell, 0, size_of(image) - 1) + 0.5)

    return place, filtered_in_shader(at, (spot - place.xy) / maximum(place.z, 1e-6), filter)


def with_game_inputs(graph: FlatGraph) -> tuple[FlatGraph, Mapping[str, Expr]]:
    """Return the graph as a game runs it, and a mapping that tracing fills with each node's ground area."""
    areas: dict[str, Expr] = {}

    def in_game(id: str, node: FlatNode) -> FlatNode:
        if not (node.type and (hint := node.type.hint(GameInput))):
            return node
        inputs = {name: each for name, each in node.inputs.items() if name not in hint.replaces}
        function = partial(hint.function, _Game(id, areas))
        return replace(node, type=replace(node.type, function=function), inputs=inputs)

    return {id: in_game(id, node) for id, node in graph.items()}, areas


def stopped_by_game(expr: Expr, _: list[Expr]) -> Expr | None:
    """A rule after which the game says whether emitters emit."""
    return supplied("emitting", "bool") if expr is emitting() else None


def enclosing(areas: list[Expr]) -> Expr:
    """Return the rectangle around some others. Each is its least x and z, and then its greatest."""
    return vector(minimum(*(each.xy for each in areas), 1e30), maximum(*(each.zw for each in areas), -1e30))
