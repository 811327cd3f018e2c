"""Peak memory of a process that makes many effects, and of an input with many keyframes.

Run it with `python benchmarks/memory.py`. It exits with 1 if a figure is over its limit.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from measuring import measure, measure_python, verdict, write_graph

_EFFECTS = """
import sys, fxloom
for number in range(int(sys.argv[1])):
    effect = fxloom.new(size=(16, 16))
    effect.add("output", "image", value=effect.add("fbm", scale=3 + number / 100))
    effect.render()
"""


def keyed_graph(folder: Path, count: int) -> Path:
    keys = [[index / 30, f"#{index * 2654435761 % 2**24:06x}"] for index in range(count)]
    nodes = {"tint": {"type": "parameter", "inputs": {"kind": "color", "value": {"keys": keys}}}}
    return write_graph(folder / f"keys_{count}.json", nodes, (64, 64))


def main(folder: Path) -> int:
    held = []
    for count in (1, 150, 1500):
        run = measure_python("-c", _EFFECTS, str(count))
        held.append(verdict(f"{count:,} effects, one after another", run.megabytes, 300, "MB"))
    for count in (2, 10_000):
        graph = keyed_graph(folder, count)
        commands = {"render": ["render", graph, "-o", folder / f"{count}.png"]}
        for target in ("web", "godot", "unity", "isf"):
            commands[target] = ["export", graph, "--target", target, "-o", folder / f"{target}_{count}"]
        for name, arguments in commands.items():
            run = measure(*arguments)
            label = f"{count:,} keyframes, {name} ({run.cpu_seconds:.2f} s of CPU)"
            held.append(verdict(label, run.megabytes, 200, "MB"))
    return 0 if all(held) else 1


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        sys.exit(main(Path(scratch)))
