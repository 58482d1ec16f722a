"""The key that a disc's saves are filed under.

This is a stored format, described in docs/formats.md: any change to what is hashed, or to its
order, would part players from their saves.
"""

import hashlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from weakref import WeakKeyDictionary

from terzetto.disc.filesystem import FileSystemError, list_directory, root_directory
from terzetto.disc.model import DATA_SECTOR_SIZE, Disc
from terzetto.disc.source import File
from terzetto.disc.volume import find_label, read_bytes

_KEY_DIGITS = 32
_SAMPLES = 32
_SAMPLE_SECTORS = 8  # one hunk of a usual CHD
_STARTUP_FILES = ("launchme", "appstartup")
_STARTUP_FILE_BYTES = 3 << 20  # all of the console's memory
_ROOT_ENTRIES = 32
_FILE_BYTES = 16 << 20

# A state is marked with its disc's key, and must be saved even when the disc's drive has gone.
_keys: WeakKeyDictionary[Disc, str] = WeakKeyDictionary()


def content_key(disc: Disc) -> str:
    """32 hex digits that are the same in every container, from a small part of the disc."""
    if disc not in _keys:
        digest = hashlib.sha256()
        for piece in _music_pieces(disc) if disc.tracks[0].is_audio else _volume_pieces(disc):
            digest.update(piece)
        _keys[disc] = digest.hexdigest()[:_KEY_DIGITS]
    return _keys[disc]


def file_key(path: Path) -> str:
    """The key of a hosted core's game that is no 3DO disc: a hash of the file's start."""
    with File(path) as file:
        return hashlib.sha256(file.read(0, _FILE_BYTES)).hexdigest()[:_KEY_DIGITS]


def _music_pieces(disc: Disc) -> Iterator[bytes]:
    for track in disc.tracks:
        yield track.length.to_bytes(4)
    yield disc.read_raw(disc.tracks[0].length // 2)


def _volume_pieces(disc: Disc) -> Iterator[bytes]:
    label = find_label(disc)
    yield label.raw
    # The label's size, not the image's: dumps of one disc differ in how far they run on.
    runs = max(label.block_count // _SAMPLE_SECTORS, _SAMPLES)
    for sample in range(_SAMPLES):
        sector = sample * runs // _SAMPLES * _SAMPLE_SECTORS
        yield _read_padded(disc, sector, _SAMPLE_SECTORS * DATA_SECTOR_SIZE)
    with suppress(FileSystemError):
        yield from _root_pieces(disc)


def _root_pieces(disc: Disc) -> Iterator[bytes]:
    entries = list_directory(disc, root_directory(disc))
    for entry in entries:
        yield entry.path[0].encode("latin-1") + b"\0" + entry.size.to_bytes(8)
    for entry in entries[:_ROOT_ENTRIES]:
        yield _read_padded(disc, entry.copies[0], min(entry.size, DATA_SECTOR_SIZE))
    for name in _STARTUP_FILES:
        if found := next((entry for entry in entries if entry.path[0].lower() == name), None):
            yield _read_padded(disc, found.copies[0], min(found.size, _STARTUP_FILE_BYTES))


def _read_padded(disc: Disc, sector: int, size: int) -> bytes:
    return read_bytes(disc, sector, size).ljust(size, b"\0")
