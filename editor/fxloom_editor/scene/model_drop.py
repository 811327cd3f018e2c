"""Putting a model that was dropped into a scene: the graph's own, or a new one that frames and lights it."""

from dataclasses import replace
from typing import Any

from fxloom._document.edits import nodes
from fxloom._document.edits.layout import position
from fxloom._document.edits.slots import Slot, Source, downstream, value_at, with_value
from fxloom._document.library import Library
from fxloom._document.model import Document, Node
from fxloom._registry.structural_names import OUTPUT
from fxloom_editor.scene.preview_scene import Vector

_COLUMN = 220


def staged(document: Document, model: str, focus: Vector, library: Library) -> tuple[Document, str, str]:
    """The document, the model's new object, and the render that draws it.

    In a scene that is there already it stands at `focus`, where it will be seen.
    """
    left, top = position(document, model) or (0, 0)

    def add(name: str, type: str, column: int, down: int, **inputs: Any) -> str:
        nonlocal document
        given = {port: each.wire if isinstance(each, Source) else each for port, each in inputs.items()}
        document, id = nodes.added(document, name, Node(type, given), (left + column * _COLUMN, top + down))
        return id

    if render := _main_render(document):
        spot = [round(part, 2) + 0.0 for part in focus]
        thing = add(f"{model}_object", "object_3d", 1, 0, mesh=Source(model), position=spot)
        slot = Slot(render, "objects", len(value_at(document, Slot(render, "objects"), library)))
        return with_value(document, slot, Source(thing).wire, library), thing, render
    if len(document.nodes) == 1 and document.canvas["size"] == "auto":
        document = replace(document, canvas={**document.canvas, "size": [960, 720]})
    # Wired from the model's own size, so that another file is framed as well.
    radius = Source(model, "radius")
    distance = Source(add("distance", "multiply", 1, -130, a=radius, b=3.4))
    softness = Source(add("softness", "multiply", 1, -30, a=radius, b=0.03))
    camera = add("camera", "orbit_camera", 2, -250, target=Source(model, "center"), distance=distance)
    sun = add("sun", "sun", 2, -100, reach=distance, softness=softness)
    thing = add(f"{model}_object", "object_3d", 2, 70, mesh=Source(model))
    lit = {"camera": Source(camera), "sun": Source(sun), "background": "#3b4352"}
    render = add("scene", "render", 3, -150, objects=[Source(thing).wire], **lit)
    if not document.ids_of(OUTPUT):
        add("image", OUTPUT, 4, -150, value=Source(render))
    return document, thing, render


def _main_render(document: Document) -> str | None:
    """One that reaches the output, if any does."""
    renders = document.ids_of("render")
    return min(renders, key=lambda id: document.default_output not in downstream(document, id), default=None)
