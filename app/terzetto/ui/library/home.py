"""Chooses between the welcome and the games, and keeps the library up to date while it shows."""

import time
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QMenu, QSizePolicy, QStackedWidget, QWidget

from terzetto.session.commands import Command
from terzetto.session.session import Session
from terzetto.settings.stack import GameId
from terzetto.storage.library.records import Catalogue, History
from terzetto.ui.actions import Actions
from terzetto.ui.helpers import FileMode, file_dialog
from terzetto.ui.library.controller import LibraryController
from terzetto.ui.library.menus import FoldersMenu, RecentMenu
from terzetto.ui.library.pad import PadBrowser
from terzetto.ui.library.welcome import Welcome
from terzetto.ui.signals import SessionSignals

if TYPE_CHECKING:
    from terzetto.ui.library.page import LibraryPage

ANY_SIZE = QSizePolicy.Policy.Ignored
RESCAN_SECONDS = 10  # returning to the window scans for new games, but no more often than this


class Home(QStackedWidget):
    settings_wanted = Signal(GameId)
    saves_wanted = Signal(GameId)

    def __init__(self, session: Session, signals: SessionSignals) -> None:
        super().__init__()
        self.setSizePolicy(ANY_SIZE, ANY_SIZE)  # so that it sets no minimum size during a game
        self.library = LibraryController(session.library, self)
        self.welcome = Welcome()
        self.page: LibraryPage | None = None  # made when there is first something to show
        self.pad = PadBrowser(session.input.router, self)
        self._playback, self._screenshots = session.playback, session.launch.folders.screenshots
        self._next_scan = 0.0
        self._has_folders = False

        self.addWidget(QWidget())  # for the moment before it is known which page to show
        self.addWidget(self.welcome)
        if not session.library.path.exists():
            self._show_page(self.welcome)
        self.welcome.open_wanted.connect(partial(session.commands.run, "open-disc"))
        self.welcome.demo_wanted.connect(partial(session.commands.run, "play-demo"))
        self.welcome.folder_wanted.connect(self._ask_for_folder)
        self.library.loaded.connect(self._show)
        self.library.games_changed.connect(self._reload)
        self.library.folders_loaded.connect(self._note_folders)
        signals.game_changed.connect(self._follow_game)

    def commands(self) -> list[Command]:
        rescan = partial(self.library.scan, retries_bad=True)
        return [
            Command("add-folder", "&Add a folder…", self._ask_for_folder),
            Command("scan-library", "&Scan again", rescan, enabled=lambda: self._has_folders),
        ]

    def make_menus(self, actions: Actions) -> dict[str, QMenu]:
        """The submenus that the menu bar takes from the library, by their names in its layout."""
        recent = RecentMenu(self.library, self)
        recent.chosen.connect(self._playback.open)
        self._folders_menu = FoldersMenu(self.library, actions, self)
        self._folders_menu.aboutToShow.connect(actions.refresh)
        return {"<recent>": recent, "<folders>": self._folders_menu}

    def shut_down(self) -> None:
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

    def _note_folders(self, folders: list[str]) -> None:
        self._has_folders = bool(folders)

    def _follow_game(self) -> None:
        if self._playback.game:
            self.library.load_menus()
        elif not self._playback.is_starting:
            self._refresh()

    def _is_wanted(self) -> bool:
        return self.isVisible() and not self._playback.awaits_launch_disc

    def _refresh(self) -> None:
        self._reload()
        self._scan_if_due()

    def _reload(self) -> None:
        if self._is_wanted():  # loading would take the GIL from a running game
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
            self._show_page(self.page)
        else:
            if self.page:
                self.page.commands.set_game(None, History())
            self._show_page(self.welcome)

    def _make_page(self) -> "LibraryPage":
        from terzetto.ui.library.page import LibraryPage

        page = LibraryPage(self.library, self._folders_menu, self._screenshots)
        page.commands.play_wanted.connect(self._playback.open)
        page.commands.resume_wanted.connect(partial(self._playback.open, resume=True))
        page.commands.settings_wanted.connect(self.settings_wanted)
        page.commands.saves_wanted.connect(self.saves_wanted)
        self.pad.favourite_wanted.connect(page.commands.favourite.trigger)
        self.pad.category_wanted.connect(page.bar.categories.step)
        self.addWidget(page)
        return page

    def _show_page(self, page: QWidget) -> None:
        if page is not self.currentWidget():
            self.setCurrentWidget(page)
            self.setFocusProxy(page)
            if self.isVisible():
                page.setFocus()

    def _ask_for_folder(self) -> None:
        title = self.tr("Add a folder of 3DO discs")
        file_dialog(self.window(), title, FileMode.Directory, self.library.add_folder).open()
