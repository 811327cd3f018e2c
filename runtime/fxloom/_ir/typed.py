"""The type rules: how values widen, convert and combine.

The functions here take what a node's author writes, including Python numbers and tuples. They check the
types, insert conversions, and pass well-typed arguments on to `fold.build`.

Scalars widen from bool to int, uint and float, and a scalar beside a vector applies to each component. A
`color` is linear RGB with straight alpha. Arithmetic acts on its RGB and keeps its alpha, so `color * 0.5` is
darker and no more transparent. Convert a colour to a vec4 to treat all four components alike.
"""

from collections.abc import Sequence
from functools import reduce

from fxloom._base.errors import FxloomError
from fxloom._ir.expr import VECTOR, WIDTH, Expr, Type, Value
from fxloom._ir.fold import build, constant, gather, lanes
from fxloom._ir.opcodes import Op
from fxloom._ir.ops import OPS

_SCALARS: tuple[Type, ...] = ("bool", "int", "uint", "float")


def lift(value: Value) -> Expr:
    """A Python number or tuple as an expression. Numbers become floats."""
    if isinstance(value, Expr):
        return value
    if isinstance(value, bool):
        return constant("bool", value)
    if isinstance(value, (float, int)) or not isinstance(value, Sequence):  # The second test is slow.
        return constant("float", float(value))
    return vector(*value)


def _lift_together(values: Sequence[Value]) -> list[Expr]:
    """Lifts the operands of one operation. A Python int beside an integer expression is an integer too."""
    integer: Type | None = None
    for value in values:
        if isinstance(value, Expr) and value.type in ("int", "uint"):
            integer = value.type
            break
    return [
        convert(constant("int", value), integer) if integer and type(value) is int else lift(value)
        for value in values
    ]


def vector(*parts: Value) -> Expr:
    """A vector as long as its parts together."""
    picks = [lane for part in parts for lane in lanes(_as_floats(lift(part)))]
    if len(picks) not in VECTOR:
        raise FxloomError(f"a vector has up to 4 components, not {len(picks)}")
    return gather(VECTOR[len(picks)], picks)


def rgba(rgb: Value, alpha: Value = 1.0) -> Expr:
    """A colour from linear RGB and straight alpha."""
    return gather("color", lanes(convert(rgb, "vec3")) + lanes(convert(alpha, "float")))


def components(expr: Expr, indices: Sequence[int]) -> Expr:
    """Returns a swizzle: the components at these indices, as a float or a vector."""
    source = lanes(_as_floats(expr))
    if max(indices) >= len(source):
        raise FxloomError(f"a {expr.type} has no component {'xyzw'[max(indices)]}")
    return gather(VECTOR[len(indices)], [source[index] for index in indices])


def _as_floats(expr: Expr) -> Expr:
    if WIDTH.get(expr.type, 0) not in VECTOR:
        raise FxloomError(f"expected a number or a vector, not {expr.type}")
    return build(Op.CAST, "float", (expr,)) if expr.type in _SCALARS else expr


def converts(source: str, target: str) -> bool:
    """Whether `convert` can do this. Scalars widen, and color, vec3 and vec4 convert to one another."""
    if source == target:
        return True
    if source in _SCALARS:
        return WIDTH.get(target, 0) in VECTOR
    return {source, target} <= {"vec3", "vec4", "color"}


def convert(value: Value, target: Type) -> Expr:
    """The value as another type. A float rounds to an integer, and a missing alpha is 1."""
    expr = lift(value)
    if expr.type == target:
        return expr
    if not converts(expr.type, target):
        raise FxloomError(f"a {expr.type} cannot be used as a {target}")
    if target in _SCALARS:
        if expr.type == "float" and target != "bool":
            # Out of range, a GPU's conversion is undefined.
            whole = apply(Op.MIN, apply(Op.MAX, apply(Op.FLOOR, expr + 0.5), -(2.0**31)), 2.0**31 - 128)
            expr = build(Op.CAST, "int", (whole,))
        return build(Op.CAST, target, (expr,))
    picks = lanes(_as_floats(expr))
    if len(picks) == 1:
        picks *= 3 if target == "color" else WIDTH[target]
    return gather(target, [*picks, *lanes(lift(1.0))][: WIDTH[target]])


def wider(a: Type, b: Type) -> Type:
    """Returns the type that two operands are both converted to."""
    if a == b:
        return a
    if a in _SCALARS and b in _SCALARS:
        return max(a, b, key=_SCALARS.index)
    if not (converts(a, b) or converts(b, a)) or {a, b} == {"vec3", "vec4"}:
        raise FxloomError(f"a {a} and a {b} cannot be combined")
    return "color" if "color" in (a, b) else max(a, b, key=WIDTH.__getitem__)


def apply(op: Op, *values: Value) -> Expr:
    """A component-wise primitive. On colours it acts on RGB and keeps the first colour's alpha."""
    primitive, args = OPS[op], _lift_together(values)
    type = reduce(wider, [arg.type for arg in args])
    if primitive.takes == "bool":
        return build(op, "bool", tuple(convert(arg, "bool") for arg in args))
    if primitive.takes == "integer" and type not in ("int", "uint"):
        raise FxloomError(f"bit operations take integers, not a {type}")
    if WIDTH.get(type, 0) not in VECTOR or (primitive.test and WIDTH[type] > 1):
        raise FxloomError(f"{op} does not work on a {type}")
    if type == "color":
        first = next(arg for arg in args if arg.type == "color")
        return rgba(apply(op, *(arg if arg.type in _SCALARS else arg.rgb for arg in args)), first.a)
    if type == "bool" or (type in _SCALARS and primitive.takes == "float"):
        type = "float"
    scalar: Type = type if type in _SCALARS else "float"
    operands = tuple([convert(arg, scalar) if arg.type in _SCALARS else arg for arg in args])
    return build(op, "bool" if primitive.test else type, operands)


def select(condition: Value, yes: Value, no: Value) -> Expr:
    """`yes` where the condition holds, else `no`. Images can be chosen too, once a frame."""
    test, (a, b) = convert(condition, "bool"), _lift_together([yes, no])
    type = wider(a.type, b.type)
    a, b = convert(a, type), convert(b, type)
    if type == "color":  # Separately, so that an alpha which both share stays the same expression.
        return rgba(select(test, a.rgb, b.rgb), select(test, a.a, b.a))
    if type == "mat4":  # By columns, so that the matrix can still be taken apart at no cost.
        return mat4(*(select(test, *pair) for pair in zip(columns(a), columns(b), strict=True)))
    return build(Op.SELECT, type, (test, a, b))


def dot(a: Value, b: Value) -> Expr:
    """The dot product. Of a colour it takes the RGB."""
    left, right = _as_floats(lift(a)), _as_floats(lift(b))
    type = wider(left.type, right.type)
    if type == "float":
        return left * right
    type = "vec3" if type == "color" else type
    return build(Op.DOT, "float", (convert(left, type), convert(right, type)))


def mat4(x: Value, y: Value, z: Value, w: Value) -> Expr:
    """A matrix from its four columns. `matrix @ vec4` and `matrix @ matrix` multiply."""
    return build(Op.MATRIX, "mat4", tuple(convert(column, "vec4") for column in (x, y, z, w)))


def columns(matrix: Expr) -> list[Expr]:
    """The four columns of a matrix."""
    return [build(Op.COLUMN, "vec4", (convert(matrix, "mat4"),), index) for index in range(4)]


IDENTITY = mat4((1, 0, 0, 0), (0, 1, 0, 0), (0, 0, 1, 0), (0, 0, 0, 1))


def transform(matrix: Expr, value: Value) -> Expr:
    operand = lift(value)
    if matrix.type != "mat4" or operand.type not in ("mat4", "vec4"):
        raise FxloomError(f"a {matrix.type} cannot transform a {operand.type}")
    return build(Op.TRANSFORM, operand.type, (matrix, operand))
