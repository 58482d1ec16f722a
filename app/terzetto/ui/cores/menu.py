"""Console > Core: starts the running game again on another core, or chooses the default."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QMenu, QWidget

from terzetto.core.interface import CoreLostError
from terzetto.emulation.emulator import Game
from terzetto.errors import TerzettoError
from terzetto.libretro import CoreInfo
from terzetto.libretro.discovery import is_3do_core
from terzetto.schema import Page
from terzetto.settings.emulation import CoreChoices
from terzetto.ui.commands import literal
from terzetto.ui.cores.catalogue import LIBRARY, Catalogue
from terzetto.ui.cores.panels import core_panels
from terzetto.ui.menus import Menus
from terzetto.ui.notice_bar import NoticeBar
from terzetto.ui.playback import Playback
from terzetto.ui.preferences import Preferences


class CoreMenu(QMenu):
    play_wanted = Signal(Path)

    def __init__(
        self,
        window: QWidget,
        menus: Menus,
        playback: Playback,
        preferences: Preferences,
        notice_bar: NoticeBar,
    ) -> None:
        super().__init__(window)
        self.setTitle(self.tr("C&ore"))
        self._window, self._menus, self._notice_bar = window, menus, notice_bar
        self._playback, self._preferences = playback, preferences
        self._loss = ""  # the notice of a core that crashed or hung
        self._catalogue = Catalogue(preferences, playback)
        self._restart = QAction(self.tr("Start a&gain"), self)
        menus.console.addMenu(self)
        menus.settings.panels.extend(core_panels(self._catalogue, playback.emulator))

        self._restart.triggered.connect(menus.reset.trigger)
        self._catalogue.changed.connect(self._fill)
        menus.console.aboutToShow.connect(self._catalogue.search)
        self.aboutToShow.connect(self._fill)
        playback.stopped.connect(self._on_stopped)
        for signal in (menus.reset.triggered, playback.opened, playback.ejected):
            signal.connect(lambda: notice_bar.withdraw(self._loss))

    def _fill(self) -> None:
        game = self._playback.emulator.game
        self.clear()
        for old in self.findChildren(QActionGroup):
            old.deleteLater()
        heading = self.tr("Restart this game on") if game else self.tr("Play games on")
        self.addAction(heading).setEnabled(False)
        group, in_use = QActionGroup(self), self._in_use()
        for library, title in self._catalogue.titles().items():
            is_for_3do = not library or is_3do_core(Path(library))
            is_in_use = CoreChoices(library).path == in_use
            if game is None or is_in_use or is_for_3do == game.discs.is_3do:
                action = group.addAction(self.addAction(literal(title)))
                action.setCheckable(True)
                action.setChecked(is_in_use)
                action.triggered.connect(partial(self._choose, library))
        self.addAction(self.tr("&Browse…"), self._browse)
        self.addSeparator()
        self.addAction(self.tr("Core &settings…"), self._show_settings)

    def _in_use(self) -> Path | None:
        if game := self._playback.emulator.game:
            return game.hosted.library if game.hosted else None
        return self._preferences.current.cores.path

    def _browse(self) -> None:
        self._catalogue.browse(self._window, self._choose)

    def _show_settings(self) -> None:
        self._menus.settings.open(self._preferences.game, Page.CORES)

    def _choose(self, library: str) -> None:
        """The game goes on until the core is known to suit it."""
        game, path = self._playback.emulator.game, CoreChoices(library).path
        if path:
            self._catalogue.describe(path, partial(self._check, library, game), self)
        else:
            self._adopt(library, game)

    def _check(self, library: str, game: Game | None, info: CoreInfo | TerzettoError) -> None:
        if isinstance(info, TerzettoError):
            self._playback.warn(str(info))
        elif game and not _suits(info, game):
            refusal = self.tr("The core {0} does not play {1}.")
            self._playback.warn(refusal.format(info.name, game.discs.current.name))
        elif game is self._playback.emulator.game:
            self._adopt(library, game)

    def _adopt(self, library: str, game: Game | None) -> None:
        is_new = CoreChoices(library).path != self._in_use()
        self._preferences.store({LIBRARY: library}, game.id if game else None)
        if game and is_new:
            self.play_wanted.emit(game.discs.current)

    def _on_stopped(self, error: TerzettoError | None) -> None:
        if isinstance(error, CoreLostError):
            self._loss = str(error)
            self._notice_bar.add(self._loss, self._restart)
            if (game := self._playback.emulator.game) and game.discs.is_3do:
                self._playback.guest_troubled.emit("")


def _suits(info: CoreInfo, game: Game) -> bool:
    if game.discs.is_3do:
        return info.is_3do
    return not info.is_3do and game.discs.current.suffix.lower() in info.suffixes
