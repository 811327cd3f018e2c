"""`fxloom merge`."""

from dataclasses import replace
from pathlib import Path

from fxloom._cli.options import Json
from fxloom._cli.report import print_json, say


def merge(base: Path, ours: Path, theirs: Path, path: Path | None = None, /, *, json: Json = False) -> int:
    """Merge two versions of a graph by node and input, as a git merge driver. It exits 1 on a conflict.

    ```
    git config merge.fxloom.driver 'fxloom merge %O %A %B %P'
    ```

    Parameters
    ----------
    base
        The version that both came from.
    ours
        Our version, which the result replaces. In a conflict it wins, and a note in the graph has theirs.
    theirs
        Their version.
    path
        Where the graph belongs, if these are copies. Its groups are found from there.
    """
    from fxloom._base.errors import FxloomError
    from fxloom._document import model
    from fxloom._document.library import Library
    from fxloom._files.atomic import replacing
    from fxloom._vcs.merge import combining
    from fxloom._vcs.merge.conflicts import Versions

    def read(file: Path, side: str) -> model.Document:
        try:
            # Git gives an empty base for a file that both sides added.
            empty = side == "base" and file.is_file() and not file.stat().st_size
            return replace(model.Document({}) if empty else model.read(file), path=path or ours)
        except FxloomError as error:
            place = replace(error._problem.place, file=path) if path else error._problem.place
            raise FxloomError(f"in {side}, {error._problem.message}; nothing was merged", place) from None

    versions = Versions(read(base, "base"), read(ours, "ours"), read(theirs, "theirs"))
    merged, conflicts = combining.merge(versions, Library())
    if (content := model.serialize(merged)) != model.serialize(versions.ours):
        with replacing(ours) as temporary:
            temporary.write_bytes(content)
    for conflict in conflicts:
        say(f"conflict: {conflict}")
    if json:
        print_json([conflict.to_json() for conflict in conflicts])
    return int(bool(conflicts))
