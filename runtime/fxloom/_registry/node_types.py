"""The node types that exist, and the plug-ins that bring them."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cache, lru_cache, wraps
from importlib import import_module
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from fxloom._base.errors import FxloomError, Problem
from fxloom._ir.expr import Expr
from fxloom._registry import literals
from fxloom._registry.ports import Port, Ports, described, read_signature

P = ParamSpec("P")
R = TypeVar("R")


@dataclass(frozen=True)
class NodeType:
    name: str
    category: str
    doc: str
    function: Callable[..., Any]
    inputs: Mapping[str, Port]
    """By the name of the function's argument."""
    outputs: Mapping[str, str]
    synonyms: tuple[str, ...] = ()
    reshape: Callable[["NodeType", Callable[[str], Any]], "NodeType"] | None = None
    """Works out the ports of one node, given a way to read its settings."""
    ends: Callable[..., Any] | None = None
    """Gives the time at which the node is done, from some of its inputs."""

    @property
    def summary(self) -> str:
        return " ".join(self.doc.partition("\n\n")[0].split())

    def ports(self) -> dict[str, Port]:
        """The inputs, by the names that a file uses."""
        return {port.name: port for port in self.inputs.values()}


_OWN = "fxloom"
"""The name of the entry point of fxloom's own library."""
_types: dict[str, NodeType] = {}


def register(node_type: NodeType) -> None:
    module = node_type.function.__module__ or ""
    if not (module.startswith("fxloom.") or module in _own_sources()):
        _load_own(node_type.name)  # So that a clash shows here.
    if node_type.name in _types:
        raise ValueError(f"there already is a node type {node_type.name!r}")
    _types[node_type.name] = node_type


def node(
    category: str,
    *,
    name: str | None = None,
    synonyms: tuple[str, ...] = (),
    ports: Callable[..., Ports] | None = None,
    ends: Callable[..., Any] | None = None,
) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """Make a typed function a node. Its signature gives the ports, and its docstring the help.

    The node's type is the function's name, less a trailing underscore. Other nodes can still call it.
    `ports` takes some of its settings by name and gives further inputs, and the outputs, of one node. The
    function then takes those as keywords, and returns a dict. `ends` takes some of its inputs by name and
    gives the time in seconds at which the node is done, so that an automatic duration lasts until then.
    There, `time()` is that of the last keyframe on those inputs.
    """

    def reshape(base: NodeType, setting: Callable[[str], Any]) -> NodeType:
        assert ports
        own = ports(**{key: setting(key) for key in inspect.signature(ports).parameters})
        for taken in own.inputs.keys() & base.ports().keys():
            raise FxloomError(f"an input cannot be named {taken!r}")
        inputs = {key: described(key, *port) for key, port in own.inputs.items()}
        return replace(base, inputs={**base.inputs, **inputs}, outputs=dict(own.outputs))

    def decorate(function: Callable[P, R]) -> Callable[P, R]:
        inputs, outputs = read_signature(function)
        type_name = name or function.__name__.removesuffix("_")
        doc = inspect.getdoc(function) or ""
        hooks = reshape if ports else None, ends
        register(NodeType(type_name, category, doc, function, inputs, outputs, synonyms, *hooks))
        signature = inspect.signature(function)

        @wraps(function)
        def call(*args: P.args, **kwargs: P.kwargs) -> R:
            given = signature.bind_partial(*args, **kwargs).arguments
            defaults = {key: default_value(port) for key, port in inputs.items() if key not in given}
            return function(*args, **kwargs, **defaults)

        return call

    return decorate


def default_value(port: Port) -> Any:
    if port.many:
        return [default_value(replace(port, many=False, default=item)) for item in port.default]
    if port.default is None or isinstance(port.default, Expr):
        return port.default
    return literals.parse(port.default, port, Path())


def find_type(name: str) -> NodeType | None:
    """One type. It spares loading the whole library, which takes longer than drawing most graphs."""
    load_plugins()
    if name not in _types:
        _load_own(name)
    return _types.get(name) or node_types().get(name)


def has_ports_from_a_file(name: str) -> bool:
    """As a group has. They can change, or fail to be found, while the node stays as it is."""
    base = find_type(name)
    if base is None or (base.outputs and not base.reshape):
        return False
    return any(port.type == "file" for port in base.inputs.values())


def node_types() -> Mapping[str, NodeType]:
    load_plugins()
    _load_own(None)
    return _types


@cache
def load_plugins() -> tuple[Problem, ...]:
    """Import every plug-in. One that fails is left out whole, and gets a notice."""
    import fxloom._registry.structural  # noqa: F401  It registers the types that every graph has.

    problems = []
    for entry in (entry for entry in _entries() if entry.name != _OWN):
        _load_own(None)  # First, or one of them might be left out with the plug-in that imports it.
        before = set(_types)
        try:
            entry.load()
        except (Exception, SystemExit) as error:
            for name in set(_types) - before:
                del _types[name]
            message = f"the plug-in {entry.name!r} was skipped: {type(error).__name__}: {error}"
            problems.append(Problem(message, severity="notice"))
    return tuple(problems)


@cache
def _entries() -> list[EntryPoint]:
    return sorted(entry_points(group="fxloom.nodes"), key=lambda entry: entry.name)


@cache
def _own_sources() -> dict[str, bytes]:
    """The text of each module of the library."""
    return {
        ".".join(file.relative_to(folder.parent).with_suffix("").parts): file.read_bytes()
        for entry in _entries()
        if entry.name == _OWN
        for folder in [Path(entry.load().__path__[0])]
        for file in sorted(folder.glob("*/[!_.]*.py"))
    }


@lru_cache(1024)
def _load_own(name: str | None) -> None:
    """Import the modules of fxloom's own library that look as if they define a type, or with None all."""
    spelt = (name or "").encode(errors="replace")
    signs = [sign % spelt for sign in (b"\ndef %s(", b"\ndef %s_(", b'name="%s"')]
    for module, source in _own_sources().items():
        if name is None or any(sign in source for sign in signs):
            import_module(module)
