"""Which discs share their saves and states, as stored in the folder of saves."""

import json
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from terzetto.storage.files import write_atomically

LINKS = "later-discs"  # a file for each disc, named by its key and holding its owner's
RECORDS = "known-discs"


class KnownDisc(NamedTuple):
    key: str
    path: Path | None = None  # where it was last seen
    is_confirmed: bool = False  # its name, or the player, has said which game it belongs to


class Ties:
    """Ties each disc to its owner: the key of the disc that its game's saves are filed under."""

    def __init__(self, saves: Path) -> None:
        self._links, self._records = saves / LINKS, saves / RECORDS

    def owner(self, key: str) -> str:
        return self._link(key) or key

    def is_separated(self, key: str) -> bool:
        """Whether the player has made this disc a game of its own, whatever its name says."""
        return self._link(key) == key

    def links(self) -> dict[str, str]:
        return {key: owner for key in _keys_in(self._links) if (owner := self._link(key))}

    def members(self, owner: str) -> list[str]:
        """The keys of all the discs that use this owner's saves."""
        return [key for key, each in ({owner: owner} | self.links()).items() if each == owner]

    def known(self, key: str) -> KnownDisc:
        try:
            record = json.loads((self._records / key).read_bytes())
            path = Path(record["path"]) if record["path"] else None
            return KnownDisc(key, path, record["confirmed"] is True)
        except (OSError, ValueError, TypeError, KeyError, RecursionError):
            return KnownDisc(key)

    def all_known(self) -> list[KnownDisc]:
        return [self.known(key) for key in _keys_in(self._records)]

    def note(self, key: str, path: Path | None = None, is_confirmed: bool = False) -> None:
        """Record a disc's path or confirmation, if the folder can be written."""
        old = self.known(key)
        new = KnownDisc(
            key, path.absolute() if path else old.path, is_confirmed or old.is_confirmed
        )
        if new != old:
            record = {"path": new.path and str(new.path), "confirmed": new.is_confirmed}
            with suppress(OSError):
                write_atomically(self._records / key, json.dumps(record).encode())

    def tie(self, key: str, owner: str) -> None:
        """Make a disc use `owner`'s saves. Tying a disc to itself separates it."""
        write_atomically(self._links / key, owner.encode())

    def untie(self, key: str) -> None:
        (self._links / key).unlink(missing_ok=True)

    def _link(self, key: str) -> str | None:
        try:
            owner = (self._links / key).read_bytes().strip()
        except OSError:
            return None
        return owner.decode() if owner.isalnum() else None


def _keys_in(folder: Path) -> list[str]:
    try:
        return sorted(path.name for path in folder.iterdir() if path.name.isalnum())
    except OSError:
        return []
