"""Keeps going back in time from taking in-game saves with it.

A state holds the save memory as it was, since the game's OS remembers where its files lie. The
memory on disk does not follow it back: only the files that the game then changes are passed on.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Protocol

from terzetto.core import Core
from terzetto.core.nvram import LABEL_START, is_intact, read_volume
from terzetto.errors import TerzettoError
from terzetto.storage.saves.merging import merge


class Saves(Protocol):
    """Neither may wait for the disk."""

    def offer(self, image: bytes) -> None: ...

    def set_aside(self, image: bytes) -> None:
        """Keep this for good, before anything offered later is written."""


class NvramMerger:
    def __init__(self, core: Core, saves: Saves) -> None:
        self._core = core
        self._saves = saves
        self._writes = core.nvram_writes
        self._kept = self._seen = core.nvram  # on disk, and in the machine
        self._last_intact = self._kept
        self._is_far_behind = False  # by a state of any age, with the later saves in no other file
        self._set_aside_rewound: Callable[[bytes], None] = saves.set_aside

    @property
    def kept(self) -> bytes:
        """The save memory on disk."""
        return self._kept

    @property
    def is_behind(self) -> bool:
        """Whether the machine has another save memory than the disk."""
        return self._seen != self._kept

    def pass_on(self) -> None:
        """Call after each real field."""
        if self._core.nvram_writes == self._writes:
            return
        self._writes, written = self._core.nvram_writes, self._core.nvram
        if written == self._seen:
            return
        if merged := merge(self._seen, written, self._kept):
            if merged.loses_a_save:
                keep = self._saves.set_aside if self._is_far_behind else self._set_aside_rewound
                keep(self._kept)
            self._kept, self._seen = merged.image, written
            self._is_far_behind &= self.is_behind and not merged.loses_a_save
            if is_intact(merged.image):
                self._last_intact = merged.image
            self._saves.offer(merged.image)

    def drop_unfinished_save(self) -> None:
        """The game will not finish what it was writing, so go back to its last whole volume."""
        is_unfinished = self._kept.startswith(LABEL_START) and self._kept != self._last_intact
        if is_unfinished and read_volume(self._last_intact).files:
            self._kept = self._last_intact
            self._saves.offer(self._kept)

    def collect(self) -> None:
        """Pass on what a hosted core has saved since it last said."""
        with suppress(TerzettoError):  # a core that is lost says so when next used
            self._core.collect_saves()
        self.pass_on()

    @contextmanager
    def ignoring(self) -> Iterator[None]:
        """Whatever happens to the save memory in here is not the game saving."""
        self.collect()
        try:
            yield
        finally:
            if self._core.nvram_writes != self._writes:
                before, self._seen = self._seen, self._core.nvram
                self._writes = self._core.nvram_writes
                if self._seen != before:
                    self.drop_unfinished_save()
                self._is_far_behind = self.is_behind and (
                    self._is_far_behind or before != self._seen
                )

    @contextmanager
    def rewinding(self, set_aside: Callable[[bytes], None]) -> Iterator[None]:
        """Around a step back of under a minute. `set_aside` gets the saves that it overtakes."""
        self.collect()
        was_far_behind, self._set_aside_rewound = self._is_far_behind, set_aside
        try:
            yield
        finally:
            self._is_far_behind = was_far_behind
