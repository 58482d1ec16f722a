"""Presents any disc that we can open as plain image files, which every 3DO core can read."""

import io
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from terzetto.disc.model import DATA_SECTOR_SIZE, RAW_SECTOR_SIZE, Disc
from terzetto.libretro.child.vfs import VirtualFiles

SECTORS_A_SECOND = 75


class SectorFile(io.RawIOBase):
    """Sectors laid end to end, read on demand."""

    def __init__(self, read: Callable[[int], bytes], sector_size: int, sectors: int) -> None:
        self._read_sector = read
        self._sector_size = sector_size
        self._size = sector_size * sectors
        self._position = 0

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        position = offset + (0, self._position, self._size)[whence]
        if position < 0:
            raise ValueError(position)
        self._position = position
        return position

    def readinto(self, buffer: Any) -> int:
        wanted, done = min(len(buffer), self._size - self._position), 0
        while done < wanted:
            sector, start = divmod(self._position + done, self._sector_size)
            piece = self._read_sector(sector)[start : start + wanted - done]
            buffer[done : done + len(piece)] = piece
            done += len(piece)
        self._position += done
        return done


def plain_files(disc: Disc, folder: Path) -> VirtualFiles:
    """A disc as virtual files. Open the first, a CUE sheet: cores guess a bare image's layout."""
    has_audio = any(track.is_audio for track in disc.tracks)
    read, size = (
        (disc.read_raw, RAW_SECTOR_SIZE) if has_audio else (disc.read_data, DATA_SECTOR_SIZE)
    )
    lines = ['FILE "disc.bin" BINARY']
    for track in disc.tracks:
        seconds, sectors = divmod(track.start, SECTORS_A_SECOND)
        lines.append(f"  TRACK {track.number:02} {'AUDIO' if track.is_audio else f'MODE1/{size}'}")
        lines.append(f"    INDEX 01 {seconds // 60:02}:{seconds % 60:02}:{sectors:02}")
    sheet = "".join(f"{line}\n" for line in lines).encode()
    return {
        folder / "disc.cue": partial(SectorFile, lambda _: sheet, len(sheet), 1),
        folder / "disc.bin": partial(SectorFile, read, size, disc.sector_count),
    }
