"""The main window: it owns the parts, and connects the menus to them."""

import contextlib
import logging
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from PySide6.QtCore import QEvent, QSize, Qt, QUrl, Signal
from PySide6.QtGui import QCloseEvent, QDesktopServices
from PySide6.QtWidgets import QMainWindow, QStackedWidget, QVBoxLayout, QWidget

from terzetto.assets import demo_disc
from terzetto.emulation.troubleshooting import Troubleshooter
from terzetto.errors import TerzettoError
from terzetto.session.launch import Launch
from terzetto.storage.saves.folder import SaveAtRiskError
from terzetto.storage.window_state import read_geometry, write_geometry
from terzetto.ui.capture.camera import Camera
from terzetto.ui.capture.menu import CaptureMenu
from terzetto.ui.cores import CoreMenu
from terzetto.ui.diagnostics import DiagnosticsAction
from terzetto.ui.disc_picker import DiscPicker
from terzetto.ui.input.window_input import WindowInput
from terzetto.ui.library import Home
from terzetto.ui.menus import Menus
from terzetto.ui.message_boxes import AboutBox, LostSaveQuestion
from terzetto.ui.notice_bar import NoticeBar
from terzetto.ui.notice_list import NoticeList
from terzetto.ui.playback import Playback
from terzetto.ui.playing import PlayMenus
from terzetto.ui.preferences import Preferences
from terzetto.ui.progress_window import ProgressWindow
from terzetto.ui.saves.manager import SaveManager
from terzetto.ui.video import VideoView
from terzetto.ui.video.choices import VideoChoices

PICTURE_SIZE = QSize(960, 720)
FULL_SCREEN = Qt.WindowState.WindowFullScreen

log = logging.getLogger(__name__)


class MainWindow(QMainWindow):
    closed = Signal()

    def __init__(self, launch: Launch) -> None:
        super().__init__()
        self.failure: TerzettoError | None = None  # what made the window close itself
        self._launch = launch
        self._game: Path | None = None
        self._awaits_launch_disc = launch.disc is not None
        self._is_closed = False
        self._housekeeping = ThreadPoolExecutor(1, "housekeeping")

        folders, housekeeping = launch.folders, self._housekeeping
        self.preferences = Preferences(folders.settings_file, launch.overrides, housekeeping, self)
        self._applied = self.preferences.current
        self.view = VideoView(self._applied.video)
        self.playback = Playback(folders, self.view, self)
        self.playback.emulator.read_settings = lambda: self.preferences.stack
        video_choices = VideoChoices(lambda: self.view.backend, housekeeping, self)
        self.menus = Menus(self, self.preferences, video_choices)
        self.home = Home(launch, self.playback, self.menus)
        self.notice_bar = NoticeBar()
        self.notice_list = NoticeList(self.playback)
        self.progress = ProgressWindow(self)
        troubleshooter = Troubleshooter(self.playback.emulator, folders, self.preferences.store)
        self.play_menus = PlayMenus(
            self, self.menus, self.playback, self.preferences, troubleshooter
        )
        self.cores = CoreMenu(self, self.menus, self.playback, self.preferences, self.notice_bar)
        self.saves = SaveManager(folders, self.preferences, self.playback, self.menus, self)
        self.menus.help.insertAction(
            self.menus.about, DiagnosticsAction(folders, lambda: self.view.backend, self)
        )
        self.capture = CaptureMenu(self, launch)
        self._camera = Camera(self.view, folders.screenshots, housekeeping, self)
        self._picker = DiscPicker(self)
        self.input = WindowInput(self)

        self._lay_out()
        self._accept_drops()
        self._connect_menus()
        self._connect_parts()

    def start(self) -> None:
        """Show the window and open the disc that the command line named."""
        if self._launch.disc:
            self.playback.open(self._launch.disc, self.preferences.stack, self._launch.field_limit)
        for mistake in self.preferences.mistakes:
            self._warn(mistake)
        self.input.start(self._launch.folders)
        self._show_game(None)
        self._show_statistics()
        self.resize(PICTURE_SIZE + QSize(0, self.menuBar().sizeHint().height()))
        self.restoreGeometry(read_geometry(self._launch.folders.window_file))
        self._set_full_screen(self._launch.full_screen)
        self.show()
        self.windowHandle().screenChanged.connect(self._follow_screen)
        self._follow_screen()

    def open_disc(self, path: Path) -> None:
        if self._may_leave_game():
            self._awaits_launch_disc = False
            self.playback.open(path, self.preferences.stack)

    def quit_unasked(self, failure: TerzettoError | None = None) -> None:
        """Close with no question, as nobody may be there to answer it."""
        if self._is_closed:
            return
        self._is_closed, self.failure = True, failure
        geometry = bytes(self.saveGeometry().data())
        self._housekeeping.submit(write_geometry, self._launch.folders.window_file, geometry)
        self.preferences.flush()
        self.hide()
        self.input.shut_down()
        self.playback.shut_down()
        unrecorded = self.capture.shut_down()
        self.failure = failure or unrecorded
        self.saves.session.shut_down()
        self.view.shut_down()
        self.home.shut_down()
        self._housekeeping.shutdown()
        self.closed.emit()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._is_closed or self._may_leave_game():
            self.quit_unasked()
        else:
            event.ignore()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.WindowStateChange:  # the window manager may be the cause
            self.menuBar().setVisible(not self.isFullScreen())
            self.menus.full_screen.setChecked(self.isFullScreen())
            self._follow_screen()
        super().changeEvent(event)

    def _lay_out(self) -> None:
        self.view.setAccessibleName(self.tr("Game picture"))
        self._pages = QStackedWidget()
        self._pages.addWidget(self.home)
        self._pages.addWidget(self.view)
        centre = QWidget()
        self.setCentralWidget(centre)
        layout = QVBoxLayout(centre)
        layout.setSpacing(0)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.notice_list)
        layout.addWidget(self.notice_bar)
        layout.addWidget(self._pages, stretch=1)

    def _accept_drops(self) -> None:
        self.setAcceptDrops(True)
        for receiver in (self, self.view.input_window):
            receiver.installEventFilter(self._picker)

    def _connect_menus(self) -> None:
        menus, camera = self.menus, self._camera
        commands = {
            menus.open: self._picker.ask,
            menus.demo: lambda: self.open_disc(demo_disc()),
            menus.eject: self._eject,
            menus.screenshot: lambda: camera.save(as_shown=False),
            menus.screenshot_as_shown: lambda: camera.save(as_shown=True),
            menus.copy: lambda: camera.copy(as_shown=False),
            menus.copy_as_shown: lambda: camera.copy(as_shown=True),
            menus.show_data: self._show_data_folder,
            menus.quit: self.close,
            menus.pause: lambda: self._set_paused(menus.pause.isChecked()),
            menus.reset: self._reset,
            menus.full_screen: lambda: self._set_full_screen(not self.isFullScreen()),
            menus.leave_full_screen: lambda: self._set_full_screen(False),
            menus.about: lambda: AboutBox(self).open(),
        }
        for action, command in commands.items():
            action.triggered.connect(command)

    def _connect_parts(self) -> None:
        self._picker.picked.connect(self.open_disc)
        self._picker.folder_dropped.connect(self.home.library.add_folder)
        self.home.play_wanted.connect(self.open_disc)
        self.home.resume_wanted.connect(self._resume_disc)
        self.cores.play_wanted.connect(self.open_disc)
        self.home.saves_wanted.connect(self.saves.open)
        self.home.library.warned.connect(self._warn)
        self.input.warned.connect(self._warn)
        self.capture.warned.connect(self._warn)
        self.playback.accepted.connect(self._on_accepted)
        self.playback.waiting.connect(self.progress.report)
        self.playback.finished.connect(self.progress.hide)
        self.playback.opened.connect(self._on_opened)
        self.playback.not_opened.connect(self._on_not_opened)
        self.playback.ejected.connect(self._on_ejected)
        self.playback.notices_changed.connect(self.input.input_controller.menu.refresh)
        self.playback.stopped.connect(self._on_stopped)
        self.progress.rejected.connect(self.playback.cancel_opening)
        self.progress.rejected.connect(lambda: self._show_game(self._game))
        self.preferences.changed.connect(self._apply_settings)
        self.view.failed.connect(self._on_video_failure)
        self._camera.taken.connect(self.view.show_message)
        for problem in (self.playback.warned, self.preferences.failed, self._camera.failed):
            problem.connect(self._warn)

    def _show_game(self, game: Path | None) -> None:
        self._game = game
        running = self.playback.emulator.game
        self.preferences.follow_game(running.id if running else None)
        self._camera.title = game.stem if game else ""
        self._show_page(self.view if game else self.home)
        self.menus.set_game_running(game is not None)
        self._show_title()

    def _show_page(self, page: QWidget) -> None:
        self._pages.setCurrentWidget(page)
        page.setFocus()

    def _show_title(self) -> None:
        paused = self.menus.pause.isChecked()
        pattern = self.tr("{0} (paused) - Terzetto") if paused else self.tr("{0} - Terzetto")
        self.setWindowTitle(pattern.format(self._game.stem) if self._game else "Terzetto")
        self.update()  # Wayland shows a new title only with the next frame

    def _on_accepted(self) -> None:
        if not self._is_closed:
            self._show_page(self.view)  # the renderer starts while the machine is being made

    def _on_opened(self, game: Path) -> None:
        self._awaits_launch_disc = False
        self.progress.hide()
        self._show_game(game)
        self._set_paused(False)

    def _on_not_opened(self, error: TerzettoError | None) -> None:
        self.progress.hide()
        self._show_game(self._game)
        if error and self._awaits_launch_disc:
            self.quit_unasked(error)
        elif error:
            self._warn(str(error))

    def _on_ejected(self) -> None:
        self._show_game(None)

    def _on_stopped(self, error: TerzettoError | None) -> None:
        if self._launch.field_limit:
            self.quit_unasked(error)
        else:
            self._set_paused(True)
            self._warn(str(error))

    def _on_video_failure(self, sentence: str) -> None:
        if self._launch.field_limit and self.view.backend is None:
            self.quit_unasked(TerzettoError(sentence))
        else:
            self._warn(sentence)

    def _warn(self, sentence: str) -> None:
        log.warning("%s", sentence)
        self.notice_bar.add(sentence)

    def _may_leave_game(self) -> bool:
        failure = self.playback.save_failure
        if isinstance(failure, SaveAtRiskError):
            return LostSaveQuestion(str(failure), self).ask()
        return True

    def _resume_disc(self, path: Path) -> None:
        self.open_disc(path)
        self.playback.follow(self.playback.emulator.resume_if_offered(), "")

    def _eject(self) -> None:
        if self._may_leave_game():
            self.playback.eject()

    def _set_paused(self, paused: bool) -> None:
        self.playback.set_playing(not paused)
        self.menus.pause.setChecked(paused)
        self.view.show_message(self.tr("Paused") if paused else "")
        self._show_title()

    def _reset(self) -> None:
        self.playback.reset()
        self._set_paused(False)

    def _set_full_screen(self, wanted: bool) -> None:
        state = self.windowState()
        self.setWindowState(state | FULL_SCREEN if wanted else state & ~FULL_SCREEN)

    def _follow_screen(self) -> None:
        self.playback.display_rate = None if self.isMinimized() else self.screen().refreshRate()

    def _apply_settings(self) -> None:
        old, new = self._applied, self.preferences.current
        self._applied = new
        if new.video != old.video:
            self.view.apply(new.video)
        if (new.console, new.saves) != (old.console, old.saves):
            self.view.show_message(self.tr("This takes effect when a disc is next opened"))
        self._show_statistics()

    def _show_statistics(self) -> None:
        self.view.show_statistics(self._applied.overlay.frame_rate, self._applied.overlay.graph)

    def _show_data_folder(self) -> None:
        folder = self._launch.folders.data
        with contextlib.suppress(OSError):  # the file manager will say that it is not there
            folder.mkdir(parents=True, exist_ok=True)
        QDesktopServices.openUrl(QUrl.fromLocalFile(folder))
