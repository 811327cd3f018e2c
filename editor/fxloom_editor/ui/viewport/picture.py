"""The widget that shows the picture, and its gestures: panning, zooming, wiping, picking and handles."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QInputEvent,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QResizeEvent,
    QTransform,
    QWheelEvent,
)

from fxloom._document.edits.layout import Point
from fxloom_editor.model.handles import Handle, handles
from fxloom_editor.preview.jobs import PreviewFrame
from fxloom_editor.preview.view_geometry import ViewGeometry
from fxloom_editor.ui import widgets
from fxloom_editor.ui.gestures import GestureReader, Pan, Zoom
from fxloom_editor.ui.open_graph import OpenGraph
from fxloom_editor.ui.preview.live import LivePreview
from fxloom_editor.ui.viewport import painting
from fxloom_editor.ui.viewport.composition import Composition, PictureLayer
from fxloom_editor.ui.viewport.display import CompositionDisplay
from fxloom_editor.ui.viewport.gizmo import ViewportGizmo
from fxloom_editor.ui.viewport.orbit_controls import OrbitControls
from fxloom_editor.ui.viewport.tools import ViewportTool

_MIN_ZOOM, _MAX_ZOOM, HIT_RADIUS = 1 / 64, 64, 9


class PictureView(CompositionDisplay):
    """Shows the frame. `zoom` is in physical screen pixels per picture pixel, so 1 is exact on any screen."""

    hovered = Signal(object)
    """Carries the pixel under the mouse, or None."""
    zoomed = Signal()
    picking_changed = Signal()
    tool_changed = Signal()

    def __init__(self, graph: OpenGraph, live: LivePreview) -> None:
        super().__init__()
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.graph, self.live = graph, live
        self.orbit_controls = OrbitControls(live)
        self._highlighted: tuple[str, int] | None = None
        self.channels, self.tiled = "RGBA", False
        self.wipe: float | None = None
        """The fraction of the width that shows the picture before the effect."""
        self.message = ""
        self.picking: Callable[[str], None] | None = None
        self.picks_before = False
        self.tool: ViewportTool | None = None
        self._zoom: float | None = None
        self._pan = QPointF()
        self._gestures = GestureReader(notches_to_double=4)
        self._dragging: Callable[[QPointF], None] | None = None
        self.setMinimumSize(200, 130)
        for signal in (live.drawn, live.reframed, graph.selected, graph.changed):
            signal.connect(self.update)
        graph.loaded.connect(self.fit)
        live.geometry = self.view_geometry
        self.zoomed.connect(live.schedule_redraw)

    # Geometry

    def view_geometry(self) -> ViewGeometry:
        ratio = self.devicePixelRatioF()
        size, pan = self.size() * ratio, self._pan * ratio
        return ViewGeometry((size.width(), size.height()), ratio, self._zoom, (pan.x(), pan.y()), self.tiled)

    @property
    def zoom(self) -> float:
        return self.view_geometry().zoom_for(self.live.frame.size) if self.live.frame else self._zoom or 1

    def area(self) -> QRectF:
        """Returns the picture's rectangle in the widget, aligned to physical pixels."""
        area = self.view_geometry().area(self.live.frame.size if self.live.frame else (1, 1))
        return QRectF(*(each / self.devicePixelRatioF() for each in area))

    def fit(self) -> None:
        self._zoom, self._pan = None, QPointF()
        self.zoomed.emit()
        self.update()

    def saved_view(self) -> Callable[[], None]:
        """Returns a function that brings back the present zoom and pan."""
        zoom, pan = self._zoom, self._pan

        def restore() -> None:
            self._zoom, self._pan = zoom, pan
            self.zoomed.emit()

        return restore

    def reset_view(self) -> None:
        self.orbit_controls.reset()
        self.fit()

    def zoom_to(self, zoom: float, about: QPointF | None = None) -> None:
        zoom, fixed = (
            min(max(zoom, _MIN_ZOOM), _MAX_ZOOM),
            QPointF() if about is None else about - QRectF(self.rect()).center(),
        )
        self._pan, self._zoom = fixed + (self._pan - fixed) * (zoom / self.zoom), zoom
        self.zoomed.emit()
        self.update()

    def _pan_to(self, pan: QPointF) -> None:
        self._zoom, self._pan = self.zoom, pan
        self.zoomed.emit()
        self.update()

    def _plane(self) -> QTransform:
        """Returns the transform from the graph's 2D positions to widget coordinates."""
        assert self.live.frame
        area, height = self.area(), self.live.frame.canvas[1] * self.zoom / self.devicePixelRatioF()
        return QTransform(height, 0, 0, -height, area.center().x(), area.center().y())

    def canvas_transform(self) -> QTransform:
        """Returns the transform from canvas pixels, which leave out the padding, to widget coordinates."""
        assert self.live.frame
        center, scale = self.area().center(), self.zoom / self.devicePixelRatioF()
        corner = center - QPointF(*self.live.frame.canvas) * (scale / 2)
        return QTransform(scale, 0, 0, scale, corner.x(), corner.y())

    def point_of(self, position: Point) -> QPointF:
        return self._plane().map(QPointF(*position))

    def position_at(self, point: QPointF) -> Point:
        position = self._plane().inverted()[0].map(point)
        return position.x(), position.y()

    def uv_at(self, point: QPointF) -> tuple[float, float]:
        assert self.live.frame
        (width, height), (x, y) = self.live.frame.canvas, self.position_at(point)
        return 0.5 + x * height / width, 0.5 - y

    def pixel_at(self, point: QPointF) -> tuple[int, int] | None:
        area = self.area()
        x, y = (point.x() - area.x()) / area.width(), (point.y() - area.y()) / area.height()
        if not self.live.frame or not (self.tiled or (0 <= x < 1 and 0 <= y < 1)):
            return None
        return int(x % 1 * self.live.frame.size[0]), int(y % 1 * self.live.frame.size[1])

    def color_at(self, pixel: tuple[int, int], before: bool = False) -> QColor:
        """Returns the colour that is shown at a pixel. In a shrunk picture it is an average."""
        return QColor(*self._frame(before).shown_pixel(*pixel))

    def read_color(self, pixel: tuple[int, int], before: bool, then: Callable[[QColor], None]) -> None:
        """Gets the exact colour of a pixel, at once or after asking the worker."""
        self.live.read_pixel(self._frame(before), *pixel, lambda color: then(QColor(*color)))

    def _frame(self, before: bool) -> PreviewFrame:
        assert self.live.frame
        return self.live.before if before and self.live.before else self.live.frame

    def _wipe_x(self) -> float | None:
        if self.picking and self.picks_before:
            return self.width() + HIT_RADIUS
        return None if self.wipe is None else round(self.wipe * self.width())

    # Tools

    def set_tool(self, tool: ViewportTool | None) -> None:
        previous, self.tool = self.tool, tool
        if previous is not tool:
            if previous:
                previous.deactivate()
            self.setCursor(tool.cursor() if tool else Qt.CursorShape.ArrowCursor)
            self.tool_changed.emit()
            self.update()

    @property
    def active_tool(self) -> ViewportTool | None:
        """The tool, unless the eyedropper is in use or there is no flat picture to work on."""
        frame = self.live.frame
        return self.tool if frame and not frame.is_preview_scene and not self.picking else None

    def tool_used(self, point: QPointF | None) -> None:
        if tool := self.active_tool:
            self.setCursor(tool.cursor())
        if point is not None:
            widgets.follow_mouse_with_focus(self)
            self.hovered.emit(self.pixel_at(point))
        self.update()

    # Gestures

    def pick(self, before: bool, then: Callable[[str], None] | None) -> None:
        self.picking, self.picks_before = then, before
        self.setCursor(Qt.CursorShape.CrossCursor if then else Qt.CursorShape.ArrowCursor)
        self.setFocus()
        self.picking_changed.emit()
        self.update()

    def _handles(self) -> list[Handle]:
        """Returns the selected node's 2D handles.

        A preview scene has none, since 2D positions do not apply.
        """
        graph, frame = self.graph, self.live.frame
        if not frame or frame.is_preview_scene or self.active_tool or len(graph.selection.nodes) != 1:
            return []
        return handles(graph.document, graph.selection.nodes[0], graph.library, graph.time)

    def gizmo(self) -> ViewportGizmo:
        frame = self.live.frame
        scene = frame.scene if frame and not self.active_tool else None
        return ViewportGizmo(self.graph, scene, self._plane() if frame else QTransform())

    def _handle_near(self, point: QPointF) -> Handle | None:
        def distance(handle: Handle) -> float:
            return QLineF(point, self.point_of(handle.point)).length()

        nearest = min(self._handles(), key=distance, default=None)
        return nearest if nearest and distance(nearest) < HIT_RADIUS else None

    def _on_wipe(self, point: QPointF) -> bool:
        return (wipe := self._wipe_x()) is not None and abs(point.x() - wipe) < HIT_RADIUS

    def grabs(self, point: QPointF) -> bool:
        return self._on_wipe(point) or bool(self._handle_near(point) or self.gizmo().near(point))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        start, pan, gesture = event.position(), self._pan, object()
        left = event.button() == Qt.MouseButton.LeftButton

        def move_handle(point: QPointF) -> None:
            assert handle
            self.graph.set_now(handle.slot, handle.value_at(self.position_at(point)), gesture)

        def move_wipe(point: QPointF) -> None:
            self.wipe = min(max(point.x() / self.width(), 0.01), 0.99)

        def move_picture(point: QPointF) -> None:
            self._pan_to(pan + point - start)

        if (then := self.picking) and event.button() != Qt.MouseButton.MiddleButton:
            if left and (pixel := self.pixel_at(start)):
                self.read_color(pixel, self.picks_before, lambda color: then(color.name()))
            self.pick(False, None)
        elif (handle := self._handle_near(start)) and left:
            self._dragging = move_handle
        elif handle and handle.without and event.button() == Qt.MouseButton.RightButton:
            self.graph.assign(handle.slot, handle.without)
        elif left and (gizmo_handle := (gizmo := self.gizmo()).near(start)):
            self._dragging, self._highlighted = gizmo.dragging(gizmo_handle, start), gizmo_handle.id
        elif left and self._on_wipe(start):
            self._dragging = move_wipe
        elif not self._moves_camera(event):
            self._dragging = move_picture
        elif (
            event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            or event.button() == Qt.MouseButton.RightButton
        ):
            self._dragging = self.orbit_controls.panning(start, self._plane().m11())
        else:
            self._dragging = self.orbit_controls.turning(start)

    def _moves_camera(self, event: QInputEvent) -> bool:
        """Tells whether an event moves the 3D camera. With Ctrl, it pans or zooms the picture instead."""
        return (
            bool(self.orbit_controls.camera_state)
            and not event.modifiers() & Qt.KeyboardModifier.ControlModifier
        )

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        if self._dragging:
            self._dragging(point)
            self.update()
        elif not (self.picking or self.active_tool):
            shapes, gizmo_handle = Qt.CursorShape, self.gizmo().near(point)
            if (highlighted := gizmo_handle.id if gizmo_handle else None) != self._highlighted:
                self._highlighted = highlighted
                self.update()
            self.setCursor(
                shapes.SizeAllCursor
                if self._handle_near(point)
                else shapes.SplitHCursor
                if self._on_wipe(point)
                else shapes.ArrowCursor
            )
        self.hovered.emit(self.pixel_at(point))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._dragging = None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._moves_camera(event):
            self.mousePressEvent(event)  # A second drag that follows quickly must not lose the view.
        else:
            self.fit()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QWheelEvent | QNativeGestureEvent) and (gesture := self._gestures.read(event)):
            self._navigate(gesture, event)
            event.accept()
            return True
        if event.type() == QEvent.Type.DevicePixelRatioChange:
            self.zoomed.emit()
        return super().event(event)

    def _navigate(self, gesture: Pan | Zoom, event: QWheelEvent | QNativeGestureEvent) -> None:
        if isinstance(gesture, Zoom):
            if self._moves_camera(event) or (gesture.is_pinch and self.orbit_controls.camera_state):
                self.orbit_controls.zoom_by(gesture.factor)
            else:
                self.zoom_to(self.zoom * gesture.factor, event.position())
        elif self._moves_camera(event):
            self.orbit_controls.panning(QPointF(), self._plane().m11())(gesture.offset)
        else:
            self._pan_to(self._pan + gesture.offset)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.zoomed.emit()

    def leaveEvent(self, event: QEvent) -> None:
        self.hovered.emit(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.pick(False, None)
        else:
            event.ignore()

    # Painting

    def composition(self) -> Composition:
        geometry, frame, wipe = self.view_geometry(), self.live.frame, self._wipe_x()
        layers = [PictureLayer(frame, geometry.size[0])] if frame else []
        if frame and wipe is not None and self.live.before:
            layers.append(PictureLayer(self.live.before, round(wipe * geometry.pixel_ratio)))
        shown_handles, gizmo, tool = self._handles(), self.gizmo(), self.active_tool

        def paint_overlay(painter: QPainter) -> None:
            painter.setFont(self.font())
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if frame and not self.picking:
                line = None if wipe is None else QLineF(wipe, 0, wipe, self.height())
                painting.paint_overlays(painter, line, shown_handles, self.point_of)
                gizmo.paint(painter, self._highlighted)
            if tool:
                painter.save()
                tool.paint(painter, self.canvas_transform())
                painter.restore()
            if self.message:
                painting.paint_message(painter, self.rect(), self.message, frame is not None)

        has_overlay = wipe is not None or shown_handles or gizmo.handles or tool or self.message
        return Composition(geometry, layers, self.channels, paint_overlay if has_overlay else None)
