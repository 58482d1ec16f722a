"""Our own console, fitted out as the settings say."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from terzetto.core import Core
from terzetto.disc.model import Disc
from terzetto.player.settings import ConsoleChoices
from terzetto.storage.files import read_whole

if TYPE_CHECKING:  # the console is our slowest import by far
    from terzetto.console import ConsoleSettings

CoreMaker = Callable[[Disc, bytes | None], Core]  # from a disc and a save memory


def console_settings(chosen: ConsoleChoices) -> "ConsoleSettings":
    """Reads the ROMs."""
    from terzetto.console.settings import LARGEST_ROM, ConsoleSettings

    def rom(name: str) -> bytes | None:
        return read_whole(Path(name).expanduser(), LARGEST_ROM) if name else None

    return ConsoleSettings(
        instant_cels=chosen.instant_cels,
        overclock=chosen.overclock,
        real_seeks=chosen.real_seeks,
        fast_loading=chosen.fast_loading,
        bios=rom(chosen.bios),
        kanji_rom=rom(chosen.kanji_rom),
    )


def load_console(chosen: ConsoleChoices, progress: Callable[[int, int], None]) -> CoreMaker:
    from terzetto.console import Console, compiler

    settings = console_settings(chosen)
    compiler.prepare(progress)
    return lambda disc, nvram: Console(disc, chosen.region, nvram, settings)
