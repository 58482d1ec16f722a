"""Counts the seconds for which each game is really played."""

from pathlib import Path

from PySide6.QtCore import QObject, Qt, QTimer

from terzetto.storage.library.play_log import PlayLog
from terzetto.ui.library.controller import LibraryController
from terzetto.ui.playback import Playback

TICK_MS = 1000  # ticks, not a clock: none come while the computer sleeps


class PlayClock(QObject):
    def __init__(self, playback: Playback, library: LibraryController) -> None:
        super().__init__(library)
        self._emulator = playback.emulator
        self._library = library
        self._log = PlayLog(library.change)
        self._timer = QTimer(self, interval=TICK_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        playback.opened.connect(self._start)
        playback.ejected.connect(self.stop)

    def stop(self) -> None:
        self._timer.stop()
        self._log.flush()

    def _start(self, path: Path) -> None:
        self.stop()
        game = self._emulator.game
        if game and game.id.title == path.stem:  # or the emulator has already gone on to another
            self._log.begin(path, game.id.key, game.discs.inserted.key)
            self._library.load_menus()
            self._timer.start()

    def _tick(self) -> None:
        if not self._emulator.run_state.paused:
            self._log.count_second()
