"""Drawing a node's example, and saying in words what was drawn."""

import json
from functools import cache
from typing import Any

import numpy as np
from drawing import ROOT, SLATE, art, over, render, sheet
from PIL import Image
from uses import MASK, SCENE, SLIME, SPRITE, Art, File, Use, use

from fxloom._registry.node_types import node_types

SIZE = (288, 180)
_OWN_SIZE = ("place", "scatter")
"""These keep a picture's proportions. For the rest it is first centred on the canvas."""


def picture(example: Use) -> Image.Image:
    """The result, after the first input if that is wired."""
    first = _first_wired(example)
    return sheet([_drawn(each) for each in (first, example) if each])


def caption(example: Use) -> str:
    """Every input that is not at its default."""
    first = _first_wired(example)
    inputs = {name: value for name, value in example.inputs.items() if value is not first}
    what = "the result" if example.output == "out" else f"`{example.output}`"
    what = "its distance, with lines of equal value" if _is_shape(example) else what
    how = ", ".join(f"`{name}` = {_spelt(value)}" for name, value in inputs.items()) or "the defaults"
    if first:
        return f"Left: `{next(iter(example.inputs))}`, {_spelt(first)}. Right: {what}, with {how}."
    return f"{what[0].upper()}{what[1:]}, with {how}."


def _first_wired(example: Use) -> Art | Use | None:
    first = next(iter(example.inputs.values()), None)
    takes_picture = isinstance(first, Art | Use) and example.type != "from_color_space"
    return first if takes_picture else None


def _spelt(value: Any, quote: str = "`") -> str:
    if isinstance(value, Art):
        return f"the {value.name}"
    if isinstance(value, File):
        return f"{quote}{value.path}{quote}"
    if isinstance(value, Use):
        inputs = ", ".join(f"{name}={_spelt(each, '')}" for name, each in value.inputs.items())
        output = "" if value.output == "out" else f".{value.output}"
        return f"{quote}{value.type}({inputs}){output}{quote}"
    if isinstance(value, list) and isinstance(value[0], Use):
        return " and ".join(_spelt(each, quote) for each in value)
    return f"{quote}{json.dumps(value)}{quote}"


def _is_shape(shown: Art | Use) -> bool:
    if isinstance(shown, Art):
        return False
    type = node_types()[shown.type]
    return type.category == "Shape" and type.outputs[shown.output] == "float"


def _contoured(shape: Use) -> Use:
    """Orange inside and blue outside, with a white edge."""
    bands = use("expression", a=shape, formula="0.8 + 0.2 * cos(a * 125.66)")
    inside = use("fill", shape=shape, color="#e8843c", base="#35507f")
    return use("stroke", shape=shape, width=2, base=use("multiply", a=inside, b=bands))


def _drawn(shown: Art | Use) -> Image.Image:
    if isinstance(shown, Art):
        return over(_centred(shown))
    nodes: dict[str, Any] = {}
    pictures: dict[str, Any] = {}

    def written(value: Any, on: str = "") -> Any:
        if isinstance(value, list):
            return [written(each, on) for each in value]
        if isinstance(value, File):
            return str(ROOT / value.path)
        if isinstance(value, Art):
            id = f"picture{len(pictures)}"
            pictures[id] = np.asarray(art("pixel_sprite") if on in _OWN_SIZE else _centred(value))
            nodes[id] = {"type": "parameter", "inputs": {"kind": "image", "filter": _filter(on)}}
            return {"from": id}
        if isinstance(value, Use):
            inputs = {name: written(each, value.type) for name, each in value.inputs.items()}
            nodes[id := f"{value.type}{len(nodes)}"] = {"type": value.type, "inputs": inputs}
            return {"from": f"{id}.{value.output}"}
        return value

    result = written(_contoured(shown) if _is_shape(shown) else shown)
    nodes["image"] = {"type": "output", "inputs": {"value": result}}
    return over(render(nodes, SIZE, **pictures), "#0b1026" if shown.type == "stars" else SLATE)


def _filter(on: str) -> str:
    return "nearest" if on == "place" else "linear"


@cache
def _centred(sample: Art) -> Image.Image:
    if sample == SCENE:
        return art("valley").resize(SIZE, Image.Resampling.LANCZOS)
    name, side, resampling, ground = {
        SPRITE: ("hero", 172, Image.Resampling.LANCZOS, "#00000000"),
        MASK: ("hero_mask", 172, Image.Resampling.NEAREST, "#000000"),
        SLIME: ("pixel_sprite", 160, Image.Resampling.NEAREST, "#00000000"),
    }[sample]
    canvas = Image.new("RGBA", SIZE, ground)
    canvas.paste(art(name).resize((side, side), resampling), ((SIZE[0] - side) // 2, (SIZE[1] - side) // 2))
    return canvas
