"""What the formats that name other files share: reading their text, and finding those files."""

import codecs
import os.path
import re
from collections.abc import Iterable
from pathlib import Path, PureWindowsPath

from terzetto.disc.archive.cache import unpacked_folder_of
from terzetto.disc.faults import fault, past_limit
from terzetto.disc.limits import KIB, MAX_TEXT_BYTES
from terzetto.disc.source import File
from terzetto.names import folded

QUOTES = "\"'\u201c\u201d\u201e\u2018\u2019"
_UNDECODED = re.compile("[\udc80-\udcff]")
_NOT_ASCII = re.compile(r"[^\0-\x7f]+")


def read_lines(file: File) -> list[str]:
    """Stripped lines. Bytes that are not UTF-8 are kept as the system keeps them in file names."""
    if file.size > MAX_TEXT_BYTES:
        raise past_limit(file.path, f"more than {MAX_TEXT_BYTES // KIB} KiB of text")
    data = file.read(0, file.size)
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = data.decode("utf-16", "replace")
    else:
        text = data.decode("utf-8-sig", "surrogateescape")
    return [line.strip() for line in text.replace("\0", "").replace("\x1a", "").splitlines()]


def files_in(folder: Path) -> list[Path]:
    try:
        return sorted(folder.iterdir())
    except OSError:
        return []


def find_file(sheet: Path, written: str) -> Path | None:
    """A file as a sheet names it: on any system, in any case, perhaps from where it once lay."""
    for spelling in dict.fromkeys((written, written.strip(QUOTES), written.replace('"', ""))):
        name = PureWindowsPath(spelling)
        for path in (sheet.parent / name.as_posix(), sheet.parent / name.name):
            if _may_reach(sheet, path) and (found := _as_on_disk(path)):
                return found
    return None


def require_file(sheet: Path, written: str, if_renamed: Iterable[str] = ()) -> Path:
    """`if_renamed` are endings to try on the sheet's own stem."""
    for name in (written, *(sheet.stem + ending for ending in if_renamed)):
        if (found := find_file(sheet, name)) and found != sheet:
            return found
    raise fault(sheet, f"needs {written.strip(QUOTES)}, which is not there")


def _may_reach(sheet: Path, path: Path) -> bool:
    """Not out of an archive, nor to another server: Windows would log in to it just to look."""
    if path.drive.startswith("\\\\") and path.drive != sheet.drive:
        return False
    archive = unpacked_folder_of(sheet)
    return archive is None or Path(os.path.normpath(path)).is_relative_to(archive)


def _as_on_disk(path: Path) -> Path | None:
    found = Path(path.anchor)
    for part in path.parts[bool(path.anchor) :]:
        if os.path.exists(found / part):  # noqa: PTH110 - Path.exists raises on a long name
            found /= part
        elif alike := _names_like(part, files_in(found)):
            found = alike[0]
        else:
            return None
    return found if os.path.isfile(found) else None  # noqa: PTH113


def _names_like(name: str, paths: list[Path]) -> list[Path]:
    if not _UNDECODED.search(name):
        return [path for path in paths if folded(path.name) == folded(name)]
    # Written in some legacy code page: its ASCII letters decide, if only one name has them.
    letters = _NOT_ASCII.sub("?", name).lower()
    alike = [path for path in paths if _NOT_ASCII.sub("?", folded(path.name)) == letters]
    return alike if len(alike) == 1 else []
