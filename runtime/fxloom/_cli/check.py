"""`fxloom check`."""

from fxloom._base.errors import FxloomError, UsageError
from fxloom._cli.options import Json
from fxloom._cli.report import print_json, printable, report


def check(*graphs: str, json: Json = False) -> int:
    """List the errors and notices of graphs. It needs no OpenGL, and exits 1 if there is an error.

    Parameters
    ----------
    graphs
        Graph files, or names from `fxloom gallery`.
    """
    from fxloom._base import gallery
    from fxloom._document import model
    from fxloom._render.check import check

    if not graphs:
        raise UsageError("name at least one graph to check")
    every = []
    for graph in graphs:
        try:
            problems = check(model.read(gallery.find_graph(graph)))
        except FxloomError as error:
            problems = [error._problem]
        every += problems
        if not json:
            report(problems)
            if all(problem.severity == "notice" for problem in problems):
                print(f"{printable(graph)}: ok")
    if json:
        print_json([problem.to_json() for problem in every])
    return int(any(problem.severity == "error" for problem in every))
