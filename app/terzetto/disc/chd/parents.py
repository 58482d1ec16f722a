"""A patched disc's CHD holds only its changes. The rest is in a parent, known by its SHA-1."""

from contextlib import ExitStack, closing, suppress
from pathlib import Path

from terzetto.disc.chd.header import NO_SHA1, read_header
from terzetto.disc.chd.hunks import Hunks
from terzetto.disc.formats.sheet import files_in
from terzetto.disc.limits import MAX_PARENTS
from terzetto.disc.model import DiscError
from terzetto.disc.source import File, past_limit


def open_with_parents(file: File, open_files: ExitStack) -> Hunks:
    chain = [(file, read_header(file))]
    while (wanted := chain[-1][1].parent_sha1) != NO_SHA1:
        if len(chain) > MAX_PARENTS:
            raise past_limit(file.path, f"a loop of parents, or more than {MAX_PARENTS}")
        path = _find_parent(chain[-1][0].path, wanted)
        parent = open_files.enter_context(closing(File(path)))
        chain.append((parent, read_header(parent)))
    hunks = Hunks(*chain.pop(), parent=None)
    while chain:
        hunks = Hunks(*chain.pop(), parent=hunks)
    return hunks


def _find_parent(child: Path, sha1: bytes) -> Path:
    for path in files_in(child.parent):
        if path.suffix.lower() == ".chd" and path != child:
            with suppress(DiscError), closing(File(path)) as file:
                if read_header(file).sha1 == sha1:
                    return path
    raise DiscError(
        f"{child.name} needs its parent CHD (SHA-1 {sha1.hex()}), which is not in the same folder."
    )
