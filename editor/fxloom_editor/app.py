"""Starting the editor."""

import signal
import sys
import traceback
from types import TracebackType

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from fxloom_editor import theme
from fxloom_editor.window import Window


def run(graph: str | None) -> int:
    application = QApplication(["fxloom"])
    theme.apply(application)
    window = Window()

    def report(kind: type[BaseException], error: BaseException, where: TracebackType | None) -> None:
        """A fault in the editor itself costs one action, and never the work."""
        traceback.print_exception(kind, error, where)
        window.files.autosave.write()
        window.graph.said.emit(f"Internal error: {kind.__name__}: {error}. Your work is autosaved.")

    def stop(number: int, _: object) -> None:
        window.shut_down(keep_autosave=True)
        application.exit(128 + number)

    sys.excepthook = report
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop)
    window.show()
    if graph:
        QTimer.singleShot(0, lambda: window.files.open_named(graph))
    return application.exec()
