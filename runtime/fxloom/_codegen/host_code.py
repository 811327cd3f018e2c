"""Per-frame expressions as one straight-line function in a host language, in 64-bit floats.

The text holds only numbered variables, numbers and quoted names.
"""

import marshal
import math
from collections import defaultdict
from collections.abc import Callable, Container, Generator, Mapping, Sequence
from functools import partial, reduce
from typing import Any

from fxloom._codegen.host_values import (
    Components,
    Floats,
    ForEachRound,
    HostValue,
    Items,
    Lane,
    Name,
    Record,
    Source,
    children_of,
    roots_of,
)
from fxloom._codegen.statements import indent
from fxloom._codegen.syntax.host import HostSyntax
from fxloom._codegen.syntax.python import PYTHON, pack_floats
from fxloom._ir.expr import WIDTH, Expr
from fxloom._ir.opcodes import Op
from fxloom._ir.ops import OPS, PYTHON_NAMES
from fxloom._ir.scope import loop_parts, loop_results
from fxloom._ir.walk import operands, postorder
from fxloom._media.picture import Picture

Inputs = Mapping[str, tuple[Any, ...]]
PythonFunction = Callable[[Inputs, Mapping[str, Picture]], Any]
_Calls = Generator[Any, Any, None]
_Causes = frozenset[str]
"""The flags, besides `fresh`, of which any one means that a value must be computed again."""

MAX_ITERATIONS = 65_535


def function_body(
    returned: HostValue, syntax: HostSyntax, renamed: Mapping[str, str] | None = None
) -> list[str]:
    """Return the body of a function of `inputs` and `fetch`. `renamed` replaces names from the Plan."""
    writer, known = _Writer(syntax, renamed or {}), dict[Expr, list[str]]()
    lines = writer.block(roots_of(returned), known)
    result = writer.value(returned, known, {}, lines)
    return [*lines, f"return {result}{syntax.terminator}"]


def program(groups: Sequence[Sequence[Expr]]) -> PythonFunction:
    """Return a Python function that gives the components of each group of expressions."""
    return python_function(Items([Components(group) for group in groups]), (), {})


def python_function(returned: HostValue, moving: Container[str], scope: Mapping[str, Any]) -> PythonFunction:
    """Return a Python function of the Plan's inputs and pictures. `scope` defines what `returned` refers to.

    It remembers its last call, and redoes only what depends on an input that has changed: on each of those
    in `moving`, or on any of the rest. A record or a list that is not redone is the very same object.
    """
    flags: dict[str, str] = {}
    causes: dict[HostValue, _Causes] = {}
    steady: list[str] = []
    work = defaultdict[_Causes, list[Expr]](list)
    for expr in postorder(roots_of(returned), _needs):
        causes[expr] = frozenset().union(*(causes[part] for part in _needs(expr)))
        if expr._op is Op.FETCH or (
            expr._op is Op.LOOP and any(e._op is Op.FETCH for e in postorder([expr]))
        ):
            causes[expr] |= {"True"}  # Comparing pictures would mean keeping them.
        elif expr._op is Op.INPUT and expr._name in moving:
            causes[expr] = frozenset({flags.setdefault(expr._name, f"changed{len(flags)}")})
        elif expr._op is Op.INPUT:
            steady.append(expr._name)
        work[causes[expr]].append(expr)

    stored = defaultdict[_Causes, list[HostValue]](list)
    _find_stored(returned, causes, stored)
    stored[causes[returned]].append(returned)
    lines = ["now = list(map(inputs.get, steady))", "fresh, last = now != last, now"]
    for name, flag in flags.items():  # As bytes, which tell the two zeros apart.
        lines += [f"now = dumps(inputs[{name!r}], 2)", f"{flag}, was_{flag} = now != was_{flag}, now"]
    writer, known, variables = _Writer(PYTHON, {}), dict[Expr, list[str]](), dict[HostValue, str]()
    for own in sorted(work.keys() | stored.keys(), key=lambda each: (len(each), sorted(each))):
        body = writer.block(work[own], known)
        for value in stored[own]:
            text = writer.value(value, known, variables, body)
            body.append(f"stored{len(variables)} = {text}")
            variables[value] = f"stored{len(variables)}"
        lines += [f"if {' or '.join(['fresh', *sorted(own)])}:", *indent(body)] if body else []
    lines.append("del inputs, pictures")  # Or the pictures would stay in memory.
    start = [" = ".join(["last", *(f"was_{flag}" for flag in flags.values()), variables[returned], "None"])]
    start += ["while True:", f"    inputs, pictures = yield {variables[returned]}"]
    names = {**PYTHON_NAMES, **scope, "fetch": _fetch, "pack_floats": pack_floats}
    names |= {"steady": steady, "dumps": marshal.dumps}
    exec("\n".join(["def calls():", *indent([*start, *indent(lines)])]), names)
    return partial(_call, names["calls"], [])


def _find_stored(
    value: HostValue, causes: dict[HostValue, _Causes], stored: Mapping[_Causes, list[HostValue]]
) -> None:
    """Find the parts of a value that change less often than what holds them. They get variables."""
    children = roots_of(value) if isinstance(value, ForEachRound) else children_of(value)
    built = [child for child in children if not isinstance(child, Expr)]
    for child in built:
        _find_stored(child, causes, stored)
    own = causes[value] = frozenset().union(*(causes[child] for child in children))
    for child in built:
        if causes[child] != own and not isinstance(child, Lane | Name | ForEachRound):
            stored[causes[child]].append(child)


def _call(begin: Callable[[], _Calls], idle: list[_Calls], *arguments: Any) -> Any:
    """A generator holds the memory. One that is in use on another thread, or that failed, is not here."""
    try:
        calls = idle.pop()
    except IndexError:
        next(calls := begin())
    groups = calls.send(arguments)
    idle.append(calls)
    return groups


def _needs(expr: Expr) -> Sequence[Expr]:
    return expr._args[1:] if expr._op in (Op.PICTURE, Op.TEXTURE) else operands(expr)


def _fetch(picture: Picture, x: float, y: float) -> list[float]:
    width, height = picture.size
    if not (math.isfinite(x + y) and 0 <= x < width and 0 <= y < height):
        return [0.0] * 4
    pixel = picture.pixels[int(y), int(x)]
    full = 1 if pixel.dtype.kind == "f" else 256**pixel.itemsize - 1
    return [sample / full for sample in pixel.tolist()]


class _Writer:
    def __init__(self, syntax: HostSyntax, renamed: Mapping[str, str]) -> None:
        self._syntax, self._renamed = syntax, renamed
        self._count = 0

    def _fresh(self, count: int) -> list[str]:
        self._count += count
        return [f"v{number}" for number in range(self._count - count, self._count)]

    def _quoted(self, name: str) -> str:
        return self._syntax.literal(self._renamed.get(name, name))

    def value(
        self,
        value: HostValue,
        known: Mapping[Expr, list[str]],
        variables: Mapping[HostValue, str],
        lines: list[str],
    ) -> str:
        """Return the text of a value whose expressions are `known`. A repeat adds statements to `lines`."""
        if value in variables:
            return variables[value]
        match value:
            case Expr():
                return known[value][0]
            case Lane(root, index):
                return known[root][index]
            case Components(roots):
                return self._syntax.sequence([part for root in roots for part in known[root]])
            case Floats(roots):
                return self._syntax.floats([part for root in roots for part in known[root]])
            case Name(text):
                return self._quoted(text)
            case Source(text):
                return text
            case Items(items) if any(isinstance(item, ForEachRound) for item in items):
                (name,) = self._fresh(1)
                lines.append(self._syntax.new_passes.format(name))
                lines += [*self._appended(name, items, known, variables), self._syntax.reverse.format(name)]
                return name
            case Items(items):
                return self._syntax.sequence([self.value(item, known, variables, lines) for item in items])
            case Record(type_name, fields):
                texts = {name: self.value(field, known, variables, lines) for name, field in fields.items()}
                return self._syntax.record(type_name, texts)
        raise NotImplementedError("a repeat can only be one of several items")

    def _appended(
        self,
        name: str,
        items: Sequence[HostValue],
        known: Mapping[Expr, list[str]],
        variables: Mapping[HostValue, str],
    ) -> list[str]:
        """Return statements that append items to a list in reverse, since rounds must be counted upwards."""
        lines: list[str] = []
        for item in reversed(items):
            if not isinstance(item, ForEachRound):
                lines.append(self._syntax.append.format(name, self.value(item, known, variables, lines)))
                continue
            roots, index, inner = roots_of(item), self._fresh(1), dict(known)
            # A loop that counts up to the round takes one more step in each, and does not start again.
            loops = (each for each in postorder(roots, _needs, known) if each._op is Op.LOOP)
            running = {each._args: each for each in loops if each._args[0] is item.round}
            advances: list[str] = []
            for loop in running.values():
                first, advance = self._loop_statements(loop, index, inner)
                lines, advances = lines + first, advances + advance
            inner[item.round] = index
            body = [*self.block(roots, inner), *self._appended(name, item.items, inner, {}), *advances]
            lines += self._counted(index, known[item.round._args[0]], body)
        return lines

    def block(self, roots: Sequence[Expr], known: dict[Expr, list[str]]) -> list[str]:
        """Return statements that compute the roots, except the parts that need a round that is not known."""
        lines: list[str] = []
        for expr in postorder(roots, _needs, known):
            if expr in known or expr._op is Op.ROUND or not all(map(known.__contains__, _needs(expr))):
                continue
            args = [known.get(arg, []) for arg in expr._args]
            if expr._op is Op.LOOP:
                first, advance = self._loop_statements(expr, index := self._fresh(1), known)
                lines += [*first, *self._counted(index, args[0], advance)]
            elif (parts := self._rearranged(expr, args)) is not None:
                known[expr] = parts
            else:
                known[expr] = self._fresh(WIDTH.get(expr.type, 1))
                values = self._computed(expr, args)
                if isinstance(values, str):
                    lines += self._syntax.unpack(known[expr], values)
                else:
                    lines += map(self._syntax.define.format, known[expr], values)
        return lines

    def _rearranged(self, expr: Expr, args: list[list[str]]) -> list[str] | None:
        match expr._op:
            case Op.CONSTANT:
                return [f"({self._syntax.literal(number)})" for number in expr._numbers]
            case Op.PICTURE | Op.TEXTURE:
                rounds = (index for (index,) in args[1:])
                return [reduce(self._syntax.in_round.format, rounds, self._quoted(expr._name))]
            case Op.CONSTRUCT | Op.MATRIX:
                return [part for arg in args for part in arg]
            case Op.SWIZZLE:
                return [args[0][index] for index in expr._indices]
            case Op.COLUMN:
                return args[0][4 * expr._index : 4 * expr._index + 4]
        return None

    def _computed(self, expr: Expr, args: list[list[str]]) -> list[str] | str:
        """The text of each component, or one text that gives them all."""
        match expr._op, args:
            case Op.INPUT, _:
                return self._syntax.input.format(self._quoted(expr._name))
            case Op.FETCH, [[image], [x, y]]:
                return self._syntax.fetch.format(image, x, y)
            case Op.SELECT, [[condition], yes, no]:
                return [self._syntax.select.format(condition, a, b) for a, b in zip(yes, no, strict=True)]
            case Op.DOT, [left, right]:
                return [" + ".join(f"{a} * {b}" for a, b in zip(left, right, strict=True))]
            case Op.TRANSFORM, [matrix, columns]:
                return [
                    " + ".join(f"{matrix[4 * k + row]} * {columns[column + k]}" for k in range(4))
                    for column in range(0, len(columns), 4)
                    for row in range(4)
                ]
            case op, _ if op in OPS or op is Op.CAST:
                spelling = self._syntax.primitive(op, expr.type)
                return [spelling.format(*(a[i % len(a)] for a in args)) for i in range(WIDTH[expr.type])]
        raise NotImplementedError(f"{expr._op} has no per-frame spelling")

    def _loop_statements(
        self, expr: Expr, index: list[str], known: dict[Expr, list[str]]
    ) -> tuple[list[str], list[str]]:
        """Return the statements that start a loop's values, and those that take one step."""
        own, _, starts, steps = loop_parts(expr)
        carried = [self._fresh(WIDTH[variable.type]) for variable in own[1:]]
        inner = {part: text for part, text in known.items() if part._free.isdisjoint(expr._loop.names)}
        inner.update(zip(own, [index, *carried], strict=True))
        body = self.block(steps, inner)
        known.update(zip(loop_results(expr), carried, strict=True))

        syntax, targets = self._syntax, [name for value in carried for name in value]
        firsts, nexts = ([part for value in values for part in inner[value]] for values in (starts, steps))
        return list(map(syntax.define.format, targets, firsts)), [*body, *syntax.assign(targets, nexts)]

    def _counted(self, index: list[str], count: list[str], body: list[str]) -> list[str]:
        return [self._syntax.loop.format(*index, *count, MAX_ITERATIONS), *indent(body), *self._syntax.end]
