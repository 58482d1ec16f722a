"""Chooses between the welcome and the games, and keeps the library up to date while it shows."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QMenu, QSizePolicy, QStackedWidget, QVBoxLayout, QWidget

from terzetto.controls.settings import Control
from terzetto.language import mark, tr
from terzetto.session.commands import Command
from terzetto.session.session import Session
from terzetto.settings.stack import GameId
from terzetto.storage.library.records import Catalogue, History
from terzetto.ui.actions import Actions
from terzetto.ui.helpers import FileMode, file_dialog, lay_out
from terzetto.ui.library.controller import LibraryController
from terzetto.ui.library.cover_cache import CoverCache
from terzetto.ui.library.menus import FoldersMenu, RecentMenu
from terzetto.ui.library.pad_menu import LibraryMenu
from terzetto.ui.library.welcome import Welcome
from terzetto.ui.pad.driver import PadDriver
from terzetto.ui.pad.folders import FolderOverlay
from terzetto.ui.pad.hints import PadHints
from terzetto.ui.pad.keyboard import KeyboardOverlay
from terzetto.ui.pad.menu import MenuOverlay
from terzetto.ui.signals import SessionSignals

if TYPE_CHECKING:
    from terzetto.ui.library.page import LibraryPage

ANY_SIZE = QSizePolicy.Policy.Ignored
RESCAN_SECONDS = 10  # returning to the window scans for new games, but no more often than this


class Home(QWidget):
    settings_wanted = Signal(GameId)
    saves_wanted = Signal(GameId)

    def __init__(self, session: Session, signals: SessionSignals) -> None:
        super().__init__()
        self.setSizePolicy(ANY_SIZE, ANY_SIZE)  # so that it sets no minimum size during a game
        self.library = LibraryController(session.library, self)
        self.welcome = Welcome()
        self.page: LibraryPage | None = None  # made when there is first something to show
        self._playback, self._router = session.playback, session.input.router
        self._messenger = session.messenger
        self.pad = PadDriver(self._router, self)
        self._covers = CoverCache(
            lambda: session.settings.current.folders.for_screenshots(session.launch.folders),
            session.library.snapshots,
            self,
        )
        self._is_full_screen = False
        self._next_scan = 0.0
        self._has_folders = False

        self._lay_out()
        if not session.library.path.exists():
            self._show_page(self.welcome)
        self.welcome.open_wanted.connect(self._ask_for_disc)
        self.welcome.demo_wanted.connect(partial(session.commands.run, "play-demo"))
        self.welcome.folder_wanted.connect(self._ask_for_folder)
        self.library.loaded.connect(self._show)
        self.library.games_changed.connect(self._reload)
        self.library.folders_loaded.connect(self._note_folders)
        self.pad.back_wanted.connect(self._go_back)
        self.pad.pads_changed.connect(self._show_hints)
        signals.game_changed.connect(self._follow_game)

    def commands(self) -> list[Command]:
        rescan = partial(self.library.scan, retries_bad=True)
        return [
            Command("add-folder", mark("&Add a folder…"), self._ask_for_folder),
            Command("choose-covers", mark("Choose the folder of &covers…"), self._ask_for_covers),
            Command(
                "scan-library",
                mark("&Scan again"),
                rescan,
                "library",
                enabled=lambda: self._has_folders,
            ),
        ]

    def make_menus(self, actions: Actions) -> dict[str, QMenu]:
        """The submenus that the menu bar takes from the library, by their names in its layout."""
        self._actions = actions
        recent = RecentMenu(self.library, self)
        recent.chosen.connect(self._playback.open)
        self._folders_menu = FoldersMenu(self.library, actions, self)
        self._folders_menu.aboutToShow.connect(actions.refresh)
        return {"<recent>": recent, "<folders>": self._folders_menu}

    def shut_down(self) -> None:
        self.library.shut_down()
        self._covers.shut_down()

    def set_full_screen(self, is_full_screen: bool) -> None:
        """Full screen has its own size of tile."""
        if is_full_screen == self._is_full_screen:
            return
        self._is_full_screen = is_full_screen
        if self.page:
            self.page.set_full_screen(is_full_screen)

    def showEvent(self, event: QShowEvent) -> None:
        self.pad.start()
        self._refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self.pad.stop()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            self._scan_if_due()

    def _lay_out(self) -> None:
        self._pages = QStackedWidget()
        self._pages.addWidget(QWidget())  # for the moment before it is known which page to show
        self._pages.addWidget(self.welcome)
        hints = {
            tr("Choose"): [Control.B],
            tr("Menu"): [Control.C],
        }
        browsing = {tr("Favourite"): [Control.X], tr("Category"): [Control.L, Control.R]}
        self._welcome_hints = PadHints(self._router, hints)
        self._page_hints = PadHints(self._router, hints | browsing)
        parts = self._pages, self._welcome_hints, self._page_hints
        lay_out(QVBoxLayout(self), *parts, grows=self._pages, flush=True).setSpacing(0)
        self._show_hints()

    def _show_hints(self) -> None:
        shown = self._pages.currentWidget()
        self._welcome_hints.setVisible(self.pad.has_pads and shown is self.welcome)
        self._page_hints.setVisible(self.pad.has_pads and shown is self.page)

    @property
    def _shown_page(self) -> "LibraryPage | None":
        return self.page if self._pages.currentWidget() is self.page else None

    def _go_back(self) -> None:
        """Clear the search, or with none open the menu."""
        if (page := self._shown_page) and page.bar.search.text():
            page.bar.search.clear()
            page.view.setFocus()
        else:
            self._open_menu()

    def _open_menu(self) -> None:
        self._actions.refresh()
        menu = LibraryMenu(self._shown_page, self._folders_menu, self._actions, self._search)
        MenuOverlay(self, self._router).show_rows(menu.title, menu.rows)

    def _search(self) -> None:
        assert self.page
        self.page.bar.search.setFocus()
        if self.pad.is_pressing:
            KeyboardOverlay(self, self._router, self.page.bar.search)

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

        page = LibraryPage(self.library, self._folders_menu, self._covers)
        page.set_full_screen(self._is_full_screen)
        page.bar.menu_button.clicked.connect(self._open_menu)
        page.commands.play_wanted.connect(self._playback.open)
        page.commands.resume_wanted.connect(partial(self._playback.open, resume=True))
        page.commands.settings_wanted.connect(self.settings_wanted)
        page.commands.saves_wanted.connect(self.saves_wanted)
        self.pad.favourite_wanted.connect(page.commands.favourite.trigger)
        self.pad.category_wanted.connect(page.bar.categories.step)
        self._pages.addWidget(page)
        return page

    def _show_page(self, page: QWidget) -> None:
        if page is not self._pages.currentWidget():
            self._pages.setCurrentWidget(page)
            self._show_hints()
            self.setFocusProxy(page)
            if self.isVisible():
                page.setFocus()

    def _ask_for_disc(self) -> None:
        if self.pad.is_pressing:
            title = tr("Open a 3DO disc")
            play = self._playback.open
            FolderOverlay(self, self._router, self._messenger, title, play, wants_disc=True)
        else:
            self._actions["open-disc"].trigger()

    def _ask_for_folder(self) -> None:
        self._choose_folder(tr("Add a folder of 3DO discs"), self.library.add_folder)

    def _ask_for_covers(self) -> None:
        self._choose_folder(tr("Choose the folder of covers"), self.library.set_cover_folder)

    def _choose_folder(self, title: str, use: Callable[[Path], object]) -> None:
        if self.pad.is_pressing:
            FolderOverlay(self, self._router, self._messenger, title, use)
        else:
            file_dialog(self.window(), title, FileMode.Directory, use).open()
