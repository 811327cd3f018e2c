"""The least OpenGL that the hand-written shaders need: a pass draws a shader over a texture."""

import ctypes
from collections.abc import Sequence

import numpy as np
from OpenGL import GL

from fxloom._backends.gl import direct
from fxloom._backends.gl.context import make_current
from fxloom._backends.gl.textures import FORMATS
from work import HERE, Pixels

_FORMATS = {**FORMATS, "srgb8": (GL.GL_SRGB8_ALPHA8, *FORMATS["rgba8"][1:])}
_VERTEX = """#version 330 core
uniform float given;
flat out float live;  // llvmpipe reads this quicker than a uniform.
void main() {
    live = given;
    gl_Position = vec4((gl_VertexID & 1) * 4 - 1, (gl_VertexID & 2) * 2 - 1, 0.0, 1.0);
}
"""


def open_driver() -> object:
    context = make_current()
    GL.glBindVertexArray(GL.glGenVertexArrays(1))
    GL.glDisable(GL.GL_DITHER)
    GL.glEnable(GL.GL_FRAMEBUFFER_SRGB)
    return context


class Texture:
    def __init__(
        self,
        size: Sequence[int],
        format: str,
        pixels: Pixels | None = None,
        filter: int = GL.GL_NEAREST,
        wrap: int = GL.GL_CLAMP_TO_EDGE,
    ) -> None:
        self.size, self.name = tuple(map(int, size)), int(GL.glGenTextures(1))
        self.format = format
        internal, self._channels, self._type, self._dtype = _FORMATS[format]
        GL.glBindTexture(GL.GL_TEXTURE_2D, self.name)
        GL.glTexImage2D(GL.GL_TEXTURE_2D, 0, internal, *size, 0, self._channels, self._type, pixels)
        settings = {GL.GL_TEXTURE_MIN_FILTER: filter, GL.GL_TEXTURE_MAG_FILTER: filter}
        settings |= {GL.GL_TEXTURE_WRAP_S: wrap, GL.GL_TEXTURE_WRAP_T: wrap, GL.GL_TEXTURE_MAX_LEVEL: 0}
        for name, value in settings.items():
            GL.glTexParameteri(GL.GL_TEXTURE_2D, name, value)
        self.framebuffer = int(GL.glGenFramebuffers(1))
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self.framebuffer)
        GL.glFramebufferTexture(GL.GL_FRAMEBUFFER, GL.GL_COLOR_ATTACHMENT0, self.name, 0)

    def read(self) -> Pixels:
        pixels = np.empty((*self.size[::-1], 2 if self._channels == GL.GL_RG else 4), self._dtype)
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self.framebuffer)
        GL.glReadPixels(0, 0, *self.size, self._channels, self._type, ctypes.c_void_p(pixels.ctypes.data))
        return pixels


def literal(value: object) -> str:
    """A number, a vector, or a matrix by its rows. Text is as it is."""
    if isinstance(value, str):
        return value
    array = np.asarray(value, float)
    numbers = ", ".join(map(repr, array.T.ravel().tolist()))
    return f"{('', f'vec{array.size}', 'mat3')[array.ndim]}({numbers})"


class Pass:
    """A shader from `shaders/`, with its constants written in. It reads `a`, `b` and the number `live`."""

    def __init__(self, name: str, target: Texture, *reads: Texture, **constants: object) -> None:
        self.target, self._reads = target, reads
        if any(texture.format == "srgb8" for texture in reads):
            constants["DRIVER_SRGB"] = ""
        defines = (
            f"#define {key} {literal(value)}\n" for key, value in {"SIZE": target.size, **constants}.items()
        )
        shared, own = ((HERE / "shaders" / f"{each}.glsl").read_text() for each in ("shared", name))
        self._program = GL.glCreateProgram()
        for kind, text in (
            (GL.GL_VERTEX_SHADER, _VERTEX),
            (GL.GL_FRAGMENT_SHADER, "".join(["#version 330 core\n", *defines, shared, own])),
        ):
            GL.glShaderSource(stage := GL.glCreateShader(kind), text)
            GL.glCompileShader(stage)
            if not GL.glGetShaderiv(stage, GL.GL_COMPILE_STATUS):
                raise RuntimeError(f"{name}: {GL.glGetShaderInfoLog(stage).decode()}")
            GL.glAttachShader(self._program, stage)
        GL.glLinkProgram(self._program)
        GL.glUseProgram(self._program)
        GL.glUniform1i(GL.glGetUniformLocation(self._program, "b"), 1)
        self._live = GL.glGetUniformLocation(self._program, "given")

    def draw(self, live: float = 0) -> None:
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self.target.framebuffer)
        direct.viewport(0, 0, *self.target.size)
        direct.use_program(self._program)
        for unit, texture in enumerate(self._reads):
            direct.active_texture(GL.GL_TEXTURE0 + unit)
            direct.bind_texture(GL.GL_TEXTURE_2D, texture.name)
        if self._live >= 0:
            GL.glUniform1f(self._live, live)
        direct.draw_arrays(GL.GL_TRIANGLES, 0, 3, 1)
