"""The Settings menu, and the way in to the dialog for other features."""

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from terzetto.schema import Page
from terzetto.settings.stack import GameId
from terzetto.ui.preferences import Preferences
from terzetto.ui.settings.dialog import SettingsDialog
from terzetto.ui.settings.pages import Panel
from terzetto.ui.theme import apply_theme


class SettingsMenu(QMenu):
    def __init__(self, preferences: Preferences, window: QWidget) -> None:
        super().__init__(window)
        self.setTitle(self.tr("Se&ttings"))
        self.panels: list[Panel] = []  # features add theirs before the window is shown
        self._preferences, self._window = preferences, window
        self._dialog: SettingsDialog | None = None
        self.for_all = self.addAction(self.tr("&All games…"), lambda: self.open())
        self.for_all.setObjectName("settings")
        self.for_all.setShortcut(QKeySequence("Ctrl+,"))
        window.addAction(self.for_all)
        self._for_game = self.addAction(self.tr("This &game…"), lambda: self.open(preferences.game))
        self._for_game.setObjectName("game-settings")
        preferences.changed.connect(self._follow)
        self._follow()

    def open(self, game: GameId | None = None, page: Page | None = None) -> SettingsDialog:
        self._dialog = self._dialog or SettingsDialog(self._preferences, self.panels, self._window)
        self._dialog.present(game, page)
        return self._dialog

    def _follow(self) -> None:
        self._for_game.setEnabled(self._preferences.game is not None)
        apply_theme(self._preferences.current.general.theme)
