"""What a sprite costs in `fxloom batch`, and whether memory grows with their number.

Run it with `python benchmarks/batch.py`. It exits with 1 if a figure is past its limit.
"""

import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image

from measuring import Measurement, measure, verdict

SIDE, FEW, MANY, RUNS = 128, 100, 1000, 3
ASSETS = Path(__file__).parents[1] / "graphs" / "assets"


def paint(folder: Path, count: int) -> Path:
    """The gallery's hero, turned a little further each time and with grain, and a mask for each."""
    random = np.random.default_rng(0)
    hero, mask = (
        Image.open(ASSETS / name).convert("RGBA").resize((SIDE, SIDE), Image.Resampling.NEAREST)
        for name in ("hero.png", "hero_mask.png")
    )
    for name in ("sprites", "masks"):
        (folder / name).mkdir(parents=True)
    for number in range(count):
        pixels = np.array(hero.rotate(360 * number / count))
        pixels[..., :3] ^= random.integers(0, 4, (SIDE, SIDE, 3), np.uint8) * (pixels[..., 3:] > 0)
        Image.fromarray(pixels).save(folder / "sprites" / f"{number}.png")
        mask.rotate(360 * number / count).save(folder / "masks" / f"{number}.png")
    return folder


def dye(folder: Path, count: int) -> Measurement:
    """The least time and the most memory of a few whole runs, each into a new folder."""
    inputs = ["--each", f"source={folder}/sprites/*.png", "--each", f"mask={folder}/masks/*.png"]
    colors = ["--set", "to_1=#e8ebb1", "--set", "to_2=#2850c8"]
    runs = []
    for run in range(RUNS):
        runs.append(measure("batch", "recolor", *inputs, *colors, "-o", f"{folder}/{run}/{{stem}}.png"))
        if len(list((folder / str(run)).iterdir())) != count:
            raise SystemExit("the batch did not write every sprite")
    return Measurement(
        min(r.seconds for r in runs), max(r.megabytes for r in runs), min(r.cpu_seconds for r in runs)
    )


def main() -> int:
    with TemporaryDirectory() as folder:
        os.environ["XDG_CACHE_HOME"] = folder
        few, many = (dye(paint(Path(folder, str(count)), count), count) for count in (FEW, MANY))
    for count, run in ((FEW, few), (MANY, many)):
        print(f"{count} sprites: {run.seconds:.2f} s, {run.cpu_seconds:.2f} s of CPU, {run.megabytes:.0f} MB")
    within = [
        verdict("A sprite, with its share of the start", 1000 * many.seconds / MANY, 10, "ms"),
        verdict("Peak memory for ten times the sprites", many.megabytes / few.megabytes, 1.05, "x"),
    ]
    return 0 if all(within) else 1


if __name__ == "__main__":
    sys.exit(main())
