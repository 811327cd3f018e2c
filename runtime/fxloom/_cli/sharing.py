"""What `pack` and `export` share: the option `--allow`, and how they report a refusal."""

import os
import shlex
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeAlias

from cyclopts import Parameter

from fxloom._base.errors import UsageError
from fxloom._cli.options import open_document, with_settings
from fxloom._cli.report import printable, say
from fxloom._dependencies.errors import PrivateFilesError

if TYPE_CHECKING:
    from fxloom._dependencies.privacy import Permissions
    from fxloom._document.library import Library
    from fxloom._document.model import Document

Allow: TypeAlias = Annotated[
    tuple[str, ...],
    Parameter(
        metavar="DIR",
        show_default=False,
        help="Permit the files in this folder, which lies outside the graph's project. Repeatable.",
    ),
]


def open_to_share(
    graph: str, settings: Sequence[str], allow: Sequence[str], library: "Library"
) -> "tuple[Document, Permissions]":
    """Open a graph with its settings, and return what `--allow` and the files of `--set` permit."""
    from fxloom._dependencies.files import references_of
    from fxloom._dependencies.privacy import Permissions

    allowed = tuple(Path(os.path.expanduser(text)) for text in allow)  # noqa: PTH111  It never raises.
    for text, path in zip(allow, allowed, strict=True):
        if not (text and os.path.exists(path)):  # noqa: PTH110
            raise UsageError(f"--allow takes a folder, and there is none at {text!r}")
    saved = open_document(graph, (), library)
    document = with_settings(saved, settings, library)

    def is_set(id: str, input: str) -> bool:
        return document.nodes[id].inputs[input] is not saved.nodes[id].inputs.get(input)

    references = references_of(document, library) if settings else []
    named = tuple(
        reference.path
        for reference in references
        if is_set(reference.place.node or "", reference.place.input or "")
    )
    return document, Permissions(allowed, named)


def report_private_files(error: PrivateFilesError, arguments: Sequence[str]) -> None:
    """List the files, and give the command that permits those that can be permitted."""
    say(f"error: {error._problem.place}: {error.heading}:")
    for line in error.lines():
        _say_line(f"  {line}")
    if error.barred:
        _say_line(
            "To share a file with a reason in brackets, make a visible copy beside the file that names it."
        )
    if error.outside:
        words = ["fxloom", *arguments, *(word for path in error.to_allow for word in ("--allow", str(path)))]
        _say_line("If you trust the graph and mean to share these files, run:")
        _say_line(f"  {subprocess.list2cmdline(words) if sys.platform == 'win32' else shlex.join(words)}")


def _say_line(text: str) -> None:
    print(printable(text.replace("\n", "\\n")), file=sys.stderr)
