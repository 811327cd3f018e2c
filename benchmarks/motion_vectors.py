"""How close a flipbook comes to the true frames between its own, by blending and with motion vectors.

Run it with `python benchmarks/motion_vectors.py`. It exits with 1 if the vectors do worse than blending.
"""

import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

import fxloom
from measuring import verdict

FPS, COLUMNS, ROWS, PREROLL = 12, 4, 2, 0.5
CASES: dict[str, dict[str, Any]] = {
    "fire": {"scale": 0.5},
    "sparks": {"scale": 0.5},
    "burn_dissolve": {"scale": 0.5},
    "turntable": {"clip": "walk", "direction": "W"},
}
TIMES = [(frame + fraction) / FPS for frame in range(COLUMNS * ROWS - 1) for fraction in (0.25, 0.5, 0.75)]


def over_black(frames: list[Any]) -> Any:
    pixels = np.array(frames, np.float32)
    return pixels[..., :3] * pixels[..., 3:] / 255


def error(sheet: Path, true: Any, has_vectors: bool) -> float:
    """The root mean square error of a flipbook, in levels of 255."""
    book = fxloom.new(size=true.shape[2:0:-1])
    vectors = book.add("texture", file=sheet.with_suffix(".motion.png"), colorspace="data")
    how = {"motion": vectors} if has_vectors else {"blend": True}
    source = book.add("texture", file=sheet)
    book.add("output", value=book.add("flipbook", source=source, columns=COLUMNS, rows=ROWS, fps=FPS, **how))
    return float(np.sqrt(((over_black([book.render(time=each) for each in TIMES]) - true) ** 2).mean()))


def main(folder: Path) -> int:
    held = []
    for name, values in CASES.items():
        effect, sheet, seconds = fxloom.load(name), folder / f"{name}.png", []
        true = over_black([effect.render(time=PREROLL + each, **values) for each in TIMES])
        options = {"fps": FPS, "frames": (0, COLUMNS * ROWS - 1), "sheet": COLUMNS, "preroll": PREROLL}
        for has_vectors in (False, True):
            start = time.perf_counter()
            effect.write(sheet, motion_vectors=has_vectors, **options, **values)
            seconds.append(time.perf_counter() - start)
        label = f"{name}: sheet in {seconds[1]:.1f} s, not {seconds[0]:.1f}; error"
        held.append(verdict(label, error(sheet, true, True) / error(sheet, true, False), 1, "×"))
    return int(not all(held))


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        sys.exit(main(Path(temporary)))
