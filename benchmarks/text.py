"""How long a frame of 2,000 letters takes, against a frame of one word, and how long text takes to set.

Run it with `python benchmarks/text.py`. It exits with 1 if a figure is past its limit. Times are CPU time,
over all of the driver's threads, so on a GPU they mean nothing.
"""

import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import fxloom
from measuring import verdict, write_graph

SIZE = 960, 540
SENTENCE = "Sphinx of black quartz, judge my vow; the five boxing wizards jump quickly. "
PAGE = (SENTENCE * 40)[:2414]
"""It has 2,000 letters, besides the spaces."""


def frame_time(label: str, folder: str, **inputs: Any) -> float:
    """The text drifts, so that no frame is cached."""
    nodes = {
        "now": ("time", {}),
        "drift": ("expression", {"a": {"from": "now"}, "formula": "vec2(a * 0.01, 0)"}),
        "each": ("letter", {}),
        "wave": ("expression", {"a": {"from": "each.index"}, "formula": "vec2(0, sin(a) * 0.2)"}),
        "words": ("text", {"position": {"from": "drift"}, **inputs}),
        "drawn": ("fill", {"shape": {"from": "words"}}),
    }
    spelt = {id: {"type": type, "inputs": each} for id, (type, each) in nodes.items()}
    effect = fxloom.load(write_graph(Path(folder, "text.json"), spelt, SIZE))
    times = []
    for frame in range(12):
        start = time.process_time()
        effect.render(time=frame / 30)
        times.append((time.process_time() - start) * 1000)
    print(f"{label:<52}{median(times[2:]):>9.2f} ms, and {times[0]:,.0f} for the first frame", flush=True)
    return median(times[2:])


def main() -> int:
    page, wave = {"text": PAGE, "size": 0.036, "wrap": 49}, {"letter_offset": {"from": "wave"}}
    with TemporaryDirectory() as folder:
        small = frame_time("One word, as small", folder, text="Sphinx", size=0.036)
        large = frame_time("One word, as a title", folder, text="Sphinx", size=0.4)
        full = frame_time("2,000 letters that fill the canvas", folder, **page)
        frame_time("One word, waving", folder, text="Sphinx", size=0.4, **wave)
        frame_time("2,000 letters, waving", folder, **page, **wave)
    return 0 if verdict("2,000 letters against one word", full / min(small, large), 2, "x") else 1


if __name__ == "__main__":
    sys.exit(main())
