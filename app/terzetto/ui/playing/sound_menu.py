"""Volume and mute."""

from PySide6.QtWidgets import QMenu

from terzetto.ui.playback import Playback
from terzetto.ui.playing.commands import Commands
from terzetto.ui.preferences import Preferences


class SoundMenu(QMenu):
    def __init__(self, commands: Commands, playback: Playback, preferences: Preferences) -> None:
        super().__init__(commands.window)
        self.setTitle(self.tr("S&ound"))
        self._playback, self._preferences = playback, preferences
        add = commands.add
        up = add(self, "volume-up", self.tr("Volume &up"), lambda: self._turn(1))
        down = add(self, "volume-down", self.tr("Volume &down"), lambda: self._turn(-1))
        for action in (up, down):
            action.setAutoRepeat(True)
        mute = add(self, "mute", self.tr("&Mute"), self._switch_mute)
        mute.setCheckable(True)
        self.aboutToShow.connect(lambda: mute.setChecked(preferences.current.sound.muted))

    def _turn(self, steps: int) -> None:
        self._change(volume=self._preferences.current.sound.turned(steps), muted=False)

    def _switch_mute(self) -> None:
        self._change(muted=not self._preferences.current.sound.muted)

    def _change(self, **values: object) -> None:
        self._preferences.change("sound", **values)
        sound = self._preferences.current.sound
        volume = self.tr("Volume {0} %").format(sound.volume)
        self._playback.tell(self.tr("Muted") if sound.muted else volume)
