"""Nodes that pass their inputs on, until a game supplies its own values to an exported object."""

from typing import NamedTuple

from fxloom import node as fx
from fxloom.node import Bool, Expr, Float, Vec2, Vec3, hints, node, port
from fxloom_nodes.scene3d.surface import POSITION
from fxloom_nodes.scene3d.transforms import rotation_of


class PlayerOutputs(NamedTuple):
    out: Vec3
    heading: Float
    grounded: Bool
    footfalls: Float


class Ground(NamedTuple):
    out: Float
    covered: Float


class TransformOutputs(NamedTuple):
    out: Vec3
    direction: Vec3
    rotation: Vec3


def _transform_of(game: hints.Game, **_: Expr) -> TransformOutputs:
    position, x, y, z = game.transform
    return TransformOutputs(position, -z, rotation_of(x, y, z))


@node(
    "Scene",
    synonyms=("world space simulation", "attach to node", "follow transform", "projectile", "engine node"),
    hints=[
        hints.GameInput(_transform_of, ("position", "direction", "rotation")),
        hints.Gizmo(None, scale=None),
    ],
)
def game_transform(
    position: Vec3 = port((0, 0, 0), -10, 10, uniform=True),
    direction: Vec3 = port((0, 0, -1), -1, 1, uniform=True),
    rotation: Vec3 = port((0, 0, 0), -180, 180, uniform=True),
) -> TransformOutputs:
    """Passes on the place of something that moves. With `--object`, it gives that of the effect's own node.

    The graph's world is then the game's, so particles and trails stay behind when the game moves the node.
    Wire this to all that rides on the node: emitters, trails, lights and meshes. In a game, `direction` is
    the node's forward axis, which is −z before `rotation` turns it.
    """
    return TransformOutputs(position, direction, rotation)


@node("Particles", synonyms=("stop effect", "is playing", "engine stop"))
def game_emitting(emitting: Bool = port(True, uniform=True)) -> Bool:
    """Passes `emitting` on. In an object exported with `--object`, it turns false when the game stops it.

    Emitters stop and lights fade without it. Use it to put out anything else, such as a flame's mesh.
    """
    return emitting & fx.emitting()


def _player_of(game: hints.Game, stride: Expr, **_: Expr) -> PlayerOutputs:
    player = game.player
    return PlayerOutputs(
        player.position, player.heading, player.grounded, player.distance / fx.maximum(stride, 0.01)
    )


@node(
    "Character",
    synonyms=("engine player", "host player", "follow player"),
    hints=[hints.GameInput(_player_of, ("position", "heading", "grounded", "footfalls"))],
)
def game_player(
    position: Vec3 = port((0, 0, 0), -10, 10),
    heading: Float = port(0, -180, 180),
    grounded: Bool = port(True),
    footfalls: Float = port(0, 0, 100),
    stride: Float = port(0.45, 0.1, 2),
) -> PlayerOutputs:
    """Passes a character's motion on. In an object exported with `--object`, it gives the game's player.

    There, `heading` is the way in which the player last moved, and `footfalls` grows by 1 with every `stride`
    metres. While the game names no player, it is 100 m below the object, and not grounded.
    """
    return PlayerOutputs(position, heading, grounded, footfalls)


def _ground_of(game: hints.Game, height: Expr, above: Expr, center: Expr, size: Expr) -> Ground:
    ground = game.ground(POSITION.xz, center, size)
    return Ground(
        fx.select(ground.given, ground.height + above, height), fx.select(ground.given, ground.covered, 1)
    )


@node("Geometry", synonyms=("engine terrain", "host ground", "drape"), hints=[hints.GameInput(_ground_of)])
def game_ground(
    height: Float = port(0, -10, 10),
    above: Float = port(0, 0, 1),
    center: Vec2 = port((0, 0), -50, 50, uniform=True),
    size: Vec2 = port((64, 64), 1, 200, uniform=True),
) -> Ground:
    """Passes a ground's `height` on. In an object exported with `--object`, it gives the game's ground.

    That is measured over the rectangle of `center` and `size`, and raised by `above`. `covered` is 0 where
    the game has no ground, and otherwise 1. While the game names no ground, `height` is used.
    """
    return Ground(height, fx.lift(1))


def _underside_of(game: hints.Game, position: Expr, **_: Expr) -> Expr:
    return game.underside(position.xz)


@node(
    "Geometry",
    synonyms=("engine contact", "host depth capture", "touch"),
    hints=[hints.GameInput(_underside_of, ("height",))],
)
def game_underside(height: Float = port(100, -10, 10), position: Vec3 = port(POSITION)) -> Float:
    """Passes on the `height` of the lowest surface over a point, such as a `depth_capture` from below gives.

    In an object exported with `--object`, it gives that of the game's player and of the other things that the
    game lists, over `position`. Where there are none, it is far overhead.
    """
    return height
