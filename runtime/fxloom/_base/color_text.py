"""Colours as people type them: CSS's `rgb()`, and whole numbers that could be sRGB or linear light."""

import re

from fxloom._base.errors import FxloomError

_FUNCTION = re.compile(r"rgba?\s*\((.*)\)", re.IGNORECASE | re.DOTALL)
_NUMBER = re.compile(r"(\d+\.?\d*|\.\d+)(%?)", re.ASCII)
_WHOLE = re.compile(r"\+?\d{1,9}", re.ASCII)
_LIKELY_BYTES = range(17, 256)
"""Linear light is seldom brighter than 16, so a largest number in this range was probably meant as a byte."""


def hex_of_rgb(text: str) -> str | None:
    """Return `#rrggbb[aa]` for `rgb(232, 235, 177)`, `rgba(…, 0.5)` or `rgb(90% 92% 70% / 50%)`.

    Other text gives None. Where CSS would clamp a number, this refuses it.
    """
    if not (call := _FUNCTION.fullmatch(text.strip())):
        return None
    found = [_NUMBER.fullmatch(part) for part in re.split(r"[\s,;/]+", call[1].strip())[:5]]
    shares = [
        float(number[1]) / (100 if number[2] else full)
        for number, full in zip(found, (255, 255, 255, 1), strict=False)
        if number
    ]
    if len(found) not in (3, 4) or len(shares) < len(found) or max(shares) > 1:
        raise FxloomError(
            "rgb() takes red, green and blue from 0 to 255, and perhaps an alpha from 0 to 1,"
            " as in rgb(232,235,177) or rgba(232,235,177,0.5)"
        )
    if max(shares[:3]) <= 1 / 255 and not all(round(share * 255, 6).is_integer() for share in shares[:3]):
        raise FxloomError(
            "rgb() takes numbers from 0 to 255; for 0 to 1, write percentages, as in rgb(90%,50%,0%)"
        )
    return "#" + bytes(int(share * 255 + 0.5) for share in shares).hex()


def refuse_bytes(text: str) -> None:
    """Raise an error if a colour is typed as whole numbers that look like bytes. As light, they are white."""
    parts = re.split(r"[\s,;]+", text.strip("[]() \t"))
    if len(parts) not in (1, 3, 4) or not all(map(_WHOLE.fullmatch, parts[:3])):
        return
    if max(int(part) for part in parts if _WHOLE.fullmatch(part)) not in _LIKELY_BYTES:
        return
    channels = [str(int(part)) for part in (parts * 3)[:3]]
    srgb, linear = f"rgb({','.join(channels)})", ",".join(f"{channel}.0" for channel in channels)
    for alpha in parts[3:]:
        alpha = f"{int(alpha) / 255:.3g}" if _WHOLE.fullmatch(alpha) and int(alpha) > 1 else alpha
        srgb, linear = f"rgba({','.join(channels)},{alpha})", f"{linear},{alpha}"
    raise FxloomError(
        f"{text.strip()} could be sRGB from 0 to 255, or very bright linear light;"
        f" write {srgb} for sRGB, or decimals such as {linear} for linear light"
    )
