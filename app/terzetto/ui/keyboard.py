"""The keyboard as a control pad."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent

from terzetto.core import Button
from terzetto.player.pads import PadLatch

KEY_BUTTONS: dict[int, Button] = {
    Qt.Key.Key_Up: Button.UP,
    Qt.Key.Key_Down: Button.DOWN,
    Qt.Key.Key_Left: Button.LEFT,
    Qt.Key.Key_Right: Button.RIGHT,
    Qt.Key.Key_Z: Button.A,
    Qt.Key.Key_X: Button.B,
    Qt.Key.Key_C: Button.C,
    Qt.Key.Key_A: Button.L,
    Qt.Key.Key_S: Button.R,
    Qt.Key.Key_Return: Button.P,
    Qt.Key.Key_Enter: Button.P,
    Qt.Key.Key_Backspace: Button.X,
}
SHORTCUT_MODIFIERS = (
    Qt.KeyboardModifier.ControlModifier
    | Qt.KeyboardModifier.AltModifier
    | Qt.KeyboardModifier.MetaModifier
)
FOCUS_LOSSES = (QEvent.Type.FocusOut, QEvent.Type.WindowDeactivate)


class KeyboardPad(QObject):
    """An event filter. Keys reach the main window or the embedded one, so both need it."""

    def __init__(self, pad: PadLatch, parent: QObject) -> None:
        super().__init__(parent)
        self._pad = pad
        self._keys_down: set[int] = set()

    def release_all(self) -> None:
        """For when the keys' releases will go elsewhere."""
        self._keys_down.clear()
        self._pad.release_all()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if kind in FOCUS_LOSSES:
            self.release_all()
        elif isinstance(event, QKeyEvent) and event.key() in KEY_BUTTONS:
            if kind == QEvent.Type.KeyPress and not event.modifiers() & SHORTCUT_MODIFIERS:
                self._press(event.key())
                return True
            if kind == QEvent.Type.KeyRelease and not event.isAutoRepeat():
                self._release(event.key())
                return True
        return False

    def _press(self, key: int) -> None:
        if key not in self._keys_down:
            self._keys_down.add(key)
            self._pad.press(KEY_BUTTONS[key])

    def _release(self, key: int) -> None:
        if key in self._keys_down:
            self._keys_down.remove(key)
            self._pad.release(KEY_BUTTONS[key])
