"""The error that `privacy.py` raises.

It has its own module so that the command line can import it cheaply.
"""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from fxloom._base.errors import FxloomError, SourceLocation

_MAX_LISTED = 20


class PrivateFilesError(FxloomError):
    """The graph reads files that may not be shared. Nothing has been written."""

    def __init__(
        self, outside: Sequence[Path], barred: Sequence[str], to_allow: Sequence[Path], place: SourceLocation
    ) -> None:
        self.outside, self.to_allow = outside, to_allow
        """The real paths of the files that the user can permit, and the values of `--allow` that do so."""
        self.barred = barred
        """The files that cannot be permitted, each with its reason."""
        which = "that may not be shared" if barred else "from outside its project"
        self.heading = f"nothing was written, because the graph reads files {which}"
        super().__init__(f"{self.heading}: {'; '.join(self.lines())}", place)
        self.args = outside, barred, to_allow, place  # For pickle.

    def lines(self) -> list[str]:
        """List the files.

        A long list is summarised by folder, so that no file is hidden among many others.
        """
        barred = [*self.barred[:_MAX_LISTED], *["and more such files"] * (len(self.barred) > _MAX_LISTED)]
        if len(self.outside) <= _MAX_LISTED:
            return [*barred, *map(str, self.outside)]
        folders = Counter(path.parent for path in self.outside)
        alone = [str(path) for path in self.outside if folders[path.parent] == 1]
        return [*barred, *alone, *(f"{n:,} files in {folder}" for folder, n in folders.items() if n > 1)]
