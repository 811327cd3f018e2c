"""A small graph as nested calls, which is how the reference's examples are written."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Art:
    """One of the sample pictures."""

    name: str


@dataclass(frozen=True)
class File:
    """One of the repository's, from its root."""

    path: str


@dataclass(frozen=True)
class Use:
    """One output of a node. An input is a literal, an Art, another Use or a list of those."""

    type: str
    inputs: dict[str, Any]
    output: str = "out"


def use(type: str, output: str = "out", /, **inputs: Any) -> Use:
    return Use(type, {name.removesuffix("_"): value for name, value in inputs.items()}, output)


SCENE, SPRITE, MASK, SLIME = Art("scene"), Art("sprite"), Art("sprite's mask"), Art("pixel art")
