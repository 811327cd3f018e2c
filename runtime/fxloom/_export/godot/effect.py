"""Which form an effect takes in Godot."""

from pathlib import Path

from fxloom._export.engines.sprites import on_sprite, refuse_3d_scene
from fxloom._export.godot import scene, sprite
from fxloom._export.owned import Files
from fxloom._export.recipe import Recipe
from fxloom._problems import Problem


def files(recipe: Recipe, folder: Path) -> tuple[Files, list[Problem]]:
    """A shader can draw only within its sprite, so padding too calls for a scene."""
    recipe = on_sprite(recipe)
    refuse_3d_scene(recipe, "Godot")
    playback = recipe.playback
    needs_scene = (
        len(playback.plan.passes) > 1 or playback.plan.states or playback.controls or any(recipe.padding)
    )
    return scene.files(recipe, folder) if needs_scene else sprite.files(recipe, folder)
