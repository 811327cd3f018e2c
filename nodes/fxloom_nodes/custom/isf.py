"""Shaders from files as a node: their ports, and the host that runs their passes."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from fxloom import node as fx
from fxloom.node import (
    Draw,
    Expr,
    FxloomError,
    Ports,
    Value,
    bind,
    canvas,
    hints,
    node,
    port,
    raster,
    uv,
    vector,
)
from fxloom_nodes.common.quads import CORNER, quad_mesh
from fxloom_nodes.custom.shader_files.data import NOTHING, Buffer, Control, Formula, Imported, ShaderFile
from fxloom_nodes.custom.shader_files.reading import VERTEX_SUFFIXES, in_file, read_shader
from fxloom_nodes.math.expression import FUNCTIONS
from fxloom_nodes.math.formula import parse

SHADER_SUFFIXES = (".fs", ".isf", ".frag", ".glsl")
_DAY = 24 * 60 * 60
_CLEAR = fx.rgba(0, 0)
_Images = Mapping[str, Expr]


def _port_name(uniform: str) -> str:
    return "file_" if uniform == "file" else uniform


def _port(control: Control) -> tuple[str, Any]:
    default = control.default
    if control.type == "color":
        default = _color_literal(default)
    described = port(default, control.min, control.max, options=control.options)
    return "field" if control.type == "image" else control.type, described


def _color_literal(encoded: Sequence[float]) -> str | list[float]:
    if all(0 <= part <= 1 and abs(part * 255 - round(part * 255)) < 1e-3 for part in encoded):
        return f"#{bytes(round(part * 255) for part in encoded).hex()}"
    linear = (x / 12.92 if x <= 0.04045 else ((min(x, 1e12) + 0.055) / 1.055) ** 2.4 for x in encoded[:3])
    return [float(f"{part:.7g}") for part in (*linear, encoded[3])]


def _ports(file: Path | None) -> Ports:
    controls = read_shader(file).controls if file else {}
    return Ports({_port_name(name): _port(each) for name, each in controls.items()}, {"out": "color"})


@node(
    "Flow",
    synonyms=("shadertoy", "gl-transitions", "shader file", "vj", "vdmx"),
    ports=_ports,
    hints=[hints.FileDrop("file", "Shaders", SHADER_SUFFIXES, VERTEX_SUFFIXES)],
)
def isf(file: Path | None = None, **inputs: Expr) -> dict[str, Expr]:
    """A shader from a file: ISF, a gl-transitions transition, or a Shadertoy `mainImage`.

    The inputs that the file declares are its further ports. The shader sees sRGB-encoded colours, y up, and
    the canvas's size. A frame of its own is one step of the canvas, so persistent buffers advance at the
    `step_rate`. With no file it is transparent.
    """
    if file is None:
        return {"out": _CLEAR}
    shown = _Host(read_shader(file), inputs).picture()
    return {"out": fx.select((fx.dot(fx.margin(), 1) > 0) & ~fx.inside(uv()), _CLEAR, shown)}


class _Host:
    def __init__(self, file: ShaderFile, inputs: Mapping[str, Expr]) -> None:
        self._file, self._name = file, file.fragment.name
        pictures = (inputs[_port_name(name)] for name, each in file.controls.items() if each.type == "image")
        self._edges = fx.Wrapping(fx.wrapping_of(*pictures).wrap)
        self._values = {name: _seen(inputs[_port_name(name)], each) for name, each in file.controls.items()}
        self._values |= {name: self._import(each) for name, each in file.imported.items()}
        self._sizes = {name: self._size(each) for name, each in file.buffers.items()}

    def picture(self) -> Expr:
        buffers = self._file.buffers
        blank = {name: self._raster(name) for name in buffers}
        kept = [name for name, each in buffers.items() if each.persistent]
        images, last = _remembering(kept, blank, self._frame), len(self._file.passes) - 1
        target = self._file.passes[last]
        buffer = buffers[target] if target else Buffer()
        if not (self._file.vertex or buffer.persistent or buffer.width or buffer.height):
            return _color(self._fragment(last, canvas(), self._frame(images, last)), buffer)
        if target:
            image = self._frame(images)[target]
        else:
            image = raster(self._draw(last, canvas(), self._frame(images, last)), size=canvas())
        # Read as a host shows it; and then kept as a colour, so that a warp weighs it by its alpha.
        return fx.buffered(_color(fx.sample(image, uv()), buffer))

    def _frame(self, start: _Images, count: int | None = None) -> _Images:
        """The buffers after the passes of a frame, or after the first few."""
        images = dict(start)
        for index, target in enumerate(self._file.passes[:count]):
            if target:
                images[target] = self._raster(target, self._draw(index, self._sizes[target], images))
        return images

    def _raster(self, buffer: str, *draws: Draw) -> Expr:
        floats = self._file.buffers[buffer].floats
        return raster(*draws, size=self._sizes[buffer], format="rgba32f" if floats else "rgba8")

    def _draw(self, index: int, size: Expr, images: _Images) -> Draw:
        if self._file.vertex is None:
            return Draw(_on_canvas(self._fragment(index, size, images)))
        given = {**_given(index, size), "VERTEXDATA": vector(CORNER * size, 0, 1), **self._values, **images}
        made = self._file.vertex.shader(**given)
        corners = {name: bind(value, uv=_turned(CORNER), on_mesh=False) for name, value in made.items()}
        if "gl_Position" not in corners:
            raise FxloomError(f"{self._file.vertex.name}: its main must call isf_vertShaderInit()")
        varyings = {name: fx.interpolate(value) for name, value in corners.items()}
        color = self._fragment(index, size, {**images, **varyings})
        return Draw(_on_canvas(color), mesh=quad_mesh(1), vertex=corners["gl_Position"])

    def _fragment(self, index: int, size: Expr, others: Mapping[str, Expr]) -> Expr:
        shader = self._file.fragment.shader
        # A rasteriser has no finer places than these, and a pixel's centre must be exactly that.
        pixel = fx.floor(_turned(uv()) * size * 256 + 0.5) / 256
        places = {"gl_FragCoord": vector(pixel, 0.5, 1), "isf_FragNormCoord": _turned(uv())}
        if not self._file.vertex and (unfed := [name for name in shader.inputs if name not in places]):
            raise FxloomError(
                f"{self._name}: {unfed[0].partition('[')[0]} comes from a vertex shader, "
                f"and there is no {Path(self._name).stem}.vs beside it"
            )
        given = {**_given(index, size), "fxloom_wraps": self._edges.wraps}
        made = shader(self._edges, **{**given, **places, **self._values, **others})
        if not made:
            raise FxloomError(f"{self._name}: it never sets gl_FragColor")
        return fx.convert(next(iter(made.values())), "vec4")

    def _import(self, picture: Imported) -> Expr:
        with in_file(self._name, picture.line):
            file = fx.embedded_picture(fx.load_asset(picture.path, fx.AssetFiles.read, "picture", keep=4))
        try:
            field = fx.picture(file, "data", "nearest")
        except FxloomError as error:
            reason = error.args[0]
            raise FxloomError(f"{self._name}: line {picture.line}: {picture.path.name}: {reason}") from None
        return raster(Draw(_on_canvas(field)), size=fx.natural_size(field))

    def _size(self, buffer: Buffer) -> Expr:
        numbers = {name: value for name, value in self._values.items() if value.type != "image"}
        names = {name: vector(value) for name, value in numbers.items()}
        names |= {"WIDTH": canvas().x, "HEIGHT": canvas().y}

        def side(formula: Formula | None, whole: Expr) -> Expr:
            if formula is None:
                return whole
            with in_file(self._name, formula.line), in_file(f"the size {formula.text[:60]!r}"):
                value = fx.convert(parse(formula.text.replace("$", " "), names, FUNCTIONS), "float")
            return fx.maximum(fx.floor(value + 1e-6), 1)

        if not (buffer.width or buffer.height):
            return canvas()
        return vector(side(buffer.width, canvas().x), side(buffer.height, canvas().y))


def _remembering(names: Sequence[str], images: _Images, frame: Callable[[_Images], _Images]) -> _Images:
    """The images, with each of those named as the frame of the step before left it."""
    now, following = dict(images), dict[str, Expr]()

    def keep(at: int) -> None:
        """Each state is made inside the one before, since a frame needs them all."""
        if at == len(names):
            following.update(frame(now))
            return

        def update(image: Expr) -> Expr:
            now[names[at]] = image
            keep(at + 1)
            return following[names[at]]

        fx.state(images[names[at]], update)

    keep(0)
    return now


def _given(index: int, size: Expr) -> dict[str, Value]:
    """Every format's variables of time and size."""
    time, rate = fx.time(), fx.step_rate()
    frame = fx.floor(time * rate + 1e-6)
    elapsed = fx.select(frame > 0, 1 / rate, 0)
    date = vector(2000, 1, 1, fx.mod(time, _DAY))  # A real one would make each render differ.
    return {
        "PASSINDEX": index,
        "RENDERSIZE": size,
        "ratio": size.x / size.y,
        "TIME": time,
        "TIMEDELTA": elapsed,
        "FRAMEINDEX": frame,
        "DATE": date,
        "iTime": time,
        "iTimeDelta": elapsed,
        "iFrame": frame,
        "iFrameRate": rate,
        "iResolution": vector(size, 1),
        "iDate": date - (0, 1, 0, 0),
        **{f"iChannelResolution[{channel}]": vector(size, 1) for channel in range(4)},
        **{f"iChannelTime[{channel}]": time for channel in range(4)},
    }


def _seen(value: Expr, control: Control) -> Expr:
    """An input as the shader gets it. A picture holds what a file of that field would."""
    if value is NOTHING:
        return raster(size=(1, 1))
    if value.type == "color":
        value = vector(fx.to_srgb(value), value.a)
    if control.type != "image":
        return value
    if value.type != "vec4":
        value = vector(value, 0, 1) if value.type == "vec2" else vector(fx.convert(value, "vec3"), 1)
    size = vector(control.columns, canvas().y) if control.columns else canvas()
    return raster(Draw(_on_canvas(value)), size=size)


def _color(result: Expr, buffer: Buffer) -> Expr:
    pixel = result if buffer.floats else fx.clamp(result)
    return fx.rgba(fx.from_srgb(pixel.rgb), fx.clamp(pixel.a))


def _on_canvas(field: Expr) -> Expr:
    """A field for a draw into an image that covers the canvas, and not its padding."""
    return bind(field, uv=fx.to_image(fx.screen()), on_mesh=False)


def _turned(place: Expr) -> Expr:
    return vector(place.x, 1 - place.y)
