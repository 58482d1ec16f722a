"""The States menu, and the slot that its keys work on."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from terzetto.storage.states.store import AUTOMATIC
from terzetto.ui.commands import Commands
from terzetto.ui.playback import Playback
from terzetto.ui.playing.states_dialog import StatesDialog


class StatesMenu(QMenu):
    def __init__(self, commands: Commands, playback: Playback, pause: QAction) -> None:
        super().__init__(commands.window)
        self.setTitle(self.tr("&States"))
        self._remote = playback.remote
        self._window, self._playback, self._pause = commands.window, playback, pause
        add, tr = commands.add, self.tr
        self._save = add(self, "save-state", tr("&Save state"), self._save_slot)
        self._load = add(self, "load-state", tr("&Load state"), self._load_slot)
        add(self, "previous-slot", tr("&Previous slot"), lambda: self._remote.move_slot(-1))
        add(self, "next-slot", tr("&Next slot"), lambda: self._remote.move_slot(1))
        add(self, "show-states", tr("&All slots…"), self._show_all, "Ctrl+T")
        self.addSeparator()
        self._undo_save = add(
            self, "undo-save", tr("&Undo the last save"), playback.remote.undo_save
        )
        self._undo_load = add(
            self, "undo-load", tr("Un&do the last load"), playback.remote.undo_load
        )
        self.addSeparator()
        self._resume = add(self, "resume", tr("&Resume where you left off"), self._resume_game)

    def refresh(self) -> None:
        game = self._playback.emulator.game
        for action in self.actions():
            action.setEnabled(game is not None)
        if game:
            self._undo_save.setEnabled(game.states.can_undo_save)
            self._undo_load.setEnabled(game.states.can_undo_load)
            self._resume.setEnabled(game.states.can_resume)

    def _save_slot(self) -> None:
        self._playback.remote.save_state(self._remote.slot)

    def _load_slot(self) -> None:
        self._playback.remote.load_state(self._remote.slot)

    def _resume_game(self) -> None:
        self._playback.remote.load_state(AUTOMATIC)

    def _show_all(self) -> None:
        dialog = StatesDialog(self._playback, self._window)
        if not self._pause.isChecked():  # the dialog has the keys
            self._pause.trigger()
            dialog.finished.connect(self._pause.trigger)
        dialog.open()
