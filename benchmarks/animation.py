"""Long renders and long videos: peak memory must not follow the number of frames.

Run it with `python benchmarks/animation.py`. It exits with 1 if a figure is past its limit.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from measuring import measure, verdict, write_graph

SIZE, SHORT, LONG = (128, 128), 1000, 10_000
GROWTH_MB = 16
"""Keeping the extra frames would take 590."""
FADING_RIPPLE = {
    "ripple": {"type": "glsl"},
    "trail": {"type": "delay", "inputs": {"value": {"from": "faded"}}},
    "faded": {"type": "mix", "inputs": {"a": {"from": "trail"}, "b": {"from": "ripple"}, "t": 0.2}},
}


def stays_flat(label: str, graph: Path, out: Path) -> bool:
    short, long = (
        measure("render", graph, "--frames", f"0-{count - 1}", "-o", out) for count in (SHORT, LONG)
    )
    each = (long.seconds - short.seconds) / (LONG - SHORT) * 1000
    print(f"{label}: {each:.1f} ms a frame, {long.megabytes:.0f} MB at {LONG:,} frames")
    return verdict(f"  more than at {SHORT:,}", long.megabytes - short.megabytes, GROWTH_MB, "MB")


def main() -> int:
    with TemporaryDirectory() as name:
        folder = Path(name)
        graph = write_graph(folder / "graph.json", FADING_RIPPLE, SIZE)
        names = ("frames/#####.png", "a.gif", "a.apng", "a.webp", "a.mp4", "a.webm", "a.mov")
        passed = [stays_flat(f"writing {name}", graph, folder / name) for name in names]
        player = write_graph(
            folder / "player.json", {"clip": {"type": "texture", "inputs": {"file": "a.mp4"}}}, SIZE
        )
        passed.append(stays_flat("reading a.mp4", player, folder / "b.apng"))
    return int(not all(passed))


if __name__ == "__main__":
    sys.exit(main())
