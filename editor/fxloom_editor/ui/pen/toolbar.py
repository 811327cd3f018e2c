"""The pen's toolbar."""

from PySide6.QtWidgets import QFrame

from fxloom_editor.model.pen.path import BezierPath
from fxloom_editor.ui import widgets


class PenToolbar(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "bar")
        help = "Pen (P): click to add a corner, or drag to add a smooth point. Switch it off to only edit."
        self.adds = widgets.tool("fountain-pen-tip", help, checkable=True)
        self.adds.setChecked(True)
        self.smooth = widgets.tool("vector-curve", "Smooth or corner (double-click a point)", checkable=True)
        self.remove = widgets.tool("vector-point-minus", "Delete the point (Del, or right-click it)")
        self.closed = widgets.tool(
            "vector-polygon", "Close the curve (click its first point)", checkable=True
        )
        self.clear = widgets.tool("delete-outline", "Delete all the points, and start again")
        buttons = self.adds, self.smooth, self.remove, self.closed, None, self.clear
        self.setLayout(widgets.row(*buttons, margin=3, spacing=2))

    def show_path(self, path: BezierPath, selected: int | None) -> None:
        self.smooth.setEnabled(selected is not None)
        self.smooth.setChecked(selected is not None and path.anchors[selected].is_smooth)
        self.remove.setEnabled(selected is not None)
        self.closed.setChecked(path.closed)
        self.clear.setEnabled(bool(path.anchors))
