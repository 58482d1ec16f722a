"""Lets a pad browse the library, by turning its bound controls into key presses."""

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QWidget

from terzetto.controls.router import InputRouter
from terzetto.controls.settings import Control

POLL_MS, POLL_WITHOUT_PADS_MS = 20, 500
POLLS_BEFORE_REPEAT, POLLS_A_REPEAT = 20, 5
ARROWS = {
    Control.UP: Qt.Key.Key_Up,
    Control.DOWN: Qt.Key.Key_Down,
    Control.LEFT: Qt.Key.Key_Left,
    Control.RIGHT: Qt.Key.Key_Right,
    Control.STICK_UP: Qt.Key.Key_Up,
    Control.STICK_DOWN: Qt.Key.Key_Down,
    Control.STICK_LEFT: Qt.Key.Key_Left,
    Control.STICK_RIGHT: Qt.Key.Key_Right,
}
ACCEPTING = (Control.A, Control.B, Control.P)  # B lies where other menus have their accept button
KEYS = {**ARROWS, **dict.fromkeys(ACCEPTING, Qt.Key.Key_Return), Control.C: Qt.Key.Key_Escape}
CATEGORY_STEPS = {Control.L: -1, Control.R: 1}


class PadBrowser(QObject):
    favourite_wanted = Signal()
    category_wanted = Signal(int)  # one to the left, or to the right

    def __init__(self, router: InputRouter, home: QWidget) -> None:
        super().__init__(home)
        self._router, self._home = router, home
        self._polls_held: dict[Control, int] = {}
        self._timer = QTimer(self, interval=POLL_MS)
        self._timer.timeout.connect(self.poll)

    def start(self) -> None:
        """Start polling. Buttons already held are ignored, or closing a game could reopen it."""
        self._polls_held = dict.fromkeys(self._held(), 0)
        self._timer.start()

    def stop(self) -> None:
        self._timer.stop()

    def poll(self) -> None:
        self._timer.setInterval(POLL_MS if self._router.pad_names else POLL_WITHOUT_PADS_MS)
        self._polls_held = {each: self._polls_held.get(each, -1) + 1 for each in self._held()}
        focus = QApplication.focusWidget()
        if focus is None or not self._home.isAncestorOf(focus) or QApplication.activePopupWidget():
            return
        for control, polls in self._polls_held.items():
            is_repeat = polls >= POLLS_BEFORE_REPEAT and polls % POLLS_A_REPEAT == 0
            if polls == 0 or (is_repeat and control in ARROWS):
                self._press(control, focus)

    def _held(self) -> set[Control]:
        held_by = self._router.held_by
        return {control for player in self._router.pad_names for control in held_by(player)}

    def _press(self, control: Control, focus: QWidget) -> None:
        if control in KEYS:
            for kind in (QEvent.Type.KeyPress, QEvent.Type.KeyRelease):
                event = QKeyEvent(kind, KEYS[control], Qt.KeyboardModifier.NoModifier)
                QApplication.sendEvent(focus, event)
        elif control in CATEGORY_STEPS:
            self.category_wanted.emit(CATEGORY_STEPS[control])
        elif control is Control.X:
            self.favourite_wanted.emit()
