"""The engine on nested warps and a large picture: whole runs of `fxloom render`, with a cold shader cache.

Run it with `python benchmarks/engine.py`. It exits with 1 if a figure is past its limit.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from PIL import Image

from measuring import Measurement, measure, verdict, write_graph

SIZE = (512, 512)


def self_warps(depth: int) -> dict[str, Any]:
    nodes: dict[str, Any] = {"n0": {"type": "fbm"}}
    for index in range(1, depth + 1):
        last, offset = {"from": f"n{index - 1}"}, f"offset{index}"
        nodes[offset] = {"type": "multiply", "inputs": {"a": last, "b": [0.02, 0.01]}}
        nodes[f"n{index}"] = {"type": "warp", "inputs": {"source": last, "offset": {"from": offset}}}
    return nodes


def recolor(folder: Path) -> Measurement:
    random = np.random.default_rng(0)
    Image.fromarray(random.integers(0, 256, (1080, 1920, 4), np.uint8)).save(folder / "source.png")
    Image.fromarray(random.integers(0, 2, (1080, 1920, 3), np.uint8) * 255).save(folder / "mask.png")
    settings = [f"--set={name}={folder / name}.png" for name in ("source", "mask")]
    return measure("render", "recolor", *settings, "--set=to_1=#e8ebb1", "-o", folder / "out.png")


def main(folder: Path) -> int:
    warps = measure(
        "render", write_graph(folder / "graph.json", self_warps(40), SIZE), "-o", folder / "out.png"
    )
    within = [
        verdict("Forty nested self-warps", warps.seconds, 10, "s"),
        verdict("Peak memory of a 1080p recolor", recolor(folder).megabytes, 600, "MB"),
    ]
    return 0 if all(within) else 1


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        sys.exit(main(Path(scratch)))
