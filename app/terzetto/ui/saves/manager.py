"""Opens the save manager's window on a game's saves, from a menu or from the settings."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QPushButton, QWidget

from terzetto.disc import disc_title
from terzetto.language import tr
from terzetto.schema import Page
from terzetto.session.session import Session
from terzetto.settings.stack import GameId
from terzetto.storage.saves.manager import memory_at, memory_of_game
from terzetto.storage.saves.owner import SHARED
from terzetto.ui.helpers import present
from terzetto.ui.saves.model import SavesModel
from terzetto.ui.signals import SessionSignals

if TYPE_CHECKING:  # a dialog is imported when it is first opened
    from terzetto.ui.saves.dialog import SavesDialog
    from terzetto.ui.settings.pages import Panel
    from terzetto.ui.settings.scope import Scope


class SaveManager(QObject):
    def __init__(self, session: Session, signals: SessionSignals, window: QWidget) -> None:
        super().__init__(window)
        self._folders, self._settings = session.launch.folders, session.settings
        self._playback, self._window = session.playback, window
        self.model = SavesModel(self)
        self._dialog: SavesDialog | None = None
        signals.game_changed.connect(self._follow_game)

    def panel(self) -> Panel:
        """The button in the settings dialog that opens the save manager."""
        from terzetto.ui.settings.pages import Panel

        return Panel(Page.SAVES, tr("Import, export, delete"), self._button, is_wide=False)

    def open(self, game: GameId | None) -> SavesDialog:
        """Show a game's saves. With no game: the shared memory if it is on, else the last shown."""
        if self._dialog is None:
            from terzetto.ui.saves.dialog import SavesDialog

            self._dialog = SavesDialog(self.model, self._window)
            self._dialog.other_wanted.connect(self._open_path)
            self._dialog.close_game_wanted.connect(self._playback.eject)
        stack, model = self._settings.stack, self.model
        if game is None and stack.effective().saves.shared:
            game = GameId(SHARED, "")
        if game:
            memory = memory_of_game(game.key, self._folders, stack.shares_saves, model.failed.emit)
            is_shared = memory.path.name == SHARED
            model.open(tr("All games") if is_shared else game.title, lambda: memory)
        self._follow_game()
        present(self._dialog)
        return self._dialog

    def _open_path(self, path: Path) -> None:
        model, is_shared = self.model, self._settings.stack.shares_saves
        model.open(
            disc_title(path),
            lambda: memory_at(
                path, self._folders, is_shared, model.stop_if_closing, model.failed.emit
            ),
        )

    def _follow_game(self) -> None:
        if self._dialog:
            game = self._playback.game
            self._dialog.set_in_use(game.saves.folder.path if game else None)
            self.model.refresh()  # the game's folder may be new

    def _button(self, scope: Scope) -> QPushButton:
        button = QPushButton(tr("Manage saves…"), autoDefault=False)
        button.setAccessibleName(tr("Manage saves"))
        button.clicked.connect(lambda: self.open(scope.game or self._settings.game))
        return button
