"""What every image format is turned into: tracks of numbered sectors."""

from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from terzetto.errors import TerzettoError

DATA_SECTOR_SIZE = 2048
RAW_SECTOR_SIZE = 2352


class DiscError(TerzettoError):
    """An image is missing, unreadable, damaged or not a 3DO disc."""


@dataclass(frozen=True)
class Track:
    number: int  # from 1
    is_audio: bool
    start: int  # sector of index 1; sector 0 is drive address 00:02:00
    length: int


class Disc(Protocol):
    """An open image, read on demand. A sector that cannot be read raises DiscError."""

    @property
    def path(self) -> Path: ...

    @property
    def names(self) -> tuple[Path, ...]:
        """The image's own path, then that of any archive that it was opened through."""

    @property
    def tracks(self) -> tuple[Track, ...]: ...

    @property
    def sector_count(self) -> int:
        """The number of sectors, which is where the lead-out starts."""

    def read_data(self, sector: int) -> bytes:
        """The 2048 user bytes of a sector."""

    def read_raw(self, sector: int) -> bytes:
        """All 2352 bytes; audio is little-endian, left first."""

    def prefetch(self, sector: int) -> None:
        """A hint that reading will soon start here."""

    def close(self) -> None: ...
