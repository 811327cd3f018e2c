"""What point lights, their shadows and an environment add to a frame of 960×540.

Run it with `python benchmarks/lights.py`. The scene is a sphere on a floor that fills the picture, with the
default shading, and the camera moves.
"""

import math
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import fxloom
from measuring import write_graph

FRAMES = 12


def node(type: str, **inputs: Any) -> dict[str, Any]:
    return {"type": type, "inputs": inputs}


def moving(start: Any, end: Any) -> dict[str, Any]:
    return {"keys": [[0, start], [1, end]]}


def lamps(count: int, shadows: bool = False) -> dict[str, Any]:
    places = ([2 * math.cos(index), 1, 2 * math.sin(index)] for index in range(count))
    return {
        f"lamp{index}": node("point_light", position=moving(place, [0, 2, 0]), shadows=shadows)
        for index, place in enumerate(places)
    }


def scene(lights: dict[str, Any], ambient: dict[str, Any]) -> dict[str, Any]:
    objects = [{"from": id} for id in ("ball", "floor", *lights)]
    return {
        **lights,
        "ambient": ambient,
        "camera": node("orbit_camera", azimuth=moving(0, 90), elevation=40),
        "sun": node("sun", shadows=False),
        "ball": node("object_3d"),
        "sheet": node("plane_3d", size=[40, 40]),
        "floor": node("object_3d", mesh={"from": "sheet"}, position=[0, -0.7, 0]),
        "scene": node("render", objects=objects, **{id: {"from": id} for id in ("camera", "sun", "ambient")}),
    }


def milliseconds(path: Path) -> list[float]:
    effect, times = fxloom.load(path), []
    for frame in range(FRAMES):
        start = time.perf_counter()
        effect.render(time=frame / FRAMES)
        times.append(1000 * (time.perf_counter() - start))
    return times


def main() -> None:
    plain = node("ambient_light")
    cases = {
        **{f"lights: {count}": scene(lamps(count), plain) for count in (0, 1, 16, 64)},
        "one point light with shadows": scene(lamps(1, shadows=True), plain),
        "an environment": scene({}, node("environment")),
        "an environment that changes": scene({}, node("environment", source=moving("#ff0000", "#0000ff"))),
    }
    with TemporaryDirectory() as folder:
        for label, nodes in cases.items():
            first, *others = milliseconds(write_graph(Path(folder, "scene.json"), nodes, (960, 540)))
            print(f"{label:<32}{min(others):>7.0f} ms a frame, {first:>6.0f} ms for the first", flush=True)


if __name__ == "__main__":
    main()
