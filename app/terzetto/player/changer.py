"""The discs of the running game, and the one that is in the drive."""

import os.path
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from terzetto.disc import DiscError, disc_set, open_disc
from terzetto.disc.identity import content_key, file_key
from terzetto.disc.source import Progress
from terzetto.errors import TerzettoError
from terzetto.player.consoles import Content, close_content
from terzetto.player.player import Player


@dataclass(frozen=True)
class OpenDisc:
    path: Path
    disc: Content
    key: str

    def close(self) -> None:
        close_content(self.disc)


class Changer:
    def __init__(self, disc: Content, opened_as: Path, progress: Progress) -> None:
        self.is_3do = not isinstance(disc, Path)
        self.paths = disc_set(opened_as, progress) if self.is_3do else [opened_as]
        self._progress = progress
        # A playlist or an archive of a whole set starts with its first disc.
        path = opened_as if opened_as in self.paths else self.paths[0]
        key = file_key(disc) if isinstance(disc, Path) else content_key(disc)
        self.inserted = OpenDisc(path, disc, key)

    @property
    def current(self) -> Path:
        return self.inserted.path

    @property
    def following(self) -> Path:
        """The set's next disc. After the last, or a disc from outside the set, its first."""
        place = self.paths.index(self.current) + 1 if self.current in self.paths else 0
        return self.paths[place % len(self.paths)]

    def swap(self, player: Player, path: Path) -> None:
        """Open the tray, change discs and close it. A disc that is refused changes nothing."""
        with self.changing_to(self._open(path)) as new, player.paused() as core:
            core.change_disc(new.disc)
            player.timeline.history.clear()

    def find(self, key: str, last_seen: Path) -> OpenDisc:
        """The disc with this content, whatever it is called now."""
        for path in dict.fromkeys([*self.paths, last_seen]):
            if path != self.current and os.path.isfile(path):  # noqa: PTH113 (never raises)
                with suppress(DiscError):
                    if (found := self._open(path)).key == key:
                        return found
                    found.close()
        raise TerzettoError(
            f"This save state needs the disc {last_seen.name}, which was not found."
        )

    @contextmanager
    def changing_to(self, new: OpenDisc) -> Iterator[OpenDisc]:
        """Closes whichever disc is out of the drive afterwards: the new one, on a failure."""
        try:
            yield new
        except BaseException:
            new.close()
            raise
        old, self.inserted = self.inserted, new
        old.close()

    def close(self) -> None:
        self.inserted.close()

    def _open(self, path: Path) -> OpenDisc:
        if not self.is_3do:
            return OpenDisc(path, path, file_key(path))
        with ExitStack() as undo:
            disc = undo.enter_context(closing(open_disc(path, self._progress)))
            opened = OpenDisc(path, disc, content_key(disc))
            undo.pop_all()
        return opened
