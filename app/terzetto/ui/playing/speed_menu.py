"""Frame step, slow motion, fast-forward, rewind and run-ahead."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from terzetto.ui.playback import Playback
from terzetto.ui.playing.commands import Commands
from terzetto.ui.preferences import Preferences
from terzetto.ui.setting_actions import ChoiceMenu, add_switch


class SpeedMenu(QMenu):
    def __init__(
        self, commands: Commands, playback: Playback, preferences: Preferences, pause: QAction
    ) -> None:
        super().__init__(commands.window)
        self.setTitle(self.tr("&Speed"))
        self._playback, self._transport, self._pause = playback, playback.deck.transport, pause
        add = commands.add
        self._step = add(self, "frame-step", self.tr("Frame s&tep"), self._step_once)
        self._step.setAutoRepeat(True)
        self._slow = add(self, "slow-motion", self.tr("&Slow motion"), self._slow_down)
        self._fast = add(self, "fast-forward-lock", self.tr("&Fast-forward"), self._speed_up)
        for switch in (self._slow, self._fast):
            switch.setCheckable(True)
        self.addSeparator()
        add_switch(self, self.tr("Allow &rewinding"), preferences, "playing", "rewind")
        ChoiceMenu(self, self.tr("Run-&ahead"), preferences, "playing", "run_ahead").offer(
            {0: self.tr("&Off"), 1: self.tr("&1 field"), 2: self.tr("&2 fields")}
        )
        self.aboutToShow.connect(self.refresh)

    def refresh(self) -> None:
        for action in (self._step, self._slow, self._fast):
            action.setEnabled(self._playback.deck.game is not None)
        self._slow.setChecked(self._transport.slow_motion)
        self._fast.setChecked(self._transport.fast_forward)

    def _step_once(self) -> None:
        if not self._pause.isChecked():
            self._pause.trigger()
        self._transport.step()

    def _slow_down(self) -> None:
        self._transport.set_slow_motion(wanted := not self._transport.slow_motion)
        self._playback.tell(self.tr("Slow motion") if wanted else self.tr("Normal speed"))

    def _speed_up(self) -> None:
        self._playback.hold_fast_forward(not self._transport.fast_forward)
