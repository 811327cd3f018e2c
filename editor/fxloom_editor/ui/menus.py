"""Defines every command, with its menu and its keyboard shortcuts."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QTreeWidgetItem, QWidget

from fxloom_editor.model.aligning import X, Y
from fxloom_editor.ui import commands, files, groups, widgets
from fxloom_editor.ui.canvas import link_commands, node_switches
from fxloom_editor.ui.workspace import Workspace

GESTURES = {
    "Pan": "Middle drag, Alt+drag, or two fingers",
    "Zoom": "Wheel, a pinch, or Ctrl and two fingers",
    "Select several": "Drag a box; Shift adds, Ctrl removes",
    "Connect": "Drag from a socket to a socket, a row or a node's title",
    "Add and connect": "Drag from a socket to empty space",
    "Disconnect": "Drag a wire off its input",
    "Cut wires": "Ctrl+right drag, or Alt+Shift+drag",
    "Insert into a wire": "Drop an unconnected node on it",
    "Cancel a drag": "Escape, or a right click",
    "Reroute": "Double-click a wire",
    "Make a named link": "Right-click a wire. Drag from the link's tag to use it again",
    "Follow a link": "Click its tag; right-click to rename it or turn it into a wire",
    "Preview a node": "Ctrl+Shift+click; again for its next output",
    "Enter a group": "Double-click it",
    "Scrub a number": "Drag it, more finely with Shift; click to type, and Tab for the next",
    "Reset, key or promote a value": "Right-click it on its node",
    "Set a keyframe": "The diamond beside an input; after that, any change sets one",
    "Ease or smooth keys": "Right-click them in the timeline",
    "Select, move or scale keys": "Drag a box around them; then drag one, or a bar at either end",
    "Shape a curve": "Select a key in the curve view, and drag its handles; Alt moves one alone",
    "Paint": "Select a paint node. B brush, E eraser, G bucket, W wand, L lasso, [ and ] size, 1 to 7 region",
    "Edit a polygon": "In the viewport, drag a corner or the middle of a side; right-click removes a corner",
    "Draw a curve": "Select it. Click or drag to add a point; double-click smooths it, right-click deletes",
    "Orbit a 3D scene": "In the viewport, drag; if the graph reads the pointer, middle drag or Alt+drag",
    "Pan or zoom a 3D scene": "Shift+drag or right drag, and the wheel; with Ctrl, they move the picture",
    "Move, turn or scale in 3D": "Select an object or a transform, and drag its handles; Ctrl snaps",
}


class Command(NamedTuple):
    text: str
    run: Callable[[], object]
    keys: str = ""
    """The shortcuts, separated by spaces."""
    within: QWidget | None = None
    """The widget that must have the focus for its keys to work."""
    enabled: Callable[[], object] | None = None
    """By default, a command is enabled whenever a graph is shown."""


def _always() -> bool:
    return True


def _table(window: Workspace, show_help: Callable[[], None]) -> dict[str, list[Command | None]]:
    graph, file_actions, panel, viewport = window.graph, window.files, window.canvas, window.viewport
    canvas, picture, timeline = panel.view, viewport.picture, window.timeline
    orbit_controls = picture.orbit_controls

    def has_selection() -> bool:
        return any(graph.selection)

    def nodes() -> bool:
        return bool(graph.selection.nodes)

    def several_nodes() -> bool:
        return len(graph.selection.nodes) > 1

    def align(text: str, axis: int, side: float | None, keys: str = "") -> Command:
        return Command(text, partial(panel.align, axis, side), keys, canvas, several_nodes)

    selected_group = partial(groups.selected_group, graph)
    return {
        "&File": [
            Command("New", file_actions.new, "Ctrl+N", enabled=_always),
            Command("Open…", file_actions.open, "Ctrl+O", enabled=_always),
            Command("Start page", window.toggle_start_page, "Ctrl+Shift+H", enabled=_always),
            None,
            Command("Save", file_actions.save, "Ctrl+S"),
            Command("Save as…", file_actions.save_as, "Ctrl+Shift+S"),
            Command("Render…", window.open_render_dialog, "Ctrl+R F12"),
            Command("Export…", window.open_export_dialog, "Ctrl+E"),
            None,
            Command("Next tab", partial(window.tabs.cycle, 1), "Ctrl+Tab Ctrl+PgDown"),
            Command("Previous tab", partial(window.tabs.cycle, -1), "Ctrl+Shift+Tab Ctrl+PgUp"),
            Command("Close tab", file_actions.close_tab, "Ctrl+W"),
            Command("Quit", window.close, "Ctrl+Q", enabled=_always),
        ],
        "&Edit": [
            Command("Undo", graph.histories.undo, "Ctrl+Z", enabled=graph.histories.canUndo),
            Command("Redo", graph.histories.redo, "Ctrl+Shift+Z Ctrl+Y", enabled=graph.histories.canRedo),
            None,
            Command("Cut", partial(commands.cut, graph), "Ctrl+X", enabled=has_selection),
            Command("Copy", partial(commands.copy, graph), "Ctrl+C", enabled=has_selection),
            Command("Paste", panel.paste, "Ctrl+V"),
            Command("Duplicate", partial(commands.duplicate, graph), "Ctrl+D Shift+D", canvas, has_selection),
            Command("Delete", partial(commands.delete, graph), "Del Backspace X", canvas, has_selection),
            Command(
                "Delete and reconnect",
                partial(commands.delete, graph, True),
                "Ctrl+Del Shift+X",
                canvas,
                nodes,
            ),
            None,
            Command("Find a node…", panel.find_node, "Ctrl+F"),
            Command("Select all", panel.select_all, "Ctrl+A", canvas),
            Command("Select none", graph.select, "Ctrl+Shift+A", canvas, has_selection),
        ],
        "&Node": [
            Command("Add node…", canvas.search, "Tab Shift+A Space", canvas),
            Command("Preview", panel.preview, "V", canvas),
            Command("Mute", partial(commands.mute, graph), "M", canvas, nodes),
            Command("Rename", window.rename, "F2", enabled=lambda: len(graph.selection.nodes) == 1),
            Command("Show or hide thumbnails", panel.toggle_thumbnails, "H", canvas, nodes),
            Command(
                "Collapse or expand",
                lambda: node_switches.toggle(graph, graph.selection.nodes, "collapsed"),
                "Shift+H",
                canvas,
                nodes,
            ),
            Command(
                "Wires to links and back", partial(link_commands.toggle, graph), "Shift+L", canvas, nodes
            ),
            Command("Dye", window.dye_offer.dye, enabled=window.dye_offer.picture),
            None,
            Command("Group", partial(groups.make, graph), "Ctrl+G", enabled=nodes),
            Command("Ungroup", partial(groups.dissolve, graph), "Ctrl+Shift+G", enabled=selected_group),
            Command("Repeat", partial(groups.repeat, graph), "Ctrl+Shift+R", enabled=nodes),
            Command(
                "Stop repeating",
                partial(groups.stop_repeating, graph),
                enabled=partial(groups.selected_repeat, graph),
            ),
            Command("Enter group", partial(groups.enter, graph), "Return", canvas, selected_group),
            Command("Leave group", partial(groups.leave, graph), "Alt+Up", enabled=lambda: graph.group_path),
            Command("Save group for reuse…", file_actions.save_group, enabled=selected_group),
            None,
            Command("Add frame", panel.add_frame, "Ctrl+J"),
            Command("Add note", panel.add_note, "N", canvas),
        ],
        "&Arrange": [
            Command("Lay out automatically", panel.arrange, "L", canvas),
            None,
            align("Align left", X, 0, "Ctrl+Shift+Left"),
            align("Align centres", X, 0.5),
            align("Align right", X, 1, "Ctrl+Shift+Right"),
            None,
            align("Align top", Y, 0, "Ctrl+Shift+Up"),
            align("Align middles", Y, 0.5),
            align("Align bottom", Y, 1, "Ctrl+Shift+Down"),
            None,
            align("Distribute across", X, None, "Ctrl+Alt+H"),
            align("Distribute down", Y, None, "Ctrl+Alt+V"),
        ],
        "&View": [
            Command("Frame all", canvas.frame_all, "Home A", canvas),
            Command("Frame selection", canvas.frame_selection, "F", canvas),
            Command("Show or hide the minimap", canvas.minimap.toggle, "Shift+M", canvas),
            None,
            Command("Fit picture", picture.reset_view, "F", picture),
            Command(
                "Reset the 3D view",
                orbit_controls.reset,
                "Ctrl+0",
                enabled=lambda: orbit_controls.camera_state,
            ),
            Command(
                "Keep the view in the camera",
                orbit_controls.keep,
                "Ctrl+Alt+0",
                enabled=lambda: orbit_controls.can_keep,
            ),
            Command("Actual size", partial(picture.zoom_to, 1), "1"),
            Command("Next channel", viewport.next_channel, "C"),
            Command("Tiled", viewport.tiles.click, "T"),
            Command("Before and after", viewport.wipe.click, "W"),
            Command("Raise the exposure", partial(viewport.change_exposure, 0.5), "= +", picture),
            Command("Lower the exposure", partial(viewport.change_exposure, -0.5), "-", picture),
            Command("Reset the exposure", partial(viewport.set_exposure, 0), "0", picture),
            Command("Maximise the viewport", viewport.maximize.click, "Ctrl+Space Shift+F"),
            Command("Passes and GLSL…", window.open_passes_dialog, "Ctrl+I"),
            None,
            Command("Reset the panels", window.docks.reset),
        ],
        "&Time": [
            Command("Play or pause", timeline.toggle_play, "K Shift+Space"),
            Command("One frame back", timeline.back.click, "Left"),
            Command("One frame on", timeline.forward.click, "Right"),
            Command("To the start", timeline.rewind.click, "Shift+Left"),
            Command("Loop", timeline.loop.click),
            Command("Curves", timeline.curves.click),
            None,
            Command("Record a take", timeline.toggle_recording, "R"),
            Command("Save the take…", timeline.save_take, enabled=lambda: timeline.playhead.take),
            Command("Open a take…", timeline.open_take),
        ],
        "&Help": [Command("Keys and gestures", show_help, "F1", enabled=_always)],
    }


class Menus:
    def __init__(self, window: Workspace) -> None:
        self._window = window
        self.actions: dict[str, QAction] = {}
        self._commands: dict[str, Command] = {}
        menus = self._menus = dict[str, QMenu]()
        for title, entries in _table(window, self.show_help).items():
            menus[title] = window.menuBar().addMenu(title)
            menus[title].aboutToShow.connect(self.refresh)
            for command in entries:
                if command:
                    menus[title].addAction(self._action(command))
                else:
                    menus[title].addSeparator()
        self._recent = QMenu("Open recent", window)
        self._recent.aboutToShow.connect(self._list_recent)
        menus["&File"].insertMenu(self.actions["Start page"], self._recent)
        panels = menus["&View"].addMenu("Panels")
        panels.addActions([dock.toggleViewAction() for dock in window.docks.docks.values()])
        graph = window.graph
        for signal in (
            graph.selected,
            graph.entered,
            window.live.format_changed,
            window.live.playhead.take_changed,
            graph.histories.indexChanged,
            window.pages.currentChanged,
        ):
            signal.connect(self.refresh)
        self.refresh()

    def _action(self, command: Command) -> QAction:
        action = QAction(command.text, self._window)
        action.setShortcuts([QKeySequence(keys) for keys in command.keys.split()])
        action.setShortcutVisibleInContextMenu(True)
        action.triggered.connect(lambda: command.run())
        if command.within:
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            command.within.addAction(action)
        self.actions[command.text], self._commands[command.text] = action, command
        return action

    def refresh(self, *_: object) -> None:
        history, editing = self._window.graph.history, self._window.editing
        for text, action in self.actions.items():
            enabled = self._commands[text].enabled
            action.setEnabled(enabled is _always or (editing and (not enabled or bool(enabled()))))
        for name, step in (("Undo", history.undoText()), ("Redo", history.redoText())):
            self.actions[name].setText(widgets.caption(f"{name} {step[:1].lower()}{step[1:]}".strip()))

    def _list_recent(self) -> None:
        self._recent.clear()
        for path in files.recent():
            self._recent.addAction(widgets.caption(str(path)), partial(self._window.files.open, path))
        if self._recent.isEmpty():
            self._recent.addAction("None yet").setEnabled(False)

    def context_menu(self) -> QMenu:
        on_nodes = (
            "Dye",
            "Preview",
            "Mute",
            "Rename",
            "Duplicate",
            "Copy",
            "Delete",
            "Delete and reconnect",
            "Group",
        )
        on_looks = "Collapse or expand", "Wires to links and back"
        on_groups = "Enter group", "Ungroup", "Save group for reuse…", "Leave group"
        anywhere = "Add node…", "Paste", "Add frame", "Add note", "Lay out automatically", "Frame all"
        menu = QMenu(self._window)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for names in (on_nodes if any(self._window.graph.selection) else (), on_looks, on_groups, anywhere):
            menu.addActions([self.actions[name] for name in names if self.actions[name].isEnabled()])
            menu.addSeparator()
        if len(self._window.graph.selection.nodes) > 1:
            menu.addMenu(self._menus["&Arrange"])
        return menu

    def show_help(self) -> None:
        dialog, table = widgets.Dialog(self._window, "Keys and gestures"), widgets.table("To", "Use")
        for row in (*GESTURES.items(), *self.keys().items()):
            QTreeWidgetItem(table, list(row))
        table.setColumnWidth(0, 190)
        dialog.setLayout(
            widgets.column(
                table, widgets.row(None, widgets.button("Close", dialog.accept, True)), margin=12, spacing=8
            )
        )
        dialog.resize(800, 600)
        dialog.show()

    def keys(self) -> dict[str, str]:
        return {c.text.rstrip("…"): ", ".join(c.keys.split()) for c in self._commands.values() if c.keys}
