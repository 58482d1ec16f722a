"""Volume and mute."""

from functools import partial

from PySide6.QtWidgets import QMenu

from terzetto.ui.commands import Commands
from terzetto.ui.playback import Playback
from terzetto.ui.preferences import Preferences


class SoundMenu(QMenu):
    def __init__(self, commands: Commands, playback: Playback, preferences: Preferences) -> None:
        super().__init__(commands.window)
        self.setTitle(self.tr("So&und"))
        add, turn = commands.add, partial(playback.remote.turn_volume, preferences)
        switch_mute = partial(playback.remote.switch_mute, preferences)
        up = add(self, "volume-up", self.tr("Volume &up"), lambda: turn(1))
        down = add(self, "volume-down", self.tr("Volume &down"), lambda: turn(-1))
        for action in (up, down):
            action.setAutoRepeat(True)
        mute = add(self, "mute", self.tr("&Mute"), switch_mute)
        mute.setCheckable(True)
        self.aboutToShow.connect(lambda: mute.setChecked(preferences.current.sound.muted))
