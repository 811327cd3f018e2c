"""`fxloom pack`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from fxloom._cli.options import PATH, Force, Graph, Json, Settings
from fxloom._cli.progress import interruptible
from fxloom._cli.report import print_written
from fxloom._cli.sharing import Allow, open_to_share


def pack(
    graph: Graph,
    /,
    *,
    out: Annotated[Path, PATH, Parameter(name=["--out", "-o"], metavar="DIR")],
    settings: Settings = (),
    allow: Allow = (),
    force: Force = False,
    json: Json = False,
) -> None:
    """Gather a graph with its groups, pictures and models into a folder that works anywhere.

    Parameters
    ----------
    out
        The folder. Only untouched files of this graph's earlier pack are replaced.
    """
    from fxloom._document.library import Library
    from fxloom._vcs import pack

    library = Library()
    document, permissions = open_to_share(graph, settings, allow, library)
    with interruptible():
        files, notices = pack.pack(document, out, library, force, permissions)
    print_written(files, notices, json)
