"""Puts the playing commands into the menu bar, and keeps them in step with the game."""

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMainWindow

from terzetto.emulation.troubleshooting import Troubleshooter
from terzetto.ui.commands import Commands
from terzetto.ui.menus import Menus
from terzetto.ui.playback import Playback
from terzetto.ui.playing.debug_log import TroubleReporter
from terzetto.ui.playing.disc_menu import DiscMenu
from terzetto.ui.playing.sound_menu import SoundMenu
from terzetto.ui.playing.speed_menu import SpeedMenu
from terzetto.ui.playing.states_menu import StatesMenu
from terzetto.ui.preferences import Preferences


class PlayMenus(QObject):
    def __init__(
        self,
        window: QMainWindow,
        menus: Menus,
        playback: Playback,
        preferences: Preferences,
        troubleshooter: Troubleshooter,
    ) -> None:
        super().__init__(window)
        commands = Commands(window)
        self.speed = SpeedMenu(commands, playback, preferences, menus.pause)
        self.discs = DiscMenu(commands, playback)
        self.sound = SoundMenu(commands, playback, preferences)
        self.states = StatesMenu(commands, playback, menus.pause)
        self.trouble = TroubleReporter(commands, playback, troubleshooter, menus.help)

        after_reset = menus.console.actions()[menus.console.actions().index(menus.reset) + 1]
        menus.console.insertSeparator(after_reset)
        for submenu in (self.discs, self.speed, self.sound):
            menus.console.insertMenu(after_reset, submenu)
        following = menus.all.index(menus.console) + 1
        window.menuBar().insertMenu(menus.all[following].menuAction(), self.states)
        menus.all.insert(following, self.states)

        for signal in (preferences.changed, playback.opened):
            signal.connect(lambda: playback.emulator.apply(preferences.current))
        for signal in (playback.opened, playback.ejected, playback.finished):
            signal.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        for part in (self.speed, self.discs, self.states, self.trouble):
            part.refresh()
