"""Hands the window's keys to the switchboard."""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from terzetto.controls.switchboard import Switchboard
from terzetto.ui.input.keys import modifiers_in, name_of

FOCUS_LOSSES = (QEvent.Type.FocusOut, QEvent.Type.WindowDeactivate)


class Keyboard(QObject):
    """An event filter. Keys reach the main window or the embedded one, so both need it."""

    def __init__(self, switchboard: Switchboard, view: QWidget) -> None:
        super().__init__(view)
        self._switchboard, self._view = switchboard, view
        self._pressed_as: dict[int, str] = {}  # by scan code: a modifier can rename a held key

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in FOCUS_LOSSES:
            self._switchboard.release_keys()
        elif isinstance(event, QKeyEvent) and (name := name_of(event)):
            return self._hear(event, name, modifiers_in(event.modifiers()))
        return False

    def _hear(self, event: QKeyEvent, name: str, modifiers: list[str]) -> bool:
        code, is_in_game = event.nativeScanCode(), self._view.isVisible()
        if event.type() == QEvent.Type.KeyRelease:
            if not event.isAutoRepeat():
                self._switchboard.release_key(self._pressed_as.pop(code, name) if code else name)
            return False
        if event.type() == QEvent.Type.ShortcutOverride:
            is_ours = is_in_game and self._switchboard.needs_key(name, modifiers)
            event.setAccepted(is_ours)
            return is_ours
        if not is_in_game and "Ctrl" not in modifiers:  # the library's keys are its own
            return False
        if not event.isAutoRepeat():
            self._pressed_as[code] = name
            return self._switchboard.press_key(name, modifiers)
        return is_in_game
