"""Where a setting's value comes from: a flag, the game's own settings, the file or the default."""

from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

from terzetto.schema import Key
from terzetto.settings.sections import DEFAULTS, Changes, Settings


class GameId(NamedTuple):
    key: str  # the content key of its first disc
    title: str  # only so that people can tell which game is meant


@dataclass(frozen=True)
class SettingsStack:
    common: Changes = field(default_factory=dict)
    games: dict[str, Changes] = field(default_factory=dict)  # by GameId.key
    flags: Changes = field(default_factory=dict)  # never stored

    def effective(self, game_key: str | None = None) -> Settings:
        return DEFAULTS.changed(self.common | self.own(game_key) | self.flags)

    def shares_saves(self, game_key: str) -> bool:
        return self.effective(game_key).saves.shared

    def own(self, game_key: str | None) -> Changes:
        """The values that this game has for itself."""
        return self.games.get(game_key, {}) if game_key else {}

    def values_of(self, key: Key) -> list[Any]:
        """Each value that this setting has, for any game."""
        layers = (self.flags, self.common, *self.games.values())
        return [layer[key] for layer in layers if key in layer]

    def owner(self, changes: Changes, running: GameId | None) -> GameId | None:
        """The running game if it overrides any of these settings, or None if it overrides none."""
        return running if running and self.own(running.key).keys() & changes.keys() else None

    def changed(self, changes: Changes, game_key: str | None = None) -> Self:
        """A copy with these changes, which override flags. A value of None unsets a setting."""
        flags = {key: value for key, value in self.flags.items() if key not in changes}
        merged = (self.own(game_key) if game_key else self.common) | changes
        layer = {key: value for key, value in merged.items() if value is not None}
        if game_key:
            return replace(self, games=self.games | {game_key: layer}, flags=flags)
        return replace(self, common=layer, flags=flags)
