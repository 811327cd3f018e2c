"""Blender's compositor on the CPU. It runs in an environment of its own, which has `bpy` and no fxloom.

It has no integer hash, so its clouds are of its own noise, with as many octaves. It has no feedback.
"""

from collections.abc import Callable
from typing import Any

import bpy
import numpy as np

import work as w
from with_numpy import DECODED, open_driver, vignette
from work import Job, Pixels

__all__ = ["CONTENDERS", "open_driver"]


class Tree(w.Contender):
    def __init__(self, job: Job) -> None:
        self._size, self._scene = job.size, bpy.context.scene
        self._tree = self._scene.compositing_node_group = bpy.data.node_groups.new(
            "work", "CompositorNodeTree"
        )
        self._scene.render.resolution_x, self._scene.render.resolution_y = job.size
        self._scene.render.compositor_device = "CPU"
        self._file, saved = f"{job.folder}/blender.exr", self._scene.render.image_settings
        saved.file_format, saved.color_mode, saved.exr_codec = "OPEN_EXR", "RGBA", "NONE"
        self.live = self.node("ShaderNodeValue")

    def node(self, type: str, *inputs: Any, output: int = 0, **settings: Any) -> Any:
        node = self._tree.nodes.new(type)
        for name, value in settings.items():
            setattr(node, name, value)
        for socket, value in zip((each for each in node.inputs if each.enabled), inputs, strict=False):
            if isinstance(value, bpy.types.NodeSocket):
                self._tree.links.new(value, socket)
            elif value is not None:
                socket.default_value = value
        return [each for each in node.outputs if each.enabled][output] if node.outputs else None

    def math(self, operation: str, *inputs: Any, clamp: bool = False) -> Any:
        return self.node("ShaderNodeMath", *inputs, operation=operation, use_clamp=clamp)

    def vector(self, operation: str, *inputs: Any) -> Any:
        return self.node("ShaderNodeVectorMath", *inputs, operation=operation)

    def times(self, rows: Pixels, column: Any) -> Any:
        return self.node("ShaderNodeCombineXYZ", *(self.vector("DOT_PRODUCT", column, row) for row in rows))

    def encoded(self, linear: Any) -> Any:
        spaces = {"from_color_space": "Linear Rec.709", "to_color_space": "sRGB"}
        return self.node("CompositorNodeConvertColorSpace", linear, **spaces)

    def picture(self, colors: Pixels) -> Any:
        image = bpy.data.images.new("picture", *self._size, float_buffer=True)
        pixels = np.ones((*self._size[::-1], 4), np.float32)
        pixels[..., :3] = colors[::-1]
        image.pixels.foreach_set(pixels.ravel())
        return self.node("CompositorNodeImage", image=image)

    def showing(self, result: Any, live: Callable[[int], float]) -> "Tree":
        self._tree.interface.new_socket("Image", in_out="OUTPUT", socket_type="NodeSocketColor")
        self.node("NodeGroupOutput", result)
        self._value = live
        return self

    def draw(self, frame: int) -> None:
        self.live.default_value = self._value(frame)
        bpy.ops.render.render()

    def frame(self, frame: int) -> None:
        """It is spared the reading, which is slow only through a file."""
        self.draw(frame)

    def read(self) -> Pixels:
        """Without a window, a file is the only way to the result."""
        bpy.data.images["Render Result"].save_render(self._file)
        pixels, image = np.empty((*self._size[::-1], 4), np.float32), bpy.data.images.load(self._file)
        image.pixels.foreach_get(pixels.ravel())
        bpy.data.images.remove(image)
        return (pixels[::-1].clip(0, 1) * 255 + 0.5).astype(np.uint8)


def grade(job: Job) -> Tree:
    """The matrices are merged as in the hand-fused shader, and the vignette is a ready picture."""
    t = Tree(job)
    (black, white, gamma), (low, high), (matrix, offset) = w.LEVELS, w.BLUE_RANGE, w.encoded_matrix()
    c = t.vector("SCALE", t.times(w.linear_matrix(), t.picture(DECODED[job.load("photo")[..., :3]])), t.live)
    c = t.vector("MAXIMUM", t.vector("MULTIPLY_ADD", c, t.picture(vignette(job)), w.FLARE), [0] * 3)
    c = t.encoded(t.vector("DIVIDE", c, t.vector("ADD", c, [1] * 3)))
    c = t.node("ShaderNodeMapRange", c, [black] * 3, [white] * 3, data_type="FLOAT_VECTOR")
    c = t.times(matrix, t.node("ShaderNodeGamma", c, 1 / gamma))
    least, most = [w.FADE - offset] * 3, [1 - offset] * 3
    ends = (w.FADE, w.FADE, low + w.FADE * (high - low)), (1, 1, high)
    c = t.node("ShaderNodeMapRange", c, least, most, *ends, data_type="FLOAT_VECTOR")
    return t.showing(c, lambda frame: 2 ** w.stops(frame))


def clouds(job: Job) -> Tree:
    t = Tree(job)

    def fbm(place: Any, fractal: w.Fractal, output: int = 0) -> Any:
        numbers = fractal.scale / 2, fractal.octaves - 1, fractal.gain
        return t.node("ShaderNodeTexNoise", place, *numbers, output=output, noise_dimensions="2D")

    place = t.node("CompositorNodeImageCoordinates", t.picture(np.zeros((1, 1, 1))))
    x, y = fbm(place, w.PUSH_X), fbm(t.vector("ADD", place, (7, 3, 0)), w.PUSH_Y)
    shape = fbm(
        t.vector("MULTIPLY_ADD", t.node("ShaderNodeCombineXYZ", x, y), [2 * w.WARP] * 3, place), w.SHAPE
    )
    detail = t.math("ABSOLUTE", t.math("MULTIPLY_ADD", fbm(place, w.DETAIL), 4, -2))
    mixed = t.node("ShaderNodeMix", w.DETAIL_SHARE, shape, detail)
    ends = t.live, t.math("ADD", t.live, w.SOFTNESS)
    density = t.node("ShaderNodeMapRange", mixed, *ends, interpolation_type="SMOOTHSTEP")
    return t.showing(t.node("CompositorNodeSetAlpha", [1] * 4, density, "Replace Alpha"), w.cloud_edge)


def bloom(job: Job) -> Tree:
    """With the Fast Gaussian, whose time does not grow with its size. That size is three sigmas."""
    t = Tree(job)
    light = t.picture(DECODED[job.load("photo")[..., :3]])
    peak = t.node("CompositorNodeSeparateColor", light, output=2, mode="HSV")
    over = t.math("SUBTRACT", peak, t.live)
    bend = t.math("MULTIPLY_ADD", over, 0.5 / w.KNEE, 0.5, clamp=True)
    excess = t.math("MAXIMUM", t.math("MULTIPLY", t.math("MULTIPLY", bend, bend), w.KNEE), over)
    bright = t.vector("SCALE", light, t.math("DIVIDE", excess, peak))
    halo = t.node("CompositorNodeBlur", bright, [3 * job.sigma] * 2, "Fast Gaussian")
    return t.showing(t.encoded(t.vector("MULTIPLY_ADD", halo, [w.INTENSITY] * 3, light)), w.threshold)


CONTENDERS = {"Blender": {"grade": grade, "clouds": clouds, "bloom": bloom}}
