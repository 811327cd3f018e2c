"""Which buffer each pass draws into.

All passes are one shader, which can read 16 images. So a buffer is used again once its last reader has run:
by a texture of the same size if there is one, and else, when no new one is to be had, by any.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from fxloom._base.errors import FxloomError
from fxloom._compile.plan import texture_names
from fxloom._compile.split import MAX_TEXTURES
from fxloom._export.isf.passes import ELSEWHERE, IsfPass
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


def rooms_of(isf_passes: Sequence[IsfPass], sizes: Sizes) -> list[Room]:
    rooms = []
    for isf_pass in isf_passes:
        try:
            rooms.append(
                sizes.room_for(isf_pass.size if isf_pass.planned_size is None else isf_pass.planned_size)
            )
        except FxloomError as error:
            message = f"ISF cannot size this node's image, since {error}"
            raise FxloomError(
                f"{message}; set it by a parameter with a range, or {ELSEWHERE}", isf_pass.place
            ) from None
    return rooms


def allocate(isf_passes: Sequence[IsfPass], rooms: Sequence[Room], other_images: int) -> dict[str, IsfBuffer]:
    """A buffer for each texture."""
    last_reads, whole = dict[str, int](), set[str]()
    for index, isf_pass in enumerate(isf_passes):
        for expr in postorder(isf_pass.parts):
            last_reads |= {expr._name: index} if expr._op is Op.TEXTURE else {}
            whole.update(
                texture_names([a for a in expr._args if a.type == "image"]) if expr._op is Op.CODE else ()
            )
    found = _persistent(isf_passes, rooms)
    pool, most = list[IsfBuffer](), MAX_TEXTURES - other_images - len(found)
    for index, (isf_pass, room) in enumerate(zip(isf_passes, rooms, strict=True)):
        if isf_pass.target in whole and not room.exact:
            raise FxloomError(
                f"in ISF, GLSL of your own cannot read an image of a changing size; {ELSEWHERE}",
                isf_pass.place,
            )
        free = [each for each in pool if each.busy_until < index]
        alike = [each for each in free if (each.room.texts, each.room.exact) == (room.texts, room.exact)]
        roomy = [each for each in free if not each.whole and isf_pass.target not in whole]
        needs_one = isf_pass.target is not None and isf_pass.target not in found
        if most < 0 or (needs_one and len(pool) >= most and not (alike or roomy)):
            message = f"ISF reads up to {MAX_TEXTURES} images, and here the graph needs more at once"
            raise CrowdedError(
                f"{message}; narrow the range of a blur's size, or {ELSEWHERE}", isf_pass.place
            )
        if isf_pass.target is None or not needs_one:
            continue
        if not alike and len(pool) < most:
            pool += (alike := [IsfBuffer(f"fx_buffer{len(pool)}", room)])
        buffer = found[isf_pass.target] = min(alike or roomy, key=lambda each: _waste(each, room))
        buffer.room, buffer.draws = buffer.room.joined(room), buffer.draws + 1
        buffer.busy_until, buffer.whole = (
            last_reads.get(isf_pass.target, index),
            buffer.whole or isf_pass.target in whole,
        )
    return found


def _persistent(isf_passes: Sequence[IsfPass], rooms: Sequence[Room]) -> dict[str, IsfBuffer]:
    kept = {
        isf_pass.target: (isf_pass, room)
        for isf_pass, room in zip(isf_passes, rooms, strict=True)
        if isf_pass.persistent and isf_pass.target
    }
    wanted = (
        f"{isf_pass.place.node} {name.rpartition(':')[2] * (':' in name)}"
        for name, (isf_pass, _) in kept.items()
    )
    names = safe_names(wanted, ())
    return {
        target: IsfBuffer(f"fx_kept_{name}", room, persistent=True)
        for (target, (_, room)), name in zip(kept.items(), names, strict=True)
    }


def _waste(buffer: IsfBuffer, room: Room) -> float:
    """How many more pixels its passes would cover, were it to take this one on."""
    return buffer.room.joined(room).area * (buffer.draws + 1) - buffer.room.area * buffer.draws
