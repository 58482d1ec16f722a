"""Changing discs while the game runs on, and which of them are one game."""

from functools import partial

from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QMenu

from terzetto.emulation.disc_commands import name_of
from terzetto.ui.commands import Commands, literal
from terzetto.ui.disc_picker import DiscPicker
from terzetto.ui.playback import Playback


class DiscMenu(QMenu):
    def __init__(self, commands: Commands, playback: Playback) -> None:
        super().__init__(commands.window)
        self.setTitle(self.tr("Change &disc"))
        self._playback = playback
        self._discs = QActionGroup(self)
        self._end_of_discs = self.addSeparator()
        picker = DiscPicker(commands.window)
        picker.picked.connect(playback.remote.swap_disc)
        self._next = commands.add(
            self, "next-disc", self.tr("&Next disc"), playback.remote.next_disc
        )
        self._other = commands.add(self, "other-disc", self.tr("&Another disc…"), picker.ask)
        self.addSeparator()
        joiner = DiscPicker(commands.window)
        joiner.picked.connect(playback.remote.join_disc)
        self._join = commands.add(
            self, "join-disc", self.tr("&Join a disc to this game…"), joiner.ask
        )
        self._joined = self.addMenu(self.tr("&Separate a disc from this game"))

    def refresh(self) -> None:
        game = self._playback.emulator.game
        for action in self._discs.actions():
            self._discs.removeAction(action)
            self.removeAction(action)
            action.deleteLater()
        self._other.setEnabled(game is not None)
        self._next.setEnabled(game is not None and len(game.discs.paths) > 1)
        self._join.setEnabled(game is not None and game.discs.is_3do)
        self._joined.setEnabled(game is not None and len(game.discs.joined) > 1)
        self._joined.clear()
        if game is None:
            return
        for disc in game.discs.joined:
            separate = partial(self._playback.remote.separate_disc, disc)
            self._joined.addAction(literal(name_of(disc)), separate)
        for path in dict.fromkeys([*game.discs.paths, game.discs.current]):
            action = self._discs.addAction(literal(path.stem))
            action.setCheckable(True)
            action.setChecked(path == game.discs.current)
            if path != game.discs.current:
                action.triggered.connect(partial(self._playback.remote.swap_disc, path))
            self.insertAction(self._end_of_discs, action)
