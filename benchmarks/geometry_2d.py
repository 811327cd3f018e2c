"""How many draw calls a picture in tiles takes, and how long a frame of 2D lights and shadows does.

Run it with `python benchmarks/geometry_2d.py`. It exits with 1 if a figure is past its limit.
"""

import json
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from PIL import Image

import fxloom
from measuring import verdict, write_graph

LIGHTS, CASTERS, FRAMES = 8, 100, 20


def frame_time(label: str, effect: fxloom.Effect, **values: Any) -> float:
    """The median frame in milliseconds, read back, after a first one that compiles."""
    start = time.perf_counter()
    effect.render(**values)
    first, times = time.perf_counter() - start, []
    for frame in range(1, FRAMES + 1):
        start, cpu_start = time.perf_counter(), time.process_time()
        effect.render(frame=frame, **values)
        times.append((time.perf_counter() - start, time.process_time() - cpu_start))
    wall, cpu = (1000 * median(column) for column in zip(*times, strict=True))
    print(f"{label}: {wall:.0f} ms a frame, {cpu:.0f} ms over all threads; the first takes {first:.1f} s")
    return wall


def crowd(path: Path, open_angle: float) -> fxloom.Effect:
    """Lights half the canvas high in radius, among boxes. Every light and every box moves."""
    random = np.random.default_rng(0)

    def drifting() -> dict[str, Any]:
        start = random.uniform((-0.8, -0.45), (0.8, 0.45))
        return {"keys": [[0, start.tolist()], [1, (start + random.uniform(-0.05, 0.05, 2)).tolist()]]}

    lights = {
        f"light{n}": {"type": "point_light_2d", "inputs": {"position": drifting(), "outer_radius": 0.5}}
        for n in range(LIGHTS)
    }
    box = {"scale": [0.3, 0.3], "open_angle": open_angle}
    casters = {
        f"caster{n}": {"type": "caster_2d", "inputs": {"position": drifting(), "angle": n * 7, **box}}
        for n in range(CASTERS)
    }
    wires = {"lights": [{"from": id} for id in lights], "casters": [{"from": id} for id in casters]}
    lit = {"type": "lighting_2d", "inputs": {"color": {"from": "floor"}, **wires}}
    floor = {"type": "texture", "inputs": {"file": "lib:assets/valley.png"}}
    return fxloom.load(write_graph(path, {**lights, **casters, "floor": floor, "lit": lit}, (960, 540)))


def tile_draws(source: Path) -> int:
    """The draw calls of `chunk_dissolve`, but for the last, which encodes any picture."""
    command = [
        sys.executable,
        "-m",
        "fxloom",
        "info",
        "chunk_dissolve",
        "--set",
        f"source={source}",
        "--json",
    ]
    *passes, _ = json.loads(subprocess.check_output(command))["passes"]
    return sum(each["draws"] for each in passes)


def main() -> int:
    with TemporaryDirectory() as folder:
        source, graph = Path(folder, "1080p.png"), Path(folder, "crowd.json")
        Image.radial_gradient("L").resize((1920, 1080)).save(source)
        draws = tile_draws(source)
        frame_time("1080p in 82,944 tiles", fxloom.load("chunk_dissolve"), source=source, duration=2)
        plain = frame_time(f"{LIGHTS} lights, {CASTERS} casters", crowd(graph, 0))
        frame_time("The same with an open angle of 10 degrees", crowd(graph, 10))
    frame_time("The gallery's shadows_2d", fxloom.load("shadows_2d"))
    within = [
        verdict("Draw calls for 1080p in 5-pixel tiles", draws, 1, ""),
        verdict(f"{LIGHTS} lights and {CASTERS} casters at 960x540", plain, 100, "ms"),
    ]
    return 0 if all(within) else 1


if __name__ == "__main__":
    sys.exit(main())
