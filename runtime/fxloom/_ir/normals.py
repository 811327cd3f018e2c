"""Marks normals apart from other vectors, so that a file of integers can hold their negative components."""

from fxloom._ir.expr import Expr, Value, make
from fxloom._ir.opcodes import Op
from fxloom._ir.typed import convert, lift
from fxloom._ir.wrapping import untiled_operands


def as_normal(direction: Value, like: Expr | None = None) -> Expr:
    """The same vec3, which an output writes to a file of integers as n × 0.5 + 0.5.

    A filter gives its source as `like`. The result is then a normal only if the source is one.
    """
    if like is not None and not is_normal(like):
        return lift(direction)
    return make(Op.NORMAL, "vec3", (convert(direction, "vec3"),))


def is_normal(field: Expr) -> bool:
    """Whether a field is a marked normal, perhaps moved, masked, flipped, or mixed with other normals.

    Once anything has been added to it, the graph is taken to encode it in a way of its own.
    """
    pending, seen, found = [field], set[Expr](), False
    while pending:
        if (expr := pending.pop()) in seen or (expr._op is Op.CONSTANT and not any(expr._numbers)):
            continue
        seen.add(expr)
        if expr.type != "vec3":
            return False
        if expr._op is Op.NORMAL:
            found = True
        elif expr._op in (Op.BIND, Op.WRAPS, Op.NEGATE, Op.DIVIDE, Op.INTERPOLATE):
            pending.append(expr._args[0])
        elif expr._op is Op.SELECT:  # What a tiling canvas does instead is the same field with seams hidden.
            pending += untiled_operands(expr)[-2:]
        elif expr._op is Op.LERP:
            pending += expr._args[:2]
        elif expr._op is Op.MULTIPLY:
            vectors = [arg for arg in expr._args if not _is_factor(arg)]
            if len(vectors) != 1:
                return False
            pending += vectors
        else:
            return False
    return found


def _is_factor(expr: Expr) -> bool:
    """Whether a value is a number, or a vector of constants and parameters."""
    parts = expr._args if expr._op is Op.CONSTRUCT else [expr]
    return all(part.type == "float" or part._op in (Op.CONSTANT, Op.INPUT) for part in parts)
