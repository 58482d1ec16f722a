"""The settings in force, changed from the GUI thread and remembered from another."""

from concurrent.futures import Executor
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from terzetto.errors import TerzettoError
from terzetto.settings.file import read_stack, update_settings
from terzetto.settings.sections import Changes, Settings
from terzetto.settings.stack import GameId, SettingsStack

WRITE_DELAY_MS = 300  # a dragged slider is written once


class Preferences(QObject):
    """`current` has the flags and the running game's own settings applied."""

    changed = Signal()
    failed = Signal(str)

    def __init__(self, path: Path, flags: Changes, housekeeping: Executor, parent: QObject) -> None:
        super().__init__(parent)
        stored, self.mistakes = read_stack(path)
        self.stack = SettingsStack(stored.common, stored.games, flags)
        self.game: GameId | None = None
        self.current: Settings = self.stack.effective()
        self._path = path
        self._housekeeping = housekeeping
        self._unwritten: dict[GameId | None, Changes] = {}
        self._timer = QTimer(self, singleShot=True, interval=WRITE_DELAY_MS)
        self._timer.timeout.connect(self.flush)

    def follow_game(self, game: GameId | None) -> None:
        self.game = game
        self._adopt(self.stack)

    def change(self, section: str, **values: object) -> None:
        """Change what is in force: the running game's own value, or else that of all games."""
        changes = {(section, name): value for name, value in values.items()}
        self.store(changes, self.stack.owner(changes, self.game))

    def store(self, changes: Changes, game: GameId | None) -> None:
        """For one game, or for all. A value of None goes back to what lies beneath it."""
        stack = self.stack.changed(changes, game.key if game else None)
        try:
            stack.effective(game.key if game else None)
        except TerzettoError as error:  # a section refuses the value
            self.failed.emit(str(error))
            stack = self.stack
        else:
            self._unwritten[game] = self._unwritten.get(game, {}) | changes
            self._timer.start()
        self._adopt(stack)

    def flush(self) -> None:
        for game, changes in self._unwritten.items():
            self._housekeeping.submit(self._write, changes, game)
        self._unwritten = {}

    def _adopt(self, stack: SettingsStack) -> None:
        self.stack = stack
        self.current = stack.effective(self.game.key if self.game else None)
        self.changed.emit()

    def _write(self, changes: Changes, game: GameId | None) -> None:
        try:
            update_settings(self._path, changes, game)
        except TerzettoError as error:
            self.failed.emit(str(error))
