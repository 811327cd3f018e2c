"""Draws what a 3D camera of the stand-in for Unity sees, in URP's order: opaque, sky, and then the rest."""

import re
from base64 import b64encode
from pathlib import Path

import numpy as np
from OpenGL import GL

from graphing import to_linear
from unity_engine import imported, properties_in
from unity_replay import Replayer, passes_in

_LIBRARIES = Path(__file__).parents[1] / "export" / "engines"
_OPAQUE, _DEPTH, _OPAQUE_DEPTH, _WHITE, _BLACK = range(-5, 0)
"""The ids of the camera's own textures, and of those that properties have by default."""
_ORDER = ("Geometry", "Background", "Transparent-100", "Transparent")


def _with_includes(path):
    def included(match):
        name = match[1]
        if name.startswith("Packages/"):
            return (_LIBRARIES / "urp.hlsl").read_text()
        own = path.parent / name if name.endswith(".hlsl") else _LIBRARIES / name
        return _with_includes(own) if own.exists() else ""

    return re.sub(r'#include "(.*)"', included, path.read_text())


def _defaults(shader, linear):
    values = {}
    for name, type, text in properties_in(shader):
        if type == "2D":
            values[name] = {"id": _BLACK if "black" in text else _WHITE, "filter": "Point", "wrap": "Clamp"}
        else:
            values[name] = np.array(text.strip("()").split(","), float)
        if type == "Color" and linear:
            values[name][:3] = to_linear(values[name][:3])
    return values


class CameraReplayer(Replayer):
    def imported(self, id, path, linear):
        """Import an exported picture, and answer with its filter and its wrap mode."""
        made = imported(self._folder / path)
        pixels, format = made.pixels[::-1], "R8G8B8A8_SRGB" if made.srgb and linear else "R8G8B8A8_UNorm"
        if pixels.dtype != np.uint8:
            pixels, format = pixels.astype(np.float32), "R32G32B32A32_SFloat"
        self.texture(id, *pixels.shape[1::-1], format, 1, b64encode(pixels.tobytes()))
        return b64encode(bytes([made.filter, made.wrap])).decode()

    def camera(self, target, background, draws, defines):
        """Each draw is a shader's path, a mesh, a count of instances and the shader's values."""
        name, width, height, _ = self._textures[target["id"]]
        GL.glBindTexture(GL.GL_TEXTURE_2D, name)
        format = GL.glGetTexLevelParameteriv(GL.GL_TEXTURE_2D, 0, GL.GL_TEXTURE_INTERNAL_FORMAT)
        for id in (_OPAQUE, _DEPTH, _OPAQUE_DEPTH):
            self.delete(id)
            self._textures[id] = GL.glGenTextures(1), width, height, None
            GL.glBindTexture(GL.GL_TEXTURE_2D, self._textures[id][0])
            GL.glTexStorage2D(
                GL.GL_TEXTURE_2D, 1, format if id == _OPAQUE else GL.GL_DEPTH_COMPONENT32F, width, height
            )
        for id, level in ((_WHITE, 255), (_BLACK, 0)):
            self.texture(id, 4, 4, "R8G8B8A8_UNorm", 1, b64encode(bytes([level] * 64)))
        self.target(target, "Load")
        GL.glFramebufferTexture(GL.GL_FRAMEBUFFER, GL.GL_DEPTH_ATTACHMENT, self._textures[_DEPTH][0], 0)
        self.clear(background)
        GL.glClearBufferfv(GL.GL_DEPTH, 0, [1])
        GL.glEnable(GL.GL_DEPTH_TEST)
        # Unity's front faces are clockwise, and it reverses that where it draws upside down.
        GL.glFrontFace(GL.GL_CCW if self._direct3d else GL.GL_CW)
        for queue in _ORDER:
            if queue == "Transparent-100":
                for source, copy in ((target["id"], _OPAQUE), (_DEPTH, _OPAQUE_DEPTH)):
                    ends = [(self._textures[id][0], GL.GL_TEXTURE_2D, 0, 0, 0, 0) for id in (source, copy)]
                    GL.glCopyImageSubData(*ends[0], *ends[1], width, height, 1)
            for each in draws:
                self._draw_in_queue(queue, defines, *each)
        GL.glDisable(GL.GL_DEPTH_TEST)
        GL.glDisable(GL.GL_CULL_FACE)
        GL.glFramebufferTexture(GL.GL_FRAMEBUFFER, GL.GL_DEPTH_ATTACHMENT, 0, 0)

    def _draw_in_queue(self, queue, defines, shader, mesh, instances, values):
        text = (self._folder / shader).read_text()
        if re.search(r'"Queue" = "(.*?)"', text)[1] != queue:
            return
        cull, first_pass = re.search(r"Cull (\w+)", text)[1], text.partition("PROGRAM")[0]
        (GL.glDisable if cull == "Off" else GL.glEnable)(GL.GL_CULL_FACE)
        GL.glCullFace(GL.GL_FRONT if cull == "Front" else GL.GL_BACK)
        GL.glDepthMask("ZWrite Off" not in first_pass)
        GL.glDepthFunc(GL.GL_ALWAYS if "ZTest Always" in first_pass else GL.GL_LEQUAL)
        scene = {"opaque": _OPAQUE, "_CameraSortingLayerTexture": _OPAQUE, "depths": _OPAQUE_DEPTH}
        scene = {name: {"id": id, "filter": "Point", "wrap": "Clamp"} for name, id in scene.items()}
        program = re.sub(r"\bCG(?=PROGRAM)|(?<=END)CG\b", "HLSL", _with_includes(self._folder / shader))
        _, passes = passes_in(program)
        shared = "".join(f"#define {name}\n" for name in ["ANY_CAMERA", *defines])
        given = {name: value for name, value in values.items() if value is not None}
        values = _defaults(text, "UNITY_COLORSPACE_GAMMA" not in defines) | scene | given
        self.draw_pass(shared, (first_pass, passes[0][1]), mesh, instances, values)
        GL.glDepthMask(True)
