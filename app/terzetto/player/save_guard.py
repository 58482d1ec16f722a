"""Keeps going back in time from taking in-game saves with it.

A state holds the save memory as it was, since the game's OS remembers where its files lie. The
file on disk does not follow it back: only what the game itself writes is passed on.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol

from terzetto.core import Core


class Saves(Protocol):
    """Neither may wait for the disk."""

    def offer(self, image: bytes) -> None: ...

    def set_aside(self, image: bytes) -> None:
        """Keep this for good, before anything offered later is written."""


class SaveGuard:
    def __init__(self, core: Core, saves: Saves) -> None:
        self._core = core
        self._saves = saves
        self._writes = core.nvram_writes
        self._kept = self._seen = core.nvram  # on disk, and in the machine

    @property
    def is_behind(self) -> bool:
        """Whether the machine has an older save memory than the disk."""
        return self._seen != self._kept

    def pass_on(self) -> None:
        """Call after each real field."""
        if self._core.nvram_writes == self._writes:
            return
        self._writes, image = self._core.nvram_writes, self._core.nvram
        if image == self._seen:
            return
        if self.is_behind:
            self._saves.set_aside(self._kept)
        self._kept = self._seen = image
        self._saves.offer(image)

    @contextmanager
    def ignoring(self) -> Iterator[None]:
        """Whatever happens to the save memory in here is not the game saving."""
        self.pass_on()
        try:
            yield
        finally:
            if self._core.nvram_writes != self._writes:
                self._writes, self._seen = self._core.nvram_writes, self._core.nvram
