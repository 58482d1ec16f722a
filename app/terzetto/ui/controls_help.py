"""Which key does what, read from the tables and actions that are really in force."""

from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QGridLayout,
    QGroupBox,
    QLabel,
    QWidget,
)

from terzetto.core import Button
from terzetto.ui.keyboard import KEY_BUTTONS

COLUMN_GAP = 32


class ControlsHelp(QDialog):
    def __init__(self, actions: Iterable[QAction], parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(self.tr("Controls"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        pad = {
            title: [QKeySequence(key) for key, each in KEY_BUTTONS.items() if each is button]
            for button, title in self._button_titles().items()
        }
        hotkeys = {action.iconText().removesuffix("…"): action.shortcuts() for action in actions}
        close = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        close.rejected.connect(self.reject)
        layout = QGridLayout(self)
        layout.addWidget(_key_table(self.tr("Control pad"), pad), 0, 0)
        layout.addWidget(_key_table(self.tr("Terzetto"), hotkeys), 0, 1)
        layout.addWidget(close, 1, 0, 1, 2)

    def _button_titles(self) -> dict[Button, str]:
        return {
            Button.UP: self.tr("Up"),
            Button.DOWN: self.tr("Down"),
            Button.LEFT: self.tr("Left"),
            Button.RIGHT: self.tr("Right"),
            Button.A: self.tr("A button"),
            Button.B: self.tr("B button"),
            Button.C: self.tr("C button"),
            Button.L: self.tr("Left shoulder"),
            Button.R: self.tr("Right shoulder"),
            Button.P: self.tr("P (start)"),
            Button.X: self.tr("X (stop)"),
        }


def _key_table(title: str, rows: dict[str, list[QKeySequence]]) -> QGroupBox:
    box = QGroupBox(title)
    form = QFormLayout(box, horizontalSpacing=COLUMN_GAP)
    for purpose, keys in rows.items():
        label = QLabel(
            ", ".join(key.toString(QKeySequence.SequenceFormat.NativeText) for key in keys)
        )
        font = label.font()
        font.setBold(True)
        label.setFont(font)
        form.addRow(purpose, label)
    return box
