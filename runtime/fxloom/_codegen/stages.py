"""A draw call as a pair of shaders, and what the host must give them.

Whatever has one value a frame is lifted out into one uniform array. Names are numbered by position, so the
same work is the same text whichever nodes it came from, and a program cache finds it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from typing import NamedTuple

from fxloom._base.errors import SourceLocation
from fxloom._codegen import loop_check
from fxloom._codegen.statements import Writer, indent
from fxloom._codegen.syntax.glsl import GLSL
from fxloom._codegen.uniforms import Lifted, Sampler
from fxloom._compile.cost import UNIFORM_COST, cost
from fxloom._compile.plan import DrawCall
from fxloom._glsl.user_function import Author
from fxloom._ir.expr import Expr
from fxloom._ir.fold import is_constant
from fxloom._ir.walk import operands, postorder

DESKTOP = "#version 330 core"
ES = "\n".join(["#version 300 es", *(f"precision highp {type};" for type in ("float", "int", "sampler2D"))])
_GLSL_4 = [
    f"#extension GL_ARB_{name} : enable"
    for name in ("gpu_shader5", "shading_language_420pack", "shading_language_packing")
]
"""Shader files often count on GLSL 4's conversions and packing functions. A driver may lack these."""
_COVER_TARGET = "gl_Position = vec4((gl_VertexID & 1) * 4 - 1, (gl_VertexID & 2) * 2 - 1, 0.0, 1.0);"


class ShaderStage(NamedTuple):
    head: str
    """Down to the end of its declarations."""
    functions: str
    body: str
    slots: frozenset[int] = frozenset()
    """The elements of `u` that it reads."""
    long_loops: bool = False
    """Whether its loops may run more rounds than llvmpipe allows."""

    def checking_loops(self) -> "ShaderStage":
        """With the code that tells if llvmpipe ended its loops early."""
        if not self.long_loops:
            return self
        version, _, rest = self.head.partition("\n")
        head = "\n".join([version, loop_check.EXTENSION, rest, loop_check.DECLARATIONS])
        return self._replace(head=head, body=f"{self.body}\n    {loop_check.CALL}")

    def text(self, declarations: Sequence[str] = (), start: Sequence[str] = ()) -> str:
        main = [f"{self.functions}void main() {{", *indent(start), self.body, "}", ""]
        return "\n".join([self.head, *declarations, "", *main])


@dataclass(frozen=True)
class Shader:
    stages: tuple[ShaderStage, ShaderStage]
    on_mesh: bool
    varyings: int
    uniforms: tuple[Expr, ...]
    """The floats of `uniform vec4 u[]`."""
    samplers: tuple[Sampler, ...]
    """`image0`, `image1` and so on."""
    filtered: frozenset[Sampler]
    """Those through which it blends pixels. From the rest it reads whole ones."""
    attributes: tuple[str, ...]
    """The mesh's attributes, by location."""
    authors: tuple[Author, ...]
    """The nodes whose own GLSL is in it."""
    cost: int
    """Roughly the instructions of the fragment stage."""
    reads_iteration: bool

    @property
    def vertex(self) -> str:
        return self.stages[0].text()

    @property
    def fragment(self) -> str:
        return self.stages[1].text()

    @property
    def has_long_loops(self) -> bool:
        return self.stages[1].long_loops

    @cached_property
    def discards(self) -> bool:
        return "discard" in self.fragment

    @cached_property
    def digest(self) -> bytes:
        """A hash of all that decides what it draws, but for its uniforms, textures and mesh."""
        sampling = [sampler[1:] for sampler in self.samplers]
        parts = self.vertex, self.fragment, sampling, self.attributes
        return blake2b(repr(parts).encode() + b"checked" * self.has_long_loops).digest()


def shader(
    draw: DrawCall, owners: Mapping[Expr, SourceLocation] | None = None, header: str = DESKTOP
) -> Shader:
    """With `owners`, variables are named after the nodes that made them, for people to read."""
    lifted = Lifted(draw, owners or {})
    link, on_mesh = _Link(lifted, header), draw.state.mesh is not None
    vertex, keep, colors = lifted.vertex, lifted.keep, lifted.colors
    long_loops = header == DESKTOP and loop_check.may_reach_loop_limit(draw.shaded)
    fragment = link.fragment(keep, colors, on_mesh)._replace(long_loops=long_loops)
    covering = ShaderStage(header, "", f"    {_COVER_TARGET}")
    return Shader(
        (link.vertex(vertex)._replace(long_loops=long_loops) if on_mesh else covering, fragment),
        on_mesh,
        len(link.varyings),
        tuple(lifted.floats),
        tuple(lifted.samplers),
        frozenset(lifted.filtered),
        tuple(link.attributes),
        tuple(link.authors),
        sum(map(cost, postorder([keep, *colors], operands))) + UNIFORM_COST * len(lifted.floats),
        link.reads_iteration,
    )


class _Link:
    """What the two stages share with each other and with the host."""

    def __init__(self, lifted: Lifted, header: str) -> None:
        self._lifted, self._stems, self._header = lifted, lifted.stems, header
        self.varyings: dict[Expr, str] = {}
        self._slots: set[int] = set()
        self.attributes: dict[str, str] = {}
        self.authors: list[Author] = []
        self.reads_iteration = self._stage_reads_iteration = False

    def fragment(self, keep: Expr, colors: Sequence[Expr], on_mesh: bool) -> ShaderStage:
        def leaf(expr: Expr) -> str | None:
            if expr._op == "attribute" and not on_mesh:
                return "0"
            if expr._op == "attribute" or (expr._op == "interpolate" and on_mesh and not expr._free):
                return self.varyings.setdefault(expr, f"varying{len(self.varyings)}")
            return "gl_FragCoord.xy" if expr._op == "fragment" else self._given(expr)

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

    def vertex(self, position: Expr) -> ShaderStage:
        def leaf(expr: Expr) -> str | None:
            if expr._op == "attribute" and expr._data is not None:
                self.attributes.setdefault(expr._data, expr.type)
                return f"attribute{list(self.attributes).index(expr._data)}"
            if expr._op in ("ddx", "ddy"):
                return f"{GLSL.type_name(expr.type)}(0.0)"
            return "gl_InstanceID" if expr._op == "attribute" else self._given(expr)

        writer = Writer(leaf, lambda expr: self._stems.get(expr, "v"), self.authors)
        # Row 0 of every image is its top, which OpenGL takes for the bottom.
        lines, (place, *values) = writer.block([position * (1, -1, 1, 1), *self.varyings], {})
        lines += [f"{name} = {value};" for name, value in zip(self.varyings.values(), values, strict=True)]
        types = enumerate(self.attributes.values())
        inputs = [f"layout(location = {index}) in {type} attribute{index};" for index, type in types]
        return self._stage(
            [*inputs, *self._declare_varyings("out")], writer, [*lines, f"gl_Position = {place};"]
        )

    def _declare_varyings(self, direction: str) -> list[str]:
        return [
            f"{'flat ' * (expr.type in ('int', 'uint'))}{direction} {GLSL.type_name(expr.type)} {name};"
            for expr, name in self.varyings.items()
        ]

    def _stage(self, declarations: Sequence[str], writer: Writer, lines: Sequence[str]) -> ShaderStage:
        given = [f"uniform vec4 u[{len(self._lifted.floats) // 4}];"] if self._lifted.floats else []
        given += [f"uniform sampler2D image{slot};" for slot in self._lifted.samplers.values()]
        given += ["uniform int iteration;"] if self._stage_reads_iteration else []
        lenient = _GLSL_4 if self._header == DESKTOP and any(a.source for a in self.authors) else ()
        head, slots = "\n".join([self._header, *lenient, "", *given, *declarations]), frozenset(self._slots)
        self._slots.clear()
        self._stage_reads_iteration = False
        return ShaderStage(head, "\n".join([*writer.definitions, ""]), "\n".join(indent(lines)), slots)

    def _given(self, expr: Expr) -> str | None:
        if expr._op == "uniform":
            self._slots.add(expr._data)
            return f"u[{expr._data}]"
        if expr._op == "texture":
            return f"image{expr._data}"
        if expr._op == "iteration":
            self.reads_iteration = self._stage_reads_iteration = True
            return "iteration"
        return None
