"""How long a frame of `island` takes, how much of that is Python, and how much memory it needs.

Run it with `python benchmarks/island.py`. It exits with 1 if a figure is past its limit.
"""

import os
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from fxloom import _document, _gallery
from fxloom._render.overrides import with_size
from fxloom._render.stage import Renderer
from measuring import measure, verdict

OTHERS = ("sky", "ocean", "grass", "trees", "character", "snow_depth", "snow_trail")


def frame_time(name: str, frames: int, size: tuple[int, int] = (960, 540)) -> float:
    """The median in milliseconds, with a step and the read-back, once it is compiled."""
    stage = Renderer().stage(with_size(_document.read(_gallery.find_graph(name)), size))
    shot, times = stage.shot(stage.output()), []
    for frame in range(frames + 2):
        start = perf_counter()
        shot.draw(frame / 30)
        times.append(perf_counter() - start)
    return median(times[2:]) * 1000


def python_time() -> float:
    """With Mesa's driver that draws nothing, and too few pixels to take time to read back."""
    environment = {**os.environ, "GALLIUM_NOOP": "1"}
    command = [sys.executable, __file__, "--idle-driver"]
    return float(subprocess.run(command, env=environment, capture_output=True, check=True).stdout)


def main() -> int:
    if "--idle-driver" in sys.argv:
        print(frame_time("island", 200, (64, 36)))
        return 0
    with TemporaryDirectory() as folder:
        run = measure("render", "island", "--frames", "0-9", "-o", Path(folder, "##.png"))
    print(f"Ten frames from a cold start: {run.seconds:.1f} s")
    held = [
        verdict("A frame of island at 960x540", frame_time("island", 15), 1000, "ms"),
        verdict("Python's share of it", python_time(), 4, "ms"),
        verdict("Peak memory", run.megabytes, 1500, "MB"),
    ]
    for name in OTHERS:
        print(f"A frame of {name}: {frame_time(name, 7):.0f} ms")
    return 0 if all(held) else 1


if __name__ == "__main__":
    sys.exit(main())
