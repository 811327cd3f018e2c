"""Turns identical steps of one image state into repeats of one pass, which cost the host less."""

from fxloom._codegen.frame.interface import Evaluation, PassRun
from fxloom._ir.draw import PREVIOUS


def as_repeated_pass(step: Evaluation, times: int) -> Evaluation | None:
    """Return an evaluation that does what running this culled step several times would.

    Return None unless the step's last pass makes the state, is the only one to read it, and can be repeated.
    """
    if not step.passes:
        return None
    (state,), (last, *earlier) = step.image_outputs, step.passes
    if last.start or last.repeat != 1 or state.image != last.targets[0]:
        return None
    if any(draw.call.shader.reads_iteration for draw in last.draws):
        return None
    if not _reads(last, state.name) or any(_reads(run, state.name) for run in earlier):
        return None
    draws = [
        draw._replace(images=tuple(PREVIOUS if name == state.name else name for name in draw.images))
        for draw in last.draws
    ]
    return step._replace(passes=[last._replace(repeat=times, start=state.name, draws=draws), *earlier])


def _reads(run: PassRun, image: str) -> bool:
    return image in (run.start, run.start_depth) or any(image in draw.images for draw in run.draws)
