"""Frame step, slow motion, fast-forward, rewind and run-ahead."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from terzetto.ui.commands import Commands
from terzetto.ui.playback import Playback
from terzetto.ui.preferences import Preferences
from terzetto.ui.settings.actions import ChoiceMenu, add_switch


class SpeedMenu(QMenu):
    def __init__(
        self, commands: Commands, playback: Playback, preferences: Preferences, pause: QAction
    ) -> None:
        super().__init__(commands.window)
        self.setTitle(self.tr("&Speed"))
        self._playback, self._run_state, self._pause = playback, playback.emulator.run_state, pause
        add, remote = commands.add, playback.remote
        self._step = add(self, "frame-step", self.tr("Frame s&tep"), self._step_once)
        self._step.setAutoRepeat(True)
        self._slow = add(self, "slow-motion", self.tr("&Slow motion"), remote.switch_slow_motion)
        self._fast = add(
            self, "fast-forward-lock", self.tr("&Fast-forward"), remote.switch_fast_forward
        )
        for switch in (self._slow, self._fast):
            switch.setCheckable(True)
        self.addSeparator()
        add_switch(self, self.tr("Allow &rewinding"), preferences, "playing", "rewind")
        ChoiceMenu(self, self.tr("Run-&ahead"), preferences, "playing", "run_ahead")
        self.aboutToShow.connect(self.refresh)

    def refresh(self) -> None:
        for action in (self._step, self._slow, self._fast):
            action.setEnabled(self._playback.emulator.game is not None)
        self._slow.setChecked(self._run_state.slow_motion)
        self._fast.setChecked(self._run_state.fast_forward)

    def _step_once(self) -> None:
        if not self._pause.isChecked():
            self._pause.trigger()
        self._run_state.step()
