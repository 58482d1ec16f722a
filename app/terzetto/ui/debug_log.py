"""The window that shows what the disc's own software has printed."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontDatabase, QGuiApplication, QTextCursor
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QPlainTextEdit,
    QVBoxLayout,
    QWidget,
)

from terzetto.session.session import Session
from terzetto.storage.files import write_output

SIZE = (720, 480)


class DebugLogDialog(QDialog):
    def __init__(self, text: str, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(self.tr("The game's debug log"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(*SIZE)
        self._text, self._session = text, session
        self.page = QPlainTextEdit(text, readOnly=True, tabChangesFocus=True)
        self.page.setAccessibleName(self.windowTitle())
        self.page.setPlaceholderText(self.tr("The game has printed nothing."))
        self.page.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.page.moveCursor(QTextCursor.MoveOperation.End)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        self.copy = buttons.addButton(self.tr("C&opy all"), buttons.ButtonRole.ActionRole)
        self.save = buttons.addButton(self.tr("&Save…"), buttons.ButtonRole.ActionRole)
        self.copy.clicked.connect(lambda: QGuiApplication.clipboard().setText(text))
        self.save.clicked.connect(self._ask_where)
        buttons.rejected.connect(self.reject)
        layout = QVBoxLayout(self)
        layout.addWidget(self.page)
        layout.addWidget(buttons)

    def _ask_where(self) -> None:
        dialog = QFileDialog(self, self.tr("Save the debug log"))
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.selectFile("debug-log.txt")
        dialog.fileSelected.connect(self._save_as)
        dialog.open()

    def _save_as(self, name: str) -> None:
        text = self._text.encode(errors="replace")
        writing = self._session.worker.submit(write_output, Path(name), text)
        messenger = self._session.messenger
        messenger.when_done(writing, lambda _: messenger.tell("Saved {0}", Path(name).name))
