"""Keeps going back in time from taking in-game saves with it.

A state holds the save memory as it was, since the game's OS remembers where its files lie. The
memory on disk does not follow it back: only the files that the game then changes are passed on.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple, Protocol

from terzetto.core import Core
from terzetto.core.nvram import VolumeError, read_volume, write_volume
from terzetto.errors import TerzettoError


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
        """Whether the machine has another save memory than the disk."""
        return self._seen != self._kept

    def pass_on(self) -> None:
        """Call after each real field."""
        if self._core.nvram_writes == self._writes:
            return
        self._writes, written = self._core.nvram_writes, self._core.nvram
        if written == self._seen:
            return
        merged = _merge(self._seen, written, self._kept) if self.is_behind else _Merged(written)
        if merged:
            if merged.loses_a_save:
                self._saves.set_aside(self._kept)
            self._kept, self._seen = merged.image, written
            self._saves.offer(merged.image)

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
                self._writes, self._seen = self._core.nvram_writes, self._core.nvram


class _Merged(NamedTuple):
    image: bytes
    loses_a_save: bool = False


def _merge(before: bytes, after: bytes, kept: bytes) -> _Merged | None:
    """`kept`, with the files that changed from `before` to `after`. None in mid-write."""
    volumes = [read_volume(image) for image in (before, after, kept)]
    if volumes[0].damage or volumes[2].damage:  # no files to go by
        return _Merged(after, after != kept)
    if volumes[1].damage:
        return None
    old, new, files = ({file.name.lower(): file for file in each.files} for each in volumes)
    loses_a_save = False
    for name in old | new:
        if old.get(name) != new.get(name):
            loses_a_save |= files.pop(name, None) not in (None, old.get(name), new.get(name))
            if name in new:
                files[name] = new[name]
    try:
        return _Merged(after if files == new else write_volume([*files.values()]), loses_a_save)
    except VolumeError:  # they do not all fit
        return _Merged(after, loses_a_save=True)
