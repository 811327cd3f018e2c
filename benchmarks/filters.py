"""How the time of a frame grows with a filter's size, and with the picture's.

Run it with `python benchmarks/filters.py [NODE...]`. It exits with 1 if a figure is past its limit.
"""

import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from PIL import Image

import fxloom
from measuring import verdict, write_graph

SMALL, LARGE, FRAMES = 256, 1024, 3
MOVING = {"from": "moving"}
CASES: dict[str, tuple[dict[str, Any], str | None]] = {
    "invert": ({"value": MOVING}, None),
    "variable_blur": ({"image": MOVING, "amount": 0.7}, "sigma"),
    "bokeh": ({"image": MOVING}, "radius"),
    "slope_blur": ({"image": MOVING}, "distance"),
    "bevel": ({"image": MOVING}, "width"),
    "occlusion_from_height": ({"height": MOVING}, "radius"),
    "curvature_from_height": ({"height": MOVING}, "sigma"),
    "islands": ({"mask": MOVING}, None),
    "corner_pin": ({"source": MOVING}, None),
    "nine_slice": ({"source": MOVING, "scale": 2}, None),
    "make_tileable": ({"source": MOVING}, None),
    "extract_palette": ({"image": MOVING}, "count"),
}
"""Each node's inputs, and the one that is its size. `invert` shows what a frame costs with no filter."""


def frame_time(folder: Path, type: str, inputs: dict[str, Any], side: int) -> float:
    """Return the quickest frame's CPU time over all threads, in milliseconds."""
    nodes = {
        "picture": {"type": "texture", "inputs": {"file": f"{side}.png"}},
        # A fade, so that every pass is drawn in every frame.
        "moving": {"type": "mix", "inputs": {"a": {"from": "picture"}, "t": {"keys": [[0, 0], [9, 1]]}}},
        "filtered": {"type": type, "inputs": inputs},
    }
    effect, times = fxloom.load(write_graph(folder / "graph.json", nodes, (side, side))), []
    for frame in range(1, 1 + FRAMES):
        start = time.process_time()
        effect.render(frame=frame, padding_=0)
        times.append(time.process_time() - start)
    return min(times) * 1000


def main() -> int:
    within = []
    with TemporaryDirectory() as name:
        folder = Path(name)
        for side in (SMALL, LARGE):
            noise = np.random.default_rng(0).integers(0, 256, (side // 8, side // 8, 4), np.uint8)
            Image.fromarray(noise).resize((side, side)).save(folder / f"{side}.png")
        for type in sys.argv[1:] or CASES:
            inputs, size = CASES[type]
            narrow = inputs | ({size: 8} if size else {})
            small, large = (frame_time(folder, type, narrow, side) for side in (SMALL, LARGE))
            print(f"{type}: {small:.0f} ms at {SMALL}x{SMALL}, {large:.0f} ms at {LARGE}x{LARGE}")
            within.append(verdict("  Time for 16 times the pixels", large / small, 32, "x"))
            if size:
                wide = frame_time(folder, type, inputs | {size: 32}, SMALL)
                within.append(verdict(f"  Time for 4 times the {size}", wide / small, 12, "x"))
    return 0 if all(within) else 1


if __name__ == "__main__":
    sys.exit(main())
