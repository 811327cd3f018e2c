"""How a shading language spells types, numbers and single operations. The base is GLSL."""

import struct
from collections.abc import Sequence

import numpy as np

from fxloom._ir.expr import WIDTH, Expr, Type, Value, make
from fxloom._ir.ops import OPS
from fxloom._ir.typed import lift


def spelt(type: Type, template: str, *args: Value) -> Expr:
    """Something of a host's own, such as a built-in or a helper's call. `{0}` is the first argument."""
    return make("spelt", type, tuple(map(lift, args)), template)


def bare(text: str) -> str:
    """Without the brackets that an operator's text is wrapped in, where nothing binds to it."""
    return text[1:-1] if text[0] == "(" and text[-1] == ")" else text


class Dialect:
    def type_name(self, type: str) -> str:
        return {"color": "vec4", "image": "sampler2D"}.get(type, type)

    def construct(self, type: str, parts: Sequence[str]) -> str:
        """A value from its parts, or from one of another type."""
        return f"{self.type_name(type)}({', '.join(parts)})"

    def splat(self, type: str, number: str) -> str:
        return self.construct(type, [number])

    def from_bits(self, single: np.float32) -> str:
        return f"uintBitsToFloat(0x{struct.unpack('I', single.tobytes())[0]:08x}u)"

    def decimal(self, single: np.float32) -> str:
        return str(single) if np.isfinite(single) else self.from_bits(single)

    def literal(self, expr: Expr) -> str:
        def number(x: float) -> str:
            if expr.type in ("bool", "int", "uint"):
                return {"bool": str(bool(x)).lower(), "int": f"{x:d}", "uint": f"{x:d}u"}[expr.type]
            with np.errstate(over="ignore"):
                return self.decimal(np.float32(x))

        numbers = list(map(number, expr._data))
        if len(numbers) == 1:
            return f"({numbers[0]})" if numbers[0].startswith("-") else numbers[0]
        return (
            self.splat(expr.type, numbers[0])
            if len(set(numbers)) == 1
            else self.construct(expr.type, numbers)
        )

    def primitive(self, op: str) -> str:
        """Its column of the table."""
        return OPS[op].glsl

    def spell(self, expr: Expr, args: Sequence[str]) -> str:
        """Any operation but a loop or a call, given the text of its arguments."""
        op, plain = expr._op, list(map(bare, args))
        if op in OPS:
            spelling = self.primitive(op)
            if not spelling.endswith(")"):
                return f"({spelling.format(*args)})"
            wide = (
                text if WIDTH[arg.type] == WIDTH[expr.type] else self.splat(expr.type, text)
                for arg, text in zip(expr._args, plain, strict=True)
            )
            return spelling.format(*wide)
        match op:
            case "constant":
                return self.literal(expr)
            case "swizzle":
                return f"{args[0]}.{''.join('xyzw'[index] for index in expr._data)}"
            case "column":
                return f"{args[0]}[{expr._data}]"
            case "construct" if len(set(expr._args)) == 1 and expr._args[0].type == "float":
                return self.splat(expr.type, plain[0])
            case "construct" | "cast" | "matrix":
                return self.construct(expr.type, plain)
            case "select":
                return "({} ? {} : {})".format(*args)
            case "transform":
                return "({} * {})".format(*args)
            case "interpolate":
                return args[0]
            case "dot" | "ddx" | "ddy":
                return f"{ {'ddx': 'dFdx', 'ddy': 'dFdy'}.get(op, op) }({', '.join(plain)})"
            case "fetch":
                return f"texelFetch({args[0]}, ivec2({plain[1]}), 0)"
            case "sample":
                return f"textureLod({', '.join(plain)}{', 0.0' * (len(args) < 3)})"
            case "spelt":
                return str(expr._data).format(*plain)
        raise NotImplementedError(f"{op} has no spelling in a shader")


GLSL = Dialect()
