"""Chooses between a shader and a scene for an effect in Godot."""

from dataclasses import replace
from pathlib import Path

from fxloom._base.errors import Problem
from fxloom._compile.plan import names_in
from fxloom._export.engines.sprites import on_sprite, refuse_3d_scene
from fxloom._export.export_input import ExportInput
from fxloom._export.godot import scene, sprite
from fxloom._export.owned import Files
from fxloom._ir.controls import CONTROLS


def files(export_input: ExportInput, folder: Path) -> tuple[Files, list[Problem]]:
    """Return the effect's files. A shader can draw only within its sprite, so padding needs a scene."""
    export_input = on_sprite(export_input)
    plan = export_input.plan
    refuse_3d_scene(plan, "Godot")
    reads_controls = not names_in(plan.roots).isdisjoint(CONTROLS)
    needs_scene = len(plan.passes) > 1 or plan.states or reads_controls or any(export_input.padding)
    if not needs_scene:
        return sprite.files(export_input, folder)
    padding = export_input.padding_for_any_picture
    if padding != export_input.padding:
        export_input = replace(export_input, compile_key=replace(export_input.compile_key, padding=padding))
    return scene.files(export_input, folder)
