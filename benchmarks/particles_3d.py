"""How the time of a frame and the memory grow with the number of 3D particles, at 960x540.

Run it with `python benchmarks/particles_3d.py`. It exits with 1 if a figure is past its limit.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import fxloom
from geometry_2d import frame_time
from measuring import measure, verdict, write_graph

COUNT, LIFETIME = 100_000, 2


def swarm(folder: str, count: int, trails: bool = False, **look: Any) -> Path:
    """Dots 4 pixels wide in curl noise over a floor. All are alive and in view, from the first frame."""
    source = {
        "shape": "box",
        "size": [5, 2, 2],
        "position": [0, 1.2, 0],
        "rate": count / LIFETIME,
        "speed": 0.1,
    }
    flight = {"force": [0, -0.1, 0], "drag": 2, "wind": {"from": "breeze"}}
    drawn = {"particles": {"from": "flight"}, "width" if trails else "size": 0.035, "intensity": 0.1, **look}
    nodes = {
        "source": ("emitter_3d", {**source, "lifetime": LIFETIME, "lifetime_variation": 0}),
        "breeze": ("curl_noise_3d", {"strength": 0.3}),
        "flight": ("particles_3d", {"emitter": {"from": "source"}, **flight}),
        "drawn": ("trail_3d" if trails else "draw_particles_3d", drawn),
        "plane": ("plane_3d", {"size": [8, 8]}),
        "floor": ("object_3d", {"mesh": {"from": "plane"}, "color": "#202430", "casts_shadow": False}),
        "camera": ("camera", {"position": [0, 2, 7.5], "target": [0, 1.2, 0]}),
        "scene": (
            "render",
            {
                "objects": [{"from": "floor"}, {"from": "drawn"}],
                "camera": {"from": "camera"},
                "background": "#000000",
            },
        ),
    }
    spelt = {id: {"type": type, "inputs": inputs} for id, (type, inputs) in nodes.items()}
    return write_graph(Path(folder, "swarm.json"), spelt, (960, 540))


def main() -> int:
    times, megabytes = {}, {}
    with TemporaryDirectory() as folder:
        for count in (COUNT // 10, COUNT, COUNT * 10):
            path = swarm(folder, count, blend="add")
            times[count] = frame_time(f"{count:,} additive dots", fxloom.load(path))
            megabytes[count] = measure("render", path, "--time", "0.1", "-o", Path(folder, "o.png")).megabytes
            print(f"    {megabytes[count]:.0f} MB at the peak of `fxloom render`")
        frame_time(f"{COUNT:,} sorted dots", fxloom.load(swarm(folder, COUNT)))
        frame_time(
            f"{COUNT // 50:,} additive trails", fxloom.load(swarm(folder, COUNT // 50, True, blend="add"))
        )
    for name in ("explosion_3d", "fireworks", "missile_trail", "campfire"):
        frame_time(f"The gallery's {name}", fxloom.load(name))
    met = [verdict(f"{COUNT:,} additive particles", times[COUNT], 250, "ms")]
    for count in (COUNT // 10, COUNT):
        met.append(verdict(f"Time for ten times {count:,}", times[count * 10] / times[count], 12, "x"))
        met.append(
            verdict(f"Memory for ten times {count:,}", megabytes[count * 10] / megabytes[count], 10, "x")
        )
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
