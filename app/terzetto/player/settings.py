"""What a player can choose about the console, speed, rewinding and sound."""

from dataclasses import dataclass

from terzetto.core.region import Region
from terzetto.errors import TerzettoError

OVERCLOCK_RANGE = (0.5, 8.0)
MOST_RUN_AHEAD = 2
FAST_FORWARD_RANGE = (2, 16)
SLOW_MOTION_RANGE = (0.1, 0.9)
FULL_VOLUME, VOLUME_STEP = 100, 10


@dataclass(frozen=True)
class ConsoleChoices:
    """As the console's own settings, but with ROMs as paths, and without its slow import."""

    region: Region = Region.NTSC
    instant_cels: bool = False
    overclock: float = 1.0
    real_seeks: bool = False
    fast_loading: bool = False
    bios: str = ""
    kanji_rom: str = ""

    def __post_init__(self) -> None:
        check_range(self.overclock, *OVERCLOCK_RANGE)


@dataclass(frozen=True)
class PlayingSettings:
    rewind: bool = True
    run_ahead: int = 0  # fields
    fast_forward: int = 4  # times the true speed, at most
    slow_motion: float = 0.5  # of the true speed
    resume: bool = True  # save a state on leaving a game, and offer it at the next start

    def __post_init__(self) -> None:
        check_range(self.run_ahead, 0, MOST_RUN_AHEAD)
        check_range(self.fast_forward, *FAST_FORWARD_RANGE)
        check_range(self.slow_motion, *SLOW_MOTION_RANGE)


@dataclass(frozen=True)
class SoundSettings:
    volume: int = FULL_VOLUME
    muted: bool = False

    def __post_init__(self) -> None:
        check_range(self.volume, 0, FULL_VOLUME)

    @property
    def gain(self) -> float:
        """Squared, so that equal steps of volume sound about equal."""
        return 0.0 if self.muted else (self.volume / FULL_VOLUME) ** 2

    def turned(self, steps: int) -> int:
        """The volume after so many presses of a key."""
        return max(0, min(FULL_VOLUME, self.volume + steps * VOLUME_STEP))


def check_range(value: float, least: float, most: float) -> None:
    if not least <= value <= most:
        raise TerzettoError(f"{value:g} is not from {least:g} to {most:g}.")
