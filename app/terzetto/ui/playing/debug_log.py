"""Tells the player that the disc's own software has failed, and shows what it printed."""

from functools import partial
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

from terzetto.emulation.troubleshooting import Troubleshooter
from terzetto.storage.files import write_output
from terzetto.ui.commands import Commands
from terzetto.ui.playback import Playback

SIZE = (720, 480)


class TroubleReporter(QObject):
    def __init__(
        self, commands: Commands, playback: Playback, troubleshooter: Troubleshooter, menu: QMenu
    ) -> None:
        super().__init__(commands.window)
        self._window, self._playback = commands.window, playback
        add, about = partial(commands.add, menu), menu.actions()[-1]
        self._actions = [
            add("troubleshoot", self.tr("This game does not &work…"), troubleshooter.advise),
            add("debug-log", self.tr("Game's debug &log…"), self._fetch),
        ]
        menu.insertActions(about, self._actions)
        troubleshooter.show_log = self._fetch
        playback.guest_troubled.connect(troubleshooter.advise)
        playback.opened.connect(lambda: troubleshooter.mention_kanji_rom())

    def refresh(self) -> None:
        for action in self._actions:
            action.setEnabled(self._playback.emulator.game is not None)

    def _fetch(self) -> None:
        playback = self._playback
        if game := playback.emulator.game:
            playback.when_done(
                playback.emulator.submit(game.debug_log),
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
        writing = self._playback.emulator.submit(write_output, Path(name), text)
        self._playback.follow(writing, self.tr("Saved {0}").format(Path(name).name))
