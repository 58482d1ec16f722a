"""Everything a player can choose, in sections, and how each value is spelled.

To add a section, give Settings a frozen dataclass whose fields have defaults. Plain types and
string enums need nothing more; the file and the flags both go through `parse_setting`.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, Self

from terzetto.core.region import REGION_ALIASES, Region
from terzetto.errors import TerzettoError
from terzetto.player.settings import ConsoleChoices, PlayingSettings, SoundSettings
from terzetto.video.filters import FILTERS, filter_named
from terzetto.video.names import choose, plain
from terzetto.video.settings import VideoSettings, backend_named, present_mode_named

SWITCH_WORDS = dict.fromkeys(["true", "yes", "on"], True) | dict.fromkeys(
    ["false", "no", "off"], False
)
SLIDERS = {slider.name: slider for each in FILTERS.values() for slider in each.sliders}


@dataclass(frozen=True)
class SaveSettings:
    shared: bool = False  # one save memory for all games, as on a real console


@dataclass(frozen=True)
class OverlaySettings:
    frame_rate: bool = False
    graph: bool = False


@dataclass(frozen=True)
class Settings:
    console: ConsoleChoices = field(default_factory=ConsoleChoices)
    playing: PlayingSettings = field(default_factory=PlayingSettings)
    sound: SoundSettings = field(default_factory=SoundSettings)
    saves: SaveSettings = field(default_factory=SaveSettings)
    video: VideoSettings = field(default_factory=VideoSettings)
    overlay: OverlaySettings = field(default_factory=OverlaySettings)

    def changed(self, changes: "Changes") -> Self:
        settings = self
        for (section, key), value in changes.items():
            new_section = replace(getattr(settings, section), **{key: value})
            settings = replace(settings, **{section: new_section})
        return settings

    def value(self, section: str, key: str) -> Any:
        return getattr(getattr(self, section), key)


Changes = dict[tuple[str, str], Any]  # new values, by section and key

DEFAULTS = Settings()


def parse_setting(section: str, key: str, text: str) -> Any:
    """The value that `text` spells for this setting, or a TerzettoError saying why there is none.

    >>> parse_setting("video", "filter", "Sharp"), parse_setting("video", "custom_aspect", "5:4")
    ('sharp-bilinear', 1.25)
    """
    default = DEFAULTS.value(section, key)
    value: object
    if parse := SPECIAL_PARSERS.get((section, key)):
        value = parse(text)
    elif isinstance(default, StrEnum):
        value = choose(key.replace("_", " "), text, type(default), {})
    else:
        value = PARSERS_BY_TYPE[type(default)](text)
    DEFAULTS.changed({(section, key): value})  # a section checks its own ranges
    return value


def parse_slider(name: str, text: str) -> float:
    slider = SLIDERS[name]
    value = _number(text)
    if not slider.minimum <= value <= slider.maximum:
        raise TerzettoError(f"{text} is not from {slider.minimum:g} to {slider.maximum:g}.")
    return value


def _switch(text: str) -> bool:
    if plain(text) not in SWITCH_WORDS:
        raise TerzettoError(f"{text!r} is neither true nor false.")
    return SWITCH_WORDS[plain(text)]


def _number(text: str) -> float:
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise TerzettoError(f"{text!r} is not a number such as 2 or 0.5.")
    return number


def _whole_number(text: str) -> int:
    number = _number(text)
    if not number.is_integer():
        raise TerzettoError(f"{text!r} is not a whole number.")
    return int(number)


def _ratio(text: str) -> float:
    width, colon, height = text.partition(":")
    divisor = _number(height) if colon else 1.0
    return _number(width) / divisor if divisor else math.inf


PARSERS_BY_TYPE: dict[type, Callable[[str], object]] = {
    bool: _switch,
    int: _whole_number,
    float: _number,
    str: str.strip,
}
SPECIAL_PARSERS: dict[tuple[str, str], Callable[[str], object]] = {
    ("console", "region"): lambda text: choose("region", text, Region, REGION_ALIASES),
    ("video", "filter"): lambda text: filter_named(text).name,
    ("video", "backend"): backend_named,
    ("video", "present_mode"): present_mode_named,
    ("video", "custom_aspect"): _ratio,
}
