"""Each gallery graph against a picture that was looked at and approved.

To approve a change, look at the picture that the failure names and copy it into `golden/`.
"""

from functools import lru_cache
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import fxloom

GOLDEN = Path(__file__).parent / "golden"
GRAPHS = Path(__file__).parents[2] / "graphs"
SCALES = {"crt": 0.5, "halftone_shading": 0.5, "stars": 0.5}
"""Their detail would not show at the usual quarter size."""
SHOTS = {
    **{path.stem: (path.stem, {}) for path in sorted(GRAPHS.glob("*.json"))},
    "burn_dissolve-halfway": ("burn_dissolve", {"time": 0.9}),
    "hit_flash-fading": ("hit_flash", {"time": 0.2}),
    "chunk_dissolve-flying": ("chunk_dissolve", {"progress": 0.4, "target": (200, 150), "tile": (16, 16)}),
    "shadows_2d-cones": ("shadows_2d", {"time": 3, "open_angle": 12, "length": 0.2, "shadow_falloff": True}),
    "paint_trail-painting": ("paint_trail", {"time": 1}),
    "painted_stage-walking": ("painted_stage", {"time": 1.5}),
    "ripples-raining": ("ripples", {"time": 1.5}),
    "reaction_diffusion-growing": ("reaction_diffusion", {"time": 0.4}),
    "snow_depth-rolling": ("snow_depth", {"time": 1}),
    "snow_trail-walking": ("snow_trail", {"time": 1}),
    "character-jumping": ("character", {"time": 5.8}),
    "island-dusk": ("island", {"hour": 17.6}),
    "island-winter": ("island", {"winter": True, "time": 1.5}),
    "sky-noon": ("sky", {"hour": 12}),
    "sky-night": ("sky", {"hour": 4.7}),
    "clouds-near": ("clouds", {"output": "near"}),
    "recolor_demo-mixer": ("recolor_demo", {"method": "mixer"}),
    "recolor_demo-hsv": ("recolor_demo", {"method": "hsv"}),
}


@lru_cache(maxsize=1)
def effect(name):
    """A graph's shots come one after another, and share its compile."""
    return fxloom.load(GRAPHS / f"{name}.json")


def visible(pixels):
    return np.dstack([pixels[..., :3] * (pixels[..., 3:] / 255), pixels[..., 3]])


@pytest.mark.parametrize("shot", sorted(SHOTS))
def test_a_gallery_graph_draws_its_approved_picture(shot, tmp_path):
    name, values = SHOTS[shot]
    pixels = effect(name).render(scale_=SCALES.get(name, 0.25), **values)
    drawn, approved = tmp_path / f"{shot}.png", GOLDEN / f"{shot}.png"
    Image.fromarray(pixels).save(drawn, optimize=True)
    assert approved.exists(), f"look at {drawn}"
    with Image.open(approved) as file:
        expected = np.array(file)
    assert pixels.shape == expected.shape, f"look at {drawn}"
    error = np.abs(visible(pixels) - visible(expected)).max(axis=2)
    # Drivers differ a little anywhere, and a lot where a pixel lies on a hard edge.
    assert (error > 3).mean() <= 0.002, f"look at {drawn}"


def test_every_approved_picture_is_still_compared():
    assert {path.stem for path in GOLDEN.glob("*.png")} <= set(SHOTS)
