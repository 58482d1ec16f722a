"""Reads a whole disc, with every check that its format carries."""

import hashlib
from collections import deque

from terzetto.disc.image import Image
from terzetto.disc.layout import user_data
from terzetto.disc.source import Progress, in_whole_units, no_progress


def verify(disc: Image, progress: Progress = no_progress) -> str:
    """The SHA-1 of track 1: of its 2048-byte sectors, or of its samples on a music CD."""
    track, files = disc.contents.tracks[0], disc.contents.files
    total = sum(file.size for file in files)
    finished = 0

    def report(done: int, _file_size: int) -> None:
        progress(finished + done, total)

    digest = hashlib.sha1()
    for chunk in in_whole_units(track.source.scan(report), track.stride):
        sectors = (chunk[at : at + track.stride] for at in range(0, len(chunk), track.stride))
        digest.update(chunk if track.is_audio else b"".join(map(user_data, sectors)))
    finished = files[0].size
    for file in files[1:]:
        deque(file.scan(report), maxlen=0)
        finished += file.size
    return digest.hexdigest()
