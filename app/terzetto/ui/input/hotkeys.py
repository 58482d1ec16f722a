"""Every named command of the menus, and the keys that the settings give it."""

from collections.abc import Iterator

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMainWindow, QMenu, QWidget

from terzetto.controls.bindings import Bindings, Target
from terzetto.controls.defaults import COMMANDS, FAST_FORWARD, REWIND
from terzetto.controls.inputs import spell_chords
from terzetto.controls.settings import HOTKEYS
from terzetto.ui.input.keys import as_chord, as_shortcut

Titles = tuple[str, ...]  # of the menus that lead to a command, then its own


def menu_items(menu: QWidget, path: Titles = ()) -> Iterator[tuple[Titles, QAction]]:
    for action in menu.actions():
        titles = (*path, action.iconText().removesuffix("…"))
        if isinstance(submenu := action.menu(), QMenu):
            yield from menu_items(submenu, titles)
        elif not action.isSeparator():
            yield titles, action


class Hotkeys:
    """An action's own shortcut is its default, unless it is one that the kiosk shares."""

    def __init__(self, window: QMainWindow) -> None:
        self._window = window
        self.titles: dict[str, Titles] = {
            FAST_FORWARD: (window.tr("Fast-forward while held"),),
            REWIND: (window.tr("Rewind while held"),),
        }
        self.defaults = {name: COMMANDS[name] for name in self.titles}
        for name, (titles, action) in self._commands().items():
            own = spell_chords(filter(None, map(as_chord, action.shortcuts())))
            self.titles[name], self.defaults[name] = titles, COMMANDS.get(name, own)

    def action(self, name: str) -> QAction | None:
        return self._commands().get(name, ((), None))[1]

    def apply(self, bindings: Bindings) -> None:
        for name, (_, action) in self._commands().items():
            chords = bindings.chords.get(Target(HOTKEYS, name), ())
            shortcuts = [shortcut for each in chords if (shortcut := as_shortcut(each))]
            if shortcuts != action.shortcuts():
                action.setShortcuts(shortcuts)
            if shortcuts and action not in self._window.actions():
                self._window.addAction(action)  # the keys must work with the menu bar hidden

    def run(self, name: str) -> None:
        action = self.action(name)
        if action and action.isEnabled():
            action.trigger()

    def _commands(self) -> dict[str, tuple[Titles, QAction]]:
        """Sought afresh, as some menus make their items anew whenever they open."""
        window, found = self._window, {}
        for items in (menu_items(window.menuBar()), menu_items(window, (window.tr("Window"),))):
            for titles, action in items:
                if (name := action.objectName()) and name not in found:
                    found[name] = titles, action
        return found
