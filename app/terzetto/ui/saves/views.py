"""The save manager's two lists."""

from pathlib import Path

from PySide6.QtCore import QDateTime, QLocale, QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QHeaderView, QListWidget, QTreeWidget, QTreeWidgetItem

from terzetto.core.nvram import SaveFile
from terzetto.language import tr
from terzetto.names import printable
from terzetto.storage.saves.copies import (
    BEFORE_CHANGE,
    DAMAGED,
    OTHER_DISC,
    OVERTAKEN,
    SECOND_COPY,
    Kept,
)
from terzetto.ui.saves.model import Listing

NAME, SIZE = range(2)
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class VersionList(QListWidget):
    chosen = Signal(object)  # a Path, or None for the current image

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("Versions"))
        self.setSpacing(2)
        self._kept: list[Kept] | None = None
        self._paths: list[Path | None] = []
        self.currentRowChanged.connect(lambda: self.chosen.emit(self.selected))

    @property
    def selected(self) -> Path | None:
        return self._paths[self.currentRow()]

    def show_listing(self, listing: Listing) -> None:
        with QSignalBlocker(self):
            if listing.kept != self._kept:
                self._kept = listing.kept
                self._paths = [None, *(kept.path for kept in listing.kept)]
                self.clear()
                self.addItems([tr("Current"), *map(self._describe, listing.kept)])
            self.setCurrentRow(self._paths.index(listing.version))

    def _describe(self, kept: Kept) -> str:
        reasons = {
            BEFORE_CHANGE: tr("Before a change made here"),
            "version-": tr("Saved"),
            DAMAGED: tr("Damaged"),
            OVERTAKEN: tr("Saved over"),
            SECOND_COPY: tr("Saved in a second window"),
            OTHER_DISC: tr("Saved with another disc"),
        }
        name = kept.path.stem
        reason = next((text for word, text in reasons.items() if word in name), name)
        moment = QDateTime.fromSecsSinceEpoch(int(kept.time))
        # Translators: a date and time, in the letters of Qt's QDateTime.
        return f"{reason}\n" + QLocale().toString(moment, tr("d MMM yyyy, HH:mm:ss"))


class FileList(QTreeWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("Saves"))
        self.setRootIsDecorated(False)
        self.setAlternatingRowColors(True)
        self.setSelectionMode(self.SelectionMode.ExtendedSelection)
        self.setHeaderLabels([tr("Name"), tr("Bytes")])
        self.headerItem().setTextAlignment(SIZE, RIGHT)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(NAME, QHeaderView.ResizeMode.Stretch)
        self._files: tuple[SaveFile, ...] = ()

    @property
    def selected_names(self) -> list[str]:
        return [self._files[self.indexOfTopLevelItem(item)].name for item in self.selectedItems()]

    def show_files(self, files: tuple[SaveFile, ...]) -> None:
        if files == self._files:
            return
        self.clear()
        self._files = files
        for file in files:
            item = QTreeWidgetItem(self, [printable(file.name), QLocale().toString(len(file.data))])
            item.setTextAlignment(SIZE, RIGHT)
