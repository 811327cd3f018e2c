"""The peak memory of a render of about 8.4 million triangles, for each way of making or editing a mesh.

Run it with `python benchmarks/mesh_memory.py [WORD]`. It exits with 1 if one takes over 1 GB.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from limits import node
from measuring import measure, verdict, write_graph

SOURCE = {"from": "source"}
PLANE = node("plane_3d", cells=2048)
CASES = {
    "plane_3d": {"mesh": PLANE},
    "plane_3d with an offset": {"mesh": PLANE, "offset": node("expression", formula="(0, sin(uv.x * 9), 0)")},
    "cylinder_3d": {"mesh": node("cylinder_3d", segments=2048, rings=2048)},
    "camera_grid": {"mesh": node("camera_grid", cells=1024, levels=5)},
    "subdivide": {"source": node("plane_3d", cells=32), "mesh": node("subdivide", mesh=SOURCE, levels=6)},
    "instances_3d": {"source": PLANE, "mesh": node("instances_3d", mesh=SOURCE, count=1)},
    "hull_normals": {"source": PLANE, "mesh": node("hull_normals", mesh=SOURCE)},
    "leaf_cards": {"source": PLANE, "mesh": node("leaf_cards", mesh=SOURCE)},
    "thin_cards": {"source": PLANE, "mesh": node("thin_cards", mesh=SOURCE)},
}


def main(folder: Path, word: str = "") -> int:
    held = []
    for name, nodes in CASES.items():
        if word in name:
            thing = node("object_3d", **{port: {"from": port} for port in nodes if port != "source"})
            scene = {**nodes, "thing": thing, "seen": node("render", objects=[{"from": "thing"}])}
            run = measure(
                "render", write_graph(folder / "graph.json", scene, (64, 64)), "-o", folder / "a.png"
            )
            held.append(verdict(f"{name} ({run.seconds:.1f} s)", run.megabytes, 1000, "MB"))
    return 0 if all(held) else 1


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        sys.exit(main(Path(scratch), *sys.argv[1:]))
