"""Each piece of work, with who takes part and what fxloom aims for."""

from collections.abc import Mapping
from typing import NamedTuple

from contest import BLENDER, BY_NODE, FUSED, FXLOOM, NUMPY, OPENCV, PYRAMID, ROUGH
from whole_process import SCRIPT


class Work(NamedTuple):
    title: str
    kind: str
    contenders: tuple[str, ...]
    targets: Mapping[str, float]
    """The least that a contender's time should be, over fxloom's."""
    sigma: float = 0


def _bloom(sigma: int) -> Work:
    contenders = FXLOOM, FUSED, ROUGH, BY_NODE, NUMPY, OPENCV, PYRAMID, BLENDER
    return Work(f"Bloom, sigma {sigma}", "bloom", contenders, {FUSED: 1 / 1.1, OPENCV: 2, BLENDER: 5}, sigma)


WORKS = {
    "grade": Work(
        "12-step colour grade",
        "grade",
        (FXLOOM, FUSED, ROUGH, BY_NODE, NUMPY, OPENCV, BLENDER),
        {FUSED: 1 / 1.05, BY_NODE: 3, OPENCV: 1.5, BLENDER: 5},
    ),
    "clouds": Work(
        "Warped FBM clouds",
        "clouds",
        (FXLOOM, FUSED, BY_NODE, NUMPY, BLENDER),
        {FUSED: 1 / 1.05, NUMPY: 10, BLENDER: 30},
    ),
    "bloom16": _bloom(16),
    "bloom64": _bloom(64),
    "reaction": Work(
        "A step of reaction-diffusion",
        "reaction",
        (FXLOOM, FUSED, BY_NODE, NUMPY, OPENCV),
        {FUSED: 1 / 1.1, BY_NODE: 2.5},
    ),
    "recolor": Work("Recolor, whole process", "recolor", (), {SCRIPT: 1 / 0.8}),
}
