"""From any path to an open disc: finds the file, and takes it out of its playlist or archive."""

import os.path
from pathlib import Path

from terzetto.disc.archive.unpack import is_archive, unpacked_image
from terzetto.disc.formats.playlist import first_disc, is_playlist
from terzetto.disc.image import Image
from terzetto.disc.locating import locate
from terzetto.disc.reading import read_image
from terzetto.disc.source import File, Progress, no_progress


def open_disc(path: Path, progress: Progress | None = None) -> Image:
    """Open an image of any format; for a playlist or a folder, its first disc.

    `progress` is called, with bytes done and in all, only while an archive is unpacked. What it
    raises ends the unpacking and is passed on.
    """
    progress = progress or no_progress
    inner = locate(path, progress)
    if is_playlist(inner):
        path = first_disc(inner)
        inner = locate(path, progress)
    elif os.path.isdir(path):  # noqa: PTH112 - Path.is_dir raises on a long name
        path = inner
    while True:  # an archive within one is refused
        with File(inner) as file:
            if not is_archive(file):
                break
            inner = unpacked_image(file, progress)
        if is_playlist(inner):
            inner = first_disc(inner)
    return read_image(inner, opened_as=path)
