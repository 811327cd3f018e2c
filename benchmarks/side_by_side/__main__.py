"""fxloom beside hand-written GLSL, NumPy, OpenCV and Blender, on the same work.

It exits with 1 if pictures disagree or a target is missed. docs/performance.md has the method.
"""

import argparse
import platform
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.append(str(Path(__file__).parents[1]))

import numpy as np
from PIL import Image, ImageOps

import report
from contest import BLENDER, DisagreementError, contest
from fxloom._backends.gl import shared_device
from fxloom._base import gallery
from targets import WORKS
from whole_process import recolor
from work import Job, Pixels


def _photo(path: Path | None, size: tuple[int, int]) -> Pixels:
    """The stand-in is a painting, with grain so that it packs no better than a photograph."""
    with Image.open(path or gallery.folder() / "assets" / "valley.png") as file:
        pixels = np.array(ImageOps.fit(file.convert("RGB"), size).convert("RGBA"))
    if not path:
        grain = np.random.default_rng(0).normal(0, 3, (*pixels.shape[:2], 3))
        pixels[..., :3] = (pixels[..., :3] + grain).clip(0, 255)
    return pixels


def _chemicals(size: tuple[int, int]) -> Pixels:
    seeds = np.random.default_rng(0).random((size[1] // 8, size[0] // 8)) < 0.2
    return np.float32([(1, 0, 0, 1), (0.45, 0.36, 0, 1)])[np.kron(seeds, np.ones((8, 8), int))]


def main(folder: str) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--out", type=Path, default=Path("out/side_by_side"), help="the folder for the results"
    )
    parser.add_argument(
        "--blender", metavar="PYTHON", help="a Python that has bpy; without one Blender is left out"
    )
    parser.add_argument("--photo", type=Path, help="the picture to work on")
    parser.add_argument("--only", nargs="+", choices=WORKS, default=WORKS, help="the work to do")
    parser.add_argument("--rounds", type=int, default=100)
    parser.add_argument(
        "--tiny", action="store_true", help="check only that the pictures agree, at a small size"
    )
    options = parser.parse_args()
    size, grid, rounds = (
        ((320, 180), (64, 64), 1) if options.tiny else ((1920, 1080), (512, 512), options.rounds)
    )
    np.save(Path(folder, "photo.npy"), _photo(options.photo, size))
    np.save(Path(folder, "start.npy"), _chemicals(grid))

    results = {}
    for name in options.only:
        work = WORKS[name]
        job = Job(work.kind, grid if work.kind == "reaction" else size, folder, work.sigma)
        names = [each for each in work.contenders if options.blender or each != BLENDER]
        results[name] = (
            contest(job, names, rounds, {BLENDER: options.blender})
            if names
            else recolor(job, -(-rounds // 8))
        )
        print(report.rows(name, results[name]), flush=True)
    driver = shared_device().describe()
    setting = {"driver": f"{driver['renderer']}, {driver['version']}", "python": platform.python_version()}
    report.write(results, {**setting, "size": size, "grid": grid, "rounds": rounds}, options.out)
    return int(
        not options.tiny and any(report.misses(name, each) for name in results for each in results[name])
    )


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        try:
            sys.exit(main(scratch))
        except DisagreementError as error:
            sys.exit(str(error))
