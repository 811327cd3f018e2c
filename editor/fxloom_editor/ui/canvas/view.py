"""The canvas's gestures: selecting, moving, wiring, cutting and dropping."""

from pathlib import Path
from typing import Any

from PySide6.QtCore import QEvent, QMimeData, QObject, QPoint, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QCursor,
    QEnterEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPainterPath,
)
from PySide6.QtWidgets import QApplication, QGraphicsItem, QLineEdit, QMenu, QPlainTextEdit

from fxloom._document.edits.layout import Point
from fxloom._document.edits.slots import Slot
from fxloom._registry.structural_names import GROUP
from fxloom_editor.model import catalog, wiring
from fxloom_editor.ui import commands, folders, theme, widgets
from fxloom_editor.ui.canvas import looks
from fxloom_editor.ui.canvas.board import Board
from fxloom_editor.ui.canvas.camera import CanvasNavigation
from fxloom_editor.ui.canvas.nodegraphqt import AbstractNodeItem
from fxloom_editor.ui.canvas.search import Search
from fxloom_editor.ui.canvas.wire_drag import WireDrag
from fxloom_editor.ui.canvas.wire_item import stroke
from fxloom_editor.ui.open_graph import OpenGraph

ENTRY_MIME = "application/x-fxloom-node"
_Button, _Modifier = Qt.MouseButton, Qt.KeyboardModifier
_HAIRLINE_ZOOM = 0.55


class _ShortcutsWait(QObject):
    """Until a drag ends, keys are not shortcuts."""

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        asked = event.type() == QEvent.Type.ShortcutOverride
        if asked and isinstance(watched, Canvas) and watched.in_gesture() and QApplication.mouseButtons():
            event.accept()
            return True
        return False


class Canvas(CanvasNavigation):
    menu_wanted = Signal(QPoint)
    inspect_wanted = Signal()

    def __init__(self, graph: OpenGraph) -> None:
        super().__init__()
        self.graph, self.board = graph, Board(graph, self.scene())
        self._drag: WireDrag | None = None
        self._pressed_at = QPoint()
        self._carried: dict[QGraphicsItem, tuple[QGraphicsItem, QPointF]] = {}
        self._into: Slot | None = None
        self._cutting = self._far = self._no_menu = self._stale = False
        graph.changed.connect(self._sync)
        graph.analysed.connect(self._show_analysis)
        graph.selected.connect(self.board.mark)
        graph.previewed.connect(self.board.mark)
        graph.entered.connect(self.frame_all)
        self.data_dropped.connect(self._dropped)
        self.moved.connect(self._thin_wires_from_afar)
        self.installEventFilter(_ShortcutsWait(self))

    def _sync(self) -> None:
        self._let_go()
        self._stale = False
        self.board.sync()
        if len(self.board.nodes) < 2:
            self.viewport().update()  # The hint on an empty canvas comes or goes.

    def _show_analysis(self) -> None:
        """Not while the button is down: until then, only the items know of a move or a new selection."""
        self._stale = self.LMB_state
        if not self._stale:
            self.board.sync()

    def _thin_wires_from_afar(self) -> None:
        if self._far != (self.zoom < _HAIRLINE_ZOOM):
            self._far = not self._far
            self.board.color_wires(hairlines=self._far)

    def frame_all(self) -> None:
        self.fit(self.board.bounds())

    def frame_selection(self) -> None:
        self.fit(self.board.bounds(selected_only=any(self.graph.selection)))

    def pointer(self) -> QPoint:
        """Where the mouse is on the canvas, or else its middle."""
        at, available = self.viewport().mapFromGlobal(QCursor.pos()), self.viewport().rect()
        return at if available.contains(at) else available.center()

    def spot(self, at: QPoint | None = None) -> Point:
        point = self.mapToScene(self.pointer() if at is None else at)
        return point.x(), point.y()

    def search(self, at: QPoint | None = None, loose: commands.LooseEnd = commands.NO_WIRE) -> None:
        at = self.pointer() if at is None else at
        x, y = self.spot(at)
        corner = x - (looks.WIDTH if loose.slot else 0), y - looks.HEADER / 2
        popup = Search(self, commands.fitting(self.graph, catalog.entries(folders.groups()), loose))
        popup.chosen.connect(lambda entry: commands.add(self.graph, entry, corner, loose))
        popup.open_at(self.viewport().mapToGlobal(at))

    def _dropped(self, data: QMimeData, at: QPoint) -> None:
        corner = at.x() - looks.WIDTH / 2, at.y() - looks.HEADER / 2
        if data.hasFormat(ENTRY_MIME):
            for entry in (each for each in catalog.entries(folders.groups()) if each.title == data.text()):
                commands.add(self.graph, entry, corner)
                break
        elif files := [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]:
            self.add_files(files, corner)
        else:
            commands.paste_text(self.graph, data.text(), corner)
        self.setFocus()

    def add_files(self, files: list[Path], at: Point) -> None:
        before = set(self.board.nodes)
        commands.add_files(self.graph, files, at)
        if len(self.board.nodes.keys() - before) > 2 * len(files):  # A model came with a whole scene.
            self.frame_all()

    # The mouse

    def _note_modifiers(self, event: QMouseEvent) -> None:
        """NodeViewer follows key events, and so misses a modifier that was pressed in another widget."""
        held = event.modifiers()
        self.ALT_state = bool(held & _Modifier.AltModifier)
        self.CTRL_state = bool(held & _Modifier.ControlModifier)
        self.SHIFT_state = bool(held & _Modifier.ShiftModifier)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._note_modifiers(event)
        self._pressed_at = self._previous_pos = event.position().toPoint()
        point, left = self.mapToScene(self._pressed_at), event.button() == _Button.LeftButton
        over = self.board.node_at(point)
        self._cutting = event.button() == _Button.RightButton and self.CTRL_state
        calling_off = bool(self._drag) or (self.LMB_state and event.button() == _Button.RightButton)
        self._no_menu = self._cutting or calling_off
        if calling_off:
            self._sync()
        elif self._cutting:
            self._SLICER_PIPE.draw_path(point, point)
            self._SLICER_PIPE.show()
        elif event.button() == _Button.RightButton:
            if over and over not in self.graph.selection.nodes:
                self.graph.select([over])
        elif not left:
            self.MMB_state = event.button() == _Button.MiddleButton
        elif over and self.CTRL_state and self.SHIFT_state:
            commands.preview(self.graph, over)
        elif not self.ALT_state and (socket := self.board.socket_near(point, self._reach(7))):
            self._drag = WireDrag(self.board, self.scene(), socket)
            self._drag.move(point, self._reach(7))
        else:
            super().mousePressEvent(event)
            self._carried = {
                item: (frame, item.pos() - frame.pos())
                for frame in self.board.frames
                if frame.isSelected() and frame.frame.title
                for item in (*self.board.nodes.values(), *self.board.frames)
                if not item.isSelected()
                and frame.sceneBoundingRect().contains(item.sceneBoundingRect().adjusted(8, 8, -8, -8))
            }

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._note_modifiers(event)
        point = self.mapToScene(event.position().toPoint())
        if self._drag:
            self._drag.move(point, self._reach(14))
            self._previous_pos = event.position().toPoint()
            self.viewport().update()
        elif self._SLICER_PIPE.isVisible():
            self._SLICER_PIPE.draw_path(self.mapToScene(self._pressed_at), point)
        else:
            super().mouseMoveEvent(event)
            if self.LMB_state and self.scene().mouseGrabberItem():
                for item, (frame, offset) in self._carried.items():
                    item.setPos(frame.pos() + offset)
                self.board.route()
                self._light(self._wire_under_selection())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        at, drag, into = event.position().toPoint(), self._drag, self._into
        travelled = (at - self._pressed_at).manhattanLength() > 3
        if drag:
            self._cancel_drag()
            if travelled:
                self._land(drag, at)
        elif event.button() == _Button.MiddleButton:
            self.MMB_state = False
        elif self._cutting or event.button() == _Button.LeftButton:
            super().mouseReleaseEvent(event)
            self._light(None)
            moved, graph = self.board.as_moved(), self.graph
            self.board.report_selection()
            inserted = into and wiring.inserted(
                moved, graph.selection.nodes[0], into, graph.library, graph.types
            )
            graph.edit("Insert" if inserted else "Move", inserted or moved)
            if self._stale:
                self._sync()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.button() != _Button.LeftButton or event.modifiers():
            self.mousePressEvent(event)
            return
        point, area = self.mapToScene(event.position().toPoint()), QPainterPath()
        area.addEllipse(point, self._reach(6), self._reach(6))
        id = self.board.node_at(point)
        if id and self.graph.document.nodes[id].type == GROUP:
            self.graph.enter((*self.graph.trail, id))
        elif self._items_near(point):
            self.inspect_wanted.emit()
        elif slots := self.board.wires_in(area):
            commands.reroute(self.graph, slots[0], (point.x() - looks.DOT / 2, point.y() - looks.DOT / 2))
        else:
            self.search(event.position().toPoint())

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if not self._no_menu:
            self.menu_wanted.emit(event.globalPos())

    def enterEvent(self, event: QEnterEvent) -> None:
        """Keys go to the canvas under the mouse, unless something is being typed."""
        if self.isActiveWindow() and not isinstance(QApplication.focusWidget(), QLineEdit | QPlainTextEdit):
            self.setFocus()

    def in_gesture(self) -> bool:
        return bool(self._drag) or self.LMB_state or self._SLICER_PIPE.isVisible()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.in_gesture():
            self._sync()
        else:
            event.ignore()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        event.ignore()

    def _reach(self, pixels: float) -> float:
        return min(pixels / min(self.zoom, 1), 2 * pixels)

    def _let_go(self) -> None:
        """End any gesture, with no edit."""
        self._cancel_drag()
        self._SLICER_PIPE.hide()
        if self.LMB_state:
            at, kind = QPointF(self._previous_pos), QEvent.Type.MouseButtonRelease
            super().mouseReleaseEvent(
                QMouseEvent(kind, at, at, _Button.LeftButton, _Button.NoButton, _Modifier.NoModifier)
            )
            self._light(None)

    def _cancel_drag(self) -> None:
        if self._drag:
            self._drag.end()
            self._drag = None
            self.viewport().update()

    def _land(self, drag: WireDrag, at: QPoint) -> None:
        outcome = drag.drop(self.mapToScene(at))
        if isinstance(outcome, commands.LooseEnd):
            self.search(at, outcome)
        elif outcome and len(outcome) == 1:
            next(iter(outcome.values()))()
        elif outcome:
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            for name, connect in outcome.items():
                menu.addAction(widgets.caption(name), connect)
            menu.popup(self.viewport().mapToGlobal(at))

    def _wire_under_selection(self) -> Slot | None:
        """The wire that a lone node with no wires of its own would be inserted into."""
        board, graph = self.board, self.graph
        ids = [id for id, item in board.nodes.items() if item.isSelected()]
        if len(ids) != 1 or any(row.wired for _, row in board.nodes[ids[0]].look.sockets.values()):
            return None
        item, area = board.nodes[ids[0]], QPainterPath()
        area.addRect(item.body().translated(item.pos()))
        crossing = board.wires_in(area)
        return next(
            (s for s in crossing if wiring.inserted(graph.document, ids[0], s, graph.library, graph.types)),
            None,
        )

    def _light(self, slot: Slot | None) -> None:
        if slot != self._into:
            self._into = slot
            self.board.color_wires(slot)

    # NodeViewer's hooks

    def _items_near(self, point: QPointF, *_: Any) -> list[AbstractNodeItem]:
        return [item for item in self.scene().items(point) if isinstance(item, AbstractNodeItem)][:1]

    def _on_pipes_sliced(self, path: QPainterPath) -> None:
        commands.disconnect(self.graph, self.board.wires_in(stroke(path)))

    def drawForeground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        painter.resetTransform()
        painter.setFont(self.font())
        available = self.viewport().rect()
        if self._drag and (reason := self._drag.refusal):
            flags = Qt.TextFlag.TextWordWrap
            text = painter.fontMetrics().boundingRect(QRect(0, 0, 300, 200), flags, reason)
            text.moveTo(
                min(self._previous_pos.x() + 22, available.right() - text.width() - 10),
                self._previous_pos.y() + 22,
            )
            text.moveBottom(min(text.bottom(), available.bottom() - 10))
            painter.setPen(QColor(theme.ERROR))
            painter.setBrush(QColor(theme.WELL))
            painter.drawRoundedRect(text.adjusted(-8, -5, 8, 5), 4, 4)
            painter.setPen(QColor(theme.TEXT))
            painter.drawText(text, flags, reason)
        elif not self.board.nodes and not self.board.frames:
            painter.setPen(QColor(theme.FAINT))
            painter.drawText(
                available, Qt.AlignmentFlag.AlignCenter, "Press Tab to add a node, or drop a picture here."
            )
