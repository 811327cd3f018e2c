"""Compiled programs, cached by their text."""

import re
from collections import OrderedDict
from dataclasses import dataclass

from OpenGL import GL

from fxloom._emit.glsl import LINES_AN_AUTHOR
from fxloom._emit.shader import Shader
from fxloom._problems import NOWHERE, FxloomError

CAPACITY = 2048


@dataclass(frozen=True)
class Program:
    name: int
    uniforms: int
    iteration: int
    """These two are locations, and −1 if the program has no use for them."""


class Programs:
    def __init__(self) -> None:
        self._programs: OrderedDict[tuple[str, str], Program] = OrderedDict()
        self.compiled = self.deleted = 0

    def get(self, shader: Shader) -> Program:
        if (key := (shader.vertex, shader.fragment)) not in self._programs:
            self._programs[key] = _link(shader)
            self.compiled += 1
            if len(self._programs) > CAPACITY:
                GL.glDeleteProgram(self._programs.popitem(last=False)[1].name)
                self.deleted += 1
        self._programs.move_to_end(key)
        return self._programs[key]


def _link(shader: Shader) -> Program:
    program, log = GL.glCreateProgram(), b""
    for kind, text in ((GL.GL_VERTEX_SHADER, shader.vertex), (GL.GL_FRAGMENT_SHADER, shader.fragment)):
        stage = GL.glCreateShader(kind)
        GL.glShaderSource(stage, text)
        GL.glCompileShader(stage)
        if not GL.glGetShaderiv(stage, GL.GL_COMPILE_STATUS):
            log += GL.glGetShaderInfoLog(stage)
        GL.glAttachShader(program, stage)
        GL.glDeleteShader(stage)
    GL.glLinkProgram(program)
    if not GL.glGetProgramiv(program, GL.GL_LINK_STATUS):
        log = log or GL.glGetProgramInfoLog(program)
        GL.glDeleteProgram(program)
        raise _refusal(log.decode(errors="replace").strip(), shader)
    GL.glUseProgram(program)
    for unit in range(len(shader.samplers)):
        GL.glUniform1i(GL.glGetUniformLocation(program, f"image{unit}"), unit)
    return Program(program, *(GL.glGetUniformLocation(program, name) for name in ("u", "iteration")))


def _refusal(log: str, shader: Shader) -> FxloomError:
    """The first error, on the node and the line of the user's text that it lies in."""
    log = re.sub(r"\bown\d+x", "", log)
    # Mesa writes 0:12(5): error: …, NVIDIA 0(12) : error C1008: …, and the others ERROR: 0:12: …
    for text in log.splitlines():
        found = re.search(r"\d[:(](\d+)(?:\(\d+\)|\))? ?: (?:(?:preprocessor )?error[^:]*: )?(.*)", text)
        if found and "error" in text.lower():
            author, line = divmod(int(found[1]), LINES_AN_AUTHOR)
            if 0 < author <= len(shader.authors):
                return FxloomError(f"line {line}: {found[2]}", shader.authors[author - 1].at("code"))
    place = shader.authors[0] if shader.authors else NOWHERE
    return FxloomError(f"the driver refused a shader: {' '.join(log.split())}", place)
