"""The counter in which a shader reports that llvmpipe ended a loop early. See `_codegen/loop_check.py`."""

from ctypes import byref, c_uint, sizeof

from fxloom._backends.gl.core import GL, new
from fxloom._base.errors import NOWHERE, FxloomError
from fxloom._codegen.loop_check import LOOP_LIMIT
from fxloom._codegen.stages import Shader

_ATOMIC_COUNTER_BUFFER = 0x92C0


class LoopCounter:
    def __init__(self) -> None:
        GL.glBindBufferBase(_ATOMIC_COUNTER_BUFFER, 0, new(GL.glGenBuffers))
        self._reset()

    def _reset(self) -> None:
        GL.glBufferData(_ATOMIC_COUNTER_BUFFER, sizeof(c_uint), byref(c_uint(0)), GL.GL_DYNAMIC_READ)

    def require_whole_loops(self, shader: Shader) -> None:
        """Wait for the draw of this shader, and fail if its loops were cut short."""
        GL.glFinish()
        GL.glGetBufferSubData(_ATOMIC_COUNTER_BUFFER, 0, sizeof(c_uint), byref(count := c_uint()))
        if count.value:
            self._reset()
            raise FxloomError(
                f"the loops for one pixel run more than {LOOP_LIMIT:,} rounds in all, and the software "
                "driver (llvmpipe) stops them there; use fewer rounds, put a buffer between nodes that "
                "loop, or render on a GPU",
                shader.authors[0] if len(shader.authors) == 1 else NOWHERE,
            )
