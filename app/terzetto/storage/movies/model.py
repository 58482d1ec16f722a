"""What a movie holds: how the console was switched on, and every step from there."""

from array import array
from dataclasses import dataclass, field

from terzetto.core import Controller, Region
from terzetto.core.cheats import Cheats
from terzetto.core.console_settings import ConsoleSettings
from terzetto.disc.likeness import Traits

SUFFIX = ".tzm"
UNCHECKED = -1  # in place of a field's checksum
SPEEDS = ("overclock", "instant_cels", "real_seeks", "fast_loading")


@dataclass(frozen=True)
class DiscName:
    key: str
    path: str  # with slashes, from the folder that holds the first disc


@dataclass(frozen=True)
class Start:
    disc: DiscName
    traits: Traits  # to tell another build of the disc from another game
    region: Region
    seed: int  # of every power-on
    nvram: bytes = field(repr=False)
    bios: str = ""  # the SHA-256 of each ROM that was used
    kanji_rom: str = ""


@dataclass(frozen=True)
class Options:
    """What may change while the console runs. Only the SPEEDS of `speeds` count."""

    speeds: ConsoleSettings = field(default_factory=ConsoleSettings)
    cheats: Cheats = ()


@dataclass(frozen=True)
class Reset:
    pass


@dataclass(frozen=True)
class DiscChange:
    disc: DiscName


@dataclass(frozen=True)
class StateLoad:
    """A state that no earlier step leads to, and so is kept in the movie."""

    disc: DiscName
    packed: bytes = field(repr=False)


Inputs = tuple[Controller, ...]  # a field
Step = Inputs | Options | Reset | DiscChange | StateLoad


class Movie:
    """A tree of steps, since going back to a state starts a branch. It plays from 0 to `position`.

    A *position* is the moment after a step. They count from 1 in order of recording; 0 is power-on.
    """

    def __init__(self, start: Start, rerecords: int = 0) -> None:
        self.start, self.rerecords = start, rerecords
        self.position = 0
        self.marks: dict[str, int] = {}  # where states were saved, by their digests
        # By position:
        self.steps: list[Step] = [Reset()]
        self.checksums = array("q", [UNCHECKED])
        self.parents = array("i", [0])
        self.field_numbers = array("i", [0])
        self.options = [Options()]  # in force

    @property
    def field_number(self) -> int:
        return self.field_numbers[self.position]

    def add(self, step: Step, checksum: int = UNCHECKED) -> None:
        parent, position = self.position, len(self.steps)
        self.rerecords += parent != position - 1
        self.steps.append(step)
        self.checksums.append(checksum)
        self.parents.append(parent)
        self.field_numbers.append(self.field_numbers[parent] + isinstance(step, tuple))
        self.options.append(step if isinstance(step, Options) else self.options[parent])
        self.position = position  # last, because other threads read `field_number`

    def route(self) -> "array[int]":
        """The positions from 0 to the present one, which always ascend."""
        positions, position = array("i", [self.position]), self.position
        while position:
            positions.append(position := self.parents[position])
        positions.reverse()
        return positions
