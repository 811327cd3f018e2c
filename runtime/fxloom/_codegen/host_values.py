"""What a generated host function returns: records and lists, with per-frame expressions as leaves."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from fxloom._ir.expr import Expr


@dataclass(frozen=True, eq=False)
class Components:
    """A flat list of the components of some expressions. An image's one component is its name."""

    roots: Sequence[Expr]


@dataclass(frozen=True, eq=False)
class Floats:
    """The components of some expressions as 32-bit floats, for a device."""

    roots: Sequence[Expr]


@dataclass(frozen=True, eq=False)
class Lane:
    """One component of an expression."""

    root: Expr
    index: int


@dataclass(frozen=True, eq=False)
class Name:
    """A name from the Plan, as a string."""

    text: str


@dataclass(frozen=True, eq=False)
class Source:
    """Code that is spelled alike in every host language."""

    text: str


@dataclass(frozen=True, eq=False)
class Items:
    items: Sequence["HostValue"]


@dataclass(frozen=True, eq=False)
class ForEachRound:
    """Among `Items`, it stands for its own items once for each value of a `ROUND`, from the last to 0."""

    round: Expr
    items: Sequence["HostValue"]


@dataclass(frozen=True, eq=False)
class Record:
    type_name: str
    fields: Mapping[str, "HostValue"]

    @staticmethod
    def of(kind: type, /, **fields: "HostValue") -> "Record":
        """Return a record of a class from `frame/interface.py`, with the fields in that class's order."""
        return Record(kind.__name__, {name: fields[name] for name in kind.__annotations__})


HostValue: TypeAlias = Expr | Components | Floats | Lane | Name | Source | Items | ForEachRound | Record
"""A bare expression is a scalar or an image."""


def children_of(value: HostValue) -> Sequence[HostValue]:
    if isinstance(value, Record):
        return list(value.fields.values())
    if isinstance(value, Items):
        return value.items
    if isinstance(value, ForEachRound):
        return [value.round, *value.items]
    if isinstance(value, Components | Floats):
        return value.roots
    return (value.root,) if isinstance(value, Lane) else ()


def roots_of(value: HostValue) -> list[Expr]:
    """Return the expressions in a value, in order."""
    if isinstance(value, Expr):
        return [value]
    if isinstance(value, Components | Floats):
        return list(value.roots)
    return [root for child in children_of(value) for root in roots_of(child)]
