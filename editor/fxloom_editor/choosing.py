"""Asking the user for a file."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from fxloom._files.decode import READABLE_SUFFIXES

GRAPHS = "fxloom graphs (*.json)"
PICTURES = f"Pictures ({' '.join(f'*{suffix}' for suffix in READABLE_SUFFIXES)})"
ANY = "All files (*)"


def _ask(dialog: QFileDialog, start: Path) -> Path | None:
    dialog.setDirectory(str(next((each for each in (start, *start.parents) if each.is_dir()), Path.home())))
    chosen = dialog.exec() and dialog.selectedFiles()
    dialog.deleteLater()
    return Path(chosen[0]) if chosen else None


def file_to_open(parent: QWidget, title: str, start: Path, kind: str = ANY) -> Path | None:
    dialog = QFileDialog(parent, title, fileMode=QFileDialog.FileMode.ExistingFile)
    dialog.setNameFilters(list(dict.fromkeys([kind, ANY])))
    return _ask(dialog, start)


def file_to_save(parent: QWidget, title: str, start: Path, kind: str, confirm: bool = True) -> Path | None:
    dialog = QFileDialog(parent, title, acceptMode=QFileDialog.AcceptMode.AcceptSave)
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite, not confirm)
    dialog.setNameFilter(kind)
    dialog.setDefaultSuffix(start.suffix)
    dialog.selectFile(start.name)
    return _ask(dialog, start)
