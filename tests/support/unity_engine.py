"""Running a Unity export without Unity, through glslang, SPIRV-Cross and OpenGL."""

import re
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import OpenImageIO as oiio
import yaml
from PIL import Image

from fxloom._backends.gl.context import make_current
from graphing import to_linear


@dataclass
class Texture:
    pixels: np.ndarray
    """Top row first."""
    srgb: bool = False
    filter: int = 1
    wrap: int = 1


def compiled(folder, shader, entry, *defines):
    """One entry point as GLSL, from the first pass that has each of `defines` that starts with FX_."""
    own = [f"#define {each}\n" for each in defines if each.startswith("FX_")]
    defines = [each for each in defines if not each.startswith("FX_")]
    programs = re.findall(r"(?:HLSL|CG)PROGRAM(.*?)END(?:HLSL|CG)", (folder / shader).read_text(), re.DOTALL)
    program = next(each for each in programs if all(line in each for line in own))
    shutil.copy(Path(__file__).parents[1] / "export" / "engines" / "UnityCG.cginc", folder)
    for name in ("UnityLightingCommon.cginc", "AutoLight.cginc"):  # The stand-in has all in one file.
        (folder / name).touch()
    for name in {
        name for path in folder.glob("*.hlsl") for name in re.findall(r'"(Packages/.*)"', path.read_text())
    }:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(
            (Path(__file__).parents[1] / "export" / "engines" / "urp.hlsl").read_bytes()
        )
    (folder / "program").write_text(re.sub("#pragma.*", "", program))
    stage = "vert" if entry.endswith("Vertex") else "frag"
    flags = ["-D", "-V", "--amb", "--aml", "-I.", "-S", stage, "-e", entry, "-o", "program.spv"]
    done = subprocess.run(
        [
            "glslangValidator",
            *flags,
            "-DUNITY_VERSION=60000000",
            *(f"-D{each}" for each in defines),
            "program",
        ],
        cwd=folder,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout
    flags = ["--version", "410", "--no-420pack-extension", "--glsl-emit-ubo-as-plain-uniforms"]
    return subprocess.check_output(["spirv-cross", "program.spv", *flags], cwd=folder, text=True)


def properties_in(shader):
    """The name, the type and the default of each property in a shader's text."""
    return re.findall(r'^ *(?:\[.*?\] )*(_\w+) \("[^"]*", (.*?)\) = (.*)$', shader, re.MULTILINE)


def material(folder, name, linear=True):
    """Its shader's file, and each property's value as Unity would give it to the shader."""
    metas = {path.with_suffix(""): yaml.safe_load(path.read_text()) for path in folder.glob("*.meta")}
    assets = {f"{meta['guid']:032}": path for path, meta in metas.items()}
    saved = yaml.safe_load((folder / name).read_text().partition("&2100000")[2])["Material"]
    shader = assets[f"{saved['m_Shader']['guid']:032}"]
    declared = properties_in(shader.read_text())
    values = {
        key: Texture(np.full((4, 4, 4), 255, np.uint8))
        if type == "2D"
        else np.array(text.strip("()").split(","), float)
        for key, type, text in declared
    }
    for key in ("m_TexEnvs", "m_Ints", "m_Floats", "m_Colors"):
        for ((property, value),) in (item.items() for item in saved["m_SavedProperties"][key]):
            assert property in values
            if key == "m_TexEnvs":
                path = assets[f"{value['m_Texture']['guid']:032}"]
                values[property] = imported(path)
            else:
                values[property] = np.array(list(value.values()) if key == "m_Colors" else [value], float)
    for key, type, _ in declared:
        if type == "Color" and linear:
            values[key][:3] = to_linear(values[key][:3])
    return shader.name, values


def imported(path):
    """A picture, with the settings in its `.meta` file."""
    importer = yaml.safe_load(Path(f"{path}.meta").read_text())["TextureImporter"]
    assert importer["platformSettings"][0]["textureCompression"] == 0
    pixels = np.array(Image.open(path)) if path.suffix == ".png" else oiio.ImageBuf(str(path)).get_pixels()
    settings = importer["textureSettings"]
    return Texture(pixels, importer["mipmaps"]["sRGBTexture"], settings["filterMode"], settings["wrapU"])


def draw(folder, shader, values, size, triangles, attributes, *defines, fragment="Fragment"):
    """What the fragments return, top row first. `attributes` are in the order of the shader's struct."""
    stages = [compiled(folder, shader, entry, *defines) for entry in ("Vertex", fragment)]
    linear = "UNITY_COLORSPACE_GAMMA" not in defines
    values = {"screen": (*size, 0, 0), **values}
    return _thread().submit(_draw, stages, values, size, triangles, attributes, linear).result()


@cache
def _thread():
    pool = ThreadPoolExecutor(1)
    pool.context = pool.submit(make_current).result()
    return pool


def _draw(stages, values, size, triangles, attributes, linear):
    from OpenGL import GL
    from OpenGL.GL import shaders

    GL.glBindVertexArray(GL.glGenVertexArrays(1))
    # Each stage names the one set of uniforms its own way.
    kinds = GL.GL_VERTEX_SHADER, GL.GL_FRAGMENT_SHADER
    program = shaders.compileProgram(*map(shaders.compileShader, stages, kinds), validate=False)
    GL.glUseProgram(program)
    for index in range(GL.glGetProgramiv(program, GL.GL_ACTIVE_UNIFORMS)):
        name, _, type = GL.glGetActiveUniform(program, index)
        name = bytes(name).decode().strip("\0")
        location = GL.glGetUniformLocation(program, name)
        if type == GL.GL_SAMPLER_2D:
            key = re.match(r"SPIRV_Cross_Combined(.*?)(?:sampler|fx_linear|SPIRV)", name)[1]
            GL.glActiveTexture(GL.GL_TEXTURE1 + index % 64)
            _upload(GL, values[key], linear)
            GL.glUniform1i(location, 1 + index % 64)
        elif (value := values.get(name.partition(".")[2].removesuffix("[0]"))) is not None:
            setter = {
                GL.GL_INT: GL.glUniform1i,
                GL.GL_FLOAT: GL.glUniform1f,
                GL.GL_FLOAT_VEC2: GL.glUniform2f,
            }.get(type, GL.glUniform4f)
            for row, numbers in enumerate(np.atleast_2d(value)):
                setter(location + row, *map(int if type == GL.GL_INT else float, numbers))
    GL.glActiveTexture(GL.GL_TEXTURE0)
    target = _upload(GL, Texture(np.zeros((size[1], size[0], 4), np.float32)), linear)
    GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, GL.glGenFramebuffers(1))
    GL.glFramebufferTexture(GL.GL_FRAMEBUFFER, GL.GL_COLOR_ATTACHMENT0, target, 0)
    GL.glViewport(0, 0, *size)
    GL.glEnable(GL.GL_CULL_FACE)
    GL.glFrontFace(GL.GL_CW)
    corners = np.ravel(triangles)
    for location, column in enumerate(attributes):
        GL.glBindBuffer(GL.GL_ARRAY_BUFFER, GL.glGenBuffers(1))
        GL.glBufferData(GL.GL_ARRAY_BUFFER, np.array(column, np.float32)[corners], GL.GL_STATIC_DRAW)
        GL.glVertexAttribPointer(location, np.shape(column)[1], GL.GL_FLOAT, False, 0, None)
        GL.glEnableVertexAttribArray(location)
    GL.glDrawArrays(GL.GL_TRIANGLES, 0, len(corners))
    pixels = GL.glReadPixels(0, 0, *size, GL.GL_RGBA, GL.GL_FLOAT)
    return np.reshape(pixels, (size[1], size[0], 4))[::-1]


def _upload(GL, texture, linear):
    pixels = texture.pixels[::-1] / (255 if texture.pixels.dtype == np.uint8 else 1)
    if texture.srgb and linear:
        pixels[..., :3] = to_linear(pixels[..., :3])
    GL.glBindTexture(GL.GL_TEXTURE_2D, name := GL.glGenTextures(1))
    height, width = pixels.shape[:2]
    GL.glTexImage2D(
        GL.GL_TEXTURE_2D, 0, GL.GL_RGBA32F, width, height, 0, GL.GL_RGBA, GL.GL_FLOAT, pixels.astype("f4")
    )
    GL.glGenerateMipmap(GL.GL_TEXTURE_2D)
    filters = GL.GL_NEAREST, GL.GL_LINEAR, GL.GL_LINEAR_MIPMAP_LINEAR
    wrap = (GL.GL_REPEAT, GL.GL_CLAMP_TO_EDGE, GL.GL_MIRRORED_REPEAT)[texture.wrap]
    GL.glTexParameteri(GL.GL_TEXTURE_2D, GL.GL_TEXTURE_MIN_FILTER, filters[texture.filter])
    GL.glTexParameteri(GL.GL_TEXTURE_2D, GL.GL_TEXTURE_MAG_FILTER, filters[min(texture.filter, 1)])
    for axis in (GL.GL_TEXTURE_WRAP_S, GL.GL_TEXTURE_WRAP_T):
        GL.glTexParameteri(GL.GL_TEXTURE_2D, axis, wrap)
    return name
