"""The dated copies in a save folder, and those that wait to be merged into its current image."""

import contextlib
import glob
import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from terzetto.storage.files import claim_dated_name, write_atomically

SUFFIX = ".nvram"
BASE_SUFFIX = ".base"
LARGEST_SAVE_RAM = 16 << 20
BEFORE_CHANGE, DAMAGED, OVERTAKEN = "before change", "damaged", "overtaken"
SECOND_COPY, OTHER_DISC = "second copy", "other disc"


class Kept(NamedTuple):
    time: float
    path: Path


class Waiting(NamedTuple):
    """Saves that were made elsewhere: the files in which `image` differs from `base`."""

    time: float
    path: Path
    base: bytes
    image: bytes


def keep_dated_copy(folder: Path, stem: str, image: bytes) -> Path:
    """Write a copy of a save memory under a dated name. Unlike a version, it is never removed."""
    path = claim_dated_name(folder, stem, SUFFIX)
    try:
        write_atomically(path, image)
    except OSError:
        path.unlink()
        raise
    return path


def kept_in(folder: Path, stem: str = "") -> list[Kept]:
    """The save memories in a folder whose names start with `stem`, newest first."""
    found = []
    for path in folder.glob(f"{glob.escape(stem)}*{SUFFIX}"):
        with contextlib.suppress(OSError):  # a running game has just dropped its oldest version
            found.append(Kept(path.stat().st_mtime, path))
    return sorted(found, reverse=True)


def find_copy(folder: Path, stem: str, image: bytes) -> Path | None:
    return next((path for _, path in kept_in(folder, stem) if read_kept(path) == image), None)


def leave_waiting(
    folder: Path, stem: str, base: bytes, image: bytes, saved_at: float | None = None
) -> Path:
    """Leave saves for whoever next locks the folder to merge. This needs no lock itself."""
    path = keep_dated_copy(folder, stem, image)
    if saved_at is not None:
        os.utime(path, (saved_at, saved_at))
    write_atomically(base_of(path), base)
    return path


def waiting_in(folder: Path) -> Iterator[Waiting]:
    """The copies in a folder that wait to be merged, oldest first."""
    for time, path in reversed(kept_in(folder)):
        base = read_kept(base_of(path))
        if base is not None and (image := read_kept(path)):
            yield Waiting(time, path, base, image)


def base_of(copy: Path) -> Path:
    """The file with the image that a copy began from. It exists until the copy is merged."""
    return copy.with_suffix(BASE_SUFFIX)


def read_kept(path: Path) -> bytes | None:
    """Enough of a file to tell whether it is an image; None if there is no such file."""
    try:
        with path.open("rb") as file:
            return file.read(min(path.stat().st_size, LARGEST_SAVE_RAM) + 1)
    except (FileNotFoundError, NotADirectoryError):
        return None
