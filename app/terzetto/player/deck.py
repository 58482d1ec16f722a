"""The one game that is running: its disc, machine, save memory and sound, put together."""

import logging
from collections.abc import Callable
from contextlib import ExitStack, closing, nullcontext
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial
from pathlib import Path
from typing import Protocol

from terzetto.core import Core, Field, Region
from terzetto.disc import open_disc
from terzetto.disc.model import Disc
from terzetto.errors import TerzettoError
from terzetto.player.audio import RateControl, SoundDevice
from terzetto.player.pacing import Refresh
from terzetto.player.pads import PadLatch
from terzetto.player.player import Audience, Player
from terzetto.storage.folders import Folders
from terzetto.storage.save_folder import SaveError, SaveFolder
from terzetto.storage.save_keeper import SaveKeeper
from terzetto.storage.save_owner import SHARED, save_owner
from terzetto.storage.settings import Settings

log = logging.getLogger(__name__)

CoreMaker = Callable[[Disc, Region, bytes | None], Core]


class Wait(Enum):
    """Why opening a game is taking long."""

    UNPACKING = auto()
    COMPILING = auto()


class Listener(Audience, Protocol):
    """Called on any thread."""

    def disc_accepted(self) -> None:
        """The image is readable, and its machine is being made."""

    def progress(self, wait: Wait, done: int, total: int) -> None:
        """May raise, to give up opening the game."""

    def warn(self, sentence: str) -> None: ...

    def save_status(self, failure: SaveError | None) -> None: ...


@dataclass(frozen=True)
class Game:
    disc: Disc
    saves: SaveKeeper
    player: Player


def load_console(progress: Callable[[int, int], None]) -> CoreMaker:
    from terzetto.console import Console, compiler  # our slowest import by far

    compiler.prepare(progress)
    return Console


def open_speaker() -> SoundDevice:
    from terzetto.player.speaker import Speaker  # loads SDL

    return Speaker()


class Deck:
    """`insert`, `eject` and `close` may take long, and only one thread at a time may call them."""

    def __init__(self, folders: Folders, listener: Listener) -> None:
        self.pad = PadLatch()
        self.game: Game | None = None
        self._folders = folders
        self._listener = listener
        self._speaker: SoundDevice | None = None
        self._sound: RateControl | None = None

    def insert(self, path: Path, settings: Settings, field_limit: int | None = None) -> None:
        """Start a game in place of the running one, which goes on if anything fails."""
        unpacking = partial(self._listener.progress, Wait.UNPACKING)
        with ExitStack() as undo:
            disc = undo.enter_context(closing(open_disc(path, unpacking)))
            self._listener.disc_accepted()
            root, warn = self._folders.saves, self._listener.warn
            shared = settings.saves.shared
            owner = SHARED if shared else save_owner(disc, path, root, unpacking, warn)
            make_core = load_console(partial(self._listener.progress, Wait.COMPILING))
            saves = self._saves_in(root / owner, undo)
            # The two games may have one save memory, so the old must not write to it from here on.
            with self.game.player.paused() if self.game else nullcontext():
                core = make_core(disc, settings.console.region, saves.image)
                self.eject(keeping=saves)
            undo.pop_all()
        self._open_sound()
        self.pad.forget_taps()
        self.game = Game(disc, saves, Player(core, [self.pad], self, saves.offer, field_limit))
        self.game.player.start()

    def eject(self, keeping: SaveKeeper | None = None) -> None:
        game, self.game = self.game, None
        if game:
            game.player.stop()
            if game.saves is not keeping:
                game.saves.close()
            game.disc.close()

    def close(self) -> None:
        self.eject()
        if self._speaker:
            self._speaker.close()

    def present(self, field: Field) -> None:
        self._listener.present(field)
        if self._sound:
            self._sound.play(field.audio)

    def latest_refresh(self) -> Refresh | None:
        return self._listener.latest_refresh()

    def halted(self, error: TerzettoError | None) -> None:
        self._listener.halted(error)

    def _saves_in(self, path: Path, undo: ExitStack) -> SaveKeeper:
        if self.game and self.game.saves.folder.path == path:
            return self.game.saves
        folder = SaveFolder(path, self._folders.refuge, self._listener.warn)
        return undo.enter_context(closing(SaveKeeper(folder, self._listener.save_status)))

    def _open_sound(self) -> None:
        if self._speaker is None:
            try:
                self._speaker = open_speaker()
            except TerzettoError as error:
                log.warning("%s", error)
            else:
                self._sound = RateControl(self._speaker)
