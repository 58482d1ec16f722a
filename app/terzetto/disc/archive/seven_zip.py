"""Reads 7z archives."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath

import py7zr
import py7zr.archiveinfo
import py7zr.py7zr
from py7zr.exceptions import PasswordRequired, UnsupportedCompressionMethodError
from py7zr.io import NullIO, WriterFactory

from terzetto.disc.archive.members import PASSWORD, UNKNOWN_METHOD, Member, Write
from terzetto.disc.faults import damaged, fault, trying_to
from terzetto.disc.limits import MAX_TEXT_BYTES, MIB

# py7zr's own bounds let a few packed bytes describe millions of files, in gigabytes of memory,
# and it would unpack 128 MB at a time.
py7zr.archiveinfo.MAX_HEADER_SIZE = MAX_TEXT_BYTES
py7zr.py7zr.get_memory_limit = lambda: 8 * MIB  # type: ignore[attr-defined]


def list_members(path: Path) -> list[Member]:
    with _opened(path) as archive:
        if archive.needs_password():
            raise PasswordRequired
        return [Member(info.filename, info.uncompressed) for info in archive.list() if info.is_file]


def extract(path: Path, members: list[Member], begin: Callable[[Member], Write]) -> None:
    try:
        with _opened(path) as archive:
            targets = [member.name for member in members]
            archive.extract(targets=targets, factory=_Writers(members, begin))
    except _NotTheArchive as carrier:
        raise carrier.args[0] from None


class _NotTheArchive(BaseException):
    """Carries an error of the writing side past the handlers for a damaged archive."""


@contextmanager
def _writing() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        raise _NotTheArchive(error) from error


class _Writer(NullIO):
    def __init__(self, write: Write) -> None:
        self._write = write

    def write(self, data: bytes | bytearray) -> int:
        with _writing():
            self._write(bytes(data))
        return len(data)


class _Writers(WriterFactory):
    def __init__(self, members: list[Member], begin: Callable[[Member], Write]) -> None:
        self._members = {member.path: member for member in members}
        self._begin = begin

    def create(self, filename: str) -> _Writer:
        member = self._members[PurePosixPath(filename)]
        with _writing():
            return _Writer(self._begin(member))


@contextmanager
def _opened(path: Path) -> Iterator[py7zr.SevenZipFile]:
    # Given a stream and not a name, py7zr unpacks on this thread, one member at a time.
    with trying_to("read", path), path.open("rb") as stream:
        try:
            with py7zr.SevenZipFile(stream) as archive:
                yield archive
        except PasswordRequired as error:
            raise fault(path, PASSWORD) from error
        except UnsupportedCompressionMethodError as error:
            raise fault(path, UNKNOWN_METHOD) from error
        except Exception as error:  # on bad input py7zr raises errors of every built-in type
            raise damaged(path, "it is not a whole 7z archive, or fails its CRC") from error
