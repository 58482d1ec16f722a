"""The running game's cheats, and the search for more."""

from collections.abc import Callable, Collection, Sequence
from concurrent.futures import Future
from pathlib import Path

from terzetto.core.cheats import Cheat, Cheats
from terzetto.core.memory_search import Comparison, MemorySearch
from terzetto.emulation.emulator import Game
from terzetto.errors import TerzettoError
from terzetto.language import mark, tr, trn
from terzetto.session.commands import Command, InQuickMenu
from terzetto.session.launch import Launch
from terzetto.session.messenger import Messenger
from terzetto.session.playback import Playback
from terzetto.storage.cheats import ListedCheat, check_count, read_cheats, write_cheats

STEPS_KEPT = 10  # of a search, to undo; each holds a copy of the memory

Change = Callable[[tuple[ListedCheat, ...]], Sequence[ListedCheat]]


class CheatList:
    """Works on the emulator's worker, and then calls `on_change` on the window's thread."""

    def __init__(self, launch: Launch, playback: Playback, messenger: Messenger) -> None:
        self.listed: tuple[ListedCheat, ...] = ()
        self.are_on = True
        self.steps: tuple[MemorySearch, ...] = ()  # of the search, with the latest last
        self.on_change: Callable[[], object] = lambda: None
        self._launch, self._playback, self._messenger = launch, playback, messenger
        self._launch_key: str | None = None  # --cheat is for the first game alone
        self._last_change: Future[None] | None = None
        playback.emulator.on_started.append(self._on_started)

    @property
    def is_changing(self) -> bool:
        """Whether a change has been asked for that `listed` may not hold yet."""
        return self._last_change is not None and not self._last_change.done()

    def commands(self) -> list[Command]:
        def has_cheats() -> bool:
            game = self._playback.game
            return game is not None and bool(self.listed or self._from_flags(game))

        switch = Command(
            "use-cheats",
            mark("Use c&heats"),
            self._switch,
            "cheats",
            enabled=has_cheats,
            checked=lambda: self.are_on,
            quick_menu=InQuickMenu.STAYS_OPEN,
        )
        return [switch]

    def refresh(self) -> None:
        """Read the list again, as its file may have been edited."""
        self._submit(self._read)

    def change(self, change: Change) -> None:
        """Replace the list with what `change` makes of it. It may raise TerzettoError."""

        def store(game: Game) -> None:
            before = read_cheats(self._file(game))  # a damaged file stays as it is
            listed = tuple(change(before))
            _check_addresses(game, set(_switched_on(listed)) - set(_switched_on(before)))
            self._use(game, listed)
            write_cheats(self._file(game), listed)

        self._last_change = self._submit(store)

    def start_search(self, size: int) -> None:
        def start(game: Game) -> None:
            self.steps = (MemorySearch(_memory_of(game), size, game.discs.is_3do),)

        self._submit(start)

    def narrow_search(self, comparison: Comparison, number: int) -> None:
        def narrow(game: Game) -> None:
            if self.steps:
                step = self.steps[-1].narrowed(_memory_of(game), comparison, number)
                self.steps = (*self.steps, step)[-STEPS_KEPT:]

        self._submit(narrow)

    def undo_search(self) -> None:
        def undo(game: Game) -> None:
            self.steps = self.steps[:-1] or self.steps

        self._submit(undo)

    def _submit(self, job: Callable[[Game], None]) -> Future[None]:
        done = self._playback.emulator.with_game(job)
        done.add_done_callback(lambda _: self._messenger.post(lambda: self.on_change()))
        self._playback.follow(done)
        return done

    def _switch(self) -> None:
        self.are_on = not self.are_on
        self._submit(lambda game: self._use(game, self.listed))
        self._messenger.tell(tr("Cheats are on") if self.are_on else tr("Cheats are off"))

    def _on_started(self, game: Game) -> None:
        self._launch_key = self._launch_key or game.id.key
        self.listed, self.steps = (), ()
        try:
            self._use(game, ())  # the flags apply even if the list cannot be read
            self._read(game)
        except TerzettoError as error:
            self._messenger.warn(str(error))
        self._messenger.post(lambda: self.on_change())

    def announce(self) -> None:
        """Remind the player, as a game starts, that cheats are changing it."""
        game = self._playback.game
        if game and (count := len(game.thread.runner.cheats)):
            self._messenger.tell(trn("{count} cheat is on", "{count} cheats are on", count))

    def _read(self, game: Game) -> None:
        self._use(game, read_cheats(self._file(game)))
        _check_addresses(game, self._from_flags(game) + _switched_on(self.listed))

    def _use(self, game: Game, listed: tuple[ListedCheat, ...]) -> None:
        """Apply the list. A cheat outside the memory stays listed, but is not applied."""
        flags, runner = self._from_flags(game), game.thread.runner
        check_count(len(listed) + len(flags))
        self.listed = listed
        runner.cheats = _inside_memory(game, _switched_on(listed) + flags) if self.are_on else ()
        # The list waits for the game, as the OS uses the same memory to load it.
        runner.boot_cheats = _inside_memory(game, flags) if self.are_on else ()

    def _from_flags(self, game: Game) -> Cheats:
        return self._launch.cheats if game.id.key == self._launch_key else ()

    def _file(self, game: Game) -> Path:
        return self._launch.folders.cheats / f"{game.id.key}.txt"


def _switched_on(listed: Sequence[ListedCheat]) -> Cheats:
    return tuple(each.cheat for each in listed if each.is_on)


def _inside_memory(game: Game, cheats: Cheats) -> Cheats:
    size = _memory_size(game) if cheats else 0
    return tuple(cheat for cheat in cheats if cheat.fits(size))


def _check_addresses(game: Game, cheats: Collection[Cheat]) -> None:
    size = _memory_size(game) if cheats else 0
    for cheat in cheats:
        cheat.check(size)


def _memory_size(game: Game) -> int:
    with game.thread.paused() as core:
        return core.memory_size


def _memory_of(game: Game) -> bytes:
    with game.thread.paused() as core:
        return core.read_bytes(0, core.memory_size)
