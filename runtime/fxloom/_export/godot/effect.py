"""Which form an effect takes in Godot."""

from dataclasses import replace
from pathlib import Path

from fxloom._base.errors import Problem
from fxloom._export.engines.sprites import on_sprite, refuse_3d_scene
from fxloom._export.export_input import Recipe
from fxloom._export.godot import scene, sprite
from fxloom._export.owned import Files


def files(recipe: Recipe, folder: Path) -> tuple[Files, list[Problem]]:
    """A shader can draw only within its sprite, so padding too calls for a scene."""
    recipe = on_sprite(recipe)
    refuse_3d_scene(recipe, "Godot")
    playback = recipe.playback
    needs_scene = (
        len(playback.plan.passes) > 1 or playback.plan.states or playback.controls or any(recipe.padding)
    )
    if not needs_scene:
        return sprite.files(recipe, folder)
    padding = recipe.padding_for_any_picture
    if padding != recipe.padding:
        recipe = replace(recipe, goal=replace(recipe.goal, padding=padding))
    return scene.files(recipe, folder)
