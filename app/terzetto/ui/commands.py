"""Makes menu items that have a lasting name. Most get their keys from controls/defaults.py."""

from collections.abc import Callable

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget


class Commands:
    def __init__(self, window: QWidget) -> None:
        self.window = window

    def add(
        self, menu: QMenu, name: str, title: str, command: Callable[[], object], key: str = ""
    ) -> QAction:
        action = QAction(title, self.window, autoRepeat=False)
        action.setObjectName(name)
        action.triggered.connect(lambda: command())
        menu.addAction(action)
        action.setShortcut(QKeySequence(key))
        return action


def literal(text: str) -> str:
    """As a menu item's title, with no & taken for an access key."""
    return text.replace("&", "&&")
