"""The engine on large graphs and pictures: whole runs of `fxloom render`, with a cold shader cache.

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
LENGTHS = (1000, 3000, 9999)


def chain(length: int) -> dict[str, Any]:
    """A picture through colour nodes, each with values of its own so that none can be shared."""
    nodes: dict[str, Any] = {"n0": {"type": "texture", "inputs": {"file": "lib:assets/hero.png"}}}
    for index in range(1, length):
        last, small = {"from": f"n{index - 1}"}, 1e-4 * (1 + index / length)
        steps = [
            {"type": "multiply", "inputs": {"a": last, "b": [1 - small, 1, 1 + small]}},
            {"type": "add", "inputs": {"a": last, "b": small}},
            {"type": "mix", "inputs": {"a": last, "b": {"from": "n0"}, "t": small}},
            {"type": "channel_mixer", "inputs": {"color": last, "red": [1 - small, small, 0]}},
        ]
        nodes[f"n{index}"] = steps[index % len(steps)]
    return nodes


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
    def run(nodes: dict[str, Any]) -> Measurement:
        return measure("render", write_graph(folder / "graph.json", nodes, SIZE), "-o", folder / "out.png")

    start_up, chains = run(chain(1)), {length: run(chain(length)) for length in LENGTHS}
    each = {n: 1000 * (found.cpu_seconds - start_up.cpu_seconds) / n for n, found in chains.items()}
    print(f"Start-up: {start_up.seconds:.2f} s")
    for length, found in chains.items():
        whole = f"{found.seconds:.1f} s and {found.megabytes:.0f} MB"
        print(f"{length:,} nodes: {whole}; {each[length]:.2f} ms of CPU a node")
    within = [
        verdict("A chain of 1,000 nodes", chains[1000].seconds, 10, "s"),
        verdict("Forty nested self-warps", run(self_warps(40)).seconds, 10, "s"),
        verdict("Time a node at 10,000 nodes, over that at 1,000", each[9999] / each[1000], 1.2, "x"),
        verdict("Peak memory of a 1080p recolor", recolor(folder).megabytes, 600, "MB"),
    ]
    return 0 if all(within) else 1


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        sys.exit(main(Path(scratch)))
