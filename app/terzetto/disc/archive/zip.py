"""Reads ZIP archives."""

import io
import lzma
import stat
import struct
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from terzetto.disc.archive.members import PASSWORD, UNKNOWN_METHOD, Member, Write
from terzetto.disc.faults import damaged, fault, past_limit
from terzetto.disc.limits import KIB, MAX_ARCHIVE_MEMBERS, MIB

if sys.version_info >= (3, 14):
    import zipfile

    from compression.zstd import ZstdError
else:
    from backports.zstd import ZstdError, zipfile

_IS_ENCRYPTED = 1
# zipfile caps what it unpacks at once only for Deflate. Small reads bound two other methods;
# nothing bounds bzip2, which is therefore not read.
_READ_SIZES = {
    zipfile.ZIP_STORED: MIB,
    zipfile.ZIP_DEFLATED: MIB,
    zipfile.ZIP_LZMA: 4 * KIB,
    zipfile.ZIP_ZSTANDARD: 4 * KIB,
}
_CODEC_ERRORS = (zlib.error, lzma.LZMAError, ZstdError, EOFError, MemoryError)
_FORMAT_ERRORS = (zipfile.BadZipFile, struct.error, ValueError, OverflowError, OSError)


def list_members(path: Path) -> list[Member]:
    with _opened(path) as archive:
        files = [info for info in archive.infolist() if _is_plain_file(info)]
    if any(info.flag_bits & _IS_ENCRYPTED for info in files):
        raise fault(path, PASSWORD)
    if any(info.compress_type not in _READ_SIZES for info in files):
        raise fault(path, UNKNOWN_METHOD)
    if len({info.header_offset for info in files}) < len(files):
        raise damaged(path, "two of its files share their data")
    return [Member(info.filename, info.file_size) for info in files]


def extract(path: Path, members: list[Member], begin: Callable[[Member], Write]) -> None:
    with _opened(path) as archive:
        infos = {info.filename: info for info in archive.infolist() if _is_plain_file(info)}
        for member in members:
            info, write = infos[member.name], begin(member)
            with archive.open(info) as stream:
                while piece := stream.read(_READ_SIZES[info.compress_type]):
                    write(piece)


def _is_plain_file(info: zipfile.ZipInfo) -> bool:
    return not info.filename.endswith(("/", "\\")) and not stat.S_ISLNK(info.external_attr >> 16)


class _BoundedFile(io.FileIO):
    """zipfile takes in its whole list of files with one read, however long that list is."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size is not None and size > 2 * MIB:
            raise past_limit(Path(str(self.name)), f"more than {MAX_ARCHIVE_MEMBERS} files")
        return super().read(size)


@contextmanager
def _opened(path: Path) -> Iterator[zipfile.ZipFile]:
    try:
        with _BoundedFile(path) as file, zipfile.ZipFile(file) as archive:
            yield archive
    except NotImplementedError as error:
        raise fault(path, UNKNOWN_METHOD) from error
    except (*_FORMAT_ERRORS, *_CODEC_ERRORS) as error:
        raise damaged(path, "it is not a whole ZIP archive, or fails its CRC") from error
