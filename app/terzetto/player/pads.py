"""Buttons on their way from the thread that sees them to the thread that runs the machine."""

import threading

from terzetto.core import Button

OPPOSITES = {
    Button.LEFT: Button.RIGHT,
    Button.RIGHT: Button.LEFT,
    Button.UP: Button.DOWN,
    Button.DOWN: Button.UP,
}


class PadLatch:
    """One pad. A press is seen by at least one field, however short it was.

    >>> pad = PadLatch()
    >>> pad.press(Button.A); pad.release(Button.A)
    >>> pad.read().name, pad.read().name
    ('A', 'NONE')
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._held: list[Button] = []  # oldest first
        self._unseen: list[Button] = []  # pressed since the last read

    def press(self, button: Button) -> None:
        with self._lock:
            self._held.append(button)
            self._unseen.append(button)

    def release(self, button: Button) -> None:
        with self._lock:
            if button in self._held:
                self._held.remove(button)

    def release_all(self) -> None:
        with self._lock:
            self._held.clear()

    def forget_taps(self) -> None:
        """Drop what was pressed and let go while no field ran."""
        with self._lock:
            self._unseen.clear()

    def read(self) -> Button:
        with self._lock:
            pressed = self._held + self._unseen
            self._unseen.clear()
        buttons = Button.NONE
        for button in pressed:
            # A real pad cannot point both ways, and games misbehave if it does: the newer wins.
            buttons = buttons & ~OPPOSITES.get(button, Button.NONE) | button
        return buttons
