"""One `recolor` of a photograph, from the start of the process to its end."""

from pathlib import Path
from statistics import median

import numpy as np
from PIL import Image

from contest import FXLOOM, Result, require_agreement
from measuring import measure_python
from work import HERE, Job

SCRIPT, FIRST_RUN = "Pillow and NumPy", "fxloom's first run"
_COLORS = "#b4643c", "#3c78b4"


def recolor(job: Job, rounds: int) -> list[Result]:
    """A JPEG goes in and a PNG comes out. Only a first run finds the driver's shader cache empty."""
    folder, photo = Path(job.folder), job.load("photo")[..., :3]
    source, mask = folder / "source.jpg", folder / "mask.png"
    Image.fromarray(photo).save(source, quality=92)
    Image.fromarray(np.where(photo[..., :1] > np.median(photo[..., 0]), np.uint8([255, 0, 0]), 0)).save(mask)
    settings = zip(("source", "mask", "from_1", "to_1"), (source, mask, *_COLORS), strict=True)
    render = [
        "-m",
        "fxloom",
        "render",
        "recolor",
        "--set=method=mixer",  # The script's method.
        *(f"--set={name}={value}" for name, value in settings),
        "-o",
    ]
    ours, theirs = folder / "ours.png", folder / "theirs.png"
    commands = {
        FXLOOM: [*render, ours],
        SCRIPT: [HERE / "recolor_script.py", source, mask, theirs, *_COLORS],
        "the same, at PNG level 1": [HERE / "recolor_script.py", source, mask, theirs, *_COLORS, "1"],
        FIRST_RUN: [*render, ours],
    }
    for name in (FXLOOM, SCRIPT):
        measure_python(*commands[name], cold=False)
    with Image.open(theirs) as found, Image.open(ours) as expected:
        error = require_agreement(f"recolor: {SCRIPT}", np.array(found), np.array(expected), 0.1, 1)
    runs = [
        {name: measure_python(*command, cold=name == FIRST_RUN) for name, command in commands.items()}
        for _ in range(rounds)
    ]
    return [
        Result(
            name,
            None,
            median(run[name].seconds for run in runs) * 1000,
            None,
            max(run[name].megabytes for run in runs),
            median(run[name].seconds / run[FXLOOM].seconds for run in runs),
            error if name == SCRIPT else 0,
        )
        for name in commands
    ]
