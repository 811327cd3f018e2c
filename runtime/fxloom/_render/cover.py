"""A small picture that stands for a graph: on the start page, in the gallery's site and in a notebook."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from fxloom._document.model import Document
from fxloom._render.renderer import Renderer

MOMENT = 1 / 3
"""How far through the duration it is taken. Many effects begin with nothing to see."""

_SIDE, _SCENE_SIDE = 1024, 640


def cover(document: Document) -> NDArray[Any]:
    stage = Renderer().stage(document)
    side = _SCENE_SIDE if document.ids_of("render") else _SIDE
    shot = stage.shot(stage.output(), scale=stage.scale_within(side))
    return np.ascontiguousarray(shot.draw(MOMENT * stage.timeline.duration)[0])
