"""The docked panels: where they start, and remembering where the user put them."""

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtWidgets import QDockWidget, QMainWindow, QTabWidget, QWidget

from fxloom_editor.ui import folders

_LAYOUT_VERSION = 1
_LIBRARY_WIDTH = 150
_ACROSS, _DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical


class Docks(QMainWindow):
    def __init__(self) -> None:
        super().__init__(dockNestingEnabled=True)
        self.setTabPosition(Qt.DockWidgetArea.AllDockWidgetAreas, QTabWidget.TabPosition.North)
        self.docks: dict[str, QDockWidget] = {}
        self._blanks: dict[QDockWidget, QWidget] = {}
        self._laid_out = False
        self._settling = QTimer(self, singleShot=True)
        self._settling.timeout.connect(self._hide_repeated_titles)

    def add(self, title: str, content: QWidget, title_bar: QWidget | None = None) -> None:
        dock = self.docks[title] = QDockWidget(title, self)
        dock.setObjectName(title)
        dock.setWidget(content)
        if title_bar:
            dock.setTitleBarWidget(title_bar)
        else:
            self._blanks[dock] = QWidget(dock)
            self._blanks[dock].hide()
        dock.visibilityChanged.connect(lambda: self._settling.start())
        dock.dockLocationChanged.connect(lambda: self._settling.start())

    def _hide_repeated_titles(self) -> None:
        """A panel that has a tab is named and dragged by that."""
        for dock, blank in self._blanks.items():
            tabbed = not dock.isFloating() and any(
                each.isVisible() for each in self.tabifiedDockWidgets(dock)
            )
            if tabbed != (dock.titleBarWidget() is blank):
                dock.setTitleBarWidget(blank if tabbed else None)  # type: ignore[arg-type]

    def lay_out(self, available: QSize) -> None:
        """The first time, as it was left."""
        if not self._laid_out:
            self._laid_out = True
            self.reset(available)
            self.restoreState(folders.saved_state("panels"), _LAYOUT_VERSION)
            self._hide_repeated_titles()
        if layout := self.layout():
            layout.activate()

    def reset(self, available: QSize | None = None) -> None:
        docks, available = self.docks, available or self.size()
        library, canvas, viewport, inspector = (
            docks[n] for n in ("Library", "Canvas", "Viewport", "Inspector")
        )
        for dock in docks.values():
            self.removeDockWidget(dock)
            dock.setFloating(False)
        self.addDockWidget(Qt.DockWidgetArea.TopDockWidgetArea, library)
        for dock in docks.values():
            dock.show()
        self.splitDockWidget(library, canvas, _ACROSS)
        self.splitDockWidget(canvas, viewport, _ACROSS)
        self.splitDockWidget(viewport, inspector, _DOWN)
        self.splitDockWidget(canvas, docks["Timeline"], _DOWN)
        self.tabifyDockWidget(inspector, docks["Parameters"])
        self.tabifyDockWidget(docks["Parameters"], docks["Problems"])
        inspector.raise_()
        side, height = max(round(0.29 * available.width()), 340), available.height()
        widths = [_LIBRARY_WIDTH, available.width() - side - _LIBRARY_WIDTH - 8, side]
        self.resizeDocks([library, canvas, viewport], widths, _ACROSS)
        self.resizeDocks([viewport, inspector], [height * 4 // 9, height * 5 // 9], _DOWN)
        self.resizeDocks([canvas, docks["Timeline"]], [height, 1], _DOWN)

    def give_height(self, name: str, height: int) -> None:
        """At the canvas's expense."""
        dock, canvas = self.docks[name], self.docks["Canvas"]
        if self._laid_out and dock.x() == canvas.x():
            self.resizeDocks([canvas, dock], [canvas.height() + dock.height() - height, height], _DOWN)
            if layout := self.layout():
                layout.activate()

    def raise_panel(self, name: str) -> None:
        self.docks[name].show()
        self.docks[name].raise_()

    def remember(self) -> None:
        if self._laid_out:
            folders.settings().setValue("panels", self.saveState(_LAYOUT_VERSION))
