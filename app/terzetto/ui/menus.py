"""The menu bar and its actions. What the actions do is up to the main window."""

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from terzetto.core import Region
from terzetto.ui.preferences import Preferences
from terzetto.ui.setting_actions import ChoiceMenu, add_switch
from terzetto.ui.settings.menu import SettingsMenu
from terzetto.ui.video_choices import VideoChoices
from terzetto.ui.video_menu import VideoMenu


class Menus(QObject):
    def __init__(
        self, window: QMainWindow, preferences: Preferences, video_choices: VideoChoices
    ) -> None:
        super().__init__(window)
        self._window = window
        self.hotkeys: list[QAction] = []
        self.full_screen = self._action(self.tr("F&ull screen"), "F11", "Alt+Return")
        self.full_screen.setCheckable(True)
        self.leave_full_screen = self._action(self.tr("Leave full screen"), "Esc")
        self.console, self.help = self._console_menu(preferences), self._help_menu()
        self.settings = SettingsMenu(preferences, window)
        self.file = self._file_menu()
        self.all = [
            self.file,
            self.console,
            VideoMenu(preferences, self.full_screen, self.settings, video_choices, window),
            self.settings,
            self.help,
        ]
        for menu in self.all:
            window.menuBar().addMenu(menu)
        self.set_game_running(False)

    def set_game_running(self, running: bool) -> None:
        for action in (self.eject, self.pause, self.reset, *self._screenshots):
            action.setEnabled(running)

    def _action(self, title: str, *keys: str) -> QAction:
        action = QAction(title, self, autoRepeat=False)
        if keys:
            action.setShortcuts([QKeySequence(key) for key in keys])
            self._window.addAction(action)  # the keys must work with the menu bar hidden
            self.hotkeys.append(action)
        return action

    def _menu(self, title: str, *groups: list[QAction]) -> QMenu:
        menu = QMenu(title, self._window)
        for group in groups:
            menu.addSeparator()  # Qt hides a leading one
            menu.addActions(group)
        return menu

    def _file_menu(self) -> QMenu:
        self.open = self._action(self.tr("&Open a disc…"), "Ctrl+O")
        self.demo = self._action(self.tr("Play the &demo"))
        self.eject = self._action(self.tr("C&lose the disc"), "Ctrl+W")
        self.screenshot = self._action(self.tr("&Screenshot"), "F12")
        self.screenshot_as_shown = self._action(self.tr("Screenshot &as shown"), "Shift+F12")
        self.copy = self._action(self.tr("&Copy picture"), "Ctrl+C")
        self.copy_as_shown = self._action(self.tr("Copy &picture as shown"), "Ctrl+Shift+C")
        self.show_data = self._action(self.tr("Show saves and screenshots &folder"))
        self.quit = self._action(self.tr("&Quit"), "Ctrl+Q")
        self._screenshots = [
            self.screenshot,
            self.screenshot_as_shown,
            self.copy,
            self.copy_as_shown,
        ]
        return self._menu(
            self.tr("&File"),
            [self.open, self.demo, self.eject],
            self._screenshots,
            [self.show_data],
            [self.quit],
        )

    def _console_menu(self, preferences: Preferences) -> QMenu:
        self.pause = self._action(self.tr("&Pause"), "Space", "Pause")
        self.pause.setCheckable(True)
        self.reset = self._action(self.tr("&Reset"), "F10")
        menu = self._menu(self.tr("&Console"), [self.pause, self.reset])
        menu.addSeparator()
        ChoiceMenu(menu, self.tr("Re&gion"), preferences, "console", "region").offer(
            {
                Region.NTSC: self.tr("&NTSC: America and Japan"),
                Region.PAL: self.tr("&PAL: Europe"),
            }
        )
        add_switch(menu, self.tr("&One save memory for all games"), preferences, "saves", "shared")
        return menu

    def _help_menu(self) -> QMenu:
        self.controls = self._action(self.tr("&Controls"), "F1")
        self.about = self._action(self.tr("&About Terzetto"))
        return self._menu(self.tr("&Help"), [self.controls, self.about])
