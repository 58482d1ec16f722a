"""The session's changes as Qt signals, since Qt disconnects a widget when it is deleted."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QObject, Qt, Signal
from shiboken6 import isValid

Result = TypeVar("Result")


class SessionSignals(QObject):
    game_changed = Signal()
    settings_changed = Signal()
    notices_changed = Signal()
    state_changed = Signal()
    warned = Signal(str)
    posted = Signal(object)  # a job for the GUI thread

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.posted.connect(self._run, Qt.ConnectionType.QueuedConnection)

    def _run(self, job: Callable[[], object]) -> None:
        job()


def while_alive(widget: QObject, use: Callable[[Result], object]) -> Callable[[Result], object]:
    """Wrap the callback `use` so that it does nothing once `widget` has been deleted.

    Call the wrapper only on the GUI thread, or the widget could be deleted just after the check.
    """
    return lambda result: use(result) if isValid(widget) else None
