"""Draw the large pictures of the 3D gallery into docs/images/gallery. Name some to draw only those."""

import sys
from typing import Any

from drawing import ROOT, over, shrunk
from PIL import Image

import fxloom

_FOLDER = ROOT / "docs" / "images" / "gallery"
_SHOTS: dict[str, tuple[str, list[dict[str, Any]]]] = {
    "island": ("island", [{"supersample": 3}]),
    "island_dusk": ("island", [{"supersample": 3, "hour": 17.62}]),
    "island_winter": ("island", [{"supersample": 3, "winter": True, "time": 2.6}]),
    "sky": ("sky", [{"hour": hour} for hour in (11, 17.6, 4.7, 6.3)]),
    "ocean": ("ocean", [{}]),
    "grass": ("grass", [{}]),
    "trees": ("trees", [{}]),
    "character": ("character", [{}]),
    "snow_depth": ("snow_depth", [{"time": 4}]),
    "snow_trail": ("snow_trail", [{"time": 3}]),
    "halftone_shading": ("halftone_shading", [{}]),
    "painted_stage": ("painted_stage", [{}]),
    "explosion_3d": ("explosion_3d", [{"time": time} for time in (0.1, 0.3, 0.8, 1.8)]),
    "fireworks": ("fireworks", [{}]),
    "missile_trail": ("missile_trail", [{"time": 1.5}]),
    "campfire": ("campfire", [{}]),
}


def _picture(graph: str, shots: list[dict[str, Any]]) -> Image.Image:
    """One shot, or four in a square."""
    effect = fxloom.load(ROOT / "graphs" / f"{graph}.json")
    if graph == "island":
        return over(effect.render(scale_=5 / 3, **shots[0]))
    size = (960, 540) if len(shots) == 1 else (480, 270)
    picture = Image.new("RGB", (960, 540))
    for index, values in enumerate(shots):
        tile = shrunk(over(effect.render(scale_=2 * size[0] / 960, **values)), size)
        picture.paste(tile, (index % 2 * 480, index // 2 * 270))
    return picture


if __name__ == "__main__":
    for name in sys.argv[1:] or _SHOTS:
        _picture(*_SHOTS[name]).save(_FOLDER / f"{name}.webp", quality=88, method=6)
