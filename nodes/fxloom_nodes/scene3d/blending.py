"""The colour that a piece writes into a render, for each way of blending, with the fog applied."""

from fxloom import node as fx
from fxloom.node import Expr, clamp, vector
from fxloom_nodes.scene3d.lights import Fog
from fxloom_nodes.scene3d.pieces import ObjectPiece

BRIGHTEST = 60_000
"""Colours are clamped to this, which is just under the largest 16-bit float."""


def _fogged(rgb: Expr, fog: Fog | None, hidden: Expr) -> Expr:
    """`hidden` is the colour that the surface has when the fog hides all of it."""
    return clamp(fx.mix(rgb, hidden, fog.amount) if fog else rgb, 0, BRIGHTEST)


def solid_color(piece: ObjectPiece, fog: Fog | None) -> Expr:
    return _fogged(piece.color.rgb, fog, fog.color.rgb if fog else piece.color.rgb)


def blended_color(piece: ObjectPiece, fog: Fog | None, fade: Expr) -> Expr:
    """Return the four numbers for the draw's blend function. `fade` weakens the piece's whole effect."""
    rgb, alpha = piece.color.rgb, clamp(piece.alpha) * fade
    if piece.blending == "add":
        return vector(_fogged(rgb, fog, vector(0, 0, 0)) * alpha, 0)
    if piece.blending == "multiply":
        return vector(fx.mix(1, _fogged(rgb, fog, vector(1, 1, 1)), alpha), 1)
    if piece.blending == "premultiplied":
        covering = fog.color.rgb * alpha if fog else rgb
        return vector(_fogged(rgb * (clamp(piece.given_alpha) * fade), fog, covering), alpha)
    return vector(solid_color(piece, fog), 1) * alpha


def with_alpha_for_light(pixel: Expr) -> Expr:
    """Raise a premultiplied pixel's alpha just enough to show the light that was added to it.

    Over black the result is then exact, and over anything else it has no dark rim.
    """
    fx.adds_light()
    return vector(pixel.rgb, fx.maximum(pixel.a, clamp(fx.maximum(*fx.split(pixel.rgb)))))
