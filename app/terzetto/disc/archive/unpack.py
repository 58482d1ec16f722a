"""From an archive to the image that it holds."""

import importlib
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from pathlib import Path, PurePath
from typing import TypeVar

from terzetto.disc.archive import cache
from terzetto.disc.archive.members import Member, Reader, Write, checked
from terzetto.disc.faults import damaged, fault, past_limit, trying_to
from terzetto.disc.layout import detect_layout
from terzetto.disc.model import DiscError
from terzetto.disc.names import IMAGE_SUFFIXES, PLAYLIST_SUFFIXES, set_place
from terzetto.disc.source import File, Progress

AnyPath = TypeVar("AnyPath", bound=PurePath)

_READERS = {b"PK\x03\x04": "zip", b"PK\x05\x06": "zip", b"7z\xbc\xaf": "seven_zip"}


def is_archive(file: File) -> bool:
    return file.read(0, 4) in _READERS


def may_hold_a_set(archive: File) -> bool:
    """Told from its names, without unpacking it."""
    images = _images(member.path for member in _list(archive))
    return len(images) > 1 or images[0].suffix.lower() in PLAYLIST_SUFFIXES


def unpacked_image(archive: File, progress: Progress) -> Path:
    """The file to open: the archive's playlist, its one disc, or the first of its set."""
    if cache.unpacked_folder_of(archive.path):
        raise past_limit(archive.path, "to be unpacked from another archive")
    folder = cache.folder_for(archive)
    if not cache.claim(folder):
        _unpack(archive, folder, progress)
    if images := _images(path for path in sorted(folder.rglob("*")) if path.is_file()):
        return _choose(archive.path, images)
    raise fault(archive.path, f"could not be kept in {folder.parent}")


def _reader(archive: File) -> Reader:
    """Imported on demand: py7zr alone takes longer to load than a disc takes to open."""
    return importlib.import_module(f"{__package__}.{_READERS[archive.read(0, 4)]}")


def _list(archive: File) -> list[Member]:
    members = checked(archive, _reader(archive).list_members(archive.path))
    if not _images(member.path for member in members if member.size):
        raise fault(archive.path, "holds no disc image")
    return members


def _unpack(archive: File, folder: Path, progress: Progress) -> None:
    members = _list(archive)
    total = sum(member.size for member in members)
    with (
        trying_to("unpack into", folder.parent),
        cache.filling(folder, total) as unfinished,
        ExitStack() as open_file,
    ):
        output = _Output(archive.path, unfinished, open_file, total, progress)
        _reader(archive).extract(archive.path, members, output.begin)
        if output.done != total:
            raise damaged(archive.path, "its files are not of the sizes that it states")


class _Output:
    def __init__(
        self, archive: Path, folder: Path, open_file: ExitStack, total: int, progress: Progress
    ) -> None:
        self.done = 0
        self._archive, self._folder, self._open_file = archive, folder, open_file
        self._total, self._progress = total, progress

    def begin(self, member: Member) -> Write:
        path = self._folder / member.path
        with trying_to("write", path):
            self._open_file.close()
            path.parent.mkdir(parents=True, exist_ok=True)
            stream = self._open_file.enter_context(path.open("xb"))

        def write(piece: bytes) -> None:
            with trying_to("write", path):
                stream.write(piece)
            self.done += len(piece)
            self._progress(self.done, self._total)

        return write


def _images(paths: Iterable[AnyPath]) -> list[AnyPath]:
    """The files of the kind that says most about a disc: a sheet, say, and not its data."""
    paths = list(paths)
    for suffix in (*PLAYLIST_SUFFIXES, *IMAGE_SUFFIXES):
        if found := [path for path in paths if path.suffix.lower() == suffix]:
            return found
    return []


def _choose(archive: Path, images: list[Path]) -> Path:
    if len(images) > 1:
        images = _likeliest(images) or images
    if len(images) == 1:
        return images[0]
    places = [(place, path) for path in images if (place := set_place(path.stem))]
    if len(places) == len(images) and len({place.title for place, _ in places}) == 1:
        return min(places)[1]
    examples = " and ".join(path.name for path in images[:2])
    raise fault(archive, f"holds discs that are not one set, such as {examples}: unpack it first")


def _likeliest(images: list[Path]) -> list[Path]:
    if images[0].suffix.lower() == ".chd":
        from terzetto.disc.chd.parents import without_parents  # numpy is slow to import

        return without_parents(images)
    return [path for path in images if _has_volume(path)]


def _has_volume(path: Path) -> bool:
    with suppress(DiscError), File(path) as file:
        return detect_layout(file) is not None
    return False
