"""The menu bar and its actions. What the actions do is up to the main window."""

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from terzetto.core.region import RegionChoice
from terzetto.ui.preferences import Preferences
from terzetto.ui.settings.actions import ChoiceMenu, add_switch
from terzetto.ui.settings.menu import SettingsMenu
from terzetto.ui.video.choices import VideoChoices
from terzetto.ui.video.menu import VideoMenu


class Menus(QObject):
    def __init__(
        self, window: QMainWindow, preferences: Preferences, video_choices: VideoChoices
    ) -> None:
        super().__init__(window)
        self._window = window
        self.full_screen = self._action("full-screen", self.tr("F&ull screen"), "F11", "Alt+Return")
        self.full_screen.setCheckable(True)
        self.leave_full_screen = self._action("leave-full-screen", self.tr("Leave full screen"))
        window.addAction(self.leave_full_screen)  # it is in no menu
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

    def _action(self, name: str, title: str, *keys: str) -> QAction:
        """The commands that the kiosk has too get their keys from controls/defaults.py."""
        action = QAction(title, self, autoRepeat=False)
        action.setObjectName(name)
        action.setShortcuts([QKeySequence(key) for key in keys])
        return action

    def _menu(self, title: str, *groups: list[QAction]) -> QMenu:
        menu = QMenu(title, self._window)
        for group in groups:
            menu.addSeparator()  # Qt hides a leading one
            menu.addActions(group)
        return menu

    def _file_menu(self) -> QMenu:
        self.open = self._action("open-disc", self.tr("&Open a disc…"), "Ctrl+O")
        self.demo = self._action("play-demo", self.tr("Play the &demo"))
        self.eject = self._action("close-disc", self.tr("C&lose the disc"), "Ctrl+W")
        self.screenshot = self._action("screenshot", self.tr("&Screenshot"))
        self.screenshot_as_shown = self._action(
            "screenshot-as-shown", self.tr("Screenshot &as shown")
        )
        self.copy = self._action("copy-picture", self.tr("&Copy picture"), "Ctrl+C")
        self.copy_as_shown = self._action(
            "copy-picture-as-shown", self.tr("Copy &picture as shown"), "Ctrl+Shift+C"
        )
        self.show_data = self._action(
            "show-data-folder", self.tr("Show saves and screenshots &folder")
        )
        self.quit = self._action("quit", self.tr("&Quit"))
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
        self.pause = self._action("pause", self.tr("&Pause"))
        self.pause.setCheckable(True)
        self.reset = self._action("reset", self.tr("&Reset"))
        menu = self._menu(self.tr("&Console"), [self.pause, self.reset])
        menu.addSeparator()
        ChoiceMenu(menu, self.tr("Re&gion"), preferences, "console", "region").offer(
            {
                RegionChoice.AUTO: self.tr("&Automatic: from the disc's name"),
                RegionChoice.NTSC: self.tr("&NTSC: America and Japan"),
                RegionChoice.PAL: self.tr("&PAL: Europe"),
            }
        )
        add_switch(menu, self.tr("One save &memory for all games"), preferences, "saves", "shared")
        return menu

    def _help_menu(self) -> QMenu:
        self.controls = self._action("show-controls", self.tr("&Controls"), "F1")
        self.about = self._action("about", self.tr("&About Terzetto"))
        return self._menu(self.tr("&Help"), [self.controls, self.about])
