"""How long a frame of 50,000 particles takes, with its two steps, and a frame of `fire` and `sparks`.

Run it with `python benchmarks/particles.py`. It exits with 1 if a figure is past its limit.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import fxloom
from geometry_2d import frame_time
from measuring import verdict, write_graph

COUNT, LIFETIME = 50_000, 2


def swarm(path: Path, **look: Any) -> fxloom.Effect:
    """Dots 4 pixels wide in curl noise. Every one is alive and on the canvas, from the first frame."""
    source = {"offset": {"from": "spot"}, "rate": COUNT / LIFETIME, "speed": 0.02}
    flight = {"force": [0, -0.02], "drag": 2, "wind": {"from": "breeze"}, "capacity": COUNT}
    nodes = {
        "area": ("box", {"size": [1.5, 0.75]}),
        "spot": ("point_in_shape", {"shape": {"from": "area"}}),
        "source": ("emitter_2d", {**source, "lifetime": LIFETIME, "lifetime_variation": 0}),
        "eddies": ("curl_noise", {}),
        "breeze": ("multiply", {"a": {"from": "eddies"}, "b": 0.06}),
        "flight": ("particles_2d", {"emitter": {"from": "source"}, **flight}),
        "drawn": ("draw_particles_2d", {"particles": {"from": "flight"}, "size": 4 / 540, **look}),
    }
    spelt = {id: {"type": type, "inputs": inputs} for id, (type, inputs) in nodes.items()}
    return fxloom.load(write_graph(path, spelt, (960, 540)))


def main() -> int:
    with TemporaryDirectory() as folder:
        path = Path(folder, "swarm.json")
        times = [
            frame_time(f"{COUNT:,} dots, {blend}", swarm(path, blend=blend)) for blend in ("add", "over")
        ]
    for name in ("fire", "sparks"):
        frame_time(f"The gallery's {name}", fxloom.load(name))
    return 0 if verdict(f"{COUNT:,} small particles at 960x540", max(times), 250, "ms") else 1


if __name__ == "__main__":
    sys.exit(main())
