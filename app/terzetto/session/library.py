"""The session's access to the game library, and the play time and pictures that it records."""

import math
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from time import monotonic, time
from typing import TYPE_CHECKING

from terzetto.emulation.emulator import Game
from terzetto.errors import TerzettoError
from terzetto.storage.library.snapshots import Snapshot, snapshot_path
from terzetto.workers import Worker

if TYPE_CHECKING:
    from terzetto.storage.library.store import Store

SECONDS_A_WRITE = 60
SNAPSHOT_SECONDS = (1, 4, 10, 20, 40, 80, 160, 320)  # of play since the game started


class Library:
    """Opens the database on `worker` at first use, so that it never delays a game's start."""

    def __init__(self, path: Path, warn: Callable[[str], None]) -> None:
        self.path, self.warn = path, warn
        self.worker = Worker("library", self._report)
        self.last_failure = ""  # not reported twice running, or it would appear every minute
        self.snapshots = path.with_name("snapshots")
        self._game: Game | None = None
        self._game_key = ""
        self._snapshot: Snapshot | None = None
        self._seconds_played = 0
        self._second_ends = math.inf
        self._unwritten_seconds = 0

    @cached_property
    def store(self) -> "Store":
        """The database. Only jobs on `worker` may use it."""
        from terzetto.storage.library.store import Store

        return Store(self.path, self.warn)

    def follow_game(self, game: Game | None) -> None:
        self._write_play_time()
        self._write_snapshot()
        self._game, self._seconds_played = game, 0
        self._second_ends = monotonic() + 1 if game else math.inf
        if game:
            self._game_key = game.id.key
            self._snapshot = Snapshot(snapshot_path(self.snapshots, game.id.key))
            path, disc_key = game.discs.opened_as, game.discs.inserted.key
            self.worker.submit(self._begin_play, path, game.id.key, disc_key, time())

    def tick(self, is_playing: bool) -> None:
        """Counts whole seconds, so that a stall or a sleeping computer is not taken for play."""
        if (now := monotonic()) >= self._second_ends:
            self._second_ends = max(self._second_ends + 1, now + 0.5)
            self._unwritten_seconds += is_playing
            self._seconds_played += is_playing
            if is_playing and self._seconds_played in SNAPSHOT_SECONDS:
                self._offer_snapshot()
            if self._unwritten_seconds >= SECONDS_A_WRITE:
                self._write_play_time()

    def close(self) -> None:
        """Returns once every change is on disk."""
        self._write_play_time()
        self._write_snapshot()
        self.worker.close()

    def _offer_snapshot(self) -> None:
        game, snapshot = self._game, self._snapshot
        if game and snapshot and game.discs.is_3do and (field := game.thread.runner.latest):
            self.worker.submit(snapshot.offer, field.picture)

    def _write_snapshot(self) -> None:
        self._offer_snapshot()
        if self._snapshot:
            self.worker.submit(self._snapshot.write)
        self._snapshot = None

    def _write_play_time(self) -> None:
        key, seconds, self._unwritten_seconds = self._game_key, self._unwritten_seconds, 0
        if seconds:
            self.worker.submit(self._add_play_time, key, seconds)

    def _add_play_time(self, key: str, seconds: int) -> None:
        if self.store.is_writable:
            self.store.add_play_time(key, seconds)

    def _begin_play(self, path: Path, key: str, disc_key: str, now: float) -> None:
        from terzetto.storage.library.examining import placeholder_key

        with suppress(TerzettoError):  # an archive is listed under a key of its own
            disc_key = placeholder_key(path) or disc_key
        if self.store.is_writable:
            self.store.begin_play(path, key, now, disc_key)

    def _report(self, failure: str) -> None:
        if failure != self.last_failure:
            self.last_failure = failure
            self.warn(failure)
