"""A small picture that stands for a graph: on the start page, in the gallery's site and in a notebook."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from fxloom._document.model import Document, has_scene
from fxloom._render.renderer import Renderer

MOMENT = 1 / 3
"""How far through the duration it is taken. Many effects begin with nothing to see."""

_SIDE, _SCENE_SIDE = 1024, 640


def cover(document: Document) -> NDArray[Any]:
    prepared = Renderer().prepare(document)
    side = _SCENE_SIDE if has_scene(document) else _SIDE
    request = prepared.request(prepared.output(), scale=prepared.scale_within(side))
    return np.ascontiguousarray(request.draw(MOMENT * prepared.timeline.duration)[0])
