"""Opens a file of sectors, whole or split, so that it reads as it did before it was packed."""

from pathlib import Path

from terzetto.disc.joined import JoinedFile
from terzetto.disc.parts import parts_of
from terzetto.disc.source import File

ECM_MAGIC = b"ECM\0"


def open_data_file(path: Path) -> File:
    file = JoinedFile(parts_of(path))
    if file.read(0, len(ECM_MAGIC)) != ECM_MAGIC:
        return file
    from terzetto.disc.formats.ecm import EcmFile  # numpy is slow to import

    with file:
        return EcmFile(file)
