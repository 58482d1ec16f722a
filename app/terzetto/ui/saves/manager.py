"""The ways in to the save manager."""

from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QPushButton, QWidget

from terzetto.schema import Page
from terzetto.settings.stack import GameId
from terzetto.storage.folders import Folders
from terzetto.storage.saves.manager import memory_at, memory_of_game
from terzetto.storage.saves.owner import SHARED
from terzetto.ui.menus import Menus
from terzetto.ui.playback import Playback
from terzetto.ui.preferences import Preferences
from terzetto.ui.saves.dialog import SavesDialog
from terzetto.ui.saves.session import SaveSession
from terzetto.ui.settings.pages import Panel
from terzetto.ui.settings.scope import Scope


class SaveManager(QObject):
    def __init__(
        self,
        folders: Folders,
        preferences: Preferences,
        playback: Playback,
        menus: Menus,
        window: QWidget,
    ) -> None:
        super().__init__(window)
        self._folders, self._preferences, self._playback = folders, preferences, playback
        self._window, self._eject = window, menus.eject
        self.session = SaveSession(self)
        self._dialog: SavesDialog | None = None
        self.action = QAction(self.tr("&Manage saves…"), self)
        self.action.setObjectName("manage-saves")
        self.action.triggered.connect(lambda: self.open(preferences.game))
        menus.file.insertAction(menus.show_data, self.action)
        title = self.tr("Import, export, delete")
        menus.settings.panels.append(Panel(Page.SAVES, title, self._button, is_wide=False))
        playback.opened.connect(self._follow_game)
        playback.ejected.connect(self._follow_game)

    def open(self, game: GameId | None) -> SavesDialog:
        """With no game, it shows the memory that all games share, or else the last that it did."""
        if self._dialog is None:
            self._dialog = SavesDialog(self.session, self._window)
            self._dialog.other_wanted.connect(self._open_path)
            self._dialog.game_in_the_way.connect(self._eject.trigger)
        stack = self._preferences.stack
        if game is None and stack.effective().saves.shared:
            game = GameId(SHARED, "")
        if game:
            memory = memory_of_game(
                game.key, self._folders, stack.shares_saves, self.session.failed.emit
            )
            is_shared = memory.path.name == SHARED
            self.session.open(self.tr("All games") if is_shared else game.title, lambda: memory)
        self._follow_game()
        self._dialog.show()
        self._dialog.raise_()
        self._dialog.activateWindow()
        return self._dialog

    def _open_path(self, path: Path) -> None:
        session, stack = self.session, self._preferences.stack
        session.open(
            path.stem,
            lambda: memory_at(
                path,
                self._folders,
                stack.shares_saves,
                session.stop_if_closing,
                session.failed.emit,
            ),
        )

    def _follow_game(self) -> None:
        if self._dialog:
            game = self._playback.emulator.game
            self._dialog.set_in_use(game.saves.folder.path if game else None)
            self.session.refresh()  # the game's folder may be new

    def _button(self, scope: Scope) -> QPushButton:
        button = QPushButton(self.tr("Manage saves…"), autoDefault=False)
        button.setAccessibleName(self.tr("Manage saves"))
        button.clicked.connect(lambda: self.open(scope.game or self._preferences.game))
        return button
