"""The settings in force in the kiosk."""

from collections.abc import Callable
from dataclasses import replace

from terzetto.session.launch import Launch
from terzetto.settings.file import read_stack, update_settings
from terzetto.settings.sections import Changes
from terzetto.settings.stack import GameId


class KioskChoices:
    def __init__(
        self, launch: Launch, later: Callable[..., object], on_change: Callable[[], None]
    ) -> None:
        """`later(job, *arguments)` does the writing on another thread."""
        self._path, self._later, self._on_change = launch.folders.settings_file, later, on_change
        stored, self.mistakes = read_stack(self._path)
        self.stack = replace(stored, flags=launch.overrides)
        self.current = self.stack.effective()
        self._game: GameId | None = None

    def follow_game(self, game: GameId | None) -> None:
        self._game = game
        self.current = self.stack.effective(game.key if game else None)
        self._on_change()

    def change(self, section: str, **values: object) -> None:
        changes = {(section, name): value for name, value in values.items()}
        self.store(changes, self.stack.owner(changes, self._game))

    def store(self, changes: Changes, owner: GameId | None) -> None:
        self.stack = self.stack.changed(changes, owner.key if owner else None)
        self._later(update_settings, self._path, changes, owner)
        self.follow_game(self._game)
