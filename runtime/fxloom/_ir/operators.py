"""Python's operators and GLSL's swizzles on expressions, so that a node can write `color.rgb * 2`.

They are built on the type rules, and the type rules are built on `Expr`. So `Expr` only declares them, and
this module adds them to the class when the package is imported.
"""

from collections.abc import Callable
from functools import partial
from itertools import product

from fxloom._ir.expr import Expr, Value
from fxloom._ir.opcodes import Op
from fxloom._ir.typed import apply, components, transform


def _unary(op: Op) -> Callable[[Expr], Expr]:
    return lambda self: apply(op, self)


def _binary(op: Op) -> Callable[[Expr, Value], Expr]:
    return lambda self, other: apply(op, self, other)


def _reflected(op: Op) -> Callable[[Expr, Value], Expr]:
    return lambda self, other: apply(op, other, self)


def _logical_or_bitwise(logical: Op, bitwise: Op) -> Callable[[Expr, Value], Expr]:
    return lambda self, other: apply(logical if self.type == "bool" else bitwise, self, other)


Expr.__add__, Expr.__radd__ = _binary(Op.ADD), _reflected(Op.ADD)
Expr.__sub__, Expr.__rsub__ = _binary(Op.SUBTRACT), _reflected(Op.SUBTRACT)
Expr.__mul__, Expr.__rmul__ = _binary(Op.MULTIPLY), _reflected(Op.MULTIPLY)
Expr.__truediv__, Expr.__rtruediv__ = _binary(Op.DIVIDE), _reflected(Op.DIVIDE)
Expr.__lt__, Expr.__gt__ = _binary(Op.LESS), _reflected(Op.LESS)
Expr.__le__, Expr.__ge__ = _binary(Op.AT_MOST), _reflected(Op.AT_MOST)
Expr.__and__, Expr.__or__ = _logical_or_bitwise(Op.AND, Op.BIT_AND), _logical_or_bitwise(Op.OR, Op.BIT_OR)
Expr.__xor__ = _binary(Op.BIT_XOR)
Expr.__lshift__, Expr.__rshift__ = _binary(Op.SHIFT_LEFT), _binary(Op.SHIFT_RIGHT)
Expr.__neg__, Expr.__abs__, Expr.__invert__ = _unary(Op.NEGATE), _unary(Op.ABS), _unary(Op.NOT)
Expr.__matmul__ = transform


def _add_swizzles() -> None:
    """Each swizzle is a property, because a `__getattr__` would slow down every other attribute too."""
    for length in range(1, 5):
        spellings = (product(letters, repeat=length) for letters in (range(4), "xyzw", "rgba"))
        for indices, *names in zip(*spellings, strict=True):
            swizzle = property(partial(components, indices=indices), doc="Some of the components.")
            for name in names:
                setattr(Expr, "".join(name), swizzle)


_add_swizzles()
