"""The library as the window sees it: commands that return at once, and signals with results."""

import threading
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from terzetto.session.library import Library

if TYPE_CHECKING:
    from terzetto.storage.library.scanner import Scanner
    from terzetto.storage.library.store import Store


class LibraryController(QObject):
    loaded = Signal(object)  # a Catalogue, or None if the library cannot be read
    recent_loaded = Signal(object)
    folders_loaded = Signal(object)
    progressed = Signal(int, int)  # files read, and their total: 0 until all are found
    games_changed = Signal()
    folders_changing = Signal()
    scan_ended = Signal()
    _child_ended = Signal()
    _scan_over = Signal()

    def __init__(self, library: Library, parent: QObject) -> None:
        super().__init__(parent)
        self._library, self._submit = library, library.worker.submit
        self._is_shut_down = False
        self._scanner: Scanner | None = None
        self._report_reader: threading.Thread | None = None
        self._scans = 0  # asked for, and not yet known by the GUI thread to have ended
        self._child_ended.connect(self._finish_scan)
        self._scan_over.connect(self._count_down)

    @property
    def is_scanning(self) -> bool:
        return self._scans > 0

    def load(self) -> None:
        self._submit(self._load)

    def scan(self, retries_bad: bool = False) -> None:
        """Start a scan of the folders, and cancel any that is under way."""
        self._scans += 1
        self._submit(lambda: self._start_scan(retries_bad))

    def add_folder(self, folder: Path) -> None:
        self._change_folders(lambda: self._store.add_folder(folder))

    def remove_folder(self, folder: str) -> None:
        self._change_folders(lambda: self._store.remove_folder(folder))

    def set_cover_folder(self, folder: Path) -> None:
        self._change_folders(lambda: self._store.set_cover_folder(folder))

    def choose(self, name: str, value: str) -> None:
        self._submit(lambda: self._store.choose(name, value))

    def set_favourite(self, key: str, wanted: bool) -> None:
        self._submit(lambda: self._store.set_favourite(key, wanted))
        self.load()  # a catalogue that was already on its way would undo it on the screen

    def load_menus(self) -> None:
        self._submit(self._load_menus)

    def clear_recent(self) -> None:
        self._submit(lambda: self._store.clear_recent())
        self.load()

    def shut_down(self) -> None:
        self._is_shut_down = True
        self._submit(self._stop_scan)

    def _change_folders(self, change: Callable[[], None]) -> None:
        self._library.last_failure = ""  # report even a repeated failure: the player asked for this
        self.folders_changing.emit()
        self._submit(change)
        self.load()
        self.scan()

    def _finish_scan(self) -> None:
        self._submit(self._scan_over.emit)  # queued after the reload that its last report caused

    def _count_down(self) -> None:
        self._scans -= 1
        if not self._scans:
            self.scan_ended.emit()

    # The rest runs on other threads.

    @property
    def _store(self) -> "Store":
        return self._library.store

    def _load(self) -> None:
        catalogue = None
        try:
            catalogue = self._store.catalogue()
            self._load_menus()
        finally:
            self.loaded.emit(catalogue)

    def _load_menus(self) -> None:
        self.recent_loaded.emit(self._store.recent())
        self.folders_loaded.emit(self._store.folders())

    def _start_scan(self, retries_bad: bool) -> None:
        from terzetto.storage.library.scanner import Scanner

        self._stop_scan()
        try:
            if not self._is_shut_down and self._store.has_work_for_a_scan():
                self._scanner = Scanner(self._library.path, retries_bad)
        finally:
            self._report_reader = threading.Thread(
                target=self._read_reports, args=[self._scanner], name="scan"
            )
            self._report_reader.start()

    def _stop_scan(self) -> None:
        scanner, self._scanner = self._scanner, None
        if scanner:
            scanner.cancel()
        if self._report_reader:
            self._report_reader.join()
        if scanner and scanner.was_cut_off:  # it may have written what it had no time to report
            self.games_changed.emit()

    def _read_reports(self, scanner: "Scanner | None") -> None:
        for report in scanner.reports() if scanner else ():
            if report.warning:
                self._library.warn(report.warning)
            elif report.games_changed:
                self.games_changed.emit()
            else:
                self.progressed.emit(report.done, report.total)
        self._child_ended.emit()
