"""The settings in force, changed from the GUI thread and remembered from another."""

from concurrent.futures import Executor
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from terzetto.errors import TerzettoError
from terzetto.storage.settings import Changes
from terzetto.storage.settings_file import read_settings, update_settings

WRITE_DELAY_MS = 300  # a dragged slider is written once


class Preferences(QObject):
    changed = Signal()
    failed = Signal(str)

    def __init__(
        self, path: Path, overrides: Changes, housekeeping: Executor, parent: QObject
    ) -> None:
        super().__init__(parent)
        stored, self.mistakes = read_settings(path)
        self.current = stored.changed(overrides)
        self._path = path
        self._housekeeping = housekeeping
        self._unwritten: Changes = {}
        self._timer = QTimer(self, singleShot=True, interval=WRITE_DELAY_MS)
        self._timer.timeout.connect(self.flush)

    def change(self, section: str, **values: object) -> None:
        changes = {(section, key): value for key, value in values.items()}
        self.current = self.current.changed(changes)
        self._unwritten |= changes
        self._timer.start()
        self.changed.emit()

    def flush(self) -> None:
        if self._unwritten:
            self._housekeeping.submit(self._write, self._unwritten)
            self._unwritten = {}

    def _write(self, changes: Changes) -> None:
        try:
            update_settings(self._path, changes)
        except TerzettoError as error:
            self.failed.emit(str(error))
