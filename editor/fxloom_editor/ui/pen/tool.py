"""The pen: it adds, drags and deletes the points of the selected node's curve, and their handles."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from PySide6.QtCore import QEvent, QLineF, QPointF, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QTransform

from fxloom_editor.model.pen.path import SIDES, Anchor, BezierPath, Side
from fxloom_editor.model.pen.pen_node import PenNode
from fxloom_editor.ui.pen.overlay import paint_path
from fxloom_editor.ui.pen.toolbar import PenToolbar
from fxloom_editor.ui.viewport.picture import HIT_RADIUS, PictureView
from fxloom_editor.ui.viewport.tools import ToolEvent, ViewportTool

_DRAG_DISTANCE = 4
"""A press that moves by fewer screen pixels is a click."""
_DELETE_KEYS = (Qt.Key.Key_Delete, Qt.Key.Key_Backspace, Qt.Key.Key_X)


@dataclass(eq=False)
class _Drag:
    """The changes from a press to its release, which are one undo step."""

    title: str
    node: PenNode
    start: complex
    path_at: Callable[[complex], BezierPath]
    """Gives the path for how far the pointer has moved."""
    closes: bool = False
    """Whether it closes the path if it turns out to be a click."""
    has_moved: bool = False


class PenTool(ViewportTool):
    """Takes over the viewport whenever one node with a `Pen` hint is selected."""

    toolbar: PenToolbar

    def __init__(self, picture: PictureView) -> None:
        self.graph, self._picture = picture.graph, picture
        self.node: PenNode | None = None
        self.selected: int | None = None
        self._drag: _Drag | None = None
        self._pointer: complex | None = None
        bar = self.toolbar = PenToolbar()
        bar.setParent(picture.parentWidget())
        bar.hide()
        bar.smooth.clicked.connect(self._toggle_smooth)
        bar.remove.clicked.connect(self._delete)
        bar.closed.clicked.connect(self._toggle_closed)
        bar.clear.clicked.connect(self._clear)
        for signal in (self.graph.changed, self.graph.selected, self.graph.ticked):
            signal.connect(self._follow_selection)

    # Following the graph

    def _follow_selection(self) -> None:
        graph, ids, node = self.graph, self.graph.selection.nodes, None
        if len(ids) == 1 and not graph.read_only:
            node = PenNode.find(graph.document, ids[0], graph.library, graph.time)
        if self.node and not (node and node.inputs.id == self.node.inputs.id):
            self._picture.set_tool(None)
        if node:
            self._picture.set_tool(self)
            self.node = node
            self._select(self.selected)

    def deactivate(self) -> None:
        self.node = self.selected = self._drag = self._pointer = None

    @property
    def _path(self) -> BezierPath:
        return self.node.path if self.node else BezierPath()

    def _select(self, index: int | None) -> None:
        self.selected = index if index is not None and index < len(self._path.anchors) else None
        self.toolbar.show_path(self._path, self.selected)
        self._picture.update()

    def _edit(self, title: str, path: BezierPath) -> None:
        if node := self._drag.node if self._drag else self.node:
            with self.graph.reporting_errors():
                self.graph.edit(title, node.with_path(path), gesture=self._drag)

    # Commands

    def _toggle_smooth(self) -> None:
        if self.selected is not None:
            self._edit("Smooth or sharpen a point", self._path.toggled(self.selected))

    def _delete(self) -> None:
        if (index := self.selected) is not None:
            self._edit("Delete a point", self._path.without(index))
            self._select(max(index - 1, 0))

    def _toggle_closed(self) -> None:
        path = self._path
        self._edit(
            "Open the curve" if path.closed else "Close the curve", replace(path, closed=not path.closed)
        )

    def _clear(self) -> None:
        self._edit("Delete all the points", BezierPath())
        self.toolbar.adds.setChecked(True)

    def wants_key(self, event: QKeyEvent) -> bool:
        if event.modifiers():
            return False
        if event.key() in (*_DELETE_KEYS, Qt.Key.Key_Escape):
            return self.selected is not None
        return event.key() == Qt.Key.Key_P

    def key(self, event: QKeyEvent) -> None:
        if event.type() != QEvent.Type.KeyPress:
            return
        if event.key() == Qt.Key.Key_P:
            self.toolbar.adds.toggle()
        elif event.key() != Qt.Key.Key_Escape:
            if not self._drag:
                self._delete()
        elif self._drag:
            drag, self._drag = self._drag, None
            self.graph.take_back(drag)
        else:
            self._select(None)

    # What is under the pointer

    def _point_of(self, point: complex) -> QPointF:
        assert self.node
        return self._picture.point_of(self.node.placement.to_canvas((point.real, point.imag)))

    def _local(self, event: ToolEvent) -> complex:
        assert self.node
        position = self._picture.position_at(self._picture.canvas_transform().map(event.position))
        return complex(*self.node.placement.from_canvas(position))

    def _pixels_between(self, a: complex, b: complex) -> float:
        return QLineF(self._point_of(a), self._point_of(b)).length()

    def _grip_at(self, at: complex) -> tuple[int, Side | None] | None:
        """Returns the nearest point or handle within reach. A point wins over a handle that lies on it."""
        sides: tuple[Side | None, ...] = (None, *SIDES)
        grips = {
            (index, side): self._pixels_between(at, anchor.point + (anchor.offset(side) if side else 0))
            for side in sides
            for index, anchor in enumerate(self._path.anchors)
        }
        nearest = min(grips, key=grips.__getitem__, default=None)
        return nearest if nearest and grips[nearest] < HIT_RADIUS else None

    @property
    def _extends(self) -> bool:
        return self.toolbar.adds.isChecked() and not self._path.closed

    @property
    def _extends_start(self) -> bool:
        return self.selected == 0 and len(self._path.anchors) > 1

    def cursor(self) -> Qt.CursorShape:
        if self._pointer is not None and self._grip_at(self._pointer):
            return Qt.CursorShape.SizeAllCursor
        return Qt.CursorShape.CrossCursor if self._extends else Qt.CursorShape.ArrowCursor

    # The mouse

    def hover(self, event: ToolEvent | None) -> None:
        self._pointer = self._local(event) if event and self.node else None

    def press(self, event: ToolEvent) -> bool:
        if not self.node:
            return False
        self._picture.setFocus()
        at, alt = self._local(event), bool(event.modifiers & Qt.KeyboardModifier.AltModifier)
        grip, is_left = self._grip_at(at), event.button == Qt.MouseButton.LeftButton
        if not grip:
            return is_left and not alt and self._add(self.node, at)
        (index, side), path = grip, self._path
        anchor = path.anchors[index]
        is_other_end = (
            index == (len(path.anchors) - 1 if self._extends_start else 0) and len(path.anchors) > 1
        )
        closes = is_other_end and self._extends and self.selected == len(path.anchors) - 1 - index
        self._select(index)
        if side and not is_left:
            self._edit("Delete a handle", path.with_handle(index, side, 0))
        elif side:
            self._drag = _Drag(
                "Move a handle",
                self.node,
                at,
                lambda by: path.with_handle(index, side, anchor.offset(side) + by, alt),
            )
        elif not is_left:
            self._delete()
        elif event.double_click:
            self._toggle_smooth()
        elif alt:
            self._drag = _Drag("Pull out handles", self.node, at, lambda by: path.pulled(index, by))
        else:
            self._drag = _Drag(
                "Move a point", self.node, at, lambda by: path.moved(index, anchor.point + by), closes
            )
        return True

    def _add(self, node: PenNode, at: complex) -> bool:
        """Adds a point on the curve, or at an end. Returns False if the press is for the viewport."""
        spot = node.path.nearest(at) if self.toolbar.adds.isChecked() else None
        if spot and self._pixels_between(at, spot.point) < HIT_RADIUS / 2:
            path, index = node.path.split(spot), spot.span + 1
            self._drag = _Drag("Add a point", node, at, lambda by: path.moved(index, spot.point + by))
        elif self._extends:
            index, forward = (0, -1) if self._extends_start else (len(node.path.anchors), 1)
            path = node.path.inserted(index, Anchor(at))
            self._drag = _Drag("Add a point", node, at, lambda by: path.pulled(index, by * forward))
        else:
            self._select(None)
            return False
        self._edit(self._drag.title, path)
        self._select(index)
        return True

    def drag(self, event: ToolEvent) -> None:
        if drag := self._drag:
            at = self._pointer = self._local(event)
            drag.has_moved |= self._pixels_between(at, drag.start) >= _DRAG_DISTANCE
            if drag.has_moved:
                self._edit(drag.title, drag.path_at(at - drag.start))

    def release(self, event: ToolEvent) -> None:
        drag, self._drag = self._drag, None
        if drag and drag.closes and not drag.has_moved:
            self._toggle_closed()

    def paint(self, painter: QPainter, to_widget: QTransform) -> None:
        path, at, next_span = self._path, self._pointer, None
        if at is not None and path.anchors and self._extends and not (self._drag or self._grip_at(at)):
            end = path.anchors[0 if self._extends_start else -1]
            next_span = end.point, end.point + (end.before if self._extends_start else end.after), at, at
        paint_path(painter, path, self.selected, next_span, self._point_of)
