"""What an archive's reader is asked for, and the checks that come before any unpacking."""

from collections.abc import Callable
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import NamedTuple, Protocol

from terzetto.disc.faults import damaged, past_limit
from terzetto.disc.limits import (
    GIB,
    MAX_ARCHIVE_MEMBERS,
    MAX_DIRECTORY_DEPTH,
    MAX_PACKING_RATIO,
    MAX_PADDED_BYTES,
    MAX_UNPACKED_BYTES,
)
from terzetto.disc.source import File
from terzetto.names import folded

Write = Callable[[bytes], None]
PASSWORD = "is protected by a password: unpack it first"
UNKNOWN_METHOD = "is packed by a method that is not read: unpack it first"


class Member(NamedTuple):
    name: str  # as the archive spells it
    size: int

    @property
    def path(self) -> PurePosixPath:
        return PurePosixPath(self.name.replace("\\", "/"))


class Reader(Protocol):
    def list_members(self, path: Path) -> list[Member]:
        """Plain files only."""

    def extract(self, path: Path, members: list[Member], begin: Callable[[Member], Write]) -> None:
        """One member after another, each checked against its CRC."""


def checked(archive: File, members: list[Member]) -> list[Member]:
    """The members worth unpacking, if all are within bounds."""
    if len(members) > MAX_ARCHIVE_MEMBERS:
        raise past_limit(archive.path, f"more than {MAX_ARCHIVE_MEMBERS} files")
    for member in members:
        _check_name(archive.path, member)
    total = sum(member.size for member in members)
    if total > MAX_UNPACKED_BYTES:
        raise past_limit(archive.path, f"more than {MAX_UNPACKED_BYTES // GIB} GiB of contents")
    if total > max(MAX_PADDED_BYTES, MAX_PACKING_RATIO * archive.size):
        raise past_limit(archive.path, "contents far too large for its size")
    wanted = [member for member in members if not _is_clutter(member.path)]
    if len({folded(str(member.path)) for member in wanted}) < len(wanted):
        raise damaged(archive.path, "two of its files have one name")
    return wanted


def _check_name(archive: Path, member: Member) -> None:
    parts = member.path.parts
    if not parts or "\0" in member.name or any(map(_leaves_folder, parts)):
        raise past_limit(archive, f"a name that leaves its folder ({member.name[:80]})")
    if len(parts) > MAX_DIRECTORY_DEPTH:
        raise past_limit(archive, f"more than {MAX_DIRECTORY_DEPTH} levels of folders")


def _leaves_folder(part: str) -> bool:
    """On any system: Windows drops trailing dots and spaces, and has drives."""
    return not part.strip(". ") or bool(PureWindowsPath(part).anchor)


def _is_clutter(path: PurePosixPath) -> bool:
    return path.name.startswith(".") or path.parts[0] == "__MACOSX"
