"""Interval arithmetic: the bounds of each primitive's result, given the bounds of its operands.

The rules are written once, for any kind of endpoint. `FloatArithmetic` uses Python floats, and serves proofs
at compile time. `estimates.py` uses expressions, so that its bounds follow the live parameters.

A condition is an interval too: (1, 1) is true, (0, 0) is false, and (0, 1) may be either.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, Generic, NamedTuple, TypeVar

from fxloom._ir.expr import Expr, Type
from fxloom._ir.opcodes import Op
from fxloom._ir.ops import python_function

Endpoint = TypeVar("Endpoint", float, Expr)


class Interval(NamedTuple, Generic[Endpoint]):
    low: Endpoint
    high: Endpoint


class IntervalArithmetic(ABC, Generic[Endpoint]):
    """The rules. A subclass supplies the few operations on endpoints that are not Python's operators."""

    def __init__(self, infinity: float) -> None:
        self.unbounded: Interval[Endpoint] = self.fixed(-infinity, infinity)
        self.unit: Interval[Endpoint] = self.fixed(0, 1)
        self.signed_unit: Interval[Endpoint] = self.fixed(-1, 1)
        self.rules: dict[Op, Callable[..., Interval[Endpoint]]] = {
            Op.ADD: self.add,
            Op.SUBTRACT: lambda a, b: Interval(a.low - b.high, a.high - b.low),
            Op.MULTIPLY: self.multiply,
            Op.DIVIDE: self.divide,
            Op.NEGATE: lambda a: Interval(-a.high, -a.low),
            Op.ABS: self.abs,
            Op.MIN: self._increasing(Op.MIN),
            Op.MAX: self._increasing(Op.MAX),
            Op.FLOOR: self._increasing(Op.FLOOR),
            Op.SIGN: self._increasing(Op.SIGN),
            Op.EXP: self._increasing(Op.EXP),
            Op.SQRT: lambda a: self._increasing(Op.SQRT)(self._not_negative(a)),
            Op.LOG: lambda a: self._increasing(Op.LOG)(self._not_negative(a)),
            Op.POW: self.power,
            Op.STEP: self.at_most,
            Op.LESS: lambda a, b: self._truth(a.high < b.low, a.low < b.high),
            Op.AT_MOST: self.at_most,
            Op.AND: self._increasing(Op.MIN),
            Op.OR: self._increasing(Op.MAX),
            Op.NOT: lambda a: Interval(1 - a.high, 1 - a.low),
        }
        """The primitives whose bounds follow from those of all their operands."""
        self.fixed_ranges: dict[Op, Interval[Endpoint]] = {
            Op.FRACT: self.unit,
            Op.SIN: self.signed_unit,
            Op.COS: self.signed_unit,
            Op.ATAN2: self.fixed(-math.pi, math.pi),
        }
        """The primitives whose bounds do not depend on their operands."""

    @abstractmethod
    def number(self, value: float) -> Endpoint:
        """Returns a number as an endpoint."""

    @abstractmethod
    def evaluate(self, op: Op, *operands: Endpoint) -> Endpoint:
        """Applies a primitive to endpoints, which may stand for infinity."""

    @abstractmethod
    def choose(self, condition: Any, yes: Endpoint, no: Endpoint) -> Endpoint:
        """Picks an endpoint by the result of comparing endpoints."""

    @abstractmethod
    def hull(self, *values: Endpoint) -> Interval[Endpoint]:
        """Returns the smallest interval that contains all the values."""

    @abstractmethod
    def cast(self, value: Interval[Endpoint], type: Type) -> Interval[Endpoint]:
        """Returns the bounds of a value after it is converted to a scalar type."""

    def limit(self, value: Interval[Endpoint], type: Type) -> Interval[Endpoint]:
        """Allows for what a type can hold. It is applied to every result."""
        return value

    def fixed(self, low: float, high: float) -> Interval[Endpoint]:
        return Interval(self.number(low), self.number(high))

    def add(self, a: Interval[Endpoint], b: Interval[Endpoint]) -> Interval[Endpoint]:
        return Interval(a.low + b.low, a.high + b.high)

    def multiply(self, a: Interval[Endpoint], b: Interval[Endpoint]) -> Interval[Endpoint]:
        return self._at_corners(Op.MULTIPLY, a, b)

    def divide(self, a: Interval[Endpoint], b: Interval[Endpoint]) -> Interval[Endpoint]:
        excludes_zero = (b.low > 0) | (b.high < 0)
        quotient = self._at_corners(Op.DIVIDE, a, b)
        return self._either(excludes_zero, quotient, self.multiply(a, self.unbounded))

    def power(self, a: Interval[Endpoint], b: Interval[Endpoint]) -> Interval[Endpoint]:
        return self._at_corners(Op.POW, a, b)

    def abs(self, a: Interval[Endpoint]) -> Interval[Endpoint]:
        low, high = self.evaluate(Op.MAX, a.low, -a.high), self.evaluate(Op.MAX, -a.low, a.high)
        return Interval(self.evaluate(Op.MAX, low, self.unit.low), high)

    def at_most(self, a: Interval[Endpoint], b: Interval[Endpoint]) -> Interval[Endpoint]:
        return self._truth(a.high <= b.low, a.low <= b.high)

    def lerp(self, a: Interval[Endpoint], b: Interval[Endpoint], t: Interval[Endpoint]) -> Interval[Endpoint]:
        return self.hull(*[x + self.evaluate(Op.MULTIPLY, y - x, share) for x in a for y in b for share in t])

    def select(
        self, condition: Interval[Endpoint], yes: Interval[Endpoint], no: Interval[Endpoint]
    ) -> Interval[Endpoint]:
        both = Interval(self.evaluate(Op.MIN, yes.low, no.low), self.evaluate(Op.MAX, yes.high, no.high))
        return self._either(condition.low > 0, yes, self._either(condition.high <= 0, no, both))

    def _at_corners(self, op: Op, a: Interval[Endpoint], b: Interval[Endpoint]) -> Interval[Endpoint]:
        """The rule for a primitive that is monotonic in each operand while the other stays the same."""
        return self.hull(*[self.evaluate(op, x, y) for x in a for y in b])

    def _increasing(self, op: Op) -> Callable[..., Interval[Endpoint]]:
        """The rule for a primitive whose result never falls as an operand rises."""
        return lambda *operands: Interval(*[self.evaluate(op, *ends) for ends in zip(*operands, strict=True)])

    def _not_negative(self, a: Interval[Endpoint]) -> Interval[Endpoint]:
        return self.rules[Op.MAX](a, self.fixed(0, 0))

    def _either(self, condition: Any, yes: Interval[Endpoint], no: Interval[Endpoint]) -> Interval[Endpoint]:
        return Interval(self.choose(condition, yes.low, no.low), self.choose(condition, yes.high, no.high))

    def _truth(self, always: Any, sometimes: Any) -> Interval[Endpoint]:
        zero, one = self.unit
        return Interval(self.choose(always, one, zero), self.choose(sometimes, one, zero))


_TYPE_RANGES: dict[str, Interval[float]] = {
    "bool": Interval(0, 1),
    "int": Interval(-(2**31), 2**31 - 1),
    "uint": Interval(0, 2**32 - 1),
}


class FloatArithmetic(IntervalArithmetic[float]):
    """Intervals whose endpoints are numbers, which may be infinite."""

    def number(self, value: float) -> float:
        return value

    def evaluate(self, op: Op, *operands: float) -> float:
        x, y = operands[0], operands[-1]
        # An infinite endpoint is never reached, so these have the values of their limits, and are not NaN.
        if (op is Op.MULTIPLY and not (x and y)) or (op is Op.DIVIDE and math.isinf(y)):
            return 0
        if op is Op.FLOOR and math.isinf(x):
            return x
        if op is Op.POW and x < 0:
            return math.nan
        return float(python_function(op, "float")(*operands))

    def choose(self, condition: Any, yes: float, no: float) -> float:
        return yes if condition else no

    def hull(self, *values: float) -> Interval[float]:
        return self.unbounded if any(map(math.isnan, values)) else Interval(min(values), max(values))

    def cast(self, value: Interval[float], type: Type) -> Interval[float]:
        if type == "bool":
            return self._truth(value.low > 0 or value.high < 0, value != (0, 0))
        if type == "float" or not all(map(math.isfinite, value)):
            return value
        return Interval(math.trunc(value.low), math.trunc(value.high))

    def limit(self, value: Interval[float], type: Type) -> Interval[float]:
        """An integer that may overflow wraps around, so it can have any value of its type."""
        widest = _TYPE_RANGES.get(type, self.unbounded)
        return value if widest.low <= value.low <= value.high <= widest.high else widest


FLOATS = FloatArithmetic(math.inf)
