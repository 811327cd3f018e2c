"""The limits on a pass, and a run through a frame program that checks them without OpenGL."""

import math
from collections.abc import Mapping
from weakref import WeakKeyDictionary

from fxloom._base import limits
from fxloom._base.errors import FxloomError, located
from fxloom._codegen.frame import runtime
from fxloom._codegen.frame.interface import CachedPass, PassRun
from fxloom._codegen.frame.program import FrameFunction
from fxloom._codegen.host_code import Inputs
from fxloom._media.picture import Picture


class LimitChecker:
    """The `PassChecker` of Python's devices. It raises an error for a pass that exceeds a limit."""

    def __init__(self) -> None:
        self._caches = WeakKeyDictionary[FrameFunction, dict[str, CachedPass]]()

    def pass_cache(self, function: FrameFunction) -> dict[str, CachedPass]:
        return self._caches.get(function) or self._caches.setdefault(function, {})

    def fits(self, run: PassRun) -> bool:
        width, height = run.width, run.height
        within_sides = width <= limits.SIDE and height <= limits.SIDE
        return within_sides and width * height * run.work.pixel_bytes <= limits.TEXTURE_BYTES

    def refuse(self, run: PassRun, triangles: int) -> None:
        with located(run.work.source.place):
            if math.isnan(run.width + run.height):
                raise FxloomError("the size of an image is NaN")
            try:
                limits.require_texture(run.width, run.height, run.work.pixel_bytes)
            except FxloomError as error:
                place = run.work.size_place
                message = f"too large to keep in a texture: {error}" if place.input else str(error)
                raise FxloomError(message, place) from None
            limits.require(run.repeat, runtime.MAX_REPEAT, "a pass is repeated {} times")
            limits.require(triangles, limits.TRIANGLES, "a pass draws {} triangles")

    def needed_passes(
        self, function: FrameFunction, inputs: Inputs, pictures: Mapping[str, Picture]
    ) -> list[PassRun]:
        """Return the passes that a function needs with these inputs, in order."""
        return [cached.run for cached in runtime.cull(self, function, function.evaluate(inputs, pictures))]
