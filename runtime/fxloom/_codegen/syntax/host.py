"""What a host language must spell for the frame program to be written in it."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from fxloom._ir.opcodes import Op


class HostSyntax(NamedTuple):
    """Each string is a template for `str.format`."""

    primitive: Callable[[Op, str], str]
    """The template for one component of an operation, given the operation and the type of its result."""
    literal: Callable[[Any], str]
    """A number, a boolean, a string or None."""
    define: str
    """A new variable and its value."""
    unpack: Callable[[Sequence[str], str], list[str]]
    """New variables for the items of a list."""
    assign: Callable[[Sequence[str], Sequence[str]], list[str]]
    """Several assignments that take effect at once."""
    input: str
    """The numbers of an input, given its quoted name."""
    fetch: str
    """One pixel of a picture, given its name, x and y."""
    select: str
    """A condition, the value if it is true, and the value if it is false."""
    loop: str
    """The head of a loop, given its index and two limits on its count."""
    end: tuple[str, ...]
    """The lines that close a block."""
    sequence: Callable[[Sequence[str]], str]
    floats: Callable[[Sequence[str]], str]
    """A sequence in the form that a device takes for uniforms."""
    record: Callable[[str, Mapping[str, str]], str]
    """A record of `frame/interface.py`, given its type and its fields."""
    name: Callable[[str], str] = str
    """A Python name in the language's own style."""
    terminator: str = ""
    """What ends a statement."""
    templates: Mapping[str, str] = {}
    """The statements, built-in functions and methods that `frame/runtime.py` uses. Python needs none."""


def bracketed(items: Sequence[str]) -> str:
    return f"[{', '.join(items)}]"
