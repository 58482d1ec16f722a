"""What the formats that name other files share: reading their text, and finding those files."""

import codecs
import unicodedata
from pathlib import Path, PureWindowsPath

from terzetto.disc.limits import KIB, MAX_TEXT_BYTES
from terzetto.disc.source import File, past_limit


def read_lines(file: File) -> list[str]:
    """The lines that are not blank, stripped. Bytes that are not UTF-8 become U+FFFD."""
    if file.size > MAX_TEXT_BYTES:
        raise past_limit(file.path, f"more than {MAX_TEXT_BYTES // KIB} KiB of text")
    data = file.read(0, file.size)
    is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = data.decode("utf-16" if is_wide else "utf-8-sig", "replace").replace("\0", "")
    return [stripped for line in text.splitlines() if (stripped := line.strip())]


def files_in(folder: Path) -> list[Path]:
    try:
        return sorted(folder.iterdir())
    except OSError:
        return []


def find_file(folder: Path, written: str) -> Path | None:
    """A file as a sheet names it: on any system, in any case, perhaps from where it once lay."""
    name = PureWindowsPath(written)
    for path in (folder / name.as_posix(), folder / name.name):
        if found := _ignoring_case(path):
            return found
    return None


def _ignoring_case(path: Path) -> Path | None:
    if path.exists():
        return path
    wanted = _folded(path.name)
    return next((other for other in files_in(path.parent) if _folded(other.name) == wanted), None)


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
