"""Passing the mouse and the keys in the viewport on to a graph that reads them."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QMouseEvent

from fxloom_editor.viewport.picture import Picture

_BUTTONS = {Qt.MouseButton.LeftButton: "mouse_left", Qt.MouseButton.RightButton: "mouse_right"}
"""The middle button stays for panning."""
_NAMES = {"esc": "escape", "return": "enter"}
_Type = QEvent.Type


class Controls(QObject):
    """Handles, the wipe and the eyedropper come first."""

    def __init__(self, picture: Picture) -> None:
        super().__init__(picture)
        self._picture, self._playhead, self._pressed = picture, picture.live.playhead, False
        picture.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QMouseEvent | QKeyEvent):
            if event.type() == _Type.FocusOut:
                self._playhead.let_go()
            return False
        frame = self._picture.live.frame
        if not frame or self._playhead.input == "replaying" or self._picture.picking:
            return False
        if isinstance(event, QKeyEvent):
            return self._key(event, frame.controls)
        return "mouse_left" in frame.controls and self._mouse(event)

    def _key(self, event: QKeyEvent, wanted: frozenset[str]) -> bool:
        name = QKeySequence(event.key()).toString().lower()
        name = _NAMES.get(name, name)
        is_shortcut = event.modifiers() & Qt.KeyboardModifier.ControlModifier and "control" not in wanted
        if name not in wanted or (is_shortcut and event.type() != _Type.KeyRelease):
            return False
        if event.type() != _Type.ShortcutOverride and not event.isAutoRepeat():
            self._playhead.switch(name, event.type() == _Type.KeyPress)
        event.accept()
        return True

    def _mouse(self, event: QMouseEvent) -> bool:
        picture, name = self._picture, _BUTTONS.get(event.button())
        pressing = event.type() in (_Type.MouseButtonPress, _Type.MouseButtonDblClick)
        if pressing and (
            not name or picture.grabs(event.position()) or event.modifiers() & Qt.KeyboardModifier.AltModifier
        ):
            return False
        self._playhead.point(*picture.uv_at(event.position()), pressing)
        if name and (pressing or self._pressed):
            self._pressed = bool(event.buttons())
            self._playhead.switch(name, pressing)
            return True
        return False
