"""`fxloom export`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from fxloom._cli.options import PATH, Force, Graph, Json, Output, Settings, Size, parse_size
from fxloom._cli.report import print_written
from fxloom._cli.sharing import Allow, open_to_share
from fxloom._export import Target


def export(
    graph: Graph,
    /,
    *,
    target: Target,
    out: Annotated[Path, PATH, Parameter(name=("--out", "-o"), metavar="DIR")],
    settings: Settings = (),
    output: Output = None,
    material: Annotated[str | None, Parameter(metavar="OBJECT")] = None,
    size: Size = None,
    allow: Allow = (),
    force: Force = False,
    json: Json = False,
) -> None:
    """Write an effect that runs without fxloom, with its parameters still live.

    Parameters
    ----------
    target
        `web` gives a page that opens from disk, and an ES module with its types. `godot` gives a shader
        with a material, or a scene; `unity` URP shaders with materials; and `isf` one file for VJ tools.
    out
        The folder. Only the files of this graph's earlier export are replaced.
    material
        For Godot or Unity: the id of a 3D object, whose fields become a material for your own mesh.
    """
    from fxloom._document.library import Library
    from fxloom._export import job
    from fxloom._render.overrides import with_size

    canvas, library = parse_size(size), Library()
    document, permissions = open_to_share(graph, settings, allow, library)
    document = with_size(document, canvas)
    files, notices = job.export(document, target, out, output, library, material, force, permissions)
    print_written(files, notices, json)
