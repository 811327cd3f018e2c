"""One contender at one job, in a process of its own so that its memory is its own.

Each line of input asks for a frame, "whole" or in "parts", and each line of output gives what that took.
"""

import importlib
import json
import os
import re
import sys
from pathlib import Path
from time import perf_counter

import numpy as np

from work import Job


def peak_megabytes() -> float:
    """`getrusage` would count the parent's memory too."""
    return int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) * 1024 / 1e6


def serve(module_name: str, name: str, job: Job) -> None:
    replies = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # Blender chatters.
    module = importlib.import_module(module_name)
    _driver = module.open_driver()
    start = perf_counter()
    contender = module.CONTENDERS[name][job.kind](job)
    setting_up = perf_counter() - start
    for frame, request in enumerate(sys.stdin, 1):
        start = perf_counter()
        if request.strip() == "whole":
            contender.frame(frame)
            times = {"whole": perf_counter() - start}
        else:
            contender.draw(frame)
            drawn = perf_counter()
            pixels = contender.read()
            times = {"set_up": setting_up, "draw": drawn - start, "readback": perf_counter() - drawn}
        if frame == 1:
            np.save(Path(job.folder, f"{name}.npy"), pixels)
        print(json.dumps({**times, "megabytes": peak_megabytes()}), file=replies)


if __name__ == "__main__":
    serve(sys.argv[1], sys.argv[2], Job(*json.loads(sys.argv[3])))
