"""The cores on offer. They go by their files' names, since asking one takes a process."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from terzetto.errors import TerzettoError
from terzetto.libretro import CoreInfo, describe_core, find_cores
from terzetto.libretro.discovery import LIBRARY_SUFFIX
from terzetto.ui.playback import Playback
from terzetto.ui.preferences import Preferences

LIBRARY = ("cores", "library")
LISTED_FIRST = "Opera"


class Catalogue(QObject):
    changed = Signal()

    def __init__(self, preferences: Preferences, playback: Playback) -> None:
        super().__init__(playback)
        self._preferences, self._playback = preferences, playback
        self._found: list[Path] = []
        self._worker = ThreadPoolExecutor(1, "cores")  # a core may take long to answer

    def titles(self) -> dict[str, str]:
        """By the setting's value: our console, the cores found, and those chosen before."""
        libraries = {*map(str, self._found), *self._preferences.stack.values_of(LIBRARY)} - {""}
        names = {library: _name_of(library) for library in libraries}
        titles = {"": self.tr("Terzetto's own console")}
        for library in sorted(names, key=lambda at: (names[at] != LISTED_FIRST, names[at], at)):
            is_unique = [*names.values()].count(names[library]) == 1
            titles[library] = names[library] + ("" if is_unique else f" ({Path(library).parent})")
        return titles

    def search(self) -> None:
        self._playback.when_done(self._worker.submit(find_cores), self._take, self)

    def describe(
        self, library: Path, use: Callable[[CoreInfo | TerzettoError], None], user: QObject
    ) -> None:
        self._playback.when_done(self._worker.submit(_description, library), use, user)

    def browse(self, parent: QWidget, use: Callable[[str], None]) -> None:
        dialog = QFileDialog(parent, self.tr("Choose a libretro core"))
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.setNameFilter(self.tr("Libretro cores (*{0})").format(LIBRARY_SUFFIX))
        dialog.fileSelected.connect(use)
        dialog.open()

    def _take(self, found: list[Path]) -> None:
        if found != self._found:
            self._found = found
            self.changed.emit()


def _name_of(library: str) -> str:
    """
    >>> _name_of("/cores/bsnes_mercury_libretro.so")
    'Bsnes mercury'
    """
    return Path(library).stem.removesuffix("_libretro").replace("_", " ").capitalize()


def _description(library: Path) -> CoreInfo | TerzettoError:
    try:
        return describe_core(library)
    except TerzettoError as error:
        return error
