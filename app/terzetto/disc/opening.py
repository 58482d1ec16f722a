"""From a path to an open disc: unwraps it, picks its format and hands it to that reader."""

from contextlib import ExitStack
from pathlib import Path

from terzetto.disc.archive.unpack import is_archive, unpacked_image
from terzetto.disc.chd.header import is_chd
from terzetto.disc.faults import CUT_SHORT, damaged, fault
from terzetto.disc.filesystem import is_cut_short
from terzetto.disc.formats.clonecd import read_clonecd
from terzetto.disc.formats.cue import read_cue
from terzetto.disc.formats.mds import MDS_MAGIC, read_mds
from terzetto.disc.formats.nrg import first_nrg_chunk, read_nrg
from terzetto.disc.formats.playlist import first_disc, is_playlist
from terzetto.disc.image import Contents, Image, StoredTrack
from terzetto.disc.model import DATA_SECTOR_SIZE
from terzetto.disc.source import File, Progress, no_progress

_SHEET_READERS = {".cue": read_cue, ".ccd": read_clonecd}
_FOREIGN_WRAPPERS = {b"Rar!": "a RAR archive", b"ECM\0": "an ECM file", b"\x1f\x8b\x08": "gzipped"}


def open_disc(path: Path, progress: Progress | None = None) -> Image:
    """Open an image of any format; for a playlist, its first disc.

    `progress` is called, with bytes done and in all, only while an archive is unpacked. What it
    raises ends the unpacking and is passed on.
    """
    if is_playlist(path):
        path = first_disc(path)
    with ExitStack() as open_files:
        file = open_files.enter_context(File(path))
        while is_archive(file):  # an archive within one is refused
            inner = unpacked_image(file, progress or no_progress)
            file = open_files.enter_context(
                File(first_disc(inner) if is_playlist(inner) else inner)
            )
        disc = Image(path, _read_contents(file, open_files), open_files)
        open_files.enter_context(disc)
        if is_cut_short(disc):
            raise damaged(path, CUT_SHORT)
        open_files.pop_all()  # it stays open for the caller
    return disc


def _read_contents(file: File, open_files: ExitStack) -> Contents:
    head = file.read(0, len(MDS_MAGIC))
    if is_chd(file):
        from terzetto.disc.chd.tracks import read_chd  # numpy is slow to import

        return read_chd(file, open_files)
    if head == MDS_MAGIC:
        return read_mds(file, open_files)
    if read_sheet := _SHEET_READERS.get(file.path.suffix.lower()):
        return read_sheet(file, open_files)
    if (chunk := first_nrg_chunk(file)) is not None:
        return read_nrg(file, chunk)
    for magic, kind in _FOREIGN_WRAPPERS.items():
        if head.startswith(magic):
            raise fault(file.path, f"is {kind}: unpack it first")
    return Contents("image", [StoredTrack(file, DATA_SECTOR_SIZE, is_audio=False)], [file])
