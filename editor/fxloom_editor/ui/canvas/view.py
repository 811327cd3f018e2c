"""Handles the mouse and keys on the canvas: selecting, moving, wiring, cutting and dropping."""

from pathlib import Path
from typing import Any

from PySide6.QtCore import QEvent, QMimeData, QObject, QPoint, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QCursor,
    QEnterEvent,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPainterPath,
)
from PySide6.QtWidgets import QApplication, QGraphicsItem, QMenu, QToolTip

from fxloom._document.edits.layout import Point
from fxloom._document.edits.slots import Slot
from fxloom._registry.structural_names import GROUP_TYPES
from fxloom_editor.model import catalog, new_graph, node_appearance, wiring
from fxloom_editor.ui import commands, folders, theme, widgets
from fxloom_editor.ui.canvas import link_commands
from fxloom_editor.ui.canvas.graph_scene import GraphScene
from fxloom_editor.ui.canvas.minimap import Minimap
from fxloom_editor.ui.canvas.navigation import CanvasNavigation
from fxloom_editor.ui.canvas.nodegraphqt import AbstractNodeItem
from fxloom_editor.ui.canvas.region_gestures import RegionGestures
from fxloom_editor.ui.canvas.regions import Region
from fxloom_editor.ui.canvas.search import Search
from fxloom_editor.ui.canvas.wire_drag import WireDrag
from fxloom_editor.ui.canvas.wire_item import stroke
from fxloom_editor.ui.open_graph import OpenGraph

ENTRY_MIME = "application/x-fxloom-node"
_Button, _Modifier = Qt.MouseButton, Qt.KeyboardModifier
_HAIRLINE_ZOOM = 0.55


class _ShortcutBlocker(QObject):
    """An event filter that disables keyboard shortcuts during a drag."""

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        asked = event.type() == QEvent.Type.ShortcutOverride
        if asked and isinstance(watched, CanvasView) and watched.in_gesture() and QApplication.mouseButtons():
            event.accept()
            return True
        return False


class CanvasView(CanvasNavigation):
    menu_wanted = Signal(QPoint)
    inspect_wanted = Signal()

    def __init__(self, graph: OpenGraph) -> None:
        super().__init__()
        self.graph, self.graph_scene = graph, GraphScene(graph, self.scene())
        self._drag: WireDrag | None = None
        self.regions, self.minimap = RegionGestures(self, self.graph_scene), Minimap(self, self.graph_scene)
        self._pressed_region: Region | None = None
        """The tag or switch on which the mouse button is held."""
        self._pressed_at = QPoint()
        self.viewport().setMouseTracking(True)
        self._frame_contents: dict[QGraphicsItem, tuple[QGraphicsItem, QPointF]] = {}
        self._insertion_slot: Slot | None = None
        self._cutting = self._clicked_region = self._zoomed_out = self._suppress_menu = self._needs_sync = (
            False
        )
        graph.changed.connect(self._sync)
        graph.analysed.connect(self._show_analysis)
        graph.selected.connect(self.graph_scene.highlight)
        graph.selected.connect(self.minimap.redraw)
        graph.ticked.connect(self.graph_scene.show_time)
        graph.previewed.connect(self.graph_scene.highlight)
        graph.entered.connect(self.frame_all)
        self.data_dropped.connect(self._dropped)
        self.moved.connect(self._update_wire_width)
        self.installEventFilter(_ShortcutBlocker(self))

    def _sync(self) -> None:
        self._cancel_gesture()
        self._needs_sync = False
        self.graph_scene.sync()
        self.minimap.redraw()
        if len(self.graph_scene.nodes) < 3:
            self.viewport().update()  # Shows or hides the hint of an empty canvas.

    def _show_analysis(self) -> None:
        """Shows new types and problems. During a drag it waits, because a sync would undo the move."""
        self._needs_sync = self.LMB_state
        if not self._needs_sync:
            self.graph_scene.sync()
            self.minimap.redraw()

    def _update_wire_width(self) -> None:
        if self._zoomed_out != (self.zoom < _HAIRLINE_ZOOM):
            self._zoomed_out = not self._zoomed_out
            self.graph_scene.color_wires(hairlines=self._zoomed_out)

    def frame_all(self) -> None:
        area = self.graph_scene.bounds()
        if (
            self.graph_scene.nodes and self._is_blank()
        ):  # The output goes on the right, after what is to come.
            area.setLeft(min(area.right() - self.viewport().width() + 60, area.left()))
        self.fit(area)

    def _is_blank(self) -> bool:
        return (
            len(self.graph_scene.nodes) < 2
            and not self.graph_scene.frames
            and new_graph.is_blank(self.graph.document)
        )

    def frame_selection(self) -> None:
        self.fit(self.graph_scene.bounds(selected_only=any(self.graph.selection)))

    def pointer(self) -> QPoint:
        """Returns the mouse position in the view, or the view's centre if the mouse is outside it."""
        at, available = self.viewport().mapFromGlobal(QCursor.pos()), self.viewport().rect()
        return at if available.contains(at) else available.center()

    def scene_position(self, at: QPoint | None = None) -> Point:
        """Converts a view position, by default the pointer's, to canvas coordinates."""
        point = self.mapToScene(self.pointer() if at is None else at)
        return point.x(), point.y()

    def search(self, at: QPoint | None = None, loose: commands.LooseEnd = commands.NO_WIRE) -> None:
        at = self.pointer() if at is None else at
        x, y = self.scene_position(at)
        corner = x - (node_appearance.WIDTH if loose.slot else 0), y - node_appearance.HEADER / 2
        graph = self.graph
        entries = [
            *catalog.link_entries(graph.document, graph.library, graph.types),
            *catalog.entries(folders.groups()),
        ]

        def add(entry: catalog.CatalogEntry) -> None:
            if not entry.link:
                commands.add(graph, entry, corner, loose)
            elif loose.slot:
                commands.connect(graph, entry.link, loose.slot, as_link=True)
            else:
                link_commands.add_reader(graph, entry.link, corner)

        popup = Search(self, commands.connectable_entries(graph, entries, loose))
        popup.chosen.connect(add)
        popup.open_at(self.viewport().mapToGlobal(at))

    def _dropped(self, data: QMimeData, at: QPoint) -> None:
        corner = at.x() - node_appearance.WIDTH / 2, at.y() - node_appearance.HEADER / 2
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
        before = set(self.graph_scene.nodes)
        commands.add_files(self.graph, files, at)
        # The drop added a whole scene, as for a model.
        if len(self.graph_scene.nodes.keys() - before) > 2 * len(files):
            self.frame_all()

    # The mouse

    def _read_modifiers(self, event: QMouseEvent) -> None:
        """Reads the modifiers from a mouse event. NodeViewer misses those pressed in another widget."""
        modifiers = event.modifiers()
        self.ALT_state = bool(modifiers & _Modifier.AltModifier)
        self.CTRL_state = bool(modifiers & _Modifier.ControlModifier)
        self.SHIFT_state = bool(modifiers & _Modifier.ShiftModifier)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._read_modifiers(event)
        self._pressed_at = self._previous_pos = event.position().toPoint()
        point, left = self.mapToScene(self._pressed_at), event.button() == _Button.LeftButton
        over = self.graph_scene.node_at(point)
        self._cutting = event.button() == _Button.RightButton and self.CTRL_state
        cancelling = bool(self._drag) or (self.in_gesture() and event.button() == _Button.RightButton)
        self._suppress_menu = self._cutting or cancelling
        self.regions.controls.finish_typing()
        self._clicked_region = False
        region = None if self.CTRL_state or self.ALT_state else self.regions.region_at(point)
        if cancelling:
            self._call_off()
        elif self._cutting:
            self._SLICER_PIPE.draw_path(point, point)
            self._SLICER_PIPE.show()
        elif event.button() == _Button.RightButton:
            if (
                over
                and not (region and (region.row.control or region.row.tag))
                and over not in self.graph.selection.nodes
            ):
                self.graph.select([over])
        elif not left:
            self.MMB_state = event.button() == _Button.MiddleButton
        elif over and self.CTRL_state and self.SHIFT_state:
            commands.preview(self.graph, over)
        elif not self.ALT_state and (socket := self.graph_scene.socket_near(point, self._hit_radius(7))):
            self._drag = WireDrag(self.graph_scene, self.scene(), socket)
            self._drag.move(point, self._hit_radius(7))
        elif region and region.row.control:
            self.regions.controls.press(region, event.position())
        elif region:
            self._pressed_region, self._clicked_region = region, True
        else:
            super().mousePressEvent(event)
            self._frame_contents = {
                item: (frame, item.pos() - frame.pos())
                for frame in self.graph_scene.frames
                if frame.isSelected() and frame.frame.title
                for item in (*self.graph_scene.nodes.values(), *self.graph_scene.frames)
                if not item.isSelected()
                and frame.sceneBoundingRect().contains(item.sceneBoundingRect().adjusted(8, 8, -8, -8))
            }

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._read_modifiers(event)
        point = self.mapToScene(event.position().toPoint())
        region = self._pressed_region
        if region and region.kind == "tag" and self._has_moved(event):
            self._pressed_region = None
            self._drag = WireDrag(self.graph_scene, self.scene(), region.row.end, as_link=True)
        if self.regions.controls.pressed:
            self.regions.controls.move(event.position(), fine=self.SHIFT_state)
        elif self._drag:
            self._drag.move(point, self._hit_radius(14))
            self._previous_pos = event.position().toPoint()
            self.viewport().update()
        elif self._SLICER_PIPE.isVisible():
            self._SLICER_PIPE.draw_path(self.mapToScene(self._pressed_at), point)
        else:
            super().mouseMoveEvent(event)
            if not event.buttons():
                self.regions.hover(self.regions.region_at(point))
            if self.LMB_state and self.scene().mouseGrabberItem():
                for item, (frame, offset) in self._frame_contents.items():
                    item.setPos(frame.pos() + offset)
                self.graph_scene.route()
                self._highlight_wire(self._wire_under_selection())

    def _has_moved(self, event: QMouseEvent) -> bool:
        return (event.position().toPoint() - self._pressed_at).manhattanLength() > 3

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        at, drag, insertion_slot = event.position().toPoint(), self._drag, self._insertion_slot
        region, self._pressed_region = self._pressed_region, None
        if drag:
            self._cancel_drag()
            if self._has_moved(event):
                self._drop_wire(drag, at)
        elif event.button() == _Button.MiddleButton:
            self.MMB_state = False
        elif self.regions.controls.pressed:
            self.regions.controls.release()
        elif region:
            if not self._has_moved(event):
                self.regions.click(region)
        elif self._cutting or (event.button() == _Button.LeftButton and self.LMB_state):
            super().mouseReleaseEvent(event)
            self._highlight_wire(None)
            moved, graph = self.graph_scene.with_item_positions(), self.graph
            self.graph_scene.report_selection()
            inserted = insertion_slot and wiring.inserted(
                moved, graph.selection.nodes[0], insertion_slot, graph.library, graph.types
            )
            graph.edit("Insert" if inserted else "Move", inserted or moved)
            if self._needs_sync:
                self._sync()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        point = self.mapToScene(event.position().toPoint())
        if self._clicked_region and event.button() == _Button.LeftButton:
            return  # The first click has acted, and may have put something else under the pointer.
        if event.button() != _Button.LeftButton or event.modifiers() or self.regions.region_at(point):
            self.mousePressEvent(event)
            return
        id = self.graph_scene.node_at(point)
        if id and self.graph.document.nodes[id].type in GROUP_TYPES:
            self.graph.enter((*self.graph.group_path, id))
        elif self._items_near(point):
            self.inspect_wanted.emit()
        elif slots := self._wires_near(point):
            commands.reroute(
                self.graph,
                slots[0],
                (point.x() - node_appearance.DOT / 2, point.y() - node_appearance.DOT / 2),
            )
        else:
            self.search(event.position().toPoint())

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self._suppress_menu:
            return
        point, menu = self.mapToScene(event.pos()), None
        if region := self.regions.region_at(point):
            menu = self.regions.menu_for(region)
        elif not self.graph_scene.node_at(point) and (slots := self._wires_near(point)):
            menu = self.regions.menu_for_wire(slots[0])
        if menu:
            menu.popup(event.globalPos())
        else:
            self.menu_wanted.emit(event.globalPos())

    def _wires_near(self, point: QPointF) -> list[Slot]:
        area = QPainterPath()
        area.addEllipse(point, self._hit_radius(6), self._hit_radius(6))
        return self.graph_scene.wires_in(area)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            region = self.regions.region_at(self.mapToScene(event.pos()))
            if region and (text := self.regions.tip(region)):
                QToolTip.showText(event.globalPos(), widgets.tip(text), self)
                return True
        return super().viewportEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        self.regions.hover(None)

    def enterEvent(self, event: QEnterEvent) -> None:
        widgets.follow_mouse_with_focus(self)

    def in_gesture(self) -> bool:
        is_held = self._drag or self._pressed_region or self.regions.controls.pressed
        return bool(is_held) or self.LMB_state or self._SLICER_PIPE.isVisible()

    def _call_off(self) -> None:
        self.regions.controls.cancel()
        self._sync()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.in_gesture():
            self._call_off()
        else:
            event.ignore()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        event.ignore()

    def _hit_radius(self, pixels: float) -> float:
        """Converts a hit distance in screen pixels to canvas units."""
        return min(pixels / min(self.zoom, 1), 2 * pixels)

    def _cancel_gesture(self) -> None:
        """Ends the current gesture without changing the document."""
        self._cancel_drag()
        self._pressed_region = None
        self._SLICER_PIPE.hide()
        if self.LMB_state:
            at, kind = QPointF(self._previous_pos), QEvent.Type.MouseButtonRelease
            super().mouseReleaseEvent(
                QMouseEvent(kind, at, at, _Button.LeftButton, _Button.NoButton, _Modifier.NoModifier)
            )
            self._highlight_wire(None)

    def _cancel_drag(self) -> None:
        if self._drag:
            self._drag.end()
            self._drag = None
            self.viewport().update()

    def _drop_wire(self, drag: WireDrag, at: QPoint) -> None:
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
        """Returns the wire into which the dragged node would be inserted, if it is single and unwired."""
        graph_scene, graph = self.graph_scene, self.graph
        ids = [id for id, item in graph_scene.nodes.items() if item.isSelected()]
        if len(ids) != 1 or any(
            row.wired for _, row in graph_scene.nodes[ids[0]].appearance.sockets.values()
        ):
            return None
        item, area = graph_scene.nodes[ids[0]], QPainterPath()
        area.addRect(item.body().translated(item.pos()))
        crossing = graph_scene.wires_in(area)
        return next(
            (s for s in crossing if wiring.inserted(graph.document, ids[0], s, graph.library, graph.types)),
            None,
        )

    def _highlight_wire(self, slot: Slot | None) -> None:
        if slot != self._insertion_slot:
            self._insertion_slot = slot
            self.graph_scene.color_wires(slot)

    # NodeViewer's hooks

    def _items_near(self, point: QPointF, *_: Any) -> list[AbstractNodeItem]:
        return [item for item in self.scene().items(point) if isinstance(item, AbstractNodeItem)][:1]

    def _on_pipes_sliced(self, path: QPainterPath) -> None:
        commands.disconnect(self.graph, self.graph_scene.wires_in(stroke(path)))

    def drawForeground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        painter.resetTransform()
        painter.setFont(self.font())
        available = self.viewport().rect()
        if self._drag and (reason := self._drag.error_text):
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
        elif self._is_blank():
            painter.setPen(QColor(theme.FAINT))
            hint = "Press Tab to add a node, or drop a picture here."
            painter.drawText(available.adjusted(0, 40, 0, 0), Qt.AlignmentFlag.AlignHCenter, hint)
