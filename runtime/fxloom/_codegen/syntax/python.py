"""Python, as a host language."""

import struct
from array import array
from collections.abc import Sequence

from fxloom._codegen.syntax.host import HostSyntax
from fxloom._ir.ops import python_spelling


def pack_floats(*numbers: float) -> bytes:
    """Return 32-bit floats, with infinity for what is too large."""
    try:
        return struct.pack(f"{len(numbers)}f", *numbers)
    except OverflowError:  # Recent Pythons refuse. An array does not, but takes three times as long.
        return array("f", numbers).tobytes()


def descending_order(numbers: Sequence[float]) -> list[int]:
    """Return the indices of some numbers from the largest to the smallest. Equal ones keep their order."""
    return sorted(range(len(numbers)), key=numbers.__getitem__, reverse=True)


def _tuple(items: Sequence[str]) -> str:
    return f"({''.join(f'{item}, ' for item in items)})"


PYTHON = HostSyntax(
    primitive=python_spelling,
    literal=repr,
    define="{} = {}",
    unpack=lambda names, whole: [f"{', '.join(names)}, = {whole}"],
    assign=lambda names, values: [f"{', '.join(names)} = {', '.join(values)}"],
    input="inputs[{}]",
    fetch="fetch(pictures[{}], {}, {})",
    select="{1} if {0} else {2}",
    loop="for {0} in range(min({1}, {2})):",
    end=(),
    sequence=_tuple,
    floats=lambda items: f"pack_floats({', '.join(items)})",
    in_round="'%s@%d' % ({}, {})",
    record=lambda type, fields: f"{type}({', '.join(fields.values())})",
)
