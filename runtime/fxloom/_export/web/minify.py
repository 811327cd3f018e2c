"""Shrinks the player's own JavaScript. It is not a general minifier: it relies on how that code is written.

Every statement ends with a semicolon, no regular expression holds a space or a quotation mark, and no
template string holds another.
"""

import re
from string import ascii_uppercase

_STRING = r'("(?:\\.|[^"\\])*"|`[^`]*`)'
_COMMENT = r"/\*\*.*?\*/\s*|^\t*// [^\n]*\s*|(?<=;) // [^\n]*"
_NEEDED_SPACE = r"(?<=[\w$])( )(?=[\w$#])|(?<=\+)( )(?=\+)|(?<=-)( )(?=-)"
_NEEDLESS_SIGN = r"[;,](?=})|,(?=[\])])"


def minified(source: str) -> str:
    """Return the code without comments and needless signs or spaces, and with short private names."""
    code = re.sub(_COMMENT, "", source, flags=re.DOTALL | re.MULTILINE)
    private_names: dict[str, str] = {}

    def shortened(found: re.Match[str]) -> str:
        # A capital cannot clash with a name that is left as it is.
        number, letter = divmod(len(private_names), len(ascii_uppercase))
        return private_names.setdefault(found[0], f"{found[0][0]}{ascii_uppercase[letter]}{number or ''}")

    parts = re.split(_STRING, code)
    for index in range(0, len(parts), 2):
        part = re.sub(rf"{_NEEDED_SPACE}| ", r"\1\2\3", " ".join(parts[index].split()))
        part = re.sub(r"(?<!async)\((\w+)\)=>", r"\1=>", re.sub(_NEEDLESS_SIGN, "", part))
        parts[index] = re.sub(r"(?:#|\b_)[a-z]\w+", shortened, re.sub(r"\bconst\b", "let", part))
    return "".join(parts) + "\n"
