"""How much memory the gallery's `bloom` needs for a 4K 16-bit picture, and how its time grows with size.

Run it with `python benchmarks/bloom.py`. It exits with 1 if a figure is past its limit.
"""

import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import OpenImageIO as oiio

import fxloom
from measuring import Measurement, measure, verdict

LARGE, TENTH = (3840, 2160), (1214, 683)
RUNS = 3


def paint(path: Path, width: int, height: int) -> Path:
    """Coloured waves with bright crests, and noise in the low bits as a photograph has."""
    random = np.random.default_rng(0)
    x, y = np.linspace(0, 16, width, dtype=np.float32), np.linspace(0, 9, height, dtype=np.float32)[:, None]
    pixels = np.full((height, width, 4), 65535, np.uint16)
    for channel in range(3):
        waves = 0.5 + 0.49 * np.sin(x + channel) * np.cos(y * 1.3 - channel)
        pixels[..., channel] = waves * 65000 + random.integers(0, 500, (height, width), np.uint16)
    if not oiio.ImageBuf(pixels).write(str(path)):
        raise SystemExit(f"could not write {path}")
    return path


def bloom(source: Path, *settings: str) -> Measurement:
    """The least time and the most memory of a few whole runs, from PNG to PNG."""
    output = source.with_name("out.png")
    runs = [
        measure("render", "bloom", "--set", f"source={source}", *settings, "-o", output) for _ in range(RUNS)
    ]
    return min(runs)._replace(megabytes=max(run.megabytes for run in runs))


def redraw(source: Path) -> float:
    """Seconds for the passes alone, without the start-up and the files that hide how they grow."""
    effect, times = fxloom.load("bloom"), []
    for run in range(2 * RUNS):
        start = time.perf_counter()
        effect.render(source=source, threshold=0.5 + run / 100, dtype="uint16")
        times.append(time.perf_counter() - start)
    return min(times)


def main() -> int:
    with TemporaryDirectory() as folder:
        small, large = (paint(Path(folder, f"{w}.png"), w, h) for w, h in (TENTH, LARGE))
        small_run, large_run, narrow_run = bloom(small), bloom(large), bloom(large, "--set", "size=6")
        small_redraw, large_redraw = redraw(small), redraw(large)
    for (width, height), run, seconds in ((TENTH, small_run, small_redraw), (LARGE, large_run, large_redraw)):
        print(f"{width}x{height}: {run.seconds:.2f} s and {run.megabytes:.0f} MB; a redraw {seconds:.3f} s")
    within = [
        verdict("Peak memory at 4K, 16 bits", large_run.megabytes, 1000, "MB"),
        verdict("The same at the slider's least size", narrow_run.megabytes, 1000, "MB"),
        verdict("Time for ten times the pixels", large_run.seconds / small_run.seconds, 12, "x"),
        verdict("The same for a redraw", large_redraw / small_redraw, 12, "x"),
    ]
    return 0 if all(within) else 1


if __name__ == "__main__":
    sys.exit(main())
