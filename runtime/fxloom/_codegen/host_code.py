"""Per-frame expressions as one straight-line function, in 64-bit floats: Python, JavaScript or GDScript.

The text holds only numbered names and numbers. Anything that a user wrote is passed in as data.
"""

import json
import marshal
import math
from collections import defaultdict
from collections.abc import Callable, Container, Generator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from fxloom._codegen.statements import indent
from fxloom._ir.expr import WIDTH, Expr
from fxloom._ir.ops import OPS, PYTHON_NAMES, gdscript_spelling, javascript_spelling, python_spelling
from fxloom._ir.scope import loop_parts, loop_results
from fxloom._ir.walk import operands, postorder
from fxloom._media.picture import Picture

Inputs = Mapping[str, tuple[Any, ...]]
Program = Callable[[Inputs, Mapping[str, Picture]], tuple[tuple[Any, ...], ...]]
_Calls = Generator[Any, Any, None]

MAX_ITERATIONS = 65_535


class _Language(NamedTuple):
    spelling: Callable[[str, str], str]
    number: Callable[[Any], str]
    define: str
    unpack: Callable[[Sequence[str], str], list[str]]
    assign: Callable[[Sequence[str], Sequence[str]], list[str]]
    """All at once."""
    input: str
    fetch: str
    select: str
    loop: str
    end: tuple[str, ...]


_PYTHON = _Language(
    python_spelling,
    repr,
    define="{} = {}",
    unpack=lambda names, whole: [f"{', '.join(names)}, = {whole}"],
    assign=lambda names, values: [f"{', '.join(names)} = {', '.join(values)}"],
    input="inputs[{}]",
    fetch="fetch(pictures[{}], {}, {})",
    select="{1} if {0} else {2}",
    loop="for {0} in range(min({1}, {2})):",
    end=(),
)
_JAVASCRIPT = _Language(
    javascript_spelling,
    json.dumps,
    define="let {} = {};",
    unpack=lambda names, whole: [f"let [{', '.join(names)}] = {whole};"],
    assign=lambda names, values: [f"[{', '.join(names)}] = [{', '.join(values)}];"],
    input="inputs.get({})",
    fetch="fetch({}, {}, {})",
    select="{} ? {} : {}",
    loop="for (let {0} = 0; {0} < Math.min({1}, {2}); {0}++) {{",
    end=("}",),
)
_GDSCRIPT = _Language(
    gdscript_spelling,
    lambda number: json.dumps(number).replace("Infinity", "INF").replace("NaN", "NAN"),
    define="var {} = {}",
    unpack=lambda names, whole: [f"var {name} = {whole}[{index}]" for index, name in enumerate(names)],
    assign=lambda names, values: [
        *(f"var {name}_next = {value}" for name, value in zip(names, values, strict=True)),
        *(f"{name} = {name}_next" for name in names),
    ],
    input="inputs[{}]",
    fetch="fetch.call({}, {}, {})",
    select="{1} if {0} else {2}",
    loop="for {0} in mini({1}, {2}):",
    end=(),
)


def program(groups: Sequence[Sequence[Expr]], moving: Container[str] = ()) -> Program:
    """A function of the Plan's inputs and pictures. It gives each group's components, and an image's name.

    It remembers its last call, and redoes only what depends on an input that has changed: on each of those
    in `moving`, or on any of the rest. A group that is not redone is the very same tuple.
    """
    writer, known = _Writer(_PYTHON), dict[Expr, list[str]]()
    flags: dict[str, str] = {}
    causes: dict[Expr, frozenset[str]] = {}
    steady = []
    for expr in postorder((root for group in groups for root in group), _needs):
        causes[expr] = frozenset().union(*(causes[part] for part in _needs(expr)))
        if expr._op == "fetch" or (expr._op == "loop" and any(e._op == "fetch" for e in postorder([expr]))):
            causes[expr] |= {"True"}  # Comparing pictures would mean keeping them.
        elif expr._op == "input" and expr._data in moving:
            causes[expr] = frozenset({flags.setdefault(expr._data, f"changed{len(flags)}")})
        elif expr._op == "input":
            steady.append(expr._data)

    work, results = defaultdict(list), defaultdict(list)
    for expr, own in causes.items():
        work[own].append(expr)
    for index, group in enumerate(groups):
        results[frozenset().union(*(causes[root] for root in group))].append(index)
    lines = ["now = list(map(inputs.get, steady))", "fresh, last = now != last, now"]
    for name, flag in flags.items():  # As bytes, which tell the two zeros apart.
        lines += [
            f"now = dumps(inputs[{writer.name(name)}], 2)",
            f"{flag}, was_{flag} = now != was_{flag}, now",
        ]
    for own in sorted(work.keys() | results.keys(), key=lambda each: (len(each), sorted(each))):
        body = writer.block(work[own], known)
        for index in results[own]:
            body.append(
                f"groups[{index}] = ({''.join(f'{p}, ' for root in groups[index] for p in known[root])})"
            )
        lines += [f"if {' or '.join(['fresh', *sorted(own)])}:", *indent(body)] if body else []
    lines.append("del inputs, pictures")  # Or a state's texture would stay claimed.
    start = [" = ".join(["last", *(f"was_{flag}" for flag in flags.values()), "None"])]
    start += [f"groups = [()] * {len(groups)}", "while True:", "    inputs, pictures = yield tuple(groups)"]
    scope = {**PYTHON_NAMES, "names": writer.names, "fetch": _fetch, "steady": steady, "dumps": marshal.dumps}
    exec("\n".join(["def calls():", *indent([*start, *indent(lines)])]), scope)
    return partial(_call, scope["calls"], [])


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
    return () if expr._op in ("picture", "texture") else operands(expr)


def javascript(groups: Sequence[Sequence[Expr]]) -> tuple[str, list[str]]:
    """The same as a function of `inputs`, `fetch` and `names`; and the names that it must be given."""
    writer, known = _Writer(_JAVASCRIPT), dict[Expr, list[str]]()
    lines = writer.block([root for group in groups for root in group], known)
    results = [f"[{', '.join(part for root in group for part in known[root])}]," for group in groups]
    body = [*lines, "return [", *indent(results), "];"]
    return "\n".join(["(inputs, fetch, names) => {", *indent(body), "}"]), writer.names


def gdscript(groups: Sequence[Sequence[Expr]], quoted: Callable[[str], str]) -> list[str]:
    """The same as the body of a function of `inputs` and `fetch`. `quoted` spells a name of the Plan."""
    writer, known = _Writer(_GDSCRIPT, quoted), dict[Expr, list[str]]()
    lines = writer.block([root for group in groups for root in group], known)
    results = [f"[{', '.join(part for root in group for part in known[root])}]," for group in groups]
    return [*lines, "return [", *indent(results), "]"]


def _fetch(picture: Picture, x: float, y: float) -> list[float]:
    width, height = picture.size
    if not (math.isfinite(x + y) and 0 <= x < width and 0 <= y < height):
        return [0.0] * 4
    pixel = picture.pixels[int(y), int(x)]
    full = 1 if pixel.dtype.kind == "f" else 256**pixel.itemsize - 1
    return [sample / full for sample in pixel.tolist()]


class _Writer:
    def __init__(self, language: _Language, quoted: Callable[[str], str] | None = None) -> None:
        self._language, self.name = language, quoted or self._listed
        self.names: list[str] = []
        self._count = 0

    def _fresh(self, count: int) -> list[str]:
        self._count += count
        return [f"v{number}" for number in range(self._count - count, self._count)]

    def _listed(self, name: str) -> str:
        self.names.append(name)
        return f"names[{len(self.names) - 1}]"

    def block(self, roots: Sequence[Expr], known: dict[Expr, list[str]]) -> list[str]:
        lines: list[str] = []
        for expr in postorder(roots, _needs, known):
            if expr in known:
                continue
            args = [known.get(arg, []) for arg in expr._args]
            if expr._op == "loop":
                lines += self._loop(expr, known)
            elif (parts := self._rearranged(expr, args)) is not None:
                known[expr] = parts
            else:
                known[expr] = self._fresh(WIDTH.get(expr.type, 1))
                values = self._computed(expr, args)
                if isinstance(values, str):
                    lines += self._language.unpack(known[expr], values)
                else:
                    lines += map(self._language.define.format, known[expr], values)
        return lines

    def _rearranged(self, expr: Expr, args: list[list[str]]) -> list[str] | None:
        match expr._op:
            case "constant":
                return [f"({self._language.number(number)})" for number in expr._data]
            case "picture" | "texture":
                return [self.name(expr._data)]
            case "construct" | "matrix":
                return [part for arg in args for part in arg]
            case "swizzle":
                return [args[0][index] for index in expr._data]
            case "column":
                return args[0][4 * expr._data : 4 * expr._data + 4]
        return None

    def _computed(self, expr: Expr, args: list[list[str]]) -> list[str] | str:
        """The text of each component, or one text that gives them all."""
        match expr._op, args:
            case "input", _:
                return self._language.input.format(self.name(expr._data))
            case "fetch", [[image], [x, y]]:
                return self._language.fetch.format(image, x, y)
            case "select", [[condition], yes, no]:
                return [self._language.select.format(condition, a, b) for a, b in zip(yes, no, strict=True)]
            case "dot", [left, right]:
                return [" + ".join(f"{a} * {b}" for a, b in zip(left, right, strict=True))]
            case "transform", [matrix, columns]:
                return [
                    " + ".join(f"{matrix[4 * k + row]} * {columns[column + k]}" for k in range(4))
                    for column in range(0, len(columns), 4)
                    for row in range(4)
                ]
            case op, _ if op in OPS or op == "cast":
                spelling = self._language.spelling(op, expr.type)
                return [spelling.format(*(a[i % len(a)] for a in args)) for i in range(WIDTH[expr.type])]
        raise NotImplementedError(f"{expr._op} has no per-frame spelling")

    def _loop(self, expr: Expr, known: dict[Expr, list[str]]) -> list[str]:
        own, count, starts, steps = loop_parts(expr)
        (index,), *carried = names = [self._fresh(WIDTH[variable.type]) for variable in own]
        inner = {part: text for part, text in known.items() if part._free.isdisjoint(expr._data[0])}
        inner.update(zip(own, names, strict=True))
        body = self.block(steps, inner)
        known.update(zip(loop_results(expr), carried, strict=True))

        language, targets = self._language, [name for value in carried for name in value]
        firsts, nexts = ([part for value in values for part in inner[value]] for values in (starts, steps))
        return [
            *map(language.define.format, targets, firsts),
            language.loop.format(index, known[count][0], MAX_ITERATIONS),
            *indent([*body, *language.assign(targets, nexts)]),
            *language.end,
        ]
