"""What a player can choose about the console, libretro cores, speed, rewinding and sound."""

from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from terzetto.core.console_settings import FASTEST_CPU, SLOWEST_CPU
from terzetto.core.region import RegionChoice
from terzetto.libretro.model import WIDE_PAL_OPTIONS
from terzetto.schema import About, Text
from terzetto.storage.files import typed_path

FULL_VOLUME, VOLUME_STEP = 100, 10


class BiosUse(StrEnum):
    """Whether a game starts from the player's BIOS, where there is one."""

    AUTO = "auto"  # on Opera, but not on our console
    ALWAYS = "always"
    NEVER = "never"

    def applies(self, is_hosted: bool) -> bool:
        return is_hosted if self is BiosUse.AUTO else self is BiosUse.ALWAYS


@dataclass(frozen=True)
class ConsoleChoices:
    """As the console's own settings, but with ROMs as paths."""

    region: Annotated[
        RegionChoice,
        About(
            "Region",
            "All on this page takes effect when a disc is next opened.",
            choices={
                RegionChoice.AUTO: "Automatic: from the disc's name",
                RegionChoice.NTSC: "NTSC: America and Japan",
                RegionChoice.PAL: "PAL: Europe",
            },
        ),
    ] = RegionChoice.AUTO
    overclock: Annotated[
        float,
        About(
            "CPU speed",
            "More can smooth a slow game, or upset one.",
            limits=(SLOWEST_CPU, FASTEST_CPU),
            step=0.25,
            unit="times",
        ),
    ] = 1.0
    instant_cels: Annotated[
        bool, About("Instant drawing", "Drawing takes no console time, so 3D games run faster.")
    ] = False
    real_seeks: Annotated[
        bool, About("Real seek times", "The drive takes time to move its head.", heading="Drive")
    ] = False
    fast_loading: Annotated[
        bool, About("Fast loading", "The drive reads eight times as fast.", heading="Drive")
    ] = False
    bios: Annotated[
        str,
        About(
            "BIOS",
            "Your own console's ROM. None is needed. If empty, the BIOS folder is searched.",
            text=Text.FILE,
            heading="ROMs",
        ),
    ] = ""
    use_bios: Annotated[
        BiosUse,
        About(
            "Start from the BIOS",
            "Applies only if there is a BIOS. It can help a game that does not start without.",
            choices={
                BiosUse.AUTO: "Only on Opera",
                BiosUse.ALWAYS: "Always",
                BiosUse.NEVER: "Never",
            },
            heading="ROMs",
        ),
    ] = BiosUse.AUTO
    kanji_rom: Annotated[
        str,
        About(
            "Kanji ROM",
            "A Japanese console's font. If empty, the BIOS folder is searched.",
            text=Text.FILE,
            heading="ROMs",
        ),
    ] = ""


@dataclass(frozen=True)
class PlayingSettings:
    rewind: Annotated[bool, About("Allow rewinding", "Keeps the last minute in memory.")] = True
    run_ahead: Annotated[
        int,
        About(
            "Run-ahead",
            "Hides a game's own input lag. More than it has makes the picture jump.",
            limits=(0, 2),
            choices={0: "Off", 1: "1 field", 2: "2 fields"},
        ),
    ] = 0
    fast_forward: Annotated[int, About("Fast-forward speed", limits=(2, 16), unit="times")] = 4
    slow_motion: Annotated[
        float, About("Slow-motion speed", limits=(0.1, 0.9), step=0.05, unit="times")
    ] = 0.5
    resume: Annotated[
        bool, About("Offer to resume", "Saves a state whenever you leave a game.")
    ] = True


@dataclass(frozen=True)
class SoundSettings:
    volume: Annotated[int, About("Volume", limits=(0, FULL_VOLUME), step=5, unit="%")] = FULL_VOLUME
    muted: Annotated[bool, About("Mute")] = False

    @property
    def gain(self) -> float:
        """Squared, so that equal steps of volume sound about equal."""
        return 0.0 if self.muted else (self.volume / FULL_VOLUME) ** 2

    def turned(self, steps: int) -> int:
        """The volume after so many presses of a key."""
        return max(0, min(FULL_VOLUME, self.volume + steps * VOLUME_STEP))


LATER = "Takes effect when a disc is next opened."


@dataclass(frozen=True)
class CoreChoices:
    library: Annotated[
        str,
        About(
            "Play on",
            f"A game that fails on our console may play on Opera, with the same saves. {LATER}",
        ),
    ] = ""  # our own console
    system_folder: Annotated[
        str,
        About("BIOS folder", "If left empty, RetroArch's is used.", text=Text.FOLDER),
    ] = ""
    wide_pal: Annotated[
        bool,
        About("Wide PAL", f"Opera must be told of a PAL game that is 384 pixels wide. {LATER}"),
    ] = False
    options: Annotated[
        dict[str, str],
        About("Options", "Some take effect only when a disc is next opened.", heading="This core"),
    ] = field(default_factory=dict)  # of all cores together: each has a prefix for its keys

    @property
    def all_options(self) -> dict[str, str]:
        return (WIDE_PAL_OPTIONS if self.wide_pal else {}) | self.options

    @property
    def path(self) -> Path | None:
        return typed_path(self.library) if self.library else None

    @property
    def system_path(self) -> Path | None:
        return typed_path(self.system_folder) if self.system_folder else None
