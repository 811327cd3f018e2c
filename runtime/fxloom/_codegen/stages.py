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
from fxloom._codegen.stage_writer import StageWriter
from fxloom._codegen.statements import indent, mentions
from fxloom._codegen.syntax.glsl import COVER_TARGET, DESKTOP, ES, GLSL, GLSL_4
from fxloom._codegen.uniforms import Lifted, Sampler
from fxloom._compile.cost import UNIFORM_COST, cost
from fxloom._compile.plan import DrawCall
from fxloom._compile.profile import LLVMPIPE, DeviceProfile
from fxloom._glsl.user_function import CodeSource
from fxloom._ir.expr import Expr
from fxloom._ir.fold import is_constant
from fxloom._ir.opcodes import Op
from fxloom._ir.walk import operands, postorder

_GIVEN = frozenset({Op.UNIFORM, Op.TEXTURE, Op.FRAGMENT, Op.ITERATION, Op.ATTRIBUTE})


class ShaderStage(NamedTuple):
    header: str
    """The version directive, with any extensions and default precisions."""
    declarations: tuple[str, ...]
    functions: str
    body: str
    slots: frozenset[int] = frozenset()
    """The elements of `u` that it reads."""
    long_loops: bool = False
    """Whether its loops may run more rounds than llvmpipe allows."""

    def checking_loops(self) -> "ShaderStage":
        """Return the stage with the code that reports if llvmpipe ended its loops early."""
        if not self.long_loops:
            return self
        return self._replace(
            header=f"{self.header}\n{loop_check.EXTENSION}",
            declarations=(*self.declarations, loop_check.DECLARATIONS),
            body=f"{self.body}\n    {loop_check.CALL}",
        )

    def text(self, declarations: Sequence[str] = (), start: Sequence[str] = ()) -> str:
        main = [f"{self.functions}void main() {{", *indent(start), self.body, "}", ""]
        return "\n".join([self.header, *self.declarations, *declarations, "", *main])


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
    """The samplers that it filters with. Through the others it reads single pixels."""
    attributes: tuple[str, ...]
    """The mesh's attributes, by location."""
    authors: tuple[CodeSource, ...]
    """The nodes whose own GLSL is in it."""
    cost: int
    """Roughly the instructions of the fragment stage."""
    reads_iteration: bool
    reads_instance: bool
    discards: bool
    is_es: bool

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
    def digest(self) -> bytes:
        """A hash of all that decides what it draws, except for its uniforms, textures and mesh."""
        sampling = [sampler[1:] for sampler in self.samplers]
        parts = self.vertex, self.fragment, sampling, self.attributes
        return blake2b(repr(parts).encode() + b"checked" * self.has_long_loops).digest()


def shader(
    draw: DrawCall,
    owners: Mapping[Expr, SourceLocation] | None = None,
    profile: DeviceProfile = LLVMPIPE,
    es: bool = False,
) -> Shader:
    """Return a draw's shader in GLSL 3.30, or with `es` in GLSL ES 3.00.

    With `owners`, variables are named after the nodes that made them, for people to read.
    """
    lifted, on_mesh = Lifted(draw, owners or {}), draw.state.mesh is not None
    link = _Link(lifted, on_mesh, profile, es)
    long_loops = not es and loop_check.may_reach_loop_limit(draw.shaded)
    fragment = link.fragment()._replace(long_loops=long_loops)
    if on_mesh:
        vertex = link.vertex()._replace(long_loops=long_loops)
    else:
        vertex = ShaderStage(ES if es else DESKTOP, (), "", f"    {COVER_TARGET}")
    parts = list(postorder([lifted.keep, *lifted.colors], operands))
    user_code = postorder(lifted.colors) if link.writer.authors else ()
    return Shader(
        stages=(vertex, fragment),
        on_mesh=on_mesh,
        varyings=len(link.writer.varyings),
        uniforms=tuple(lifted.floats),
        samplers=tuple(lifted.samplers),
        filtered=frozenset(lifted.filtered),
        attributes=tuple(link.attributes),
        authors=tuple(link.writer.authors),
        cost=sum(map(cost, parts)) + UNIFORM_COST * len(lifted.floats),
        reads_iteration=link.reads_iteration,
        reads_instance=link.reads_instance,
        discards=not is_constant(lifted.keep, 1)
        or any(part._op is Op.CODE and mentions(part, "discard") for part in user_code),
        is_es=es,
    )


class _Link:
    """The declarations of a GLSL shader: what its two stages share with each other and with the host."""

    def __init__(self, lifted: Lifted, on_mesh: bool, profile: DeviceProfile, es: bool) -> None:
        self._lifted, self._es = lifted, es
        self.writer = StageWriter(
            GLSL,
            lifted.stem,
            self._given,
            has_vertex_stage=on_mesh,
            varying="varying{}",
            interleave=profile.interleave_statements,
        )
        self._slots: set[int] = set()
        self.attributes: dict[str, str] = {}
        self.reads_iteration = self.reads_instance = False

    def fragment(self) -> ShaderStage:
        colors = {f"color{index} = {{}};": color for index, color in enumerate(self._lifted.colors)}
        body = self.writer.pixel(colors, self._lifted.keep)
        outputs = [f"layout(location = {index}) out vec4 color{index};" for index in range(len(colors))]
        return self._stage([*self._varyings("in"), *outputs], body)

    def vertex(self) -> ShaderStage:
        self.writer.begin_file()
        self._slots.clear()
        # Row 0 of every image is its top, which OpenGL takes for the bottom.
        body = self.writer.vertex("gl_Position = {};", self._lifted.vertex * (1, -1, 1, 1))
        types = enumerate(self.attributes.values())
        inputs = [f"layout(location = {index}) in {type} attribute{index};" for index, type in types]
        return self._stage([*inputs, *self._varyings("out")], body)

    def _varyings(self, direction: str) -> list[str]:
        return [
            f"{'flat ' * (type in ('int', 'uint'))}{direction} {type} {name};"
            for type, name in self.writer.varyings
        ]

    def _stage(self, declarations: Sequence[str], body: str) -> ShaderStage:
        given = [f"uniform vec4 u[{len(self._lifted.floats) // 4}];"] if self._lifted.floats else []
        given += [f"uniform sampler2D image{slot};" for slot in self._lifted.samplers.values()]
        given += ["uniform int iteration;"] if self.reads_iteration else []
        extensions = GLSL_4 if any(author.source for author in self.writer.authors) else []
        header = ES if self._es else "\n".join([DESKTOP, *extensions])
        functions = "\n".join([*self.writer.definitions, ""])
        return ShaderStage(header, ("", *given, *declarations), functions, body, frozenset(self._slots))

    def _given(self, expr: Expr) -> str | None:
        op = expr._op
        if op not in _GIVEN:
            return None
        if op is Op.UNIFORM:
            self._slots.add(expr._index)
            return f"u[{expr._index}]"
        if op is Op.TEXTURE:
            return f"image{expr._index}"
        if op is Op.FRAGMENT:
            return "gl_FragCoord.xy"
        if op is Op.ITERATION:
            self.reads_iteration = True
            return "iteration"
        if expr._attribute is None:
            self.reads_instance = True
            return "gl_InstanceID"
        self.attributes.setdefault(expr._attribute, expr.type)
        return f"attribute{list(self.attributes).index(expr._attribute)}"
