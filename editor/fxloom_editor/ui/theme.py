"""The editor's colours, icons and style sheet."""

from functools import cache
from pathlib import Path

import qtawesome
from PySide6.QtGui import QBrush, QColor, QFont, QFontDatabase, QIcon, QImage, QPalette
from PySide6.QtWidgets import QApplication

CANVAS, WELL, PANEL, RAISED, HOVER, LINE = "#16171b", "#1a1c21", "#23252c", "#31343e", "#3d414d", "#0f1013"
TEXT, DIM, FAINT = "#dfe2ea", "#9aa0b0", "#646a7a"
ACCENT, ACCENT_FILL, ERROR, NOTICE = "#7cb4ff", "#35598c", "#ff6f6f", "#f2c05c"
CHECKERS, CHECKER_SIDE = ("#42464f", "#33363e"), 8

_TYPES = {
    "float": "#a3adbd",
    "int": "#5fb887",
    "bool": "#e58fc6",
    "vec2": "#5cc8d7",
    "vec3": "#8b93f8",
    "vec4": "#bd8cf0",
    "mat4": "#d9e36b",
    "color": "#edc75a",
    "image": "#edc75a",
    "gradient": "#f0915a",
    "curve": "#b5d168",
    "spline": "#8fd65a",
    "mesh2d": "#4fa8e8",
    "mesh3d": "#3ee6b0",
    "pose": "#e88a9a",
    "object3d": "#f2a65a",
    "camera": "#c5a3f0",
    "sun": "#ffd76a",
    "ambient": "#a8c8f0",
    "fog": "#b9c4cc",
    "light2d": "#ffe9a8",
    "caster2d": "#9b86b8",
    "emitter2d": "#c9705f",
    "particles2d": "#ff8f6b",
    "collider2d": "#a89a7c",
    "emitter3d": "#c95f8a",
    "particles3d": "#ff6b9d",
    "collider3d": "#7ca89a",
    **dict.fromkeys(("number", "field", "feedback", "any"), "#e4e7ee"),
}
_CATEGORIES = {
    "Graph": "#454a5c",
    "Input": "#8a3f4e",
    "Maths": "#345f84",
    "Vector": "#494c94",
    "Color": "#7f692a",
    "Blend": "#8a5530",
    "Mask": "#56606b",
    "Space": "#2b7176",
    "Noise": "#4b7039",
    "Pattern": "#35734f",
    "Shape": "#2f7563",
    "Curve": "#55782c",
    "Filter": "#64468f",
    "Stylize": "#86407a",
    "Flow": "#4a5163",
    "Time": "#7a4a63",
    "Mesh": "#2f6f8f",
    "Geometry": "#2f6f8f",
    "Model": "#2f6486",
    "Scene": "#8a5a2c",
    "Shading": "#7d5f8f",
    "Character": "#94484f",
    "Light": "#8a7430",
    "Particles": "#94482f",
    "Links": "#35598c",
    "Groups": "#2f6b4a",
    "Unknown": "#5a3236",
}

_ARROW = (Path(__file__).parent / "arrow.svg").as_posix()
_STYLE = f"""
QMainWindow::separator {{ background: {LINE}; width: 4px; height: 4px; }}
QMainWindow::separator:hover {{ background: {ACCENT_FILL}; }}
QDockWidget {{ color: {DIM}; }}
QDockWidget::title {{ background: {WELL}; padding: 5px 8px; }}
QMenuBar, QStatusBar {{ background: {WELL}; }}
QMenuBar::item {{ padding: 5px 10px; background: transparent; }}
QMenuBar::item:selected {{ background: {RAISED}; }}
QStatusBar {{ color: {DIM}; }}
QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
QStatusBar::item {{ border: none; }}
QMenu {{ background: {PANEL}; border: 1px solid {HOVER}; padding: 4px; }}
QMenu::item {{ padding: 5px 24px 5px 10px; border-radius: 3px; }}
QMenu::item:selected {{ background: {ACCENT_FILL}; }}
QMenu::item:disabled {{ color: {FAINT}; }}
QMenu::icon, QMenu::indicator {{ left: 4px; }}
QMenu::separator {{ height: 1px; background: {RAISED}; margin: 4px 6px; }}
QToolTip {{ background: {WELL}; color: {TEXT}; border: 1px solid {HOVER}; padding: 5px; }}
QLineEdit, QPlainTextEdit {{
    background: {WELL}; border: 1px solid {RAISED}; border-radius: 4px; padding: 3px 5px;
}}
QLineEdit:focus, QPlainTextEdit:focus {{ border-color: {ACCENT}; }}
QPushButton {{ background: {RAISED}; border: none; border-radius: 4px; padding: 6px 14px; }}
QPushButton:hover, QPushButton:focus {{ background: {HOVER}; }}
QPushButton:default, QPushButton[primary="true"] {{ background: {ACCENT_FILL}; }}
QPushButton:disabled {{ color: {FAINT}; background: {WELL}; }}
QComboBox {{ background: {RAISED}; border: 1px solid transparent; border-radius: 4px; padding: 0 6px; }}
QComboBox:hover {{ background: {HOVER}; }}
QComboBox:focus {{ border-color: {HOVER}; }}
QComboBox {{ combobox-popup: 0; }}
QComboBox::drop-down {{ border: none; width: 20px; }}
QComboBox::down-arrow {{ image: url("{_ARROW}"); width: 12px; height: 12px; }}
QComboBox QAbstractItemView {{ background: {PANEL}; border: 1px solid {HOVER}; }}
QToolButton {{ background: transparent; border: none; border-radius: 4px; padding: 3px; }}
QToolButton:hover {{ background: {HOVER}; }}
QToolButton:checked {{ background: {ACCENT_FILL}; }}
QCheckBox::indicator:unchecked {{ border: 1px solid {DIM}; border-radius: 2px; }}
QToolButton::menu-indicator {{ image: none; }}
QTabBar {{ background: {WELL}; qproperty-drawBase: 0; }}
QTabBar::tab {{ background: {WELL}; color: {DIM}; padding: 5px 12px; border-bottom: 2px solid transparent; }}
QTabBar::tab:selected {{ color: {TEXT}; background: {PANEL}; border-bottom-color: {ACCENT}; }}
QTabBar[role="documents"]::tab {{ padding: 4px 4px 4px 12px; }}
QTabBar[role="documents"][idle="true"]::tab:selected {{
    color: {DIM}; background: {WELL}; border-bottom-color: transparent;
}}
QTabBar[role="documents"]::tab:hover {{ color: {TEXT}; }}
QTreeView, QListView {{ background: {PANEL}; border: none; outline: none; }}
QTreeView::item, QListView::item {{ padding: 3px 2px; }}
QTreeView::item:hover, QListView::item:hover {{ background: {RAISED}; }}
QTreeView::item:selected, QListView::item:selected {{ background: {ACCENT_FILL}; color: {TEXT}; }}
QHeaderView::section {{ background: {WELL}; color: {DIM}; border: none; padding: 4px 6px; }}
QScrollArea {{ border: none; }}
QScrollBar {{ background: transparent; }}
QScrollBar:vertical {{ width: 10px; }}
QScrollBar:horizontal {{ height: 10px; }}
QScrollBar::handle {{ background: {HOVER}; border-radius: 3px; margin: 2px; }}
QScrollBar::handle:vertical {{ min-height: 28px; }}
QScrollBar::handle:horizontal {{ min-width: 28px; }}
QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}
QProgressBar {{ background: {WELL}; border: none; border-radius: 4px; text-align: center; }}
QProgressBar::chunk {{ background: {ACCENT_FILL}; border-radius: 4px; }}
QLabel[role="dim"] {{ color: {DIM}; }}
QLabel[role="error"] {{ color: {ERROR}; }}
QLabel[role="heading"] {{ font-size: 14px; font-weight: bold; }}
QLabel[role="title"] {{ font-size: 30px; font-weight: bold; }}
QFrame[role="section"] {{ border: none; border-bottom: 1px solid {HOVER}; }}
QFrame[role="section"] QLabel {{ font-weight: bold; }}
QFrame[role="bar"] {{ background: {WELL}; }}
QFrame[role="banner"] {{ background: #3b3423; }}
QFrame[role="popup"] {{ background: {PANEL}; border: 1px solid {HOVER}; }}
"""


def apply(application: QApplication) -> None:
    application.setStyle("Fusion")
    role, palette = QPalette.ColorRole, QPalette(QColor(RAISED), QColor(PANEL))
    colors = {
        TEXT: (role.WindowText, role.Text, role.ButtonText, role.HighlightedText, role.ToolTipText),
        WELL: (role.Base, role.ToolTipBase),
        PANEL: (role.AlternateBase,),
        ACCENT_FILL: (role.Highlight,),
        ACCENT: (role.Link, role.Accent),
        FAINT: (role.PlaceholderText,),
    }
    for color, roles in colors.items():
        for each in roles:
            palette.setColor(each, QColor(color))
    for each in colors[TEXT]:
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(FAINT))
    application.setPalette(palette)
    application.setFont(font(12))
    application.setStyleSheet(_STYLE)


def font(pixels: int, bold: bool = False, fixed: bool = False) -> QFont:
    kinds = QFontDatabase.SystemFont
    found = QFontDatabase.systemFont(kinds.FixedFont if fixed else kinds.GeneralFont)
    found.setPixelSize(pixels)
    found.setBold(bold)
    return found


@cache
def icon(name: str, color: str = DIM) -> QIcon:
    """Returns one of the Material Design Icons by its name."""
    found: QIcon = qtawesome.icon(
        f"mdi6.{name}", color=color, color_selected=color, color_on=TEXT, color_disabled=HOVER
    )
    return found


def type_color(type: str) -> str:
    return _TYPES.get(type, "#e8836b")


def category_color(category: str) -> str:
    return _CATEGORIES.get(category, "#4f5e73")


@cache
def checkerboard(square: int = CHECKER_SIDE) -> QBrush:
    image = QImage(2, 2, QImage.Format.Format_RGB32)
    image.fill(QColor(CHECKERS[1]))
    for at in (0, 1):
        image.setPixelColor(at, at, QColor(CHECKERS[0]))
    return QBrush(image.scaled(2 * square, 2 * square))


def category_icon(category: str) -> QIcon:
    return icon("square-rounded", QColor(category_color(category)).lighter(140).name())
