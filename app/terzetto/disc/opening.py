"""From a path to an open disc: picks the format and hands the file to its reader."""

from contextlib import ExitStack, closing
from pathlib import Path

from terzetto.disc.formats.cue import read_cue
from terzetto.disc.image import Contents, Image, StoredTrack
from terzetto.disc.model import DATA_SECTOR_SIZE
from terzetto.disc.source import File, Progress

DISC_SUFFIXES = (
    ".chd", ".cue", ".iso", ".bin", ".img", ".ccd", ".mds", ".nrg", ".m3u", ".zip", ".7z",
)  # fmt: skip


def open_disc(path: Path, progress: Progress | None = None) -> Image:
    """Open an image of any format. `progress` is called only while an archive is unpacked."""
    with ExitStack() as open_files:
        file = open_files.enter_context(closing(File(path)))
        return Image(path, _read_contents(file, open_files), open_files)


def _read_contents(file: File, open_files: ExitStack) -> Contents:
    if file.read(0, 8) == b"MComprHD":
        from terzetto.disc.chd.tracks import read_chd  # numpy is slow to import

        return read_chd(file, open_files)
    if file.path.suffix.lower() == ".cue":
        return read_cue(file, open_files)
    return Contents("image", [StoredTrack(file, DATA_SECTOR_SIZE, is_audio=False)], [file])
