"""The dark theme, in the greys that editing programs use so that the picture is the brightest thing on screen."""

from qtpy.QtGui import QColor, QFont, QPalette
from qtpy.QtWidgets import QApplication

from linecut.idioms.registry import Kind

DEEP, BASE, PANE, RAISED, EDGE = "#131316", "#1c1c20", "#28282e", "#36363d", "#4a4a53"
TEXT, QUIET, FAINT = "#e4e4e8", "#a2a2ab", "#6f6f79"
ACCENT, WARNING, GRAVE, CHANGED = "#3574c9", "#f0b13c", "#ff8577", "#7fd6c2"

# Paul Tol's light scheme, which holds up under colour blindness.
KINDS: dict[Kind, tuple[str, str]] = {
    "start": ("Opening", "#eedd88"),
    "emission": ("Clip", "#77aadd"),
    "transition": ("Cut", "#ee8866"),
    "shot": ("Length", "#44bb99"),
    "reaction": ("Reaction", "#ffaabb"),
}

_SHEET = f"""
QMainWindow::separator, QSplitter::handle {{ background: {DEEP}; width: 3px; height: 3px; }}
QDockWidget {{ color: {QUIET}; }}
QDockWidget::title {{ background: {BASE}; padding: 4px 8px; }}
QToolBar {{ border: none; spacing: 0; padding: 2px 4px; background: {PANE}; }}
QFrame#bottom {{ border-top: 2px solid {DEEP}; }}
QFrame#top {{ border-bottom: 2px solid {DEEP}; }}
QToolBar::separator {{ background: {EDGE}; width: 1px; margin: 4px 6px; }}
QMenuBar {{ background: {BASE}; color: {QUIET}; }}
QPushButton, QToolButton {{ background: {RAISED}; border: 1px solid {RAISED}; border-radius: 3px; padding: 3px 10px; }}
QToolButton {{ padding: 2px 6px; }}
QToolBar QToolButton {{ padding: 2px 1px; }}
QToolButton[autoRaise="true"] {{ background: transparent; border-color: transparent; }}
QPushButton:hover, QToolButton:hover {{ background: {EDGE}; }}
QPushButton:focus, QToolButton:focus {{ border-color: {TEXT}; }}
QPushButton:checked, QToolButton:checked, QPushButton[main="true"]:enabled {{ background: {ACCENT}; color: white; }}
QPushButton[likely="true"]:!checked {{ color: {WARNING}; }}
QPushButton[likely="true"]:!focus {{ border-color: {WARNING}; }}
QPushButton:disabled, QToolButton:disabled {{ color: {FAINT}; }}
QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
QToolButton::menu-indicator {{ image: none; }}
QAbstractItemView, QScrollArea, QTextBrowser {{ border: none; }}
QDoubleSpinBox, QPlainTextEdit {{ background: {BASE}; border: 1px solid {BASE}; border-radius: 3px; }}
QDoubleSpinBox {{ padding: 0; }}
TextField {{ background: {DEEP}; border: 1px solid {EDGE}; border-radius: 3px; padding: 2px 4px; }}
TextField:focus {{ border-color: {QUIET}; }}
TextField[refused="true"] {{ border-color: {GRAVE}; }}
QDoubleSpinBox:focus, QPlainTextEdit:focus {{ border-color: {QUIET}; }}
QDoubleSpinBox:disabled {{ color: {FAINT}; }}
QCheckBox::indicator, QTreeView::indicator, QListView::indicator {{
    background: {BASE}; border: 1px solid {FAINT}; border-radius: 3px; width: 11px; height: 11px;
}}
QCheckBox::indicator:checked, QTreeView::indicator:checked, QListView::indicator:checked {{
    background: {TEXT}; border: 3px solid {ACCENT}; width: 7px; height: 7px;
}}
QHeaderView {{ background: {PANE}; }}
QHeaderView::section {{ background: {PANE}; color: {QUIET}; border: none; padding: 2px 6px; }}
QTableCornerButton::section {{ background: {PANE}; border: none; }}
QTabBar {{ qproperty-drawBase: 0; }}
QTabBar::tab {{ color: {QUIET}; padding: 4px 6px; border-bottom: 2px solid transparent; }}
QTabBar::tab:selected {{ color: {TEXT}; border-bottom-color: {ACCENT}; }}
QScrollBar {{ background: {BASE}; }}
QScrollBar:vertical {{ width: 10px; }}
QScrollBar:horizontal {{ height: 10px; }}
QScrollBar::handle {{ background: {EDGE}; border-radius: 3px; margin: 2px; min-width: 6px; min-height: 6px; }}
QScrollBar::handle:vertical {{ min-height: 24px; }}
QScrollBar::handle:horizontal {{ min-width: 24px; }}
QScrollBar::handle:disabled {{ background: none; }}
QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}
QProgressBar {{ background: {DEEP}; border: none; border-radius: 3px; max-height: 6px; }}
QProgressBar::chunk {{ background: {ACCENT}; border-radius: 3px; }}
QToolTip {{ background: {DEEP}; color: {TEXT}; border: 1px solid {EDGE}; padding: 4px; }}
QLabel[role="quiet"] {{ color: {QUIET}; }}
QLabel[role="heading"] {{ color: {QUIET}; font-weight: 600; }}
QLabel[role="name"] {{ font-weight: 600; }}
QLabel[role="title"] {{ font-size: 20px; }}
QLabel[role="warning"] {{ color: {WARNING}; }}
QLabel[role="grave"] {{ color: {GRAVE}; }}
QLabel#provisional {{ background: {WARNING}; color: {DEEP}; border-radius: 3px; padding: 0 6px; font-weight: 600; }}
QFrame#card {{ background: {BASE}; border: 1px dashed {FAINT}; border-radius: 6px; }}
QFrame#person {{ background: {BASE}; border-left: 3px solid {BASE}; }}
QFrame#person[doubtful="true"] {{ border-left-color: {WARNING}; }}
QFrame#banner[mood="plain"] {{ background: #243650; }}
QFrame#banner[mood="grave"] {{ background: #55282a; }}
"""


def apply_theme(app: QApplication) -> None:
    app.setStyle("Fusion")
    role, palette = QPalette.ColorRole, QPalette(QColor(RAISED), QColor(PANE))
    for colour, roles in (
        (TEXT, (role.Text, role.WindowText, role.ButtonText, role.HighlightedText, role.ToolTipText)),
        (BASE, (role.Base, role.AlternateBase, role.ToolTipBase)),
        (ACCENT, (role.Highlight,)),
        (FAINT, (role.PlaceholderText,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(FAINT))
    app.setPalette(palette)
    font = QFont(app.font())
    font.setFamilies(["Open Sans", font.family()])  # Resolve's own, where it is installed
    font.setPixelSize(12)
    app.setFont(font)
    app.setStyleSheet(_SHEET)
