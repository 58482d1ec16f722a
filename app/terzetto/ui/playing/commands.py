"""Makes menu items that have a lasting name, and keys that work with the menu bar hidden."""

from collections.abc import Callable

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget


class Commands:
    def __init__(self, window: QWidget, hotkeys: list[QAction]) -> None:
        self.window = window
        self._hotkeys = hotkeys

    def add(
        self, menu: QMenu, name: str, title: str, command: Callable[[], object], key: str = ""
    ) -> QAction:
        action = QAction(title, self.window, autoRepeat=False)
        action.setObjectName(name)
        action.triggered.connect(lambda: command())
        menu.addAction(action)
        self.window.addAction(action)
        if key:
            action.setShortcut(QKeySequence(key))
            self._hotkeys.append(action)
        return action
