"""Menu items that are tied to one setting each, in both directions."""

import re
from collections.abc import Mapping
from functools import partial
from typing import TypeVar

from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QMenu

from terzetto.settings.sections import SETTINGS
from terzetto.ui.preferences import Preferences
from terzetto.ui.settings.scope import translated

Value = TypeVar("Value")


def add_switch(menu: QMenu, title: str, preferences: Preferences, section: str, key: str) -> None:
    action = menu.addAction(title)
    action.setCheckable(True)
    action.setObjectName(_command_name(section, key))

    def is_on() -> bool:
        return bool(preferences.current.value(section, key))

    # The tick may be stale, since a hotkey comes without the menu being shown.
    action.triggered.connect(lambda: preferences.change(section, **{key: not is_on()}))
    menu.aboutToShow.connect(lambda: action.setChecked(is_on()))


def _command_name(*parts: object) -> str:
    """
    >>> _command_name("video", "aspect", "4:3")
    'video-aspect-4-3'
    """
    return "-".join(re.findall("[a-z0-9]+", " ".join(map(str, parts)).lower()))


class ChoiceMenu(QMenu):
    """A submenu with one tick among the values of a setting."""

    def __init__(
        self, parent: QMenu, title: str, preferences: Preferences, section: str, key: str
    ) -> None:
        super().__init__(title, parent)
        parent.addMenu(self)
        self._preferences, self._section, self._key = preferences, section, key
        self._group = QActionGroup(self)
        self._values: list[object] = []
        self.aboutToShow.connect(self._tick_current)
        declared = SETTINGS[section, key].choices
        self.offer({value: translated(title) for value, title in declared.items()})

    def offer(self, titles: Mapping[Value, str]) -> None:
        """In place of the declared choices."""
        self.clear()
        self._values = list(titles)
        for value, title in titles.items():
            action = self._group.addAction(self.addAction(title))
            action.setCheckable(True)
            action.setObjectName(_command_name(self._section, self._key, value))
            action.triggered.connect(partial(self._choose, value))
        self._tick_current()

    def _choose(self, value: object) -> None:
        self._preferences.change(self._section, **{self._key: value})

    def _tick_current(self) -> None:
        current = self._preferences.current.value(self._section, self._key)
        for action, value in zip(self._group.actions(), self._values, strict=True):
            action.setChecked(value == current)
