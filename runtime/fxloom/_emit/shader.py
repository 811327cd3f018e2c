"""A draw call as a pair of shaders, and what the host must give them.

Whatever has one value a frame is lifted out into one uniform array. Names are numbered by position, so the
same work is the same text whichever nodes it came from, and a program cache finds it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from typing import NamedTuple

from fxloom._compile.cut import MAX_TEXTURES, UNIFORM_COST, cost
from fxloom._emit.glsl import Writer, identifier, indent, type_name
from fxloom._lang.draw import Filter, Wrap
from fxloom._lang.expr import Expr, make, on_cpu
from fxloom._lang.fold import is_constant, rebuild
from fxloom._lang.maths import split
from fxloom._lang.packing import from_floats, to_floats
from fxloom._lang.typed import lift
from fxloom._lang.walk import operands, postorder
from fxloom._plan import DrawCall
from fxloom._problems import FxloomError, Place

DESKTOP = "#version 330 core"
ES = "\n".join(["#version 300 es", *(f"precision highp {type};" for type in ("float", "int", "sampler2D"))])
_COVER_TARGET = """

void main() {
    gl_Position = vec4((gl_VertexID & 1) * 4 - 1, (gl_VertexID & 2) * 2 - 1, 0.0, 1.0);
}
"""


class Sampler(NamedTuple):
    image: Expr
    filter: Filter = "linear"
    wrap: Wrap = "clamp"


@dataclass(frozen=True)
class Shader:
    vertex: str
    fragment: str
    uniforms: tuple[Expr, ...]
    """The floats of `uniform vec4 u[]`."""
    samplers: tuple[Sampler, ...]
    """`image0`, `image1` and so on."""
    filtered: frozenset[Sampler]
    """Those through which it blends pixels. From the rest it reads whole ones."""
    attributes: tuple[str, ...]
    """The mesh's attributes, by location."""
    authors: tuple[Place, ...]
    """The nodes whose own GLSL is in it."""
    cost: int
    """Roughly the instructions of the fragment stage."""

    @cached_property
    def discards(self) -> bool:
        return "discard" in self.fragment

    @cached_property
    def digest(self) -> bytes:
        """A hash of all that decides what it draws, but for its uniforms, textures and mesh."""
        sampling = [sampler[1:] for sampler in self.samplers]
        return blake2b(repr((self.vertex, self.fragment, sampling, self.attributes)).encode()).digest()


def shader(draw: DrawCall, owners: Mapping[Expr, Place] | None = None, header: str = DESKTOP) -> Shader:
    """With `owners`, variables are named after the nodes that made them, for people to read."""
    link = _Link(owners or {}, header)
    vertex, keep, *colors = link.lift_out(draw.shaded)
    if len(link.samplers) > MAX_TEXTURES:
        message = f"one draw reads {len(link.samplers)} textures; the limit is {MAX_TEXTURES}"
        raise FxloomError(message, draw.place)
    fragment = link.fragment(keep, colors, draw.state.mesh is not None)
    vertex_text = link.vertex(vertex) if draw.state.mesh else header + _COVER_TARGET
    return Shader(
        vertex_text,
        fragment,
        tuple(link.floats),
        tuple(link.samplers),
        frozenset(link.filtered),
        tuple(link.attributes),
        tuple(link.authors),
        sum(map(cost, postorder([keep, *colors], operands))) + UNIFORM_COST * len(link.floats),
    )


class _Link:
    """What the two stages share with each other and with the host."""

    def __init__(self, owners: Mapping[Expr, Place], header: str) -> None:
        self._owners, self._header = owners, header
        self._stems: dict[Expr, str] = {}
        self._varyings: dict[Expr, str] = {}
        self.floats: list[Expr] = []
        self.samplers: dict[Sampler, int] = {}
        self.filtered: set[Sampler] = set()
        self.attributes: dict[str, str] = {}
        self.authors: list[Place] = []

    def lift_out(self, roots: Sequence[Expr]) -> list[Expr]:
        """The roots with per-frame values as uniforms and images as samplers."""
        done: dict[Expr, Expr] = {}

        def children(expr: Expr) -> list[Expr]:
            return [] if on_cpu(expr) else [arg for arg in expr._args if arg.type != "image"]

        def slot(image: Expr, reader: Expr) -> Expr:
            sampler = Sampler(image, *(reader._data if reader._op == "sample" else ()))
            if reader._op == "sample" and sampler.filter != "nearest":
                self.filtered.add(sampler)
            return make("texture", "image", (), self.samplers.setdefault(sampler, len(self.samplers)))

        for expr in postorder(roots, children):
            if on_cpu(expr):
                done[expr] = expr if expr._op == "constant" else self._uniform(expr)
            else:
                done[expr] = rebuild(
                    expr, [slot(a, expr) if a.type == "image" else done[a] for a in expr._args]
                )
            if (owner := self._owners.get(expr)) and owner.node:
                self._stems.setdefault(done[expr], f"{identifier(owner.node)}_")
        self.floats += [lift(0)] * (-len(self.floats) % 4)
        return [done[root] for root in roots]

    def _uniform(self, value: Expr) -> Expr:
        floats = to_floats(value)
        if len(self.floats) % 4 + len(floats) > 4:
            self.floats += [lift(0)] * (-len(self.floats) % 4)
        places = (divmod(len(self.floats) + index, 4) for index in range(len(floats)))
        lanes = [split(make("uniform", "vec4", (), slot))[lane] for slot, lane in places]
        self.floats += floats
        return from_floats(lanes, value.type)

    def fragment(self, keep: Expr, colors: Sequence[Expr], on_mesh: bool) -> str:
        def leaf(expr: Expr) -> str | None:
            if expr._op == "attribute" and not on_mesh:
                return "0"
            if expr._op == "attribute" or (expr._op == "interpolate" and on_mesh and not expr._free):
                return self._varyings.setdefault(expr, f"varying{len(self._varyings)}")
            return "gl_FragCoord.xy" if expr._op == "fragment" else _given(expr)

        writer = Writer(leaf, lambda expr: self._stems.get(expr, "v"), self.authors)
        known: dict[Expr, str] = {}
        lines: list[str] = []
        if not is_constant(keep, 1):
            # Discarding early spares the shading, but no derivative is defined after it.
            parts = postorder(colors, lambda part: () if part._op == "interpolate" else part._args)
            slopes = [part for part in parts if part._op in ("ddx", "ddy", "code")]
            early = colors if any(part._free for part in slopes) else slopes
            lines, (kept, *_) = writer.block([keep, *early], known, name=early)
            lines.append(f"if (!({kept})) discard;")
        shading, results = writer.block(colors, known)
        lines += [*shading, *(f"color{index} = {result};" for index, result in enumerate(results))]
        outputs = [f"layout(location = {index}) out vec4 color{index};" for index in range(len(colors))]
        return self._stage([*self._declare_varyings("in"), *outputs], writer, lines)

    def vertex(self, position: Expr) -> str:
        def leaf(expr: Expr) -> str | None:
            if expr._op == "attribute" and expr._data is not None:
                self.attributes.setdefault(expr._data, expr.type)
                return f"attribute{list(self.attributes).index(expr._data)}"
            if expr._op in ("ddx", "ddy"):
                return f"{type_name(expr.type)}(0.0)"
            return "gl_InstanceID" if expr._op == "attribute" else _given(expr)

        writer = Writer(leaf, lambda expr: self._stems.get(expr, "v"), self.authors)
        # Row 0 of every image is its top, which OpenGL takes for the bottom.
        lines, (place, *values) = writer.block([position * (1, -1, 1, 1), *self._varyings], {})
        lines += [f"{name} = {value};" for name, value in zip(self._varyings.values(), values, strict=True)]
        types = enumerate(self.attributes.values())
        inputs = [f"layout(location = {index}) in {type} attribute{index};" for index, type in types]
        return self._stage(
            [*inputs, *self._declare_varyings("out")], writer, [*lines, f"gl_Position = {place};"]
        )

    def _declare_varyings(self, direction: str) -> list[str]:
        return [
            f"{'flat ' * (expr.type in ('int', 'uint'))}{direction} {type_name(expr.type)} {name};"
            for expr, name in self._varyings.items()
        ]

    def _stage(self, declarations: Sequence[str], writer: Writer, lines: Sequence[str]) -> str:
        given = [f"uniform vec4 u[{len(self.floats) // 4}];"] if self.floats else []
        given += [f"uniform sampler2D image{slot};" for slot in self.samplers.values()]
        given += ["uniform int iteration;"] if any("iteration" in line for line in lines) else []
        main = ["void main() {", *indent(lines), "}", ""]
        return "\n".join([self._header, "", *given, *declarations, "", *writer.definitions, *main])


def _given(expr: Expr) -> str | None:
    if expr._op == "uniform":
        return f"u[{expr._data}]"
    return f"image{expr._data}" if expr._op == "texture" else "iteration" if expr._op == "iteration" else None
