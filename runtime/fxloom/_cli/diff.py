"""`fxloom diff`."""

import difflib
import os
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from fxloom._base.errors import FxloomError, UsageError
from fxloom._cli.options import PATH, Force, Json, Output, Settings, Size, parse_size, with_settings
from fxloom._cli.report import print_json, print_line, say

if TYPE_CHECKING:
    from fxloom._document.model import Document


def diff(
    *graphs: str,
    out: Annotated[Path | None, PATH, Parameter(name=["--out", "-o"], metavar="PATH")] = None,
    settings: Settings = (),
    output: Output = None,
    size: Size = None,
    time: Annotated[float | None, Parameter(metavar="S")] = None,
    force: Force = False,
    json: Json = False,
) -> None:
    """Show what changed between two graphs, in nodes, wires and values. Layout is ignored.

    ```
    fxloom diff old.json new.json -o change.png
    ```

    Parameters
    ----------
    graphs
        The graph before and the graph after; or the arguments that git gives a diff driver.
    out
        Also draw both, side by side with their difference. The other options are for this picture.
    time
        The moment to draw, in seconds.
    """
    from fxloom._base import gallery
    from fxloom._document import model
    from fxloom._document.library import Library
    from fxloom._vcs.diff import changes, with_best_folder

    if not out and (settings or output or size or time is not None):
        raise UsageError("--set, --output, --size and --time are for the picture; add -o PATH")
    if not 0 <= (time or 0) < 1e15:
        raise UsageError(f"--time must be a number from 0 up, not {time}")
    library = Library()
    if len(graphs) == 2:
        before, after = (model.read(gallery.find_graph(graph)) for graph in graphs)
        before, after = with_best_folder(before, after, library), with_best_folder(after, before, library)
    elif len(graphs) in (7, 9):
        if not (versions := _from_git(graphs)):
            return
        before, after = versions
    elif len(graphs) == 1 and "GIT_DIFF_PATH_COUNTER" in os.environ:  # Git gives no versions in a conflict.
        print_line(f"{graphs[0]} is not merged yet")
        return
    else:
        raise UsageError("name two graphs, the one before and the one after")
    found = changes(before, after, library)
    if json:
        print_json([change.to_json() for change in found])
    else:
        for line in map(str, found) if found else ["no change in nodes, wires or values"]:
            print_line(line)
    if out:
        from fxloom._vcs.diff_picture import write_before_and_after
        from fxloom._vcs.test_shots import StillFrame

        before, after = (with_settings(each, settings, library) for each in (before, after))
        write_before_and_after(
            out, before, after, StillFrame(output=output, time=time or 0, size=parse_size(size)), force
        )


def _from_git(arguments: tuple[str, ...]) -> "tuple[Document, Document] | None":
    """Read both versions from a diff driver's arguments, or show them as text and return None.

    Git passes the path, then each version's file, hash and mode, and after a rename the new path. It stops at
    the first driver that fails, so a file that is not a graph must not be an error.
    """
    from fxloom._document import model

    files = Path(arguments[1]), Path(arguments[4])
    paths = Path(arguments[0]), Path(arguments[7] if arguments[7:] else arguments[0])
    print_line(" -> ".join(map(str, dict.fromkeys(paths))))
    try:
        before, after = (
            model.Document({}, path=path) if mode == "." else replace(model.read(file), path=path)
            for file, path, mode in zip(files, paths, (arguments[3], arguments[6]), strict=True)
        )
    except FxloomError as error:
        say(f"notice: {paths[1]}: {error._problem.message}")
        old, new = (
            file.read_text("utf-8", "replace").splitlines() if file.is_file() else [] for file in files
        )
        for line in list(difflib.unified_diff(old, new, lineterm=""))[2:]:
            print_line(line)
        return None
    return before, after
