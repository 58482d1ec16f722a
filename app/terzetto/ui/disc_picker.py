"""The two ways to hand the window a disc: a file dialog, and drag and drop."""

import os.path
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QFileDialog, QWidget

from terzetto.disc import DISC_SUFFIXES
from terzetto.disc.suffixes import SHEET_SUFFIXES, is_disc_name

DRAG_EVENTS = (QEvent.Type.DragEnter, QEvent.Type.DragMove, QEvent.Type.Drop)


class DiscPicker(QObject):
    """Also an event filter, for each window that takes drops."""

    picked = Signal(Path)
    folder_dropped = Signal(Path)

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window

    def ask(self) -> None:
        patterns = " ".join(f"*{suffix}" for suffix in sorted(DISC_SUFFIXES))
        dialog = QFileDialog(self._window, self.tr("Open a 3DO disc"))
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.setNameFilters(
            [self.tr("Disc images ({0})").format(patterns), self.tr("All files (*)")]
        )
        dialog.fileSelected.connect(lambda name: self.picked.emit(Path(name)))
        dialog.open()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() not in DRAG_EVENTS or not isinstance(event, QDropEvent):
            return False
        files = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        if not files:
            return False
        event.setDropAction(Qt.DropAction.CopyAction)  # told of a move, the source would delete it
        event.accept()
        if event.type() == QEvent.Type.Drop:
            self._take(files)
        return True

    def _take(self, dropped: list[Path]) -> None:
        # A folder named like a disc, as launchers keep a set, is that disc.
        folders = [path for path in filter(os.path.isdir, dropped) if not is_disc_name(path.name)]
        for folder in folders:
            self.folder_dropped.emit(folder)
        if not folders:  # a sheet dropped with its tracks speaks for them
            self.picked.emit(
                min(dropped, key=lambda path: path.suffix.lower() not in SHEET_SUFFIXES)
            )
