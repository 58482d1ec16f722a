"""Chooses between the welcome and the games, and keeps the library up to date while it shows."""

import time
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QAction, QHideEvent, QShowEvent
from PySide6.QtWidgets import QFileDialog, QSizePolicy, QStackedWidget, QWidget

from terzetto.session.launch import Launch
from terzetto.settings.stack import GameId
from terzetto.storage.library.records import Catalogue, History
from terzetto.ui.library.controller import LibraryController
from terzetto.ui.library.menus import FoldersMenu, RecentMenu
from terzetto.ui.library.pad import PadBrowser
from terzetto.ui.library.play_clock import PlayClock
from terzetto.ui.library.welcome import Welcome
from terzetto.ui.menus import Menus
from terzetto.ui.playback import Playback

if TYPE_CHECKING:
    from terzetto.ui.library.page import LibraryPage

ANY_SIZE = QSizePolicy.Policy.Ignored
RESCAN_SECONDS = 10  # coming back to the window looks for new games, but no more often than this


class Home(QStackedWidget):
    play_wanted = Signal(Path)
    resume_wanted = Signal(Path)
    saves_wanted = Signal(GameId)

    def __init__(self, launch: Launch, playback: Playback, menus: Menus) -> None:
        super().__init__()
        self.setSizePolicy(ANY_SIZE, ANY_SIZE)  # or a game's window could be no smaller than this
        self.library = LibraryController(launch.folders.library_file, self)
        self.welcome = Welcome()
        self.page: LibraryPage | None = None  # made when there is first something to show
        self._screenshots = launch.folders.screenshots
        self._awaits_launch_disc = launch.disc is not None
        self._next_scan = 0.0
        self._settings = menus.settings
        self.pad = PadBrowser(playback.router, self)
        self._clock = PlayClock(playback, self.library)

        self._add = QAction(self.tr("&Add a folder…"), self)
        self._add.setObjectName("add-folder")
        self._add.triggered.connect(self._ask_for_folder)
        self._recent_menu = RecentMenu(self.library, self)
        self._folders_menu = FoldersMenu(self.library, self._add, self)

        self.addWidget(QWidget())  # for the moment before it is known which page to show
        self.addWidget(self.welcome)
        if not launch.folders.library_file.exists():
            self._turn_to(self.welcome)
        menus.all[0].insertMenu(menus.demo, self._recent_menu)
        menus.all[0].insertMenu(menus.demo, self._folders_menu)
        self.welcome.open_wanted.connect(menus.open.trigger)
        self.welcome.demo_wanted.connect(menus.demo.trigger)
        self._connect(playback)

    def shut_down(self) -> None:
        self._clock.stop()
        self.library.shut_down()
        if self.page:
            self.page.shut_down()

    def showEvent(self, event: QShowEvent) -> None:
        self.pad.start()
        self._refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self.pad.stop()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            self._scan_if_due()

    def _connect(self, playback: Playback) -> None:
        self.welcome.folder_wanted.connect(self._add.trigger)
        self._recent_menu.chosen.connect(self.play_wanted)
        self.library.loaded.connect(self._show)
        self.library.games_changed.connect(self._reload)
        playback.opened.connect(self._stop_waiting)
        playback.not_opened.connect(self._stop_waiting)
        playback.not_opened.connect(self._refresh)

    def _stop_waiting(self) -> None:
        self._awaits_launch_disc = False

    def _is_wanted(self) -> bool:
        return self.isVisible() and not self._awaits_launch_disc

    def _refresh(self) -> None:
        self._reload()
        self._scan_if_due()

    def _reload(self) -> None:
        if self._is_wanted():  # a running game needs the interpreter more
            self.library.load()

    def _scan_if_due(self) -> None:
        is_due = time.monotonic() >= self._next_scan and not self.library.is_scanning
        if is_due and self._is_wanted():
            self._next_scan = time.monotonic() + RESCAN_SECONDS
            self.library.scan()

    def _show(self, catalogue: Catalogue | None) -> None:
        if catalogue and catalogue.folders:
            self.page = self.page or self._make_page()
            self.page.show_catalogue(catalogue)
            self._turn_to(self.page)
        else:
            if self.page:
                self.page.commands.aim_at(None, History())
            self._turn_to(self.welcome)

    def _make_page(self) -> "LibraryPage":
        from terzetto.ui.library.page import LibraryPage

        page = LibraryPage(self.library, self._folders_menu, self._screenshots)
        page.commands.play_wanted.connect(self.play_wanted)
        page.commands.resume_wanted.connect(self.resume_wanted)
        page.commands.settings_wanted.connect(self._settings.open)
        page.commands.saves_wanted.connect(self.saves_wanted)
        self.pad.favourite_wanted.connect(page.commands.favourite.trigger)
        self.pad.shelf_wanted.connect(page.bar.shelves.step)
        self.addWidget(page)
        return page

    def _turn_to(self, page: QWidget) -> None:
        if page is not self.currentWidget():
            self.setCurrentWidget(page)
            self.setFocusProxy(page)
            if self.isVisible():
                page.setFocus()

    def _ask_for_folder(self) -> None:
        dialog = QFileDialog(self.window(), self.tr("Add a folder of 3DO discs"))
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setFileMode(QFileDialog.FileMode.Directory)  # files show, to help find the place
        dialog.fileSelected.connect(lambda name: self.library.add_folder(Path(name)))
        dialog.open()
