"""What either window tells the library of the game that is being played."""

import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from terzetto.errors import TerzettoError

if TYPE_CHECKING:  # imported by the thread that writes, so that a game starts no later for it
    from terzetto.storage.library.store import Store

SECONDS_A_WRITE = 60

Change = Callable[["Store"], None]


class PlayLog:
    def __init__(self, make_later: Callable[[Change], object]) -> None:
        self._make_later = make_later
        self._key = ""
        self._unwritten = 0

    def begin(self, path: Path, key: str, disc_key: str) -> None:
        """`key` is that of the set's first disc, and `disc_key` that of the one in `path`."""
        self.flush()
        self._key, now = key, time.time()
        self._make_later(lambda store: store.begin_play(path, key, now, _alias(path) or disc_key))

    def count_second(self) -> None:
        self._unwritten += 1
        if self._unwritten >= SECONDS_A_WRITE:
            self.flush()

    def flush(self) -> None:
        key, seconds, self._unwritten = self._key, self._unwritten, 0
        if seconds:
            self._make_later(lambda store: store.add_play_time(key, seconds))


def _alias(path: Path) -> str | None:
    from terzetto.storage.library.examining import stand_in_key

    with suppress(TerzettoError):
        return stand_in_key(path)
    return None
