"""Which file names are worth a look as discs. A file's format is then told from its content."""

import re
from pathlib import PurePath

from terzetto.disc import names

SHEET_SUFFIXES = (".cue", ".ccd", ".mds", ".toc")
# Where one disc is present under several of these, the earlier says more about it.
IMAGE_SUFFIXES = (*SHEET_SUFFIXES, ".chd", ".nrg", ".iso", ".img", ".bin", ".mdf", ".ecm")
COMPRESSED_SUFFIXES = (".gz", ".xz", ".bz2", ".zst")  # of one file, which may be a tar
ARCHIVE_SUFFIXES = (".zip", ".zipx", ".7z", ".rar", ".tar", ".tgz", ".txz", ".tbz2", ".001")
AUDIO_SUFFIXES = (
    *(".wav", ".flac", ".ape", ".wv", ".tta", ".tak", ".aiff", ".aif"),
    *(".m4a", ".opus", ".ogg", ".oga", ".mp3"),
)
DISC_SUFFIXES = (*IMAGE_SUFFIXES, *names.PLAYLIST_SUFFIXES, *ARCHIVE_SUFFIXES, *COMPRESSED_SUFFIXES)

_WRAPPED = "|".join(map(re.escape, (*IMAGE_SUFFIXES, ".tar", ".zip", ".7z", ".rar")))
_WRAPPER = "|".join(map(re.escape, (*COMPRESSED_SUFFIXES, ".ecm", ".001")))
_SUFFIXES = re.compile(rf"((?:{_WRAPPED})+(?:{_WRAPPER})|\.part\d+\.rar|\.[^.]*)$", re.IGNORECASE)
_LATER_RAR = re.compile(r"\.part(?!0*1\.)\d+\.rar$")


def is_disc_name(name: str) -> bool:
    """Whether a search for discs should take this file.

    >>> [is_disc_name(name) for name in ("A.iso.gz", "a.txt.gz", "a.part01.rar", "a.part11.rar")]
    [True, False, True, False]
    """
    name = name.lower()
    if name.endswith(COMPRESSED_SUFFIXES):
        return PurePath(name).stem.endswith((*IMAGE_SUFFIXES, ".tar"))
    return name.endswith(DISC_SUFFIXES) and not _LATER_RAR.search(name)


def disc_stem(name: str) -> str:
    """A file's name without the suffixes that give its format.

    >>> [disc_stem(name) for name in ("Dr. A.bin.ecm", "A.7z.001", "A.part1.rar", "A v1.2.cue")]
    ['Dr. A', 'A', 'A', 'A v1.2']
    """
    return _SUFFIXES.sub("", name)
