"""Which save memory a disc uses: the name of a folder under `saves/`."""

import contextlib
from collections.abc import Callable
from pathlib import Path

from terzetto.disc import Disc, DiscError, disc_set, open_disc
from terzetto.disc.identity import content_key
from terzetto.disc.source import Progress
from terzetto.storage.files import real_path, write_atomically

SHARED = "shared"
LINKS = "later-discs"  # a file for each, named by its key and holding the key whose saves it uses


def save_owner(
    disc: Disc, opened_as: Path, saves: Path, progress: Progress, warn: Callable[[str], None]
) -> str:
    """The disc's content key, or for a later disc of a set that of the first.

    The tie is remembered, so it survives renaming, converting or moving one of the discs.
    """
    key = content_key(disc)
    if owner := _linked_owner(saves, key):
        return owner
    first = disc_set(opened_as, progress)[0]
    if real_path(first) in (real_path(opened_as), real_path(disc.path)):
        return key
    try:
        with open_disc(first, progress) as first_disc:
            owner = content_key(first_disc)
    except DiscError as error:
        warn(f"{opened_as.name} cannot share the saves of its set's first disc: {error}")
        return key
    owner = _linked_owner(saves, owner) or owner
    tie_to_set(opened_as, key, owner, saves, warn)
    return owner


def tie_to_set(path: Path, key: str, owner: str, saves: Path, warn: Callable[[str], None]) -> None:
    """From now on the disc with this key uses `owner`'s saves, unless it is tied already."""
    if owner == key or _linked_owner(saves, key):
        return
    with contextlib.suppress(OSError):  # the names will tie them again next time
        write_atomically(saves / LINKS / key, owner.encode())
    if any((saves / key).glob("*.nvram")):
        warn(f"{path.name} now shares its set's saves; its own stay in {saves / key}.")


def _linked_owner(saves: Path, key: str) -> str | None:
    try:
        owner = (saves / LINKS / key).read_bytes().strip()
    except OSError:
        return None
    return owner.decode() if owner.isalnum() else None
