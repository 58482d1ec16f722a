"""Passes the window's key events to the input router."""

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication, QKeyEvent
from PySide6.QtWidgets import QWidget

from terzetto.controls.router import InputRouter
from terzetto.ui.keys import modifiers_in, name_of
from terzetto.ui.video import VideoView

FOCUS_LOSSES = (QEvent.Type.FocusOut, QEvent.Type.WindowDeactivate)
FOCUS_SETTLES_MS = 50  # a click on the picture passes the focus between our own two windows
# X11 repeats a key as a release and a press, and Qt takes the release for a real one unless the
# press has already arrived.
REPEAT_FOLLOWS_MS = 4


class Keyboard(QObject):
    focus_lost = Signal()

    def __init__(self, router: InputRouter, window: QWidget, view: VideoView) -> None:
        super().__init__(view)
        self._router, self._window, self._view = router, window, view
        self._pressed_as: dict[int, str] = {}  # by scan code: a modifier can rename a held key
        self._releasing: tuple[str, int] | None = None  # a key, and the time of its release
        self._release_timer = QTimer(self, singleShot=True, interval=REPEAT_FOLLOWS_MS)
        self._release_timer.setTimerType(Qt.TimerType.PreciseTimer)
        self._release_timer.timeout.connect(self._finish_release)
        self._focus_timer = QTimer(self, singleShot=True, interval=FOCUS_SETTLES_MS)
        self._focus_timer.timeout.connect(self._check_focus)
        for receiver in (window, view, *view.findChildren(QWidget), view.input_window):
            receiver.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in FOCUS_LOSSES:
            self._focus_timer.start()
        elif isinstance(event, QKeyEvent) and (name := name_of(event)):
            if event.type() == QEvent.Type.KeyRelease:
                self._release(event, name)
            elif event.type() == QEvent.Type.KeyPress:
                return self._press(event, name)
            elif self._view.isVisible():  # Qt asks before it tries its shortcuts
                event.setAccepted(self._router.needs_key(name, modifiers_in(event.modifiers())))
                return event.isAccepted()
        return False

    def _press(self, event: QKeyEvent, name: str) -> bool:
        modifiers, is_in_game = modifiers_in(event.modifiers()), self._view.isVisible()
        if self._releasing == (name, event.timestamp()):
            self._releasing = None
        self._finish_release()
        if not is_in_game and "Ctrl" not in modifiers:  # the library page handles these keys
            return False
        if event.isAutoRepeat():
            return is_in_game
        self._pressed_as[event.nativeScanCode()] = name
        return self._router.press_key(name, modifiers)

    def _release(self, event: QKeyEvent, name: str) -> None:
        if not event.isAutoRepeat():
            self._finish_release()
            code = event.nativeScanCode()
            self._releasing = self._pressed_as.get(code, name) if code else name, event.timestamp()
            self._release_timer.start()

    def _finish_release(self) -> None:
        if self._releasing:
            self._router.release_key(self._releasing[0])
            self._releasing = None

    def _check_focus(self) -> None:
        ours = (self._window.windowHandle(), self._view.input_window)
        if QGuiApplication.focusWindow() not in ours:
            self.focus_lost.emit()
