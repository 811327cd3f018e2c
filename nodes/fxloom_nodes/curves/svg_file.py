"""Reads the paths and basic shapes of an SVG file. It follows no link to another file."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import numpy as np
from numpy.typing import NDArray

from fxloom.node import AssetFiles, FxloomError
from fxloom_nodes.curves.svg_syntax import (
    Matrix,
    Subpath,
    length_of,
    numbers_in,
    path_data,
    read_path,
    read_transform,
    translation,
)

MAX_POINTS = 10_000
_MAX_BYTES = 16_000_000
_MAX_ELEMENTS = 100_000
_MAX_DEPTH = 100
_SHAPES = ("path", "rect", "circle", "ellipse", "line", "polyline", "polygon")
_INHERITED = ("fill", "fill-rule", "stroke", "visibility")
_OWN = ("display", "opacity", "clip-path", "mask", "transform")
_LABEL = "{http://www.inkscape.org/namespaces/inkscape}label"


class Shape(NamedTuple):
    subpaths: tuple[Subpath, ...]
    """They are measured from the view box's centre, with y up, in its heights."""
    filled: bool
    stroked: bool
    even_odd: bool
    names: tuple[str, ...]
    """Its id and its label, and those of the groups that it is in."""


@dataclass(frozen=True, eq=False)
class Drawing:
    shapes: tuple[Shape, ...]
    aspect: float
    """The view box's width over its height."""
    left_out: tuple[str, ...]
    """The kinds of content that were not read."""


@dataclass(frozen=True)
class _Context:
    """What an element inherits."""

    matrix: Matrix
    size: tuple[float, float]
    """The size that percentages refer to."""
    style: dict[str, str]
    names: tuple[str, ...] = ()
    depth: int = 0


def _tag(element: Element) -> str:
    return element.tag.removeprefix("{http://www.w3.org/2000/svg}")


def _declarations(text: str) -> dict[str, str]:
    pairs = (each.partition(":") for each in text.replace("!important", "").split(";"))
    return {name.strip().lower(): value.strip() for name, _, value in pairs}


def _style_rules(root: Element) -> dict[str, dict[str, str]]:
    """Return the declarations of the file's style sheets, by selector."""
    rules: dict[str, dict[str, str]] = {}
    for sheet in (each.text or "" for each in root.iter() if _tag(each) == "style"):
        for rule in re.sub(r"(?s)/\*.*?(\*/|$)", "", sheet).split("}"):
            selectors, _, body = rule.partition("{")
            declared = {
                name: value for name, value in _declarations(body).items() if name in _INHERITED + _OWN
            }
            for selector in selectors.split(","):
                rules.setdefault(selector.strip(), {}).update(declared)
    return rules


def _view_box(element: Element) -> list[float] | None:
    box = numbers_in(element.get("viewBox", ""))
    return box if len(box) == 4 and min(box[2:]) > 0 else None


def _fit(element: Element, box: list[float], size: tuple[float, float]) -> Matrix:
    """Return the matrix that puts a view box into a viewport, by its `preserveAspectRatio`."""
    mode, scale = element.get("preserveAspectRatio", ""), np.divide(size, box[2:])
    if "none" not in mode:
        scale[:] = scale.max() if "slice" in mode else scale.min()
    align = [0 if f"{axis}Min" in mode else 1 if f"{axis}Max" in mode else 0.5 for axis in "xY"]
    x, y = (size - scale * box[2:]) * align - scale * box[:2]
    return np.array([[scale[0], 0, x], [0, scale[1], y], [0, 0, 1]])


class _Reader:
    def __init__(self, root: Element) -> None:
        self._by_id = {each.get("id"): each for each in root.iter()}
        self._rules = _style_rules(root)
        self._elements = self._points = 0
        self.left_out: set[str] = set()

    def _style(self, element: Element, inherited: dict[str, str]) -> dict[str, str]:
        tag, classes = _tag(element), element.get("class", "").split()
        selectors = ["*", tag, *(f"{prefix}.{name}" for prefix in ("", tag) for name in classes)]
        layers = [self._rules.get(each, {}) for each in (*selectors, f"#{element.get('id')}")]
        style = {name: inherited[name] for name in _INHERITED if name in inherited}
        for layer in (element.attrib, *layers, _declarations(element.get("style", ""))):
            found = {name: layer[name].strip() for name in _INHERITED + _OWN if name in layer}
            style |= {name: value for name, value in found.items() if value != "inherit"}
        return style

    def shapes(self, element: Element, outer: _Context, user: Element | None = None) -> Iterator[Shape]:
        """Yield the shapes in an element. `user` is the `use` element that refers to it."""
        self._elements += 1
        if self._elements > _MAX_ELEMENTS:
            raise FxloomError(f"it draws more than {_MAX_ELEMENTS:,} elements, which is the limit")
        if outer.depth > _MAX_DEPTH:
            raise FxloomError(f"its elements are nested more than {_MAX_DEPTH} deep, or one uses itself")
        tag, style = _tag(element), self._style(element, outer.style)
        if style.get("display") == "none" or numbers_in(style.get("opacity", "")) == [0]:
            return
        names = (*outer.names, *filter(None, map(element.get, ("id", _LABEL))))
        matrix = outer.matrix @ read_transform(style.get("transform", ""))
        context = _Context(matrix, outer.size, style, names, outer.depth + 1)
        if any(style.get(name, "none") != "none" for name in ("clip-path", "mask")):
            self.left_out.add("clipping and masks")
        if tag in _SHAPES:
            yield from self._shape(element, context)
        elif tag == "use":
            yield from self._used(element, context)
        elif tag in ("text", "image"):
            self.left_out.add("text" if tag == "text" else "pictures")
        elif tag in ("svg", "g", "a", "switch") or (tag == "symbol" and user is not None):
            if tag in ("svg", "symbol") and outer.depth:
                context = _viewport(element, user, context)
            for child in element:
                found = list(self.shapes(child, context))
                yield from found
                if tag == "switch" and found:
                    break

    def _used(self, element: Element, context: _Context) -> Iterator[Shape]:
        link = element.get("href") or element.get("{http://www.w3.org/1999/xlink}href") or ""
        if not link.startswith("#"):
            self.left_out.add("links to other files")
        elif (target := self._by_id.get(link[1:])) is not None:
            yield from self.shapes(target, _moved(element, context), element)

    def _shape(self, element: Element, context: _Context) -> Iterator[Shape]:
        style, tag = context.style, _tag(element)
        if style.get("visibility") in ("hidden", "collapse"):
            return
        try:
            subpaths = read_path(path_data(tag, element.attrib, context.size), MAX_POINTS)
        except FxloomError as error:
            raise FxloomError(f"in the {tag} {element.get('id', 'element')}: {error}") from None
        self._points += sum(len(each.spans) for each in subpaths)
        if self._points > MAX_POINTS:
            raise FxloomError(f"it has more than {MAX_POINTS:,} points, which is the limit")
        filled = tag != "line" and style.get("fill") not in ("none", "transparent")
        stroked = style.get("stroke", "none") not in ("none", "transparent")
        if subpaths:
            placed = tuple(each.transformed(context.matrix) for each in subpaths)
            yield Shape(placed, filled, stroked, style.get("fill-rule") == "evenodd", context.names)


def _moved(element: Element, context: _Context) -> _Context:
    x, y = (length_of(element.get(name, "0"), side) for name, side in zip("xy", context.size, strict=True))
    return replace(context, matrix=context.matrix @ translation(x, y))


def _viewport(element: Element, user: Element | None, context: _Context) -> _Context:
    given = {**element.attrib, **({} if user is None else user.attrib)}
    width, height = (
        length_of(given.get(name, "100%"), side)
        for name, side in zip(("width", "height"), context.size, strict=True)
    )
    context, box = _moved(element, context), _view_box(element)
    if box is None:
        return replace(context, size=(width, height))
    return replace(
        context, matrix=context.matrix @ _fit(element, box, (width, height)), size=(box[2], box[3])
    )


def read_svg(files: AssetFiles) -> Drawing:
    try:
        root = ElementTree.fromstring(files.read(limit=_MAX_BYTES).lstrip(b" \t\r\n"))
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise FxloomError(f"it is not valid XML: {error}") from None
    if _tag(root) != "svg":
        raise FxloomError("it is XML, but not SVG")
    box = _view_box(root) or [0, 0, *(length_of(root.get(name, "0"), 0) for name in ("width", "height"))]
    reader = _Reader(root)
    with np.errstate(all="ignore"):
        shapes = list(reader.shapes(root, _Context(np.eye(3), (box[2] or 300, box[3] or 150), {})))
    if not shapes:
        advice = "; convert its text to paths" if "text" in reader.left_out else ""
        raise FxloomError(f"it has no paths or shapes{advice}")
    points: NDArray[Any] = np.concatenate([each.spans for shape in shapes for each in shape.subpaths])
    if not (abs(points) < 1e30).all() or not all(map(math.isfinite, box)):
        raise FxloomError("it has a number that is too large")
    if min(box[2:]) <= 0:
        box = [
            *points.min(axis=(0, 1)),
            *np.maximum(np.ptp(points, axis=(0, 1)), 1e-6 * (np.ptp(points) or 1)),
        ]
    centered = np.diag([1 / box[3], -1 / box[3], 1]) @ translation(-box[0] - box[2] / 2, -box[1] - box[3] / 2)
    placed = (
        shape._replace(subpaths=tuple(each.transformed(centered) for each in shape.subpaths))
        for shape in shapes
    )
    return Drawing(tuple(placed), float(box[2] / box[3]), tuple(sorted(reader.left_out)))
