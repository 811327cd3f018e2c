"""Reads images with IMG_PIXEL, which filters linearly, clamps, and accepts only an image's literal name.

A buffer's first row is the picture's top, as in a Plan. The host's pictures, and its frame, are flipped
vertically.
"""

from collections.abc import Callable, Mapping

from fxloom._base.errors import FxloomError
from fxloom._codegen.statements import indent
from fxloom._codegen.syntax.glsl import GLSL, intrinsic
from fxloom._compile.legalize.sampling import filtered_in_shader
from fxloom._export.isf.limits import ADVICE
from fxloom._export.isf.pictures import PACKED_STEPS, PictureSource
from fxloom._ir.color import from_srgb
from fxloom._ir.draw import NO_IMAGE, size_of
from fxloom._ir.expr import Expr
from fxloom._ir.fold import FRAGMENT, constant
from fxloom._ir.math import clamp, floor
from fxloom._ir.opcodes import Op
from fxloom._ir.payloads import Wrap
from fxloom._ir.reading import wrapped
from fxloom._ir.typed import lift, select, vector
from fxloom._ir.walk import postorder


def size_variable(input: str) -> str:
    return f"fx_size_{input}"


class Reads:
    def __init__(self, buffers: Mapping[str, str], sources: Mapping[str, PictureSource]) -> None:
        """`buffers` maps each texture to the name of its buffer."""
        self._buffers, self._origins = buffers, sources
        self._functions: dict[tuple[str, ...], str] = {}
        self.definitions: list[str] = []

    def change(self, expr: Expr) -> Expr | None:
        """Rewrite a read for ISF. Hosts replace IMG_PIXEL as text, so each use gets its own function."""
        if expr._op is Op.CODE:
            self._require_plain_images(expr)
        if expr._op not in (Op.FETCH, Op.SAMPLE):
            return None
        image, place = expr._args
        if image is NO_IMAGE:
            return lift((0, 0, 0, 0))
        read, packed = self._reader(image)
        if expr._op is Op.FETCH:
            return read(place if place is FRAGMENT else floor(place) + 0.5)
        filter, wrap = expr._sampling
        return _sampled(read, size_of(image), place, filter, wrap, packed)

    def sampler(self, image: Expr) -> str:
        return self._buffers.get(image._name, image._name) if image._op is Op.TEXTURE else image._name

    def _require_plain_images(self, code: Expr) -> None:
        function, _, author, _ = code._code
        for image in (arg for arg in code._args if arg.type == "image"):
            if image._op is not Op.TEXTURE or image is NO_IMAGE or function._wrap != "clamp":
                raise FxloomError(
                    f"in ISF, your own GLSL can read only clamped images that the graph draws; {ADVICE}",
                    author,
                )

    def _reader(self, image: Expr) -> tuple[Callable[[Expr], Expr], bool]:
        """Return a function that reads at a position in pixels, and whether any of the images is packed."""
        names, which = list[str](), dict[Expr, Expr]()
        for each in postorder([image], lambda e: e._args[1:] if e._op is Op.SELECT else ()):
            if each._op is Op.SELECT:
                which[each] = select(each._args[0], which[each._args[1]], which[each._args[2]])
            else:
                names += [name] if (name := self.sampler(each)) not in names else []
                which[each] = constant("int", names.index(name))
        function, sources = self._function(tuple(names)), [self._origins.get(name) for name in names]

        def read(place: Expr) -> Expr:
            if len(names) == 1:
                pixel = intrinsic("vec4", f"{function}({{0}})", place)
            else:
                pixel = intrinsic("vec4", f"{function}({{0}}, {{1}})", which[image], place)
            for index in (index for index, source in enumerate(sources) if source and source.linear):
                given = (which[image] >= index) & (which[image] <= index)
                pixel = select(given, vector(from_srgb(pixel.xyz), pixel.w), pixel)
            return pixel

        return read, any(source and source.span for source in sources)

    def _function(self, names: tuple[str, ...]) -> str:
        if names not in self._functions:
            if len(names) == 1:
                name = f"fx_read_{names[0].removeprefix('fx_') or 'nothing'}"
                name += "_" * (name in self._functions.values())
                head, body = f"vec4 {name}(vec2 fx_at) {{", self._read(names[0])
            else:
                reads = [f"return {self._function((each,))}(fx_at);" for each in names]
                name = f"fx_choose{len(self._functions)}"
                body = [*(f"if (which == {at}) {read}" for at, read in enumerate(reads[:-1])), reads[-1]]
                head = f"vec4 {name}(int which, vec2 fx_at) {{"
            self._functions[names] = name
            self.definitions += [head, *indent(body), "}", ""]
        return self._functions[names]

    def _read(self, name: str) -> list[str]:
        """Return the body of an image's read function. `fx_at` can shadow no input's name."""
        if not name:
            return ["return vec4(0.0);"]
        if not (source := self._origins.get(name)):
            return [f"return IMG_PIXEL({name}, fx_at);"]
        height = f"{size_variable(name)}.y" if source.pixels is None else f"{len(source.pixels)}.0"
        if not source.span:
            return [f"fx_at.y = {height} - fx_at.y;", f"return IMG_PIXEL({name}, fx_at);"]
        low, step = (
            GLSL.literal(lift(x)) for x in (source.span[0], (source.span[1] - source.span[0]) / PACKED_STEPS)
        )
        return [
            "vec4 steps;",
            "for (int channel = 0; channel < 4; channel++) {",
            f"    vec2 over = vec2(fx_at.x, float(4 - channel) * {height} - fx_at.y);",
            f"    vec4 bytes = IMG_PIXEL({name}, over);",
            "    steps[channel] = dot(floor(bytes.rgb * 255.0 + 0.5), vec3(65536.0, 256.0, 1.0));",
            "}",
            f"return {low} + steps * {step};",
        ]


def _sampled(
    read: Callable[[Expr], Expr], size: Expr, place: Expr, filter: str, wrap: Wrap, is_packed: bool
) -> Expr:
    """Sample an image with explicit wrapping, since it may fill only a corner of its buffer."""
    position = place * size

    def at(cell: Expr) -> Expr:
        return read(wrapped(cell, size, wrap) + 0.5)

    if filter != "nearest" and wrap == "clamp" and not is_packed:
        return read(clamp(position, 0.5, size - 0.5))
    return filtered_in_shader(at, position, filter)
