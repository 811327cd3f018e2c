"""What commands print: results on standard output, and problems on standard error."""

import json
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from fxloom._base.errors import Problem


def printable(text: str) -> str:
    """Escape control characters, so that text from a graph cannot control the terminal."""
    return "".join(c if c.isprintable() or c == "\n" else c.encode("unicode_escape").decode() for c in text)


def say(text: str, several_lines: bool = False) -> None:
    shown = printable(text if several_lines else text.replace("\n", "\\n"))
    print(f"fxloom: {shown}", file=sys.stderr)


def print_line(text: str) -> None:
    """Print text as one line, even if the names in it contain line breaks."""
    print(printable(text.replace("\n", "\\n")))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def report(problems: Iterable[Problem]) -> None:
    for problem in problems:
        say(f"{problem.severity}: {problem}")


def print_json(value: Any) -> None:
    print(json.dumps(value, indent=2))


def print_written(files: Sequence[Path], notices: Sequence[Problem], as_json: bool) -> None:
    report(notices)
    if as_json:
        print_json({"files": list(map(str, files)), "notices": [notice.to_json() for notice in notices]})
    else:
        for file in files:
            print_line(str(file))


def print_table(title: str, rows: Sequence[Sequence[str]]) -> None:
    from rich.console import Console
    from rich.padding import Padding
    from rich.table import Table
    from rich.text import Text

    table = Table.grid(padding=(0, 2))
    for index in range(len(rows[0]) if rows else 0):
        table.add_column(style="" if index else "cyan", no_wrap=not index, overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    console = Console(width=None if sys.stdout.isatty() else 160)
    console.print(Text(printable(title), "bold"))
    for line in console.render_lines(Padding(table if rows else "none", (0, 0, 1, 2)), pad=False):
        text = Text.assemble(*((segment.text, segment.style or "") for segment in line))
        text.rstrip()
        console.print(text)
