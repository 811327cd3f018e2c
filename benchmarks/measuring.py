"""Running `fxloom` as a user would, with a cold shader cache, and taking its time and memory."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import Any, NamedTuple


class Measurement(NamedTuple):
    seconds: float
    megabytes: float
    """The process's peak resident memory. On software GL that includes the textures."""


def measure(*arguments: str | Path) -> Measurement:
    """One whole run of `fxloom ARGUMENTS`."""
    command = [sys.executable, "-m", "fxloom", *map(str, arguments)]
    start = time.perf_counter()
    with subprocess.Popen(command, env={**os.environ, "MESA_SHADER_CACHE_DISABLE": "true"}) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"failed: {' '.join(command)}")
    return Measurement(
        time.perf_counter() - start, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    )


def write_graph(path: Path, nodes: dict[str, Any], size: tuple[int, int]) -> Path:
    """A graph whose output is its last node."""
    output = {"type": "output", "inputs": {"value": {"from": list(nodes)[-1]}}}
    content = {
        "format": "fxloom",
        "version": 1,
        "canvas": {"size": size},
        "nodes": {**nodes, "image": output},
    }
    path.write_text(json.dumps(content))
    return path


def verdict(label: str, value: float, limit: float, unit: str) -> bool:
    """Print a figure beside its limit."""
    print(
        f"{label:<52}{value:>9.2f} {unit:<4} limit {limit:g}{'' if value <= limit else '  MISSED'}",
        flush=True,
    )
    return value <= limit
