"""Shrinks the player's own JavaScript. It is not a general minifier: it relies on how that code is written.

Every statement ends with a semicolon, no regular expression holds a space or a quotation mark, and no
template string holds another.
"""

import re
from collections.abc import Collection
from string import ascii_uppercase

_STRING = r'("(?:\\.|[^"\\])*"|`[^`]*`)'
_COMMENT = r"/\*\*.*?\*/\s*|^\t*// [^\n]*\s*|(?<=;) // [^\n]*"
_NEEDED_SPACE = r"(?<=[\w$])( )(?=[\w$#])|(?<=\+)( )(?=\+)|(?<=-)( )(?=-)"
_NEEDLESS_SIGN = r"[;,](?=})|,(?=[\])])"
_TOP_LEVEL = r"^(?:(?:async )?function |class |const (?=[A-Z]))(\w+)"


def minified(source: str, public: Collection[str]) -> str:
    """Return the code without comments and needless signs or spaces, and with short private names.

    Top-level functions, classes and constants are private, apart from those that `public` names.
    """
    code = re.sub(_COMMENT, "", source, flags=re.DOTALL | re.MULTILINE)
    private_names: dict[str, str] = {}

    def shortened(found: re.Match[str]) -> str:
        # A capital cannot clash with a name that is left as it is.
        number, letter = divmod(len(private_names), len(ascii_uppercase))
        sign = "#" if found[0][0] == "#" else "_"
        return private_names.setdefault(found[0], f"{sign}{ascii_uppercase[letter]}{number or ''}")

    parts = re.split(_STRING, code)
    strings, outside = " ".join(parts[1::2]), " ".join(parts[::2])
    # A name stays if it may also be that of a property, or is used in a template string.
    kept = {*public, *re.findall(r"\w+", strings), *re.findall(r"(?<!\.)\.(\w+)", outside)}
    kept.update(re.findall(r"[{,]\s*(\w+)\s*(?=[,:}])", outside))
    top_level = [rf"\b{name}\b" for name in re.findall(_TOP_LEVEL, code, re.MULTILINE) if name not in kept]
    private = "|".join([r"(?:#|\b_)[a-z]\w+", *top_level])
    for index in range(0, len(parts), 2):
        part = re.sub(rf"{_NEEDED_SPACE}| ", r"\1\2\3", " ".join(parts[index].split()))
        part = re.sub(r"(?<!async)\((\w+)\)=>", r"\1=>", re.sub(_NEEDLESS_SIGN, "", part))
        part = re.sub(r"\bfalse\b", "!1", re.sub(r"\btrue\b", "!0", part))
        part = re.sub(r"(?<![\w.])0\.(?=\d)", ".", part)
        parts[index] = re.sub(private, shortened, re.sub(r"\bconst\b", "let", part))
    return "".join(parts) + "\n"
