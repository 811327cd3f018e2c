"""Which buffer each job draws into.

All passes are one shader, which can read 16 images. So a buffer is used again once its last reader has run:
by a texture of the same size if there is one, and else, when no new one is to be had, by any.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from fxloom._base.errors import FxloomError
from fxloom._compile.plan import texture_names
from fxloom._compile.split import MAX_TEXTURES
from fxloom._export.isf.jobs import ELSEWHERE, IsfPass
from fxloom._export.isf.sizes import Room, Sizes
from fxloom._export.names import safe_names
from fxloom._ir.opcodes import Op
from fxloom._ir.walk import postorder


class CrowdedError(FxloomError):
    """More images are needed at once than a shader can read."""


@dataclass
class IsfBuffer:
    name: str
    room: Room
    persistent: bool = False
    draws: int = 0
    busy_until: int = -1
    whole: bool = False
    """Whether a user's own code reads it, so that it must be just the size of what it holds."""


def rooms_of(jobs: Sequence[IsfPass], sizes: Sizes) -> list[Room]:
    rooms = []
    for job in jobs:
        try:
            rooms.append(sizes.room_for(job.size if job.planned_size is None else job.planned_size))
        except FxloomError as error:
            message = f"ISF cannot size this node's image, since {error}"
            raise FxloomError(
                f"{message}; set it by a parameter with a range, or {ELSEWHERE}", job.place
            ) from None
    return rooms


def allocate(jobs: Sequence[IsfPass], rooms: Sequence[Room], other_images: int) -> dict[str, IsfBuffer]:
    """A buffer for each texture."""
    last_reads, whole = dict[str, int](), set[str]()
    for index, job in enumerate(jobs):
        for expr in postorder(job.parts):
            last_reads |= {expr._name: index} if expr._op is Op.TEXTURE else {}
            whole.update(
                texture_names([a for a in expr._args if a.type == "image"]) if expr._op is Op.CODE else ()
            )
    found = _persistent(jobs, rooms)
    pool, most = list[IsfBuffer](), MAX_TEXTURES - other_images - len(found)
    for index, (job, room) in enumerate(zip(jobs, rooms, strict=True)):
        if job.target in whole and not room.exact:
            raise FxloomError(
                f"in ISF, GLSL of your own cannot read an image of a changing size; {ELSEWHERE}", job.place
            )
        free = [each for each in pool if each.busy_until < index]
        alike = [each for each in free if (each.room.texts, each.room.exact) == (room.texts, room.exact)]
        roomy = [each for each in free if not each.whole and job.target not in whole]
        needs_one = job.target is not None and job.target not in found
        if most < 0 or (needs_one and len(pool) >= most and not (alike or roomy)):
            message = f"ISF reads up to {MAX_TEXTURES} images, and here the graph needs more at once"
            raise CrowdedError(f"{message}; narrow the range of a blur's size, or {ELSEWHERE}", job.place)
        if job.target is None or not needs_one:
            continue
        if not alike and len(pool) < most:
            pool += (alike := [IsfBuffer(f"fx_buffer{len(pool)}", room)])
        buffer = found[job.target] = min(alike or roomy, key=lambda each: _waste(each, room))
        buffer.room, buffer.draws = buffer.room.joined(room), buffer.draws + 1
        buffer.busy_until, buffer.whole = (
            last_reads.get(job.target, index),
            buffer.whole or job.target in whole,
        )
    return found


def _persistent(jobs: Sequence[IsfPass], rooms: Sequence[Room]) -> dict[str, IsfBuffer]:
    kept = {
        job.target: (job, room)
        for job, room in zip(jobs, rooms, strict=True)
        if job.persistent and job.target
    }
    wanted = (
        f"{job.place.node} {name.rpartition(':')[2] * (':' in name)}" for name, (job, _) in kept.items()
    )
    names = safe_names(wanted, ())
    return {
        target: IsfBuffer(f"fx_kept_{name}", room, persistent=True)
        for (target, (_, room)), name in zip(kept.items(), names, strict=True)
    }


def _waste(buffer: IsfBuffer, room: Room) -> float:
    """How many more pixels its passes would cover, were it to take this one on."""
    return buffer.room.joined(room).area * (buffer.draws + 1) - buffer.room.area * buffer.draws
