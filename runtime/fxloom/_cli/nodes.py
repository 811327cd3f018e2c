"""`fxloom nodes`."""

from itertools import groupby
from typing import TYPE_CHECKING, Any

from fxloom._base.errors import FxloomError, UsageError, suggest
from fxloom._cli.options import Json
from fxloom._cli.report import print_json, print_table, printable, report

if TYPE_CHECKING:
    from fxloom._registry.node_type import NodeType
    from fxloom._registry.ports import Port


def nodes(*types: str, json: Json = False, index: str | None = None) -> None:
    """List the node types, or show the ports of some.

    Parameters
    ----------
    types
        Node types to show in full, such as `blur`.
    index
        Write the index of this plug-in package, so that its modules are imported only when needed.
    """
    from fxloom._registry.node_types import load_plugins, node_types

    if index is not None:
        _write_index(index)
        return
    known = node_types()
    report(load_plugins())
    for name in types:
        if name not in known:
            raise UsageError(f"unknown node type {name!r}{suggest(name, known)}")
    chosen = [known[name] for name in types] or sorted(known.values(), key=lambda t: (t.category, t.name))
    if json:
        print_json(list(map(_as_json, chosen)))
    elif types:
        for type in chosen:
            print(printable(f"{type.name} ({type.category})\n\n{type.doc}\n"))
            print_table(
                "Inputs", [(p.name, p.type_text, p.default_text, p.range_text) for p in type.inputs.values()]
            )
            print_table("Outputs", list(type.outputs.items()))
    else:
        for category, members in groupby(chosen, lambda type: type.category):
            print_table(category, [(type.name, type.summary) for type in members])


def _write_index(package: str) -> None:
    from fxloom._registry.node_types import generate_index
    from fxloom._registry.plugins import INDEX_FILE, package_folder

    if (folder := package_folder(package)) is None:
        raise UsageError(f"{package!r} is not an installed package; a single module needs no index")
    try:
        text = generate_index(package)
        (folder / INDEX_FILE).write_bytes(text.encode())
    except Exception as error:
        raise FxloomError(f"cannot index {package!r}: {type(error).__name__}: {error}") from error
    print(printable(f"wrote {folder / INDEX_FILE}"))


def _as_json(type: "NodeType") -> dict[str, Any]:
    return {
        "type": type.name,
        "category": type.category,
        "doc": type.doc,
        "inputs": list(map(_port_as_json, type.inputs.values())),
        "outputs": [{"name": name, "type": wire} for name, wire in type.outputs.items()],
    }


def _port_as_json(port: "Port") -> dict[str, Any]:
    more = {"min": port.min, "max": port.max, "options": port.options or None}
    flags = {"setting": port.setting or None, "many": port.many or None, "required": port.required or None}
    given = {key: value for key, value in (more | flags).items() if value is not None}
    return {"name": port.name, "type": port.type, "default": port.literal, **given}
