"""Every primitive of the language, for holding another language's spellings to Python's and GLSL's."""

import itertools

from fxloom import node as fx
from fxloom._ir.expr import make
from fxloom._ir.fold import build
from fxloom._ir.opcodes import Op
from fxloom._ir.ops import OPS
from fxloom._ir.typed import apply
from graphing import graph, node

SAMPLES = {
    "float": [-2.5, -1.0, 0.0, 0.5, 3.0, 1e20],
    "int": [-(2**31), -7, 0, 3, 2**31 - 1],
    "uint": [0, 5, 0x9E3779B9, 2**32 - 1],
    "bool": [False, True],
}
TAKES = {
    "number": ("float", "int", "uint"),
    "float": ("float",),
    "integer": ("int", "uint"),
    "bool": ("bool",),
}


def _arity(op):
    return 1 if op is Op.CAST else sum(f"{{{index}}}" in OPS[op].python for index in range(3))


def cases():
    """Each on each type that it takes: the groups of a per-frame program, and the inputs to try it on."""
    plain = [(op, type, "bool" if OPS[op].test else type) for op in OPS for type in TAKES[OPS[op].takes]]
    for op, type, result in [*plain, *((Op.CAST, *pair) for pair in itertools.permutations(SAMPLES, 2))]:
        names = "abc"[: _arity(op)]
        groups = [[make(op, result, tuple(make(Op.INPUT, type, (), name) for name in names))]]
        columns = [SAMPLES[type], [0, 1, 31] if "shift" in op else SAMPLES[type], SAMPLES[type]][: len(names)]
        rows = itertools.product(*columns)
        yield op, type, groups, [{name: [x] for name, x in zip(names, row, strict=True)} for row in rows]


def in_rows(size):
    """A graph with a row of pixels for each, and for matrices, loops and slopes. It needs `own_nodes`."""

    @fx.node("Test")
    def every_primitive() -> fx.Vec3:
        """Each row is one."""
        x, y = fx.split(fx.uv())
        whole = fx.truncate(x * size[0])
        operands = {
            "float": [fx.vector(x + 0.1, x * 2 + 0.3, 1.2 - x), x * x + 0.2, x - 0.3],
            "number": [fx.vector(x - 0.4, x * 2, -x), 0.3 - x],
            "integer": [whole * 37 - 900, whole & 7],
            "bool": [x > 0.3, x < 0.7],
        }
        rows = []
        for op, each in OPS.items():
            values = [x - 0.5, 0.21 - x] if each.test else operands[each.takes]
            made = apply(op, *values[: _arity(op)])
            rows.append(
                fx.convert(made & 255, "float") / 255 if each.takes == "integer" else made * 0.2 + 0.4
            )
        turn = fx.mat4((x, 0.2, 0, 0), (0.5, x * x, 0.1, 0), (0, 0.3, 0.4, 0), (0.1, 0, x, 1))
        other = fx.mat4((0, x, 0, 0), (1, 0, 0, 0), (0, 0, 0.5, 0), (0.2, 0, 0, 1))
        rows += [
            (turn @ other @ fx.vector(0.3, 0.6, x, 0.5)).xyz,
            build(Op.COLUMN, "vec4", (turn @ other,), 1).xyz,
        ]
        rows.append(
            fx.vector(*fx.loop(whole & 3, [x, 0.1], lambda _, a, b: [b, a * 0.5 + b]), 1e-30 * x * 1e30)
        )
        rows += [fx.vector(fx.ddx(x * x), fx.ddy(y), 0) * 20, apply(Op.NEGATE, -x)]
        assert len(rows) <= size[1]
        shown = fx.vector(0, 0, 0)
        for index, row in enumerate(rows):
            shown = fx.select(fx.equal(fx.floor(y * size[1]), index), row, shown)
        return shown

    return graph({"size": list(size)}, rows=node("every_primitive"))
