"""Tells the player that the disc's own software has failed, and shows what it printed."""

import logging
from pathlib import Path

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QFontDatabase, QGuiApplication, QTextCursor
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QMenu,
    QPlainTextEdit,
    QVBoxLayout,
    QWidget,
)

from terzetto.storage.files import write_output
from terzetto.ui.commands import Commands
from terzetto.ui.notice_bar import NoticeBar
from terzetto.ui.playback import Playback

SIZE = (720, 480)

log = logging.getLogger(__name__)


class TroubleReporter(QObject):
    def __init__(
        self, commands: Commands, playback: Playback, notice_bar: NoticeBar, menu: QMenu
    ) -> None:
        super().__init__(commands.window)
        self._window, self._playback, self._notice_bar = commands.window, playback, notice_bar
        self._notice = ""
        self._show = commands.add(menu, "debug-log", self.tr("Game's debug &log…"), self._fetch)
        menu.insertAction(menu.actions()[-2], self._show)  # About stays last
        playback.guest_troubled.connect(self._report)
        for signal in (playback.accepted, playback.ejected):
            signal.connect(lambda: notice_bar.withdraw(self._notice))

    def refresh(self) -> None:
        self._show.setEnabled(self._playback.deck.game is not None)

    def _report(self, sentence: str) -> None:
        log.warning("%s", sentence)
        self._notice = sentence
        self._notice_bar.add(sentence, self._show)

    def _fetch(self) -> None:
        playback = self._playback
        if game := playback.deck.game:
            playback.when_done(
                playback.deck.submit(game.debug_log),
                lambda text: DebugLogDialog(text, playback, self._window).show(),
            )


class DebugLogDialog(QDialog):
    def __init__(self, text: str, playback: Playback, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(self.tr("The game's debug log"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(*SIZE)
        self._text, self._playback = text, playback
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
        writing = self._playback.deck.submit(write_output, Path(name), text)
        self._playback.follow(writing, self.tr("Saved {0}").format(Path(name).name))
