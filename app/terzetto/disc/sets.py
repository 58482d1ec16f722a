"""Which discs belong together: they share their saves and are offered for swapping."""

import os.path
from contextlib import suppress
from pathlib import Path

from terzetto.disc.archive.cache import unpacked_folder_of
from terzetto.disc.archive.unpack import is_archive, may_hold_a_set, unpacked_image
from terzetto.disc.formats.playlist import is_playlist, read_playlist
from terzetto.disc.formats.sheet import files_in
from terzetto.disc.model import DiscError
from terzetto.disc.names import ARCHIVE_SUFFIXES, IMAGE_SUFFIXES, SetPlace, set_place
from terzetto.disc.source import File, Progress, no_progress

_SUFFIXES = (*IMAGE_SUFFIXES, *ARCHIVE_SUFFIXES)


def disc_set(path: Path, progress: Progress | None = None) -> list[Path]:
    """All discs of the set that a file belongs to, in order; for a lone disc, just `path`.

    A disc that a playlist lists keeps its place when it is missing. An archive that holds a
    whole set is unpacked, and gives paths in the cache.
    """
    if is_playlist(path):
        return _listed_discs(path)
    return (
        _by_playlist(path) or _by_name(path) or _in_archive(path, progress or no_progress) or [path]
    )


def _listed_discs(playlist: Path) -> list[Path]:
    return [
        path or playlist.parent / Path(written.replace("\\", "/")).name
        for written, path in read_playlist(playlist)
    ]


def _by_playlist(path: Path) -> list[Path]:
    """A playlist lies beside its discs or, to hide them from menus, one folder up."""
    folder = path.absolute().parent
    own = _without_suffix(path)
    for playlist in filter(is_playlist, files_in(folder) + files_in(folder.parent)):
        with suppress(DiscError):
            discs = [path if _without_suffix(d) == own else d for d in _listed_discs(playlist)]
            if len(discs) > 1 and path in discs:
                return discs
    return []


def _without_suffix(path: Path) -> tuple[str, str]:
    """Equal for a sheet and its data."""
    return os.path.realpath(path.parent), path.stem


def _by_name(path: Path) -> list[Path]:
    own = set_place(path.stem)
    if own is None:
        return []
    likeness: dict[int, list[tuple[bool, bool, int, Path]]] = {}
    for other in _neighbours(path):
        place, suffix = set_place(other.stem), other.suffix.lower()
        if place and place.title == own.title and suffix in _SUFFIXES:
            # A disc may be there in several revisions and formats: take the one most like this.
            unlike = (place.rest != own.rest, suffix != path.suffix.lower())
            likeness.setdefault(place.number, []).append((*unlike, _SUFFIXES.index(suffix), other))
    discs = {number: min(forms)[-1] for number, forms in likeness.items()} | {own.number: path}
    return [discs[number] for number in sorted(discs)] if len(discs) > 1 else []


def _neighbours(path: Path) -> list[Path]:
    """The files beside this one, and in the folders of the other discs if each has its own."""
    folder = path.absolute().parent
    own = set_place(folder.name)
    if own is None or folder == unpacked_folder_of(path):
        return files_in(path.parent)
    folders = (other for other in files_in(folder.parent) if _same_title(other.name, own))
    return [file for other in folders for file in files_in(other)]


def _same_title(name: str, place: SetPlace) -> bool:
    other = set_place(name)
    return other is not None and other.title == place.title


def _in_archive(path: Path, progress: Progress) -> list[Path]:
    with suppress(DiscError), File(path) as file:  # opening the disc will name the fault
        if is_archive(file) and may_hold_a_set(file):
            discs = disc_set(unpacked_image(file, progress))
            return discs if len(discs) > 1 else []
    return []
