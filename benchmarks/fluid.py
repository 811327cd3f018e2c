"""How long one step of the fluid takes on a grid of 256² cells.

Run it with `python benchmarks/fluid.py`. It exits with 1 if a figure is past its limit.
"""

import sys
import time
from pathlib import Path
from statistics import median

import fxloom
from measuring import verdict

FLUID = Path(__file__).parents[1] / "graphs" / "lib" / "fluid.json"
SIDE, RATE, STEPS, RUNS = 256, 60, 30, 5


def step_milliseconds() -> float:
    """The flow and the dye both have 256² cells, and all else is as by default."""
    player = fxloom.load(FLUID).play(size_=(SIDE, SIDE), cells=SIDE, dye_cells=SIDE)
    player.advance(1 / RATE)
    times = []
    for _ in range(RUNS):
        start, used = time.perf_counter(), time.process_time()
        player.advance(STEPS / RATE)
        times.append((time.perf_counter() - start, time.process_time() - used))
    wall, cpu = (1000 * median(each) / STEPS for each in zip(*times, strict=True))
    print(f"A step takes {wall:.1f} ms, and {cpu:.1f} ms of CPU on all cores together")
    return wall


def main() -> int:
    return 0 if verdict(f"A {SIDE}x{SIDE} fluid step", step_milliseconds(), 30, "ms") else 1


if __name__ == "__main__":
    sys.exit(main())
