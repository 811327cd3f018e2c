"""The functions and the stages' statements of one shader, for an engine's template to hold."""

import re
from collections.abc import Callable, Collection, Mapping

from fxloom._base.errors import FxloomError, SourceLocation
from fxloom._codegen.statements import Writer, identifier, indent
from fxloom._codegen.syntax.glsl import Dialect
from fxloom._ir.expr import Expr
from fxloom._ir.fold import constant, is_constant
from fxloom._ir.walk import postorder

_DISCARD = "if (!({})) discard;"


def refuse_own_code(roots: Collection[Expr], engine: str) -> None:
    for expr in postorder(roots):
        if expr._op == "code":
            raise FxloomError(
                f"{engine}'s shaders are not GLSL, so this node's code cannot go in one; "
                "bake it to a picture with `fxloom render`, or use the target web or isf",
                expr._data[-1],
            )


def argument_names(roots: Collection[Expr]) -> set[str]:
    """Of the shared functions that these call. Godot lets none have a uniform's name."""
    functions = {expr._data for expr in postorder(roots) if expr._op == "call"}
    own = {f"{identifier(parameter._data)}_in" for each in functions for parameter in each.parameters}
    return own | argument_names([each.body for each in functions]) if functions else own


def stems_of(owners: Mapping[Expr, SourceLocation]) -> dict[Expr, str]:
    return {expr: f"{identifier(place.node)}_" for expr, place in owners.items() if place.node}


class ShaderCode:
    """Write the pixel stages first. The vertex stage works out the varyings that they read."""

    def __init__(
        self,
        dialect: Dialect,
        stems: Mapping[Expr, str],
        taken: Collection[str] = (),
        given: Callable[[Expr], str | None] = lambda _: None,
        varying_prefix: str = "",
    ) -> None:
        """`given` spells what the engine supplies, and `taken` are the names of the shader's uniforms."""
        self._dialect, self._stems, self._given, self._prefix = dialect, stems, given, varying_prefix
        self._clashing = {re.sub(r"\d+$", "", name) for name in taken if name[-1].isdigit()}
        self._writer = Writer(self._leaf, self._stem, [], dialect)
        self._at_vertex = False
        self._varyings: dict[Expr, str] = {}

    @property
    def functions(self) -> str:
        return "\n".join(self._writer.definitions)

    @property
    def varyings(self) -> list[tuple[str, str]]:
        """The type and the name of each."""
        return [(self._dialect.type_name(expr.type), name) for expr, name in self._varyings.items()]

    def pixel(self, statements: Mapping[str, Expr], keep: Expr | None = None, depth: int = 1) -> str:
        """Each statement has `{}` for its value."""
        kept = {} if keep is None or is_constant(keep, 1) else {_DISCARD: keep}
        return self._stage({**kept, **statements}, depth)

    def vertex(self, statements: Mapping[str, Expr]) -> str:
        self._at_vertex = True
        passed = {f"{self._prefix}{name} = {{}};": expr for expr, name in self._varyings.items()}
        return self._stage({**passed, **statements}, 1)

    def _stage(self, statements: Mapping[str, Expr], depth: int) -> str:
        # Values come first, as a statement may assign to a built-in that a later value reads.
        roots = list(statements.values())
        lines, values = self._writer.block(roots, {}, name=roots if self._at_vertex else ())
        lines += map(str.format, statements, values)
        for _ in range(depth):
            lines = indent(lines)
        return "\n".join(lines)

    def _stem(self, expr: Expr) -> str:
        stem = self._stems.get(expr, "v")
        while stem in self._clashing:
            stem += "v"
        return stem

    def _leaf(self, expr: Expr) -> str | None:
        op = expr._op
        if self._at_vertex and op in ("ddx", "ddy"):
            return self._dialect.literal(constant(expr.type, 0))
        if not self._at_vertex and (op == "attribute" or (op == "interpolate" and not expr._free)):
            return self._prefix + self._varyings.setdefault(expr, f"fx_varying{len(self._varyings)}")
        if op == "spelt" and not expr._args and re.fullmatch(r"[\w.]+", expr._data):
            return str(expr._data)
        return self._given(expr)
