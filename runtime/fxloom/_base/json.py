"""Reads fxloom's own JSON files strictly, with messages for people who write them by hand."""

import errno
import json
import math
import os
import re
import stat
import sys
from codecs import BOM_UTF8
from collections import Counter
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from fxloom._base import limits
from fxloom._base.errors import NOWHERE, FxloomError, SourceLocation, located, suggest
from fxloom._base.json_outline import JsonOutline

_SMALL_FILE_BYTES = 4_000_000
"""A file up to this size is parsed first, since that is quick and may find a more useful error than a limit.
"""
_TOO_DEEP = f"the JSON is nested too deeply; the limit is {limits.JSON_DEPTH} levels"
_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*+"|NaN|-?Infinity|-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?')
"""A string or a number in JSON."""


class _NotFinite(Exception):
    """Carries a number that is NaN or infinite. The JSON decoder does not report its position."""


class MainList(NamedTuple):
    """The top-level list or object that holds most of a file, and the limit on its length."""

    key: str
    limit: int
    text: str
    """The error message, with `{}` where the length goes."""

    def require(self, length: int) -> None:
        limits.require(length, self.limit, self.text)


def read_file(path: Path, what: str, limit: int, named_at: SourceLocation = NOWHERE) -> bytes:
    """Read a file of at most `limit` bytes. If it cannot be opened, the error is located at `named_at`.

    The user may name a pipe, as a shell's `<(...)` does. A graph may not, since reading one can block for
    ever.
    """
    try:
        status = path.stat()
        is_users_pipe = stat.S_ISFIFO(status.st_mode) and named_at == NOWHERE
        if not (stat.S_ISREG(status.st_mode) or stat.S_ISDIR(status.st_mode) or is_users_pipe):
            raise OSError(errno.EINVAL, "it is not a regular file")
        with located(SourceLocation(path)):
            limits.require(status.st_size, limit, "the file is {} bytes long")
            with open(path, "rb", opener=_open_without_waiting) as file:
                content = file.read(limit + 1)
            limits.require(len(content), limit, "the file is at least {} bytes long")  # A pipe has no size.
    except FileNotFoundError:
        near = suggest(path.name, (other.name for other in path.parent.glob("*.json")), list_all=False)
        raise FxloomError(f"there is no {what} {path}{near}", named_at) from None
    except (OSError, ValueError) as error:
        reason = str(getattr(error, "strerror", error)).lower()
        raise FxloomError(f"cannot read {path}: {reason}", named_at) from None
    return content


def _open_without_waiting(path: str, flags: int) -> int:
    """Open a file without blocking, so that a named pipe with no writer reads as empty."""
    if sys.platform == "win32":
        return os.open(path, flags)
    handle = os.open(path, flags | os.O_NONBLOCK)
    os.set_blocking(handle, True)
    return handle


def decode(text: str | bytes, main: MainList | None = None) -> Any:
    """Parse JSON, refusing what could not be saved again unchanged, such as duplicate keys or NaN."""
    encoded = as_utf8(text)
    outline = JsonOutline(encoded, main.key if main else "")
    if main and len(text) > _SMALL_FILE_BYTES:
        main.require(outline.length)
    content = _parsed(encoded, may_quote=main is None or b'"fxloom' in encoded)
    if outline.depth > limits.JSON_DEPTH:
        raise FxloomError(_TOO_DEEP)
    return content


def as_utf8(text: str | bytes) -> bytes:
    """Return JSON text as UTF-8 without a byte order mark.

    Graphs and takes have always been read in any encoding that `json.loads` accepts. That includes UTF-16,
    which Windows PowerShell writes by default.
    """
    if isinstance(text, bytes):
        if (encoding := json.detect_encoding(text)).startswith("utf-8"):
            return text.removeprefix(BOM_UTF8)
        text = text.decode(encoding, "replace")
    return text.encode(errors="surrogatepass")


def _parsed(text: bytes, may_quote: bool) -> Any:
    """Parse UTF-8 JSON. A graph can name any file, so errors quote the text only if `may_quote` is set."""
    unique = partial(_unique, may_quote)
    try:
        return json.loads(text, object_pairs_hook=unique, parse_float=_finite, parse_constant=_finite)
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        raise FxloomError(f"broken JSON at {where}: {_explain(error)}") from None
    except _NotFinite as error:
        whole = text.decode(errors="replace")
        (number,) = error.args
        at = next(token.start() for token in _TOKEN.finditer(whole) if token[0] == number)
        found = json.JSONDecodeError("", whole, at)
        where = f"line {found.lineno}, column {found.colno}"
        shown = number[:40] if may_quote else "this"
        raise FxloomError(f"broken JSON at {where}: {shown} is not a finite number") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise FxloomError(f"line {line} is not UTF-8 text; save the file as UTF-8") from None
    except RecursionError:
        raise FxloomError(_TOO_DEEP) from None
    except MemoryError:
        raise FxloomError("there is not enough memory for so many values") from None
    except ValueError:
        raise FxloomError("a number in the JSON has too many digits") from None


def _explain(error: json.JSONDecodeError) -> str:
    before, rest = error.doc[: error.pos].rstrip(), error.doc[error.pos :].lstrip()
    if not rest:
        return "the file ends too early" if before else "the file is empty"
    if rest.startswith(("//", "/*")):
        return "JSON has no comments"
    if rest.startswith("```"):
        return "leave out the ``` lines around the JSON"
    if rest[0] in "'\u201c\u201d":
        return 'JSON needs straight double quotes (")'
    # Python 3.13 points at the comma, and earlier versions at the bracket.
    if "trailing comma" in error.msg or (before.endswith(",") and rest[0] in "]}"):
        return "there is an extra comma before the closing bracket"
    if "escape" in error.msg:
        return "a backslash must be doubled; in a path, write / instead"
    return error.msg[0].lower() + error.msg[1:].removesuffix(" at")


def _unique(may_quote: bool, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    result = dict(pairs)
    if len(result) < len(pairs):
        ((key, _),) = Counter(key for key, _ in pairs).most_common(1)
        raise FxloomError(f"{f'the key {key!r}' if may_quote else 'a key'} is given twice in one object")
    return result


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise _NotFinite(text)
    return number


def is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e308


def brief(value: Any) -> str:
    """Return a value as JSON, shortened for a message."""
    text = json.dumps(value, ensure_ascii=False, default=lambda other: type(other).__name__)
    return text if len(text) <= 60 else f"{text[:57]}..."
