"""The main window: the session's frontend in Qt. It lays out the widgets, and decides nothing."""

import contextlib
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QSize, Qt, QTimer, QUrl, Signal
from PySide6.QtGui import QCloseEvent, QDesktopServices, QGuiApplication, QImage
from PySide6.QtWidgets import QApplication, QMainWindow, QStackedWidget, QVBoxLayout, QWidget

from terzetto.assets import demo_disc
from terzetto.capture.activity import Activity
from terzetto.disc import disc_title
from terzetto.errors import TerzettoError
from terzetto.language import mark, tr
from terzetto.osd.status import FULL_SCREEN_UNITS
from terzetto.session.command_table import command_table
from terzetto.session.commands import Command, InQuickMenu
from terzetto.session.frontend import Change, Cursor
from terzetto.session.launch import Launch
from terzetto.session.session import Session
from terzetto.storage.files import write_atomically
from terzetto.ui.actions import Actions
from terzetto.ui.dialogs import Dialogs
from terzetto.ui.disc_picker import DropFilter
from terzetto.ui.helpers import lay_out, rgb_image
from terzetto.ui.input.focus import FocusWatcher
from terzetto.ui.input.keyboard import Keyboard
from terzetto.ui.input.mouse import MouseOverPicture
from terzetto.ui.large_text import font_for
from terzetto.ui.library import Home
from terzetto.ui.mark_bar import MarkBar
from terzetto.ui.menu_bar import MenuBar
from terzetto.ui.message_boxes import LostSaveQuestion, WarningBox
from terzetto.ui.notices import NoticeList, WarningBar
from terzetto.ui.progress_window import ProgressWindow
from terzetto.ui.screen_fit import DialogFitter, fit_to_screen, room_for
from terzetto.ui.signals import SessionSignals
from terzetto.ui.theme import Themer
from terzetto.ui.toolbar import Toolbar
from terzetto.ui.video import VideoView
from terzetto.ui.video.gl_context import WindowlessContexts
from terzetto.ui.video.text import render_text
from terzetto.ui.warning_causes import WarningCauses
from terzetto.video.renderer import GlContext
from terzetto.video.settings import Backend, PresentMode

PICTURE_SIZE = QSize(960, 720)
LIBRARY_WIDTH = 720  # the least at which the library's bar has room
FULL_SCREEN = Qt.WindowState.WindowFullScreen


class MainWindow(QMainWindow):
    closed = Signal()
    backends = (Backend.VULKAN, Backend.OPENGL, Backend.SOFTWARE)
    render_text = staticmethod(render_text)

    def __init__(self, launch: Launch) -> None:
        super().__init__()
        self.refresh_rate: float | None = None
        self._themer = Themer(self)
        self.signals = signals = SessionSignals(self)
        self.session = session = Session(launch, self)
        self.view = VideoView(session.video)
        self.home = Home(session, signals)
        self.dialogs = Dialogs(session, signals, self)
        self.warning_bar = WarningBar()
        self._warnings = WarningCauses(self.warning_bar, session.playback)
        self.notice_list = NoticeList(session.playback, signals)
        self.mark_bar = MarkBar()
        self.progress = ProgressWindow(self)
        self._gl_contexts = WindowlessContexts(len(Activity))
        self._mouse = MouseOverPicture(session.input, self.view.input_window, self)
        self._timer = QTimer(self)

        session.add_commands(command_table(session))
        session.add_commands([*self.dialogs.commands(), *self._commands(), *self.home.commands()])
        session.add_commands([self._warnings.watching(each) for each in session.commands.values()])
        self.command_actions = actions = Actions(self, session.commands)
        self.toolbar = Toolbar(actions, self)
        self._menu_bar = MenuBar(self, session, actions, self.home.make_menus(actions))
        self.dialogs.command_titles = self._menu_bar.command_titles()
        self._lay_out()
        self._connect()

    def start(self) -> None:
        """Show the window, and open the disc that the command line named."""
        session, launch = self.session, self.session.launch
        session.start()
        for name in session.input.router.bindings.unknown_commands:
            session.messenger.warn(
                tr(
                    "{file}, bindings.hotkeys: There is no command called {name!r}.",
                    file=launch.folders.settings_file,
                    name=name,
                )
            )
        self.refresh(Change.GAME)
        self.resize(self.first_size())
        with contextlib.suppress(OSError):
            self.restoreGeometry(launch.folders.window_file.read_bytes())
        if not self.isMaximized():
            fit_to_screen(self)
        self._set_full_screen(launch.full_screen)
        self.show()
        self.windowHandle().screenChanged.connect(self._follow_screen)
        self._follow_screen()
        self._tick()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.session.is_closed:
            self.session.quit()
        event.setAccepted(self.session.is_closed)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.WindowStateChange:  # the window manager may be the cause
            self._show_bars()
            self._centre.setFont(font_for(self))
            self.home.set_full_screen(self.isFullScreen())
            self._follow_screen()
        super().changeEvent(event)

    # The Frontend protocol.

    @property
    def text_scale(self) -> float:
        for_sofa = self.session.video.size.height / FULL_SCREEN_UNITS if self.isFullScreen() else 0
        return max(self.devicePixelRatio(), for_sofa)

    @property
    def takes_hotkeys(self) -> bool:
        return QApplication.activeModalWidget() is None

    def post(self, job: Callable[[], object]) -> None:
        self.signals.posted.emit(job)

    def remake_surface(self, backend: Backend, mode: PresentMode) -> None:
        self.view.input_window.remake_for(backend, mode)
        if backend == Backend.OPENGL:
            self._gl_contexts.prepare()

    def open_gl_context(self) -> GlContext:
        return self._gl_contexts.open()

    def set_cursor(self, cursor: Cursor) -> None:
        self._mouse.set_cursor(cursor)

    def refresh(self, change: Change) -> None:
        session, signals = self.session, self.signals
        if session.is_closed:
            return
        if change is Change.GAME:
            playback = session.playback
            has_picture = playback.game or playback.is_starting or playback.awaits_launch_disc
            page = self.view if has_picture else self.home
            self._pages.setCurrentWidget(page)
            page.setFocus()
            self._warnings.follow_game()
        elif change is Change.SETTINGS:
            self._themer.apply(session.settings.current.general.theme)
            self._show_bars()
            self.command_actions.show_keys(session.input.router.bindings)
        self.command_actions.refresh()
        self.toolbar.refresh()
        self._show_title()
        {
            Change.GAME: signals.game_changed,
            Change.SETTINGS: signals.settings_changed,
            Change.NOTICES: signals.notices_changed,
            Change.STATE: signals.state_changed,
        }[change].emit()

    def show_progress(self, text: str, fraction: float) -> None:
        self.progress.report("" if self.session.is_closed else text, fraction)

    def show_warning(self, sentence: str) -> None:
        self._warnings.add(sentence)
        self.signals.warned.emit(sentence)

    def withdraw_warning(self, sentence: str) -> None:
        self.warning_bar.withdraw(lambda warning: warning == sentence)

    def confirm_losing_save(self, reason: str) -> bool:
        question = LostSaveQuestion(reason, self)
        with self.home.pad.driving(question):
            return question.ask()

    def quit_after_warning(self, text: str) -> None:
        box = WarningBox(text, self)
        with self.home.pad.driving(box):
            box.exec()
        self.quit()

    def quit(self, failure: TerzettoError | None = None) -> None:
        if self.session.is_closed:
            return
        geometry = bytes(self.saveGeometry().data())
        self._timer.stop()
        self.hide()
        self.home.shut_down()
        self.dialogs.saves.model.shut_down()
        self.session.close(failure)
        with contextlib.suppress(OSError):  # the window's size is not worth a warning
            write_atomically(self.session.launch.folders.window_file, geometry)
        self.closed.emit()

    # The layout, and the commands that need this window.

    def _commands(self) -> list[Command]:
        playback = self.session.playback
        in_game = partial(Command, enabled=lambda: playback.game)
        # fmt: off
        return [
            Command("play-demo", mark("Play the &demo"), lambda: playback.open(demo_disc()),
                    "demo"),
            in_game("copy-picture", mark("&Copy picture"),
                    partial(self._copy_picture, as_shown=False), "picture", "Ctrl+C"),
            in_game("copy-picture-as-shown", mark("Copy &picture as shown"),
                    partial(self._copy_picture, as_shown=True), "picture", "Ctrl+Shift+C"),
            Command("show-data-folder", mark("Show saves and screenshots &folder"),
                    self._show_data_folder, "saves"),
            Command("full-screen", mark("F&ull screen"),
                    lambda: self._set_full_screen(not self.isFullScreen()), "window",
                    "F11, Alt+Enter", checked=self.isFullScreen,
                    quick_menu=InQuickMenu.WITH_SETTINGS),
            Command("leave-full-screen", mark("Leave full screen"),
                    partial(self._set_full_screen, False), keys="Escape"),
            Command("dismiss-warnings", mark("Dismiss the warnings"), self.warning_bar.clear,
                    enabled=lambda: self.warning_bar.warnings, quick_menu=InQuickMenu.RESUMES_GAME),
            Command("show-toolbar", mark("Show t&oolbar"), self._switch_toolbar, "window",
                    checked=lambda: self.session.settings.current.general.toolbar),
        ]
        # fmt: on

    def _lay_out(self) -> None:
        self.view.setAccessibleName(tr("Game picture"))
        self._pages = QStackedWidget()
        self._pages.addWidget(self.home)
        self._pages.addWidget(self.view)
        self._centre = centre = QWidget()
        self.setCentralWidget(centre)
        self.addToolBar(self.toolbar)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        parts = self.notice_list, self.warning_bar, self.mark_bar, self._pages
        lay_out(QVBoxLayout(centre), *parts, grows=self._pages, flush=True).setSpacing(0)

    def _connect(self) -> None:
        session = self.session
        Keyboard(session.input.router, self, self.view)
        FocusWatcher(session.input, self, self.view)
        drops = DropFilter(self, session.playback.open, self.home.library.add_folder)
        self.setAcceptDrops(True)
        DialogFitter(self)
        self.home.library.folders_changing.connect(partial(self._warnings.retry, "library"))
        for receiver in (self, self.view.input_window):
            receiver.installEventFilter(drops)
        self.home.settings_wanted.connect(self.dialogs.open_settings)
        self.home.saves_wanted.connect(self.dialogs.saves.open)
        self.progress.rejected.connect(session.playback.cancel_opening)
        self._timer.timeout.connect(self._tick)

    def first_size(self) -> QSize:
        """Room for the picture at PICTURE_SIZE, or at the largest size of that shape that fits."""
        bars = self.menuBar(), self.toolbar
        above = QSize(0, sum(bar.sizeHint().height() for bar in bars if not bar.isHidden()))
        room = (room_for(self) - above).boundedTo(PICTURE_SIZE)
        picture = PICTURE_SIZE.scaled(room, Qt.AspectRatioMode.KeepAspectRatio)
        return picture.expandedTo(QSize(min(LIBRARY_WIDTH, room.width()), 0)) + above

    def _show_bars(self) -> None:
        is_windowed = not self.isFullScreen()
        self.menuBar().setVisible(is_windowed)
        self.toolbar.setVisible(is_windowed and self.session.settings.current.general.toolbar)

    def _switch_toolbar(self) -> None:
        settings = self.session.settings
        settings.change("general", toolbar=not settings.current.general.toolbar)

    def _tick(self) -> None:
        self.session.tick()
        self.mark_bar.show_marks(self.session.capture.marks() if self.home.isVisible() else ())
        self._timer.start(round(self.session.input.tick_seconds * 1000))

    def _show_title(self) -> None:
        game, is_paused = self.session.playback.game, self.session.playback.is_paused
        title = "Terzetto"
        if game:
            name = disc_title(game.discs.reopened_as)
            title = (
                tr("{title} (paused) - Terzetto", title=name)
                if is_paused
                else tr("{title} - Terzetto", title=name)
            )
        if title != self.windowTitle():
            self.setWindowTitle(title)
            self.update()  # Wayland shows a new title only with the next frame

    def _set_full_screen(self, wanted: bool) -> None:
        state = self.windowState()
        self.setWindowState(state | FULL_SCREEN if wanted else state & ~FULL_SCREEN)

    def _follow_screen(self) -> None:
        self.refresh_rate = None if self.isMinimized() else self.screen().refreshRate()

    def _copy_picture(self, as_shown: bool) -> None:
        def put_on_clipboard(image: QImage) -> None:
            QGuiApplication.clipboard().setImage(image)
            self.session.messenger.tell(tr("Picture copied"))

        self.session.take_picture(as_shown, rgb_image, put_on_clipboard)

    def _show_data_folder(self) -> None:
        folder = self.session.launch.folders.data
        with contextlib.suppress(OSError):  # the file manager will say that it is not there
            folder.mkdir(parents=True, exist_ok=True)
        QDesktopServices.openUrl(QUrl.fromLocalFile(folder))
