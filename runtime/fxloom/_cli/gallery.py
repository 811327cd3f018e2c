"""`fxloom gallery`."""

from fxloom._cli.options import Json
from fxloom._cli.report import print_json, print_table


def gallery(*, json: Json = False) -> None:
    """List the bundled graphs. Their names work wherever a graph file does."""
    from fxloom import _document, _gallery

    entries = [
        {"name": name, "description": _document.read(path).description, "path": str(path)}
        for name, path in _gallery.graphs().items()
    ]
    if json:
        print_json(entries)
    else:
        print_table("Gallery", [(entry["name"], entry["description"]) for entry in entries])
