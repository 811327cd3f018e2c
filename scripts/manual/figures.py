"""The pictures in the manual's pages, and the overview for the README."""

import runpy
from functools import cache
from typing import Any

import numpy as np
from drawing import ROOT, SLATE, art, labelled, over, render, sheet, shrunk
from PIL import Image

import fxloom

_SKY, _NIGHT = "#4a86c5", "#0b1026"
_SPRITE, _AROUND_SPRITE = (256, 284), (22, 0, 484, 512)


@cache
def _effect(name: str) -> fxloom.Effect:
    """One for all of a graph's pictures, so that it is compiled once."""
    return fxloom.load(ROOT / "graphs" / f"{name}.json")


def _request(name: str, backdrop: str = SLATE, /, **values: Any) -> Image.Image:
    return over(_effect(name).render(**values), backdrop)


def _fitted(sprite: Image.Image) -> Image.Image:
    return sprite.resize(_SPRITE, Image.Resampling.LANCZOS, _AROUND_SPRITE)


def _sprite(label: str, name: str, /, **values: Any) -> Image.Image:
    """Drawn whole and then shrunk, as a mask has no part pixels."""
    return labelled(_fitted(_request(name, **values)), label)


def _methods() -> Image.Image:
    """Dark cloth dyed white above, and a saturated red dyed blue below."""
    dyes = ({"to_1": "#f4f1ea"}, {"to_2": "#2850c8"})
    source, methods = _sprite("source", "recolor"), ("mixer", "oklab", "hsv")
    return sheet(*([source, *(_sprite(m, "recolor", method=m, **dye) for m in methods)] for dye in dyes))


def _on_backdrops(name: str) -> Image.Image:
    backdrops = {0: "#000000", 0.2: SLATE, 1.4: "#ffffff"}
    return sheet([_request(name, backdrop, time=time, scale=0.6) for time, backdrop in backdrops.items()])


def _moments(name: str, *shots: dict[str, Any]) -> Image.Image:
    return sheet([_request(name, _NIGHT, scale=0.5, **shot) for shot in shots])


def _night() -> Image.Image:
    """The stars behind both layers of cloud."""
    sky = _request("stars", _NIGHT).convert("RGBA")
    clouds = _effect("clouds").render(output="near", size=sky.size, coverage=0.4)
    return Image.alpha_composite(sky, Image.fromarray(clouds)).convert("RGB")


def _overview() -> Image.Image:
    wide, half = (430, 269), np.asarray(art("valley").reduce(2))
    return sheet(
        [
            _sprite("recolor", "recolor_demo"),
            _sprite("outline", "outline"),
            _sprite("burn_dissolve", "burn_dissolve", progress=0.42),
            _sprite("hit_flash", "hit_flash", time=0.2),
            labelled(_night().crop((0, 0, 258, _SPRITE[1])), "clouds, stars"),
        ],
        [
            labelled(shrunk(_request("bloom", intensity=1.8, size=90), wide), "bloom"),
            labelled(shrunk(_request("halftone", mode="cmyk", scale=0.012), wide), "halftone"),
            labelled(_request("crt", source=half, size=wide, spacing=3), "crt"),
        ],
    )


def _engraving() -> Image.Image:
    runpy.run_path(str(ROOT / "examples" / "plugin" / "fxloom_ink.py"))  # It need not be installed.
    nodes = {
        "source": {"type": "texture", "inputs": {"file": "lib:assets/valley.png"}},
        "lines": {"type": "ink_engrave", "inputs": {"color": {"from": "source"}, "spacing": 5}},
        "image": {"type": "output", "inputs": {"value": {"from": "lines"}}},
    }
    return over(render(nodes, (480, 300)))


def figures() -> dict[str, Image.Image]:
    valley, source = art("valley").reduce(2), _sprite("source", "recolor")
    mask = labelled(_fitted(over(art("hero_mask"))), "mask")
    layers = {layer: _request("clouds", _SKY, output=layer, size=(320, 320)) for layer in ("near", "far")}
    pictures = {
        "gallery": _overview(),
        "bloom": sheet([labelled(over(valley), "source"), labelled(_request("bloom").reduce(2), "bloom")]),
        "burn_dissolve": sheet(
            [_sprite(f"progress {at}", "burn_dissolve", progress=at) for at in (0.3, 0.45, 0.6)]
        ),
        "chunk_dissolve": sheet(
            [_sprite(f"{at} s", "chunk_dissolve", time=at) for at in (4, 8)]
            + [_sprite("target 230, 200", "chunk_dissolve", target=(230, 200), tile=(9, 9), progress=0.35)]
        ),
        "clouds": sheet([labelled(picture, layer) for layer, picture in layers.items()]),
        "crt": _request("crt", size=(720, 450)),
        "damage_numbers": _request("damage_numbers", scale=0.75),
        "fire": _on_backdrops("fire"),
        "halftone": sheet(
            [
                labelled(_request("halftone").reduce(2), "darken"),
                labelled(shrunk(_request("halftone", scale=0.012, mode="cmyk"), valley.size), "cmyk"),
            ]
        ),
        "hit_flash": sheet([_sprite(f"{at} s", "hit_flash", time=at) for at in (0, 0.1, 0.2, 0.6)]),
        "ink_engrave": _engraving(),
        "lightning": _moments("lightning", {"time": 0.55}, {"time": 0.68}, {"time": 1.22}),
        "magic_circle": _moments("magic_circle", {"reveal": 0.6}, {}, {"tilt": 62}),
        "outline": sheet([_sprite(side, "outline", position=side) for side in ("outside", "inside")]),
        "recolor": sheet([source, mask, _sprite("region 1 dyed", "recolor", to_1="#e8ebb1")]),
        "recolor_demo": sheet([source, _sprite("recolor_demo", "recolor_demo")]),
        "recolor_methods": _methods(),
        "shadows_2d": _request("shadows_2d", time=0.6),
        "sparks": _on_backdrops("sparks"),
        "stars": _request("stars", _NIGHT).crop((0, 0, 512, 256)),
        "sword_slash": _moments("sword_slash", {"time": 0.04}, {"time": 0.15}, {"time": 0.35}),
        "title_card": _moments("title_card", *({"progress": at} for at in (0.15, 0.56, 0.87))),
    }
    return {f"{name}.webp": picture for name, picture in pictures.items()}
