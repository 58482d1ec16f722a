"""Keeps a picture from play for each game, for the library to show if it has no other."""

import zlib
from contextlib import suppress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from terzetto.core.field import AnyPicture
from terzetto.storage.files import write_atomically
from terzetto.storage.screenshots import encode_png
from terzetto.video.reference import palette_pass

SNAPSHOT_SIZE = (320, 240)


def snapshot_path(folder: Path, key: str) -> Path:
    return folder / f"{key}.png"


class Snapshot:
    """The most detailed picture of one game, which stays in memory until `write`.

    Encoding it sooner would load Pillow, which is 5 MB that playing does not need.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        self._colours: NDArray[np.uint8] | None = None
        self._detail = 0

    def offer(self, picture: AnyPicture) -> None:
        """Keep this picture if it shows more than the kept one, going by its compressed size."""
        colours = palette_pass(picture)
        detail = len(zlib.compress(colours.tobytes(), 1))
        if detail > self._detail and (colours != colours[0, 0]).any():
            self._colours, self._detail = colours, detail

    def write(self) -> None:
        """Write the kept picture, unless the file already holds a larger PNG."""
        if self._colours is None:
            return
        png = encode_png(self._colours, SNAPSHOT_SIZE)
        with suppress(OSError):  # the game then shows its initials
            if not self._path.exists() or len(png) > self._path.stat().st_size:
                write_atomically(self._path, png)
