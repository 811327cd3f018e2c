"""Parses the values of SVG attributes: lengths, transforms, path data and the basic shapes."""

import math
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fxloom.node import FxloomError

Matrix = NDArray[np.float64]
_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_PIXELS = {
    "": 1,
    "px": 1,
    "pt": 96 / 72,
    "pc": 16,
    "in": 96,
    "cm": 96 / 2.54,
    "mm": 96 / 25.4,
    "em": 16,
    "ex": 8,
}


class Subpath(NamedTuple):
    spans: NDArray[np.float64]
    """Cubic Bézier spans, as an array of the shape (spans, 4, 2)."""
    closed: bool

    def transformed(self, matrix: Matrix) -> "Subpath":
        return Subpath(self.spans @ matrix[:2, :2].T + matrix[:2, 2], self.closed)


def numbers_in(text: str) -> list[float]:
    return [float(each) for each in re.findall(_NUMBER, text)]


def length_of(text: str, whole: float) -> float:
    """Return a length in pixels. A percentage is of `whole`, and so is `auto`."""
    if text.strip() in ("", "auto"):
        return whole if text.strip() else 0
    units = {**_PIXELS, "rem": 16, "%": whole / 100}
    found = re.fullmatch(rf"({_NUMBER})\s*(\D*)", text.strip().lower()[:100])
    if not found or found[2] not in units:
        raise FxloomError(f"{text[:40]!r} is not a length")
    return float(found[1]) * units[found[2]]


def translation(x: float, y: float) -> Matrix:
    return np.array([[1, 0, x], [0, 1, y], [0, 0, 1]], float)


def _one_transform(name: str, values: list[float]) -> Matrix:
    match name, values:
        case "matrix", [a, b, c, d, e, f]:
            return np.array([[a, c, e], [b, d, f], [0, 0, 1]])
        case "translate", [x] | [x, _]:
            return translation(x, sum(values[1:]))
        case "scale", [x] | [x, _]:
            return np.diag([x, values[-1], 1])
        case "rotate", [degrees] | [degrees, _, _]:
            (x, y), angle = values[1:] or (0, 0), np.radians(degrees)
            turn = np.array(
                [[np.cos(angle), -np.sin(angle), 0], [np.sin(angle), np.cos(angle), 0], [0, 0, 1]]
            )
            return np.asarray(translation(x, y) @ turn @ translation(-x, -y))
        case "skewX" | "skewY", [degrees]:
            skew = np.array([[1, np.tan(np.radians(degrees)), 0], [0, 1, 0], [0, 0, 1]])
            return skew if name == "skewX" else skew.T
    raise FxloomError(f"the transform {name[:40]!r} with {len(values)} numbers is not supported")


def read_transform(text: str) -> Matrix:
    matrix = np.eye(3)
    for name, _, values in (each.partition("(") for each in text.split(")")[:-1]):
        matrix = matrix @ _one_transform(name.strip(", \t\r\n"), numbers_in(values))
    return matrix


def path_data(tag: str, attributes: Mapping[str, str], size: tuple[float, float]) -> str:
    """Return the path that a basic shape stands for, with the start and the direction that SVG gives it."""

    def get(name: str) -> float:
        is_across = "x" in name or name == "width"
        whole = math.hypot(*size) / math.sqrt(2) if name == "r" else size[0 if is_across else 1]
        return length_of(attributes.get(name, "0").replace("auto", "0"), whole)

    if tag == "path":
        return attributes.get("d", "")
    if tag == "line":
        return f"M{get('x1')} {get('y1')} {get('x2')} {get('y2')}"
    if tag in ("polyline", "polygon"):
        points = attributes.get("points", "").strip()
        return points and f"M{points}{'Z' if tag == 'polygon' else ''}"
    rx, ry = (get("r"),) * 2 if tag == "circle" else (get("rx") or get("ry"), get("ry") or get("rx"))
    if tag != "rect":
        x, y = get("cx"), get("cy")
        ends = (x, y + ry), (x - rx, y), (x, y - ry), (x + rx, y)
        arcs = "".join(f"A{rx} {ry} 0 0 1 {end[0]} {end[1]}" for end in ends)
        return f"M{x + rx} {y}{arcs}Z" if min(rx, ry) > 0 else ""
    left, top, width, height = map(get, ("x", "y", "width", "height"))
    if min(width, height) <= 0:
        return ""
    rx, ry, right, bottom = min(rx, width / 2), min(ry, height / 2), left + width, top + height
    if min(rx, ry) <= 0:
        return f"M{left} {top}H{right}V{bottom}H{left}Z"
    arc = f"A{rx} {ry} 0 0 1"
    return (
        f"M{left + rx} {top}H{right - rx}{arc} {right} {top + ry}V{bottom - ry}{arc} {right - rx} {bottom}"
        f"H{left + rx}{arc} {left} {bottom - ry}V{top + ry}{arc} {left + rx} {top}Z"
    )


def read_path(data: str, limit: int) -> list[Subpath]:
    """Parse path data into cubic spans. Data with far more than `limit` points is refused unread."""
    from fontTools.pens.recordingPen import RecordingPen  # Few graphs need them.
    from fontTools.svgLib.path import parse_path

    if len(data) > limit * 200:
        raise FxloomError(f"it has more than {limit:,} points, which is the limit")
    if stray := re.search(r"[^-+.,\d\seEMZLHVCSQTAmzlhvcsqta]", "" if data == "none" else data):
        raise FxloomError(f"its data has the character {stray[0]!r}")
    # fontTools splits an arc's numbers only at spaces and commas, and takes 010 for two numbers.
    tidy = re.sub(r"(?<=\d)\.(?=[eE])", "", " ".join(data.split()))
    tidy = re.sub(r"[Aa][^MZLHVCSQTmzlhvcsqt]*|(?<![\d.])0+(?=\d)", lambda m: m[0] * m[0][0].isalpha(), tidy)
    pen = RecordingPen()
    try:
        parse_path("" if data == "none" else tidy, pen)
    except (ValueError, ArithmeticError) as error:
        raise FxloomError(f"its data is damaged: {str(error).partition(' in path')[0][:80]}") from None
    spans: list[Any] = []
    subpaths, last = [], np.zeros(2)
    for command, arguments in pen.value:
        points = np.array(arguments, float).reshape(-1, 2)
        if command == "moveTo":
            spans = []
        elif command == "lineTo":
            spans.append(np.linspace(last, points[0], 4))
        elif command == "qCurveTo":
            spans.append(
                np.array([last, (last + 2 * points[0]) / 3, (points[1] + 2 * points[0]) / 3, points[1]])
            )
        elif command == "curveTo":
            spans.append(np.array([last, *points]))
        elif spans or command == "closePath":
            subpaths.append(Subpath(np.array(spans or [[last] * 4]), command == "closePath"))
        last = points[-1] if len(points) else last
    return subpaths
