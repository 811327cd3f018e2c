"""What a host language must spell for the frame program to be written in it."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from fxloom._ir.opcodes import Op


class StaticTypes(NamedTuple):
    """How a statically typed language spells the annotations of `frame/runtime.py` and its records."""

    names: Mapping[str, str]
    """A template for each type, given its type arguments. A record keeps its own name."""
    declare: str
    """A type and a name."""
    record: Callable[[str, Mapping[str, str]], list[str]]
    """The definition of a record, given its name and the type of each field."""
    function_name: Callable[[str], str]
    """The name of a function or a method, where it must differ from a variable's."""
    captured: str
    """How a comprehension reads one of the variables that it is passed, given its position from 1."""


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
    in_round: str
    """The name of an image in one round of a repeat, given its plain name and the round."""
    new_passes: str = "{} = []"
    """A new variable for an empty list of passes."""
    append: str = "{}.append({})"
    reverse: str = "{}.reverse()"
    name: Callable[[str], str] = str
    """A Python name in the language's own style."""
    terminator: str = ""
    """What ends a statement."""
    templates: Mapping[str, str] = {}
    """The statements, built-in functions and methods that `frame/runtime.py` uses. Python needs none."""
    types: StaticTypes | None = None


def bracketed(items: Sequence[str]) -> str:
    return f"[{', '.join(items)}]"


def camel_case(name: str) -> str:
    return re.sub(r"(?<=[a-z])_([a-z])", lambda found: found[1].upper(), name)
