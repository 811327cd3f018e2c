"""How a frame's time grows with the segments of a curve, and a frame of the gallery's curves.

Run it with `python benchmarks/curves.py`. It exits with 1 if a figure is past its limit.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

import fxloom
from geometry_2d import frame_time
from measuring import verdict, write_graph

FEW, MANY = 200, 9600


def spiral(folder: Path, segments: int, changing: bool) -> fxloom.Effect:
    """A spiral with a turn for every 400 segments. Its shape turns in each frame, or its trim changes."""
    share = np.linspace(0, 1, segments + 1)
    points = (0.15 + 0.3 * share) * np.exp(2j * np.pi * share * max(segments / 400, 1))
    listed = " ".join(f"{each.real:.6f},{each.imag:.6f}" for each in points)
    file = folder / f"{segments}.svg"
    file.write_text(f'<svg viewBox="-.5 -.5 1 1"><polyline points="{listed}"/></svg>', encoding="utf-8")
    nodes: dict[str, tuple[str, dict[str, Any]]] = {
        "curve": ("curve_path", {"file": str(file)}),
        "cut": (
            "curve_trim",
            {"curve": {"from": "curve"}, "end": {"keys": [[0, 0.9], [1, 1]]} if changing else 1},
        ),
        "line": ("curve_stroke", {"curve": {"from": "cut"}, "width": 0.004}),
        "turned": ("transform", {"source": {"from": "line"}, "angle": {"keys": [[0, 0], [1, 9]]}}),
        "drawn": ("fill", {"shape": {"from": "turned"}}),
    }
    spelt = {id: {"type": type, "inputs": inputs} for id, (type, inputs) in nodes.items()}
    return fxloom.load(write_graph(folder / "spiral.json", spelt, (960, 540)))


def main() -> int:
    with TemporaryDirectory() as folder:
        few, many, *_ = [
            frame_time(
                f"{count:,} segments, {'trimmed' if changing else 'turned'}",
                spiral(Path(folder), count, changing),
            )
            for changing in (False, True)
            for count in (FEW, MANY)
        ]
    for name in ("sword_slash", "lightning", "magic_circle"):
        frame_time(f"The gallery's {name}", fxloom.load(name))
    return 0 if verdict(f"{MANY // FEW} times the segments at 960x540", many / few, 8, "times as long") else 1


if __name__ == "__main__":
    sys.exit(main())
