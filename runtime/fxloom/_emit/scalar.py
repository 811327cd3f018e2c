"""Per-frame expressions as one straight-line Python function, in 64-bit floats.

The text holds only numbered names and numbers. Anything that a user wrote is passed in as data.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from fxloom._emit.glsl import indent
from fxloom._files.picture import Picture
from fxloom._lang.expr import WIDTH, Expr
from fxloom._lang.ops import OPS, PYTHON_NAMES, python_spelling
from fxloom._lang.scope import loop_parts, loop_results
from fxloom._lang.walk import operands, postorder

Inputs = Mapping[str, tuple[Any, ...]]
Program = Callable[[Inputs, Mapping[str, Picture]], tuple[tuple[Any, ...], ...]]

MAX_ITERATIONS = 65_535


def program(groups: Sequence[Sequence[Expr]]) -> Program:
    """A function of the Plan's inputs and pictures. It gives each group's components, and an image's name."""
    writer, known = _Writer(), dict[Expr, list[str]]()
    lines = writer.block([root for group in groups for root in group], known)
    results = "".join(
        f"({''.join(f'{part}, ' for root in group for part in known[root])}), " for group in groups
    )
    text = "\n".join(["def run(inputs, pictures):", *indent([*lines, f"return ({results})"])])
    scope = {**PYTHON_NAMES, "names": writer.names, "fetch": _fetch}
    exec(text, scope)
    run: Program = scope["run"]
    return run


def _fetch(picture: Picture, x: float, y: float) -> list[float]:
    width, height = picture.size
    if not (math.isfinite(x + y) and 0 <= x < width and 0 <= y < height):
        return [0.0] * 4
    pixel = picture.pixels[int(y), int(x)]
    full = 1 if pixel.dtype.kind == "f" else 256**pixel.itemsize - 1
    return [sample / full for sample in pixel.tolist()]


class _Writer:
    def __init__(self) -> None:
        self.names: list[str] = []
        self._count = 0

    def _fresh(self, count: int) -> list[str]:
        self._count += count
        return [f"v{number}" for number in range(self._count - count, self._count)]

    def _name(self, name: str) -> str:
        self.names.append(name)
        return f"names[{len(self.names) - 1}]"

    def block(self, roots: Sequence[Expr], known: dict[Expr, list[str]]) -> list[str]:
        lines: list[str] = []
        for expr in postorder(roots, lambda e: () if e._op in ("picture", "texture") else operands(e), known):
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
                    lines.append(f"{', '.join(known[expr])}, = {values}")
                else:
                    lines += [f"{name} = {value}" for name, value in zip(known[expr], values, strict=True)]
        return lines

    def _rearranged(self, expr: Expr, args: list[list[str]]) -> list[str] | None:
        match expr._op:
            case "constant":
                return [f"({number!r})" for number in expr._data]
            case "picture" | "texture":
                return [self._name(expr._data)]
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
                return f"inputs[{self._name(expr._data)}]"
            case "fetch", [[image], [x, y]]:
                return f"fetch(pictures[{image}], {x}, {y})"
            case "select", [[condition], yes, no]:
                return [f"{a} if {condition} else {b}" for a, b in zip(yes, no, strict=True)]
            case "dot", [left, right]:
                return [" + ".join(f"{a} * {b}" for a, b in zip(left, right, strict=True))]
            case "transform", [matrix, columns]:
                return [
                    " + ".join(f"{matrix[4 * k + row]} * {columns[column + k]}" for k in range(4))
                    for column in range(0, len(columns), 4)
                    for row in range(4)
                ]
            case op, _ if op in OPS or op == "cast":
                spelling = python_spelling(op, expr.type)
                return [spelling.format(*(a[i % len(a)] for a in args)) for i in range(WIDTH[expr.type])]
        raise NotImplementedError(f"{expr._op} has no per-frame spelling")

    def _loop(self, expr: Expr, known: dict[Expr, list[str]]) -> list[str]:
        own, count, starts, steps = loop_parts(expr)
        (index,), *carried = names = [self._fresh(WIDTH[variable.type]) for variable in own]
        inner = {part: text for part, text in known.items() if part._free.isdisjoint(expr._data[0])}
        inner.update(zip(own, names, strict=True))
        body = self.block(steps, inner)
        known.update(zip(loop_results(expr), carried, strict=True))

        def assign(values: Sequence[Expr]) -> str:
            targets = ", ".join(name for value in carried for name in value)
            return f"{targets} = {', '.join(part for value in values for part in inner[value])}"

        head = f"for {index} in range(min({known[count][0]}, {MAX_ITERATIONS})):"
        return [assign(starts), head, *indent([*body, assign(steps)])]
