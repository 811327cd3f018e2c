"""Assigns a buffer to each pass.

All passes are one shader, which can read 16 images. So a buffer is reused once its last reader has run. A
texture takes a free buffer of its own size, or else a new one, or at the limit any free buffer.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from fxloom._base.errors import FxloomError
from fxloom._compile.plan import texture_names
from fxloom._compile.split import MAX_TEXTURES
from fxloom._export.isf.limits import ADVICE
from fxloom._export.isf.passes import IsfPass
from fxloom._export.isf.sizes import Extent, Sizes
from fxloom._export.names import safe_names
from fxloom._ir.opcodes import Op
from fxloom._ir.walk import postorder


class TooManyImagesError(FxloomError):
    """More images are needed at once than a shader can read."""


@dataclass
class IsfBuffer:
    name: str
    extent: Extent
    persistent: bool = False
    draws: int = 0
    busy_until: int = -1
    exact_size: bool = False
    """Whether a user's own code reads it, so that it must have exactly its texture's size."""


def extents_of(isf_passes: Sequence[IsfPass], sizes: Sizes) -> list[Extent]:
    extents = []
    for isf_pass in isf_passes:
        try:
            extents.append(
                sizes.extent_for(isf_pass.size if isf_pass.planned_size is None else isf_pass.planned_size)
            )
        except FxloomError as error:
            message = f"ISF cannot size this node's image, since {error}"
            raise FxloomError(
                f"{message}; set it by a parameter with a range, or {ADVICE}", isf_pass.place
            ) from None
    return extents


def allocate(
    isf_passes: Sequence[IsfPass], extents: Sequence[Extent], other_images: int
) -> dict[str, IsfBuffer]:
    """Return a buffer for each texture, by the texture's name."""
    last_reads, read_by_code = dict[str, int](), set[str]()
    for index, isf_pass in enumerate(isf_passes):
        for expr in postorder(isf_pass.parts):
            last_reads |= {expr._name: index} if expr._op is Op.TEXTURE else {}
            read_by_code.update(
                texture_names([a for a in expr._args if a.type == "image"]) if expr._op is Op.CODE else ()
            )
    found = _persistent(isf_passes, extents)
    pool, most = list[IsfBuffer](), MAX_TEXTURES - other_images - len(found)
    for index, (isf_pass, extent) in enumerate(zip(isf_passes, extents, strict=True)):
        if isf_pass.target in read_by_code and not extent.exact:
            raise FxloomError(
                f"in ISF, your own GLSL cannot read an image whose size changes; {ADVICE}",
                isf_pass.place,
            )
        free = [each for each in pool if each.busy_until < index]
        same_size = [
            each for each in free if (each.extent.texts, each.extent.exact) == (extent.texts, extent.exact)
        ]
        resizable = [each for each in free if not each.exact_size and isf_pass.target not in read_by_code]
        needs_one = isf_pass.target is not None and isf_pass.target not in found
        if most < 0 or (needs_one and len(pool) >= most and not (same_size or resizable)):
            message = f"ISF reads up to {MAX_TEXTURES} images, and here the graph needs more at once"
            raise TooManyImagesError(
                f"{message}; narrow the range of a blur's size, or {ADVICE}", isf_pass.place
            )
        if isf_pass.target is None or not needs_one:
            continue
        if not same_size and len(pool) < most:
            pool += (same_size := [IsfBuffer(f"fx_buffer{len(pool)}", extent)])
        buffer = found[isf_pass.target] = min(
            same_size or resizable, key=lambda each: _added_pixels(each, extent)
        )
        buffer.extent, buffer.draws = buffer.extent.joined(extent), buffer.draws + 1
        buffer.busy_until = last_reads.get(isf_pass.target, index)
        buffer.exact_size |= isf_pass.target in read_by_code
    return found


def _persistent(isf_passes: Sequence[IsfPass], extents: Sequence[Extent]) -> dict[str, IsfBuffer]:
    kept = {
        isf_pass.target: (isf_pass, extent)
        for isf_pass, extent in zip(isf_passes, extents, strict=True)
        if isf_pass.persistent and isf_pass.target
    }
    wanted = (
        f"{isf_pass.place.node} {name.rpartition(':')[2] * (':' in name)}"
        for name, (isf_pass, _) in kept.items()
    )
    names = safe_names(wanted, ())
    return {
        target: IsfBuffer(f"fx_kept_{name}", extent, persistent=True)
        for (target, (_, extent)), name in zip(kept.items(), names, strict=True)
    }


def _added_pixels(buffer: IsfBuffer, extent: Extent) -> float:
    """Return how many more pixels a buffer's passes would cover if it also held a texture of this size."""
    return buffer.extent.joined(extent).area * (buffer.draws + 1) - buffer.extent.area * buffer.draws
