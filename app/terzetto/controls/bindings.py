"""Key and pad bindings: the defaults, overridden by the player's choices."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from terzetto.controls.inputs import Chord, is_on_pad, parse_chords, spell_chords
from terzetto.controls.settings import HOTKEYS, PLAYERS, BindingSettings, Control
from terzetto.names import plain

# The first player's key, and the button on every player's own pad.
DEFAULT_INPUTS = {
    Control.UP: ("Up", "Pad Up"),
    Control.DOWN: ("Down", "Pad Down"),
    Control.LEFT: ("Left", "Pad Left"),
    Control.RIGHT: ("Right", "Pad Right"),
    Control.A: ("Z", "Pad West"),
    Control.B: ("X", "Pad South"),
    Control.C: ("C", "Pad East"),
    Control.L: ("A", "Pad L1"),
    Control.R: ("S", "Pad R1"),
    Control.P: ("Enter", "Pad Start"),
    Control.X: ("Backspace", "Pad Back"),
    Control.STICK_UP: ("I", "Left Stick Up"),
    Control.STICK_DOWN: ("K", "Left Stick Down"),
    Control.STICK_LEFT: ("J", "Left Stick Left"),
    Control.STICK_RIGHT: ("L", "Left Stick Right"),
    Control.THROTTLE_UP: ("O", "Right Stick Up"),
    Control.THROTTLE_DOWN: ("U", "Right Stick Down"),
    Control.FIRE: ("V", "Pad R2"),
}


class Target(NamedTuple):
    table: str  # one of PLAYERS, or HOTKEYS
    name: str  # a Control, or a command


class Bindings:
    """The bindings in force. In a conflict, a choice beats a default and a hotkey a control.

    >>> bindings = Bindings(BindingSettings(player1={"b": "Z"}), {})
    >>> bindings.chords[Target("player1", "a")]
    (('Pad West',),)
    """

    def __init__(self, chosen: BindingSettings, commands: Mapping[str, str]) -> None:
        """`commands` has the default keys of each command, by its name."""
        proper = {plain(name): name for name in commands}
        hotkeys = {proper.get(plain(name), name): text for name, text in chosen.hotkeys.items()}
        self._chosen = replace(chosen, hotkeys=hotkeys)
        self._defaults = _defaults(commands)
        self.chords: dict[Target, tuple[Chord, ...]] = dict.fromkeys(self._defaults, ())
        self._users: dict[Chord, list[Target]] = {}
        for target in sorted(self._defaults, key=lambda each: self._choice(each) is None):
            choice = self._choice(target)
            wanted = self._defaults[target] if choice is None else parse_chords(choice)
            self.chords[target] = tuple(each for each in wanted if not self.conflicts(target, each))
            for chord in self.chords[target]:
                self._users.setdefault(chord, []).append(target)

    @property
    def unknown_commands(self) -> list[str]:
        return [name for name in self._chosen.hotkeys if (HOTKEYS, name) not in self._defaults]

    def users(self, chord: Chord) -> list[Target]:
        return self._users.get(chord, [])

    def conflicts(self, target: Target, chord: Chord) -> list[Target]:
        """The other targets that conflict over this chord. Players share keys, but not pads."""
        return [
            other
            for other in self.users(chord)
            if other != target
            and (
                not is_on_pad(chord)
                or other.table == target.table
                or HOTKEYS in (other.table, target.table)
            )
        ]

    def has_keys(self, player: str) -> bool:
        return any(
            not is_on_pad(chord)
            for target, chords in self.chords.items()
            if target.table == player
            for chord in chords
        )

    def rebound(self, target: Target, chord: Chord) -> dict[str, dict[str, str]]:
        """The binding tables that change when `chord` becomes the target's key or pad button."""
        kept = [each for each in self.chords[target] if is_on_pad(each) != is_on_pad(chord)]
        changes = {target: sorted([*kept, chord], key=is_on_pad)}
        for other in self.conflicts(target, chord):
            if self._choice(other) is not None:  # a default gives way by itself
                changes[other] = [each for each in self.chords[other] if each != chord]
        return self._tables_with(changes)

    def cleared(self, target: Target) -> dict[str, dict[str, str]]:
        return self._tables_with({target: []})

    def _choice(self, target: Target) -> str | None:
        table: dict[str, str] = getattr(self._chosen, target.table)
        return table.get(target.name)

    def _tables_with(self, changes: Mapping[Target, list[Chord]]) -> dict[str, dict[str, str]]:
        tables = {table: dict(getattr(self._chosen, table)) for table, _ in changes}
        for (table, name), chords in changes.items():
            tables[table][name] = spell_chords(chords)
        return tables


def _defaults(commands: Mapping[str, str]) -> dict[Target, tuple[Chord, ...]]:
    defaults = {Target(HOTKEYS, name): parse_chords(text) for name, text in commands.items()}
    for player in PLAYERS:
        for control, (key, button) in DEFAULT_INPUTS.items():
            inputs = (key, button) if player == PLAYERS[0] else (button,)
            defaults[Target(player, control.value)] = tuple((each,) for each in inputs)
    return defaults
