"""The window's size and place, as the toolkit's own versioned bytes. Losing them is no loss."""

import contextlib
from pathlib import Path

from terzetto.storage.files import write_atomically


def read_geometry(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError:
        return b""


def write_geometry(path: Path, geometry: bytes) -> None:
    with contextlib.suppress(OSError):
        write_atomically(path, geometry)
