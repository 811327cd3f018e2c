"""Range reduction: keeps what moves with time precise, however long it has played.

The host knows the time in 64 bits, but a shader adds it to a pixel's place in 32. After a week the sum
`uv.x + time` has steps of 1/16, so a wave turns into bands. Yet whatever is still on screen after a week must
repeat or be cut into cells, and so needs only the fraction of that sum, or its whole part as an integer.

This pass follows each such sum through the shader as two terms: `near`, which varies by pixel and is small,
and `far`, which the host computes and which may be huge. Linear operations act on each term separately. Then

    fract(near + far)  becomes  fract(near + fract(far)), and sines and repeating reads likewise;
    floor(near + far)  becomes  floor(near + fract(far)) + floor(far), which is again two terms;
    int(near + far)    becomes  int(near) + int(far), if both are whole.

So in `x - period * floor(x / period)` the huge terms cancel on the host. A sum that never meets one of these
operations is left exactly as it was written.

A speed that varies by pixel or by instance has 32 bits itself, so its product with the time cannot be exact.
There `far` is the product with the time rounded to about a minute, and the motion at least stays smooth.

The pass has a walk of its own instead of using `rewrite`, because an expression may become a pair of terms,
and because it visits the body of a loop again until the carried values settle.
"""

import math
from collections import ChainMap
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache, reduce

from fxloom._base.errors import SourceLocation
from fxloom._ir.expr import Expr, Function, Rate, make, on_cpu
from fxloom._ir.fold import build, constant, is_constant, is_whole, rebuild
from fxloom._ir.math import equal, floor, fract, mod, step
from fxloom._ir.opcodes import Op
from fxloom._ir.ranges import max_rounds
from fxloom._ir.scope import loop_parts, loop_results
from fxloom._ir.trace_context import State
from fxloom._ir.typed import convert, select
from fxloom._ir.walk import inherit_owner, operands, postorder, substitute

_NUMBERS = ("float", "vec2", "vec3", "vec4")
_TERMWISE = (Op.ADD, Op.SUBTRACT, Op.NEGATE, Op.SWIZZLE, Op.CONSTRUCT)
_KEEPS_GROWTH = (
    *_TERMWISE,
    Op.MULTIPLY,
    Op.DIVIDE,
    Op.DOT,
    Op.FLOOR,
    Op.ABS,
    Op.MAX,
    Op.CAST,
    Op.SELECT,
    Op.LERP,
)
_PERIODS = {Op.FRACT: 1, Op.SIN: math.tau, Op.COS: math.tau}
_WRAP_PERIODS = {"repeat": 1, "mirror": 2}
_NO_REAL_LIMIT = 1e5
"""A clamp this wide only guards against overflow."""
_COARSE_STEP = 64
"""What a per-frame value is rounded to, where the shader has to compute the `far` term."""
_MAX_TABLE = 16
"""The most rounds of a loop for which the host computes a `far` term per round."""


@dataclass(frozen=True)
class _Sum:
    near: Expr
    far: Expr
    written: Expr | None = None
    """The value as the graph has it, unless the two terms have become the more exact."""


_Result = Expr | _Sum


@dataclass(frozen=True)
class _Rounds:
    """A short loop, and the variables of it that the host can compute for each round."""

    index: Expr
    count: int
    starts: dict[Expr, Expr]
    steps: Sequence[Expr]

    @property
    def names(self) -> set[str]:
        return {variable._name for variable in (self.index, *self.starts)}

    def each(self, value: Expr) -> list[Expr]:
        carried, found = self.starts, []
        for index in range(self.count):
            known = {self.index: constant("int", index), **carried}
            now, *following = substitute([value, *self.steps], known)
            carried = dict(zip(self.starts, following, strict=True))
            found.append(now)
        return found


def reduce_ranges(
    roots: Sequence[Expr], clocks: Collection[str], owners: dict[Expr, SourceLocation]
) -> list[Expr]:
    """Rewrites resolved roots. `clocks` are the inputs that may grow for ever. It adds to `owners`."""
    scope = _Scope(_Growth(clocks), owners, {}, {}, ())
    return [scope.joined(result) for result in scope.visit(roots)]


def is_running_total(state: State) -> bool:
    """Whether each step adds something to a state, so that it may grow as the time does."""
    arms = postorder([state.next], lambda expr: expr._args[1:] if expr._op is Op.SELECT else ())
    own = make(Op.INPUT, state.type, (), state.name)
    return any(arm._op in (Op.ADD, Op.SUBTRACT) and own in arm._args for arm in arms)


class _Growth:
    """Which per-frame values may grow with time. A wrong yes costs a few operations, and nothing else."""

    def __init__(self, clocks: Collection[str]) -> None:
        self._clocks = clocks
        self._known: dict[Expr, bool] = {}

    def __call__(self, value: Expr) -> bool:
        for expr in postorder([value], self._sources, self._known):
            is_clock = expr._op is Op.INPUT and expr._name in self._clocks
            self._known[expr] = is_clock or any(self._known[arg] for arg in self._sources(expr))
        return self._known[value]

    @staticmethod
    def _sources(expr: Expr) -> Sequence[Expr]:
        if expr._op is Op.MIN:
            limited = any(arg._op is Op.CONSTANT and not _is_guard(arg) for arg in expr._args)
            return () if limited else expr._args
        if expr._op not in _KEEPS_GROWTH or _is_remainder(expr):
            return ()
        return expr._args[1:] if expr._op is Op.SELECT else expr._args


def _is_guard(limit: Expr) -> bool:
    return limit._op is Op.CONSTANT and all(_NO_REAL_LIMIT <= abs(x) < math.inf for x in limit._numbers)


def _is_remainder(expr: Expr) -> bool:
    """Whether this is `x - floor(x)` or `x - period * floor(x / period)`."""
    if expr._op is not Op.SUBTRACT:
        return False
    x, whole = expr._args
    factors = whole._args if whole._op is Op.MULTIPLY else (whole,)
    quotients = [factor._args[0] for factor in factors if factor._op is Op.FLOOR]
    return any(q is x or (q._op in (Op.DIVIDE, Op.MULTIPLY) and q._args[0] is x) for q in quotients)


@lru_cache(maxsize=256)
def _worth_inlining(function: Function) -> bool:
    ops = {expr._op for expr in postorder([function.body])}
    return "loop" not in ops and not ops.isdisjoint(("floor", *_PERIODS))


class _Scope:
    """The rewriting of a whole graph, or of the body of one loop or call in it."""

    def __init__(
        self,
        grows: _Growth,
        owners: dict[Expr, SourceLocation],
        closed: dict[Expr, _Result],
        local: dict[Expr, _Result],
        loops: tuple[_Rounds, ...],
    ) -> None:
        """`closed` has the results that hold in every scope, and `local` those that read a variable."""
        self._grows, self._owners, self._loops = grows, owners, loops
        self._closed, self._local = closed, local
        self._host_names = {name for rounds in loops for name in rounds.names}

    def visit(self, roots: Sequence[Expr]) -> list[_Result]:
        known = ChainMap(self._local, self._closed) if self._local else self._closed
        for expr in postorder(roots, lambda part: () if on_cpu(part) else operands(part), known):
            if on_cpu(expr) or not expr._args:
                self._keep(expr, expr)
            elif expr._op is not Op.LOOP:
                self._keep(expr, self._operation(expr, [self._result(arg) for arg in expr._args]))
            else:
                for old, new in zip(loop_results(expr), self._loop(expr), strict=True):
                    self._keep(old, new)
        return [self._result(root) for root in roots]

    def _result(self, expr: Expr) -> _Result:
        return (self._local if expr._free else self._closed)[expr]

    def _keep(self, expr: Expr, result: _Result) -> None:
        (self._local if expr._free else self._closed)[expr] = result
        if result is not expr:
            inherit_owner(self._owners, expr, _parts_of(result))

    def joined(self, result: _Result) -> Expr:
        """Returns a result as one expression, with its two terms added."""
        if isinstance(result, Expr):
            return result
        return result.near + self._for_shader(result.far) if result.written is None else result.written

    def _on_host(self, value: _Result) -> bool:
        return isinstance(value, Expr) and value._rate <= Rate.FRAME and value._free <= self._host_names

    def _for_shader(self, value: Expr) -> Expr:
        """Passes a host value to the shader. If it depends on a loop's index, it is passed as a table."""
        rounds = next((each for each in self._loops[::-1] if not value._free.isdisjoint(each.names)), None)
        if rounds is None:
            return value
        picked, *others = map(self._for_shader, rounds.each(value))
        if picked.type not in _NUMBERS:
            for index, other in enumerate(others, 1):
                picked = select(rounds.index >= index, other, picked)
            return picked
        # A weighted sum, since browsers make a branch of each select, and SwiftShader hangs on so many.
        weights = (convert(equal(rounds.index, index), "float") for index in range(rounds.count))
        return reduce(Expr.__add__, map(Expr.__mul__, (picked, *others), weights))

    def _has_far(self, value: _Result) -> bool:
        if isinstance(value, _Sum):
            return True
        return value.type in _NUMBERS and self._on_host(value) and self._grows(value)

    def _terms(self, value: _Result) -> tuple[Expr, Expr]:
        if isinstance(value, _Sum):
            return value.near, value.far
        zero = constant(value.type, 0)
        return (zero, value) if self._has_far(value) else (value, zero)

    def _operation(self, expr: Expr, args: list[_Result]) -> _Result:
        def as_written() -> Expr:
            return rebuild(expr, [self.joined(arg) for arg in args])

        has_sum = any(isinstance(arg, _Sum) for arg in args)
        if expr._op is Op.CALL:
            # The host has no functions. It meets one here only in the body of another that was inlined.
            if (has_sum and _worth_inlining(expr._function)) or all(map(self._on_host, args)):
                return self._inlined(expr, args)
            return as_written()
        if expr._op is Op.CAST and expr.type == "int" and (whole := self._integer(expr)) is not None:
            return whole
        if has_sum and (exact := self._periodic(expr, args)) is not None:
            return exact
        if expr.type not in _NUMBERS or all(map(self._on_host, args)) or not any(map(self._has_far, args)):
            return as_written()
        if (terms := self._linear(expr, args)) is None:
            return as_written()
        near, far = (convert(term, expr.type) for term in terms)
        cancels = is_constant(far, 0)
        if not cancels and all(isinstance(arg, Expr) or arg.written is not None for arg in args):
            return _Sum(near, far, as_written())
        return _Sum(near, far) if self._grows(far) else near + self._for_shader(far)

    def _periodic(self, expr: Expr, args: list[_Result]) -> _Result | None:
        """The operations that need little or nothing of the `far` term."""
        op = expr._op

        def within(value: _Result, period: float) -> Expr:
            near, far = self._terms(value)
            return near + self._for_shader(fract(far) if period == 1 else mod(far, period))

        if op in _PERIODS:
            return rebuild(expr, [within(args[0], _PERIODS[op])])
        if op is Op.FLOOR:
            near, far = self._terms(args[0])
            return _Sum(floor(near if is_whole(far) else within(args[0], 1)), floor(far))
        if op in (Op.DDX, Op.DDY) and self._on_host(self._terms(args[0])[1]):
            return rebuild(expr, [self._terms(args[0])[0]])
        if op is Op.SAMPLE and expr._sampling.wrap in _WRAP_PERIODS:
            place = within(args[1], _WRAP_PERIODS[expr._sampling.wrap])
            return rebuild(expr, [self.joined(args[0]), place, *map(self.joined, args[2:])])
        return None

    def _integer(self, cast: Expr) -> Expr | None:
        """A whole number as an int, whose 32 bits outlast the 24 of a float."""
        source = cast._args[0]
        for op in (Op.MIN, Op.MAX):  # The guard that `convert` puts around it.
            guarded = (
                source._op == op and _is_guard(source._args[1]) and abs(source._args[1]._numbers[0]) > 2**30
            )
            source = source._args[0] if guarded else source
        value = self._result(source)
        if not (isinstance(value, _Sum) and is_whole(value.near) and is_whole(value.far)):
            return None
        near = convert(value.near, "int") if source is not cast._args[0] else rebuild(cast, [value.near])
        return near + self._for_shader(build(Op.CAST, "int", (value.far,)))

    def _linear(self, expr: Expr, args: list[_Result]) -> tuple[Expr, Expr] | None:
        """The two terms of the result, if the operation can be done on each."""
        op = expr._op

        def on(*operands: Expr) -> Expr:
            return build(op, expr.type, operands, expr._data)

        if op in _TERMWISE and all(arg.type in _NUMBERS for arg in expr._args):
            nears, fars = zip(*map(self._terms, args), strict=True)
            if op is Op.SUBTRACT and fars[0] is fars[1]:
                return on(*nears), constant(expr.type, 0)
            if op is Op.SUBTRACT and fars[1] is floor(fars[0]):
                return on(*nears), fract(fars[0])
            return on(*nears), on(*fars)
        if op is Op.INTERPOLATE:
            near, far = self._terms(args[0])
            return (on(near), far) if self._on_host(far) else None
        if op in (Op.MULTIPLY, Op.DIVIDE, Op.DOT):
            value, factor = args if op is Op.DIVIDE or self._has_far(args[0]) else args[::-1]
            return self._scaled(value, factor, on)
        if op in (Op.MIN, Op.MAX) and _is_guard(limit := expr._args[1]):
            near, far = self._terms(args[0])
            limited = on(far, limit)
            return on(near + self._for_shader(far - limited), self._for_shader(limit - limited)), limited
        if op is Op.ABS and isinstance(value := args[0], _Sum):
            sign = step(0, value.far) * 2 - 1
            turned = self.joined(value) * self._for_shader(sign)  # Positive, once `far` is large.
            return value.near * self._for_shader(sign) + (abs(turned) - turned), abs(value.far)
        if op is Op.SELECT:
            return self._chosen(self.joined(args[0]), args[1], args[2])
        return None

    def _scaled(
        self, value: _Result, factor: _Result, product: Callable[[Expr, Expr], Expr]
    ) -> tuple[Expr, Expr] | None:
        if isinstance(factor, _Sum) or not self._has_far(value):
            return None
        near, far = self._terms(value)
        if not self._on_host(factor):
            if not on_cpu(far) or factor._free:
                return None
            coarse = floor(far / _COARSE_STEP + 0.5) * _COARSE_STEP
            near, far = near + (far - coarse), coarse
        return product(near, factor), product(far, factor)

    def _chosen(self, condition: Expr, yes: _Result, no: _Result) -> tuple[Expr, Expr] | None:
        (near, far), (other_near, other_far) = self._terms(yes), self._terms(no)
        if far is other_far or self._on_host(condition):
            return select(condition, near, other_near), select(condition, far, other_far)
        if isinstance(yes, _Sum) and isinstance(no, _Sum):  # Such as a number and the same one rounded.
            return select(condition, near + self._for_shader(far - other_far), other_near), other_far
        return None

    def _inlined(self, call: Expr, args: list[_Result]) -> _Result:
        local = dict(zip(call._function.parameters, args, strict=True))
        return _Scope(self._grows, self._owners, self._closed, local, self._loops).visit(
            [call._function.body]
        )[0]

    def _loop(self, loop: Expr) -> list[_Result]:
        """Every result of a loop. A carried value keeps its `far` term if each round leaves that alone."""
        given = [(part, self._result(part)) for part in operands(loop)]
        if all(new is old and not self._has_far(new) for old, new in given):
            return list(loop_results(loop))
        (_, *carried), count, starts, steps = loop_parts(loop)
        firsts = [self._result(start) for start in starts]
        fars = {at: first.far for at, first in enumerate(firsts) if isinstance(first, _Sum)}
        loops = (*(self._loops if loop._free else ()), *_host_rounds(loop))
        while True:
            local = {old: new for old, new in given if old._free}
            local |= {carried[at]: _Sum(carried[at], far) for at, far in fars.items()}
            body = _Scope(self._grows, self._owners, self._closed, local, loops)
            results = body.visit(steps)
            kept = {at: far for at, far in fars.items() if body._terms(results[at])[1] is far}
            if kept == fars:
                break
            fars = kept

        def carry(scope: _Scope, values: Sequence[_Result]) -> list[Expr]:
            return [scope._terms(v)[0] if at in fars else scope.joined(v) for at, v in enumerate(values)]

        args = (self.joined(self._result(count)), *carry(self, firsts), *carry(body, results))
        made = loop_results(make(Op.LOOP, loop.type, args, loop._loop))
        return [_Sum(new, fars[at]) if at in fars else new for at, new in enumerate(made)]


def _parts_of(result: _Result) -> list[Expr]:
    if isinstance(result, Expr):
        return [result]
    return [result.near] if result.written is None else [result.near, result.written]


def _host_rounds(loop: Expr) -> list[_Rounds]:
    """Returns the part of a loop that the host can compute, or nothing if the loop may be long."""
    if not 1 <= (most := max_rounds(loop)) <= _MAX_TABLE:
        return []
    (index, *carried), _, starts, steps = loop_parts(loop)
    followed = [at for at, start in enumerate(starts) if on_cpu(start) and steps[at]._rate <= Rate.FRAME]
    while True:
        names = {index._name, *(carried[at]._name for at in followed)}
        if (kept := [at for at in followed if steps[at]._free <= names]) == followed:
            firsts = {carried[at]: starts[at] for at in followed}
            return [_Rounds(index, int(most), firsts, [steps[at] for at in followed])]
        followed = kept
