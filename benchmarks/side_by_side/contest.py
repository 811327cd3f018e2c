"""The contenders at one job: check that their pictures agree, then time their frames by turns."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from statistics import median
from typing import NamedTuple

import numpy as np

from measuring import COLD
from work import HERE, STEPS, Job, Pixels

FXLOOM, FUSED, BY_NODE = "fxloom", "hand-fused GLSL", "a pass a node"
ROUGH = "the same, rough sRGB"
NUMPY, OPENCV, PYRAMID, BLENDER = "NumPy", "OpenCV", "OpenCV's pyramid", "Blender"
_REST = 15
_MODULES = {
    FXLOOM: "with_fxloom",
    FUSED: "with_glsl",
    ROUGH: "with_glsl",
    BY_NODE: "with_glsl",
    NUMPY: "with_numpy",
    OPENCV: "with_opencv",
    PYRAMID: "with_opencv",
    BLENDER: "with_blender",
}


class Result(NamedTuple):
    """Times are in milliseconds."""

    contender: str
    compile: float | None
    """Setting up, and what the first frame takes beyond a later one."""
    draw: float
    readback: float | None
    megabytes: float
    ratio: float
    """Its time over fxloom's in the same round, as a median."""
    error: float
    """The most that it differs from fxloom, in 255ths."""


class DisagreementError(Exception):
    pass


def require_agreement(name: str, pixels: Pixels, expected: Pixels, mean: float, most: float) -> float:
    """The largest difference. The limits are in 255ths, and a picture without alpha is opaque."""
    if pixels.shape[2] == 3:
        pixels = np.dstack([pixels, np.full(pixels.shape[:2], 255)])
    error = np.abs(pixels.astype(float) - expected) * (255 if expected.dtype.kind == "f" else 1)
    if not (error.mean() <= mean and error.max() <= most):
        raise DisagreementError(
            f"{name} differs from fxloom by {error.mean():.2f}/255 on average"
            f" and {error.max():.2f}/255 at most; the limits are {mean} and {most}"
        )
    return float(error.max())


def _error(job: Job, name: str) -> float:
    pixels, expected, label = job.load(name), job.load(FXLOOM), f"{job.kind}: {name}"
    if (job.kind, name) == ("clouds", BLENDER):  # Another noise can only cover as much, and as unevenly.
        pixels, expected = (
            np.array([[[a[..., 3].mean(), a[..., 3].std()]]]).round() / 255 for a in (pixels, expected)
        )
        return require_agreement(label, pixels, expected, 20, 20)
    return require_agreement(label, pixels, expected, *((0.5, 3) if name == ROUGH else _TOLERANCES[job.kind]))


_TOLERANCES = {"grade": (0.1, 1), "clouds": (0.1, 2), "bloom": (0.25, 3), "reaction": (0.001, 0.01)}


@contextmanager
def _worker(name: str, job: Job, python: str) -> Iterator["subprocess.Popen[str]"]:
    command = [python, HERE / "worker.py", _MODULES[name], name, json.dumps(job)]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, **pipes, text=True, bufsize=1, env={**os.environ, **COLD}) as process:
        yield process


def contest(job: Job, names: Sequence[str], rounds: int, pythons: Mapping[str, str]) -> list[Result]:
    """Only the hand-fused shader is close enough to need every round, so the others sit most of them out."""
    with ExitStack() as stack:
        workers, parts = {}, {name: list[dict[str, float]]() for name in names}

        def ask(name: str, request: str) -> dict[str, float]:
            print(request, file=workers[name].stdin)
            if not (reply := workers[name].stdout.readline()):
                raise SystemExit(f"{job.kind}: {name} failed")
            return json.loads(reply)

        for name in names:
            workers[name] = stack.enter_context(_worker(name, job, pythons.get(name, sys.executable)))
            parts[name].append(ask(name, "parts"))
        errors, ratios = {name: _error(job, name) for name in names}, {name: list[float]() for name in names}
        for round in range(rounds):
            playing = [name for name in names if round % _REST == 0 or name in (FXLOOM, FUSED)]
            times = {name: ask(name, "whole")["whole"] for name in playing[:: -1 if round % 2 else 1]}
            for name in playing:
                ratios[name].append(times[name] / times[FXLOOM])
                if round % _REST == 0:
                    parts[name].append(ask(name, "parts"))

    def result(name: str) -> Result:
        first, *later = parts[name]
        drawing, reading = (median(frame[key] for frame in later) * 1000 for key in ("draw", "readback"))
        compiling = max((first["set_up"] + first["draw"]) * 1000 - drawing, 0)
        drawing /= STEPS if job.kind == "reaction" else 1
        readback = None if name in (NUMPY, OPENCV, PYRAMID) else reading
        return Result(
            name, compiling, drawing, readback, later[-1]["megabytes"], median(ratios[name]), errors[name]
        )

    return list(map(result, names))
