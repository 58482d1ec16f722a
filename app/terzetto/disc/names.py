"""What file names tell of a disc."""

import re
from typing import NamedTuple

from terzetto.names import folded

# Where one disc is present under several of these, the earlier says more about it.
IMAGE_SUFFIXES = (".cue", ".ccd", ".mds", ".chd", ".nrg", ".iso", ".img", ".bin", ".mdf")
PLAYLIST_SUFFIXES = (".m3u", ".m3u8")
ARCHIVE_SUFFIXES = (".zip", ".7z")
DISC_SUFFIXES = (*IMAGE_SUFFIXES, *PLAYLIST_SUFFIXES, *ARCHIVE_SUFFIXES)

_DISC_NUMBER = re.compile(
    r"(?<![a-z])(?:dis[ck]|cd)(?:[ _.-]*(\d\d?)|[ _]([a-h]))(?:[ _]*of[ _]*\d+)?(?![a-z\d])"
)


class SetPlace(NamedTuple):
    title: str
    number: int
    rest: str


def set_place(stem: str) -> SetPlace | None:
    """Where a name puts its disc in a set.

    >>> set_place("Saga (USA) (Disc 2 of 3) (Rev 1)")
    SetPlace(title='saga (usa)', number=2, rest='(rev 1)')
    >>> set_place("saga_disk_B").number
    2
    >>> set_place("Disco 2000") is None
    True
    """
    name = folded(stem)
    if not (matches := list(_DISC_NUMBER.finditer(name))):
        return None
    match = matches[-1]
    number = int(match[1]) if match[1] else ord(match[2]) - ord("a") + 1
    title, rest = name[: match.start()].rstrip(" _.-,(["), name[match.end() :].lstrip(" _.-)]")
    return SetPlace(title, number, rest)
