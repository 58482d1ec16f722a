"""The save manager's window. Nothing asks "are you sure", since every change can be undone."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QSize, Signal
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import (
    QDialog,
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QProgressBar,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from terzetto.core.nvram import CAPACITY
from terzetto.language import tr, trn
from terzetto.storage.files import write_output
from terzetto.storage.saves import manager
from terzetto.storage.saves.copies import SUFFIX
from terzetto.ui.helpers import FileMode, file_dialog, lay_out
from terzetto.ui.notices import WarningBar
from terzetto.ui.saves.model import SavesModel
from terzetto.ui.saves.views import FileList, VersionList
from terzetto.ui.theme import Heading, Hint

SIZE = QSize(800, 500)
VERSIONS_WIDTH = 220
BAR_HEIGHT = 8


class SavesDialog(QDialog):
    other_wanted = Signal(Path)  # a disc or an image
    close_game_wanted = Signal()

    def __init__(self, model: SavesModel, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Saves"))
        self.resize(SIZE)
        self._model = model
        self._in_use: Path | None = None
        self.warning_bar = WarningBar()
        self.versions, self.files = VersionList(), FileList()
        self.status = Hint()
        self._title = Heading()
        self._space = QLabel()
        self._used = QProgressBar(maximum=CAPACITY, textVisible=False)
        self._used.setAccessibleName(tr("Space used"))
        self._make_buttons()
        self._lay_out()
        self.versions.chosen.connect(model.show_version)
        self.files.itemSelectionChanged.connect(self._enable_buttons)
        model.listed.connect(self._show_listing)
        model.attempted.connect(self.warning_bar.clear)
        model.failed.connect(self.warning_bar.add)
        self._show_listing()

    def set_in_use(self, folder: Path | None) -> None:
        """Name the running game's save folder, whose saves may be exported but not changed."""
        self._in_use = folder
        self._show_listing()

    def _button(self, title: str, purpose: str, command: Callable[[], object]) -> QPushButton:
        button = QPushButton(title, autoDefault=False)
        button.setToolTip(purpose)
        button.clicked.connect(command)
        return button

    def _make_buttons(self) -> None:
        make = self._button
        self.other = make(tr("&Open…"), tr("Show the saves of a disc, or in an image"), self._open)
        self.add = make(tr("&Add…"), tr("Add plain files, or the saves in an image"), self._add)
        self.replace = make(
            tr("Re&place all…"), tr("Take a whole image from Opera, 4DO or 5DO"), self._replace
        )
        self.export = make(
            tr("&Export…"), tr("Write the selected saves, or all, as an image"), self._export
        )
        self.extract = make(
            tr("E&xtract…"), tr("Write the selected saves, or all, as plain files"), self._extract
        )
        self.delete = make(tr("Delete"), tr("Delete the selected saves"), self._delete)
        self.delete.setShortcut(QKeySequence.StandardKey.Delete)
        self.restore = make(tr("&Restore"), tr("Make this version the current one"), self._restore)
        self.close_game = make(tr("Close the &game"), "", self.close_game_wanted.emit)
        self._close = make(tr("Close"), "", self.reject)

    def _lay_out(self) -> None:
        self.versions.setFixedWidth(VERSIONS_WIDTH)
        self._used.setFixedHeight(BAR_HEIGHT)
        grid = QGridLayout(self)
        grid.addWidget(self._title, 0, 0, 1, 2)
        grid.addWidget(self.other, 0, 2)
        grid.addWidget(self.warning_bar, 1, 0, 1, 3)
        grid.addWidget(self.versions, 2, 0)
        grid.addWidget(self.files, 2, 1)
        buttons = self.add, self.replace, self.export, self.extract, self.delete
        column = lay_out(QVBoxLayout(), *buttons)
        grid.addLayout(column, 2, 2)
        column.addStretch()
        column.addWidget(self.close_game)
        grid.addWidget(self.restore, 3, 0)
        grid.addLayout(lay_out(QHBoxLayout(), self._used, self._space, grows=self._used), 3, 1)
        grid.addWidget(self.status, 4, 0, 1, 2)
        grid.addWidget(self._close, 4, 2)
        grid.setRowStretch(2, 1)
        grid.setColumnStretch(1, 1)

    @property
    def _is_in_use(self) -> bool:
        memory = self._model.listing.memory
        return memory is not None and memory.path == self._in_use

    def _show_listing(self) -> None:
        listing = self._model.listing
        self._title.setText(listing.title or tr("No game is chosen"))
        self.versions.show_listing(listing)
        self.files.show_files(listing.volume.files)
        self._used.setValue(CAPACITY - listing.volume.free)
        self._space.setText(trn("{count:,} byte free", "{count:,} bytes free", listing.volume.free))
        self._space.setVisible(listing.memory is not None)
        self.status.setText(self._advice())
        self._enable_buttons()

    def _advice(self) -> str:
        listing = self._model.listing
        if listing.memory is None:
            return tr("Open a disc, or another emulator's save memory.")
        if listing.outcome:
            return listing.outcome
        if listing.volume.damage:
            return tr("Damaged, so saves may be missing: {damage}.", damage=listing.volume.damage)
        if self._is_in_use:
            return tr("The game is running, so its saves can be exported but not changed.")
        if not listing.volume.files:
            return tr("There are no saves here.")
        return tr("Before each change, a copy is kept in the list of versions.")

    def _enable_buttons(self) -> None:
        listing = self._model.listing
        may_change = listing.memory is not None and not self._is_in_use
        may_edit = may_change and listing.version is None and not listing.volume.damage
        self.add.setEnabled(may_edit)
        self.delete.setEnabled(may_edit and bool(self.files.selectedItems()))
        self.replace.setEnabled(may_change)
        self.restore.setEnabled(may_change and listing.version is not None)
        self.export.setEnabled(listing.image is not None)
        self.extract.setEnabled(bool(listing.volume.files))
        self.close_game.setVisible(self._is_in_use)

    def _open(self) -> None:
        title = tr("Open a disc or a save memory")
        file_dialog(self, title, FileMode.ExistingFile, self.other_wanted.emit).open()

    def _add(self) -> None:
        def add(*paths: Path) -> None:
            outcome = tr("Added. Any save of the same name is in the version before.")
            self._model.change(lambda memory: manager.add_saves(memory, paths), outcome)

        file_dialog(self, tr("Add saves"), FileMode.ExistingFiles, add).open()

    def _replace(self) -> None:
        title = tr("Replace all the saves")
        dialog = file_dialog(self, title, FileMode.ExistingFile, self._replace_with)
        patterns = " ".join(f"*{suffix}" for suffix in manager.IMAGE_SUFFIXES)
        dialog.setNameFilters(
            [tr("Save memories ({patterns})", patterns=patterns), tr("All files (*)")]
        )
        dialog.open()

    def _restore(self) -> None:
        # The model's listing may still show the version that was selected before.
        if version := self.versions.selected:
            self._replace_with(version)

    def _replace_with(self, source: Path) -> None:
        outcome = tr("Done. What was here before is in the list of versions.")
        self._model.change(lambda memory: manager.replace_memory(memory, source), outcome)

    def _delete(self) -> None:
        names = self.files.selected_names
        outcome = tr("Deleted. To undo it, restore the version before.")
        self._model.change(lambda memory: manager.delete_saves(memory, names), outcome)

    def _export(self) -> None:
        names = self.files.selected_names

        def export(path: Path) -> None:
            self._model.export(
                lambda image: write_output(path, manager.exported_image(image, names)),
                tr("Exported to {path}", path=path),
            )

        dialog = file_dialog(self, tr("Export saves"), FileMode.AnyFile, export)
        dialog.setDefaultSuffix(SUFFIX)
        dialog.selectFile(self._model.listing.title + SUFFIX)
        dialog.open()

    def _extract(self) -> None:
        names = self.files.selected_names

        def extract(path: Path) -> None:
            self._model.export(
                lambda image: manager.extract_saves(image, names, path),
                tr("Extracted to {path}", path=path),
            )

        file_dialog(self, tr("Extract saves to a folder"), FileMode.Directory, extract).open()
