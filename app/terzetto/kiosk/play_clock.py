"""Tells the library what the kiosk plays, and for how long."""

import logging
import math
import time
from concurrent.futures import Executor
from pathlib import Path

from terzetto.emulation.emulator import Game
from terzetto.errors import as_sentence
from terzetto.storage.library.play_log import Change, PlayLog

log = logging.getLogger(__name__)


class PlayClock:
    def __init__(self, library_file: Path, housekeeping: Executor) -> None:
        self._library_file = library_file
        self._log = PlayLog(lambda change: housekeeping.submit(self._make, change))
        self._second_ends = math.inf

    def start(self, path: Path, game: Game) -> None:
        self._log.begin(path, game.id.key, game.discs.inserted.key)
        self._second_ends = time.monotonic() + 1

    def tick(self, is_playing: bool) -> None:
        """Call at least once a second."""
        if (now := time.monotonic()) >= self._second_ends:
            self._second_ends = max(self._second_ends + 1, now)  # a stall is not play
            if is_playing:
                self._log.count_second()

    def close(self) -> None:
        self._log.flush()

    def _make(self, change: Change) -> None:
        from terzetto.storage.library.store import Store

        try:
            change(Store(self._library_file, log.warning))
        except Exception as error:  # only logged: a cabinet's disk may be read-only for good
            log.warning("%s", as_sentence(error, "The library"))
