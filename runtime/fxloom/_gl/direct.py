"""The calls that every draw makes, without PyOpenGL's argument conversion and error check.

Those take ten times as long as the call. Whoever uses these asks for the error once, after many of them.
A pointer is bytes or a number, since PyOpenGL would convert a `c_void_p`.
"""

from ctypes import c_char_p, c_int, c_size_t, c_ubyte, c_uint
from typing import Any

from OpenGL.platform import PLATFORM


def _bound(name: str, *arguments: Any, result: Any = None) -> Any:
    platform: Any = PLATFORM
    return platform.constructFunction(name, PLATFORM.GL, resultType=result, argTypes=arguments)


active_texture = _bound("glActiveTexture", c_uint)
bind_sampler = _bound("glBindSampler", c_uint, c_uint)
bind_texture = _bound("glBindTexture", c_uint, c_uint)
bind_vertex_array = _bound("glBindVertexArray", c_uint)
blend_equation = _bound("glBlendEquation", c_uint)
blend_func = _bound("glBlendFunc", c_uint, c_uint)
clear = _bound("glClear", c_uint)
clear_buffer = _bound("glClearBufferfv", c_uint, c_int, c_char_p)
cull_face = _bound("glCullFace", c_uint)
depth_mask = _bound("glDepthMask", c_ubyte)
disable = _bound("glDisable", c_uint)
draw_arrays = _bound("glDrawArraysInstanced", c_uint, c_int, c_int, c_int)
draw_buffers = _bound("glDrawBuffers", c_int, c_char_p)
draw_elements = _bound("glDrawElementsInstanced", c_uint, c_int, c_uint, c_size_t, c_int)
enable = _bound("glEnable", c_uint)
framebuffer_texture = _bound("glFramebufferTexture", c_uint, c_uint, c_uint, c_int)
get_error = _bound("glGetError", result=c_uint)
read_pixels = _bound("glReadPixels", c_int, c_int, c_int, c_int, c_uint, c_uint, c_size_t)
uniform_1i = _bound("glUniform1i", c_int, c_int)
uniform_4fv = _bound("glUniform4fv", c_int, c_int, c_char_p)
use_program = _bound("glUseProgram", c_uint)
viewport = _bound("glViewport", c_int, c_int, c_int, c_int)
