"""How soon a graph or a file that is past a limit is refused, with the process held to 2 GB.

Run it with `python benchmarks/limits.py [WORD]`, on Linux. It exits with 1 if a refusal takes over 2 s, or
does not state the limit. The largest file that it writes has 180 MB.
"""

import json
import struct
import sys
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from measuring import measure_python, verdict, write_graph

NODES, DEPTH, SIDE, TEXTURE, TRIANGLES = "10,000", "64", "16,384", "1,073,741,824", "20,000,000"
_CAPPED = """
import contextlib, io, resource, sys
resource.setrlimit(resource.RLIMIT_AS, (2 * 10**9,) * 2)
limit = sys.argv.pop(1)
with contextlib.redirect_stderr(io.StringIO()) as said:
    from fxloom._cli import main
    code = main()
message = said.getvalue() or "accepted"
sys.exit(0 if code in (1, 2) and f"the limit is {limit}" in message else message)
"""
Arguments = list[str | Path]


def node(type: str, **inputs: Any) -> dict[str, Any]:
    return {"type": type, "inputs": inputs}


def cases(folder: Path) -> Iterator[tuple[str, str, Callable[[], Arguments]]]:
    """Each one's name, the limit that it must state, and what writes its files and gives its arguments."""

    def graph(*more: str | Path, **nodes: Any) -> Arguments:
        return [write_graph(folder / "graph.json", nodes, (64, 64)), *more]

    def file(name: str, content: bytes) -> Path:
        (folder / name).write_bytes(content)
        return folder / name

    def nested(depth: int, calls: int) -> Arguments:
        write_graph(folder / f"{depth}.json", {"uv": node("uv")}, (64, 64))
        for level in range(depth):
            groups = {f"g{n}": node("group", graph=f"{level + 1}.json") for n in range(calls)}
            write_graph(folder / f"{level}.json", groups, (64, 64))
        return [folder / "0.json"]

    def many_nodes(count: int) -> Arguments:
        nodes = b",".join(b'"%x":{"type":"uv"}' % n for n in range(count))
        return [file("graph.json", b'{"format":"fxloom","version":1,"nodes":{%s}}' % nodes)]

    def many_events() -> Arguments:
        events = b",".join([b'{"time":0.5,"press":"w"}'] * 5_000_000)
        take = file("take.json", b'{"format":"fxloom-take","version":1,"events":[%s]}' % events)
        return graph("--take", take, it=node("pointer"))

    def picture(width: int, height: int, bits: int) -> Arguments:
        head = b"IHDR" + struct.pack(">2I2B3x", width, height, bits, 6)
        path = file("a.png", b"\x89PNG\r\n\x1a\n\0\0\0\r" + head + struct.pack(">I", zlib.crc32(head)))
        return graph(it=node("texture", file=str(path)))

    def scene(mesh: dict[str, Any]) -> Arguments:
        thing = node("object_3d", mesh={"from": "mesh"})
        return graph(mesh=mesh, thing=thing, seen=node("render", objects=[{"from": "thing"}]))

    def model(name: str, content: bytes) -> Arguments:
        return scene(node("model", file=str(file(name, content))))

    def gltf() -> bytes:
        array = {"componentType": 5126, "type": "VEC3", "count": 63_000_000}
        mesh = {"primitives": [{"attributes": {"POSITION": 0}}]}
        return json.dumps({"asset": {"version": "2.0"}, "accessors": [array], "meshes": [mesh]}).encode()

    def text_fbx() -> bytes:
        corners = b"PolygonVertexIndex: *63000000 {\na: %s\n}" % b",".join([b"0,1,-3"] * 21_000_000)
        return b'; FBX 7.5.0 project file\nObjects: {\nGeometry: 2, "", "Mesh" {\n%s\n}\n}\n' % corners

    def binary_fbx() -> bytes:
        packed = zlib.compress(struct.pack("<3i", 0, 1, -3) * 21_000_000, 1)
        array = b"i" + struct.pack("<3I", 63_000_000, 1, len(packed)) + packed
        record = struct.pack("<3I", 58 + len(array), 1, len(array)) + b"\x12PolygonVertexIndex" + array
        return b"Kaydara FBX Binary  \0\x1a\0" + struct.pack("<I", 7400) + record + bytes(13)

    uv, stepping = node("uv"), node("delay", value={"from": "it"})
    yield "A graph file of 65 MB", "64,000,000", lambda: [file("graph.json", b" " * 65_000_000)]
    yield "10,001 nodes", NODES, lambda: many_nodes(10_001)
    yield "2,800,000 nodes, in 62 MB", NODES, lambda: many_nodes(2_800_000)
    yield "A group that doubles at each of 63 levels", NODES, lambda: nested(63, 2)
    yield "A group called 9,999 times at each of 63 levels", NODES, lambda: nested(63, 9_999)
    yield "Groups 1,000 deep", DEPTH, lambda: nested(1000, 1)
    yield "A seek of a billion steps", "1,000,000", lambda: graph("--time", "2e7", it=stepping)
    yield "A take of 5,000,000 events, in 125 MB", "1,000,000", many_events
    yield "A canvas 16,385 wide", SIDE, lambda: graph("--size", "16385x1", it=uv)
    yield "A canvas of 2 GiB", TEXTURE, lambda: graph("--size", "16384x16384", "--depth", "16", it=uv)
    yield "A scale of 1,000", SIDE, lambda: graph("--scale", "1000", it=uv)
    yield (
        "A buffer of 1.6 GB",
        TEXTURE,
        lambda: graph(uv=uv, it=node("buffer", value={"from": "uv"}, scale=160)),
    )
    yield "A delay of 4 GiB", TEXTURE, lambda: graph(it=node("delay", value=1, size=[16384, 16384]))
    yield "A sheet of 100,000 frames", SIDE, lambda: graph("--frames", "1-100000", "--sheet", "300", it=uv)
    yield "A PNG 100,000 wide", SIDE, lambda: picture(100_000, 1, 8)
    yield "A PNG of 2 GiB", TEXTURE, lambda: picture(16_384, 16_384, 16)
    yield "A billion instances", TRIANGLES, lambda: scene(node("instances_3d", count=10**9))
    yield "A box subdivided 12 times", TRIANGLES, lambda: scene(node("subdivide", levels=12))
    yield "21,000,000 triangles in glTF", TRIANGLES, lambda: model("a.gltf", gltf())
    yield "The same in OBJ", TRIANGLES, lambda: model("a.obj", b"v 0 0 0\n" * 3 + b"f 1 2 3\n" * 21_000_000)
    yield "The same in text FBX", TRIANGLES, lambda: model("a.fbx", text_fbx())
    yield "The same in binary FBX", TRIANGLES, lambda: model("a.fbx", binary_fbx())


def main(folder: Path, word: str = "") -> int:
    held = []
    for name, limit, prepare in cases(folder):
        if word in name:
            try:
                run = measure_python("-c", _CAPPED, limit, "render", *prepare(), "-o", folder / "out.png")
                held.append(verdict(f"{name} ({run.megabytes:.0f} MB)", run.seconds, 2, "s"))
            except SystemExit as failure:
                print(f"{name}: MISSED: {str(failure).strip().splitlines()[-1]}")
                held.append(False)
    return 0 if all(held) else 1


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        sys.exit(main(Path(scratch), *sys.argv[1:]))
