"""Our own console, fitted out as the settings say."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from terzetto.core import Core
from terzetto.core.console_settings import ConsoleSettings
from terzetto.core.memory_sizes import ROM_SIZE
from terzetto.disc.model import Disc
from terzetto.errors import TerzettoError
from terzetto.player.settings import ConsoleChoices
from terzetto.storage.files import read_whole, typed_path

if TYPE_CHECKING:  # the console is our slowest import by far
    from terzetto.console import Console

ALWAYS = 0xE  # the condition of the first instruction of any ROM

Content = Disc | Path  # a 3DO disc, or another machine's game, which only its core can read
CoreMaker = Callable[[Content, bytes | None], Core]  # from a game and its save memory


def close_content(content: Content) -> None:
    if not isinstance(content, Path):
        content.close()


def read_rom(name: str) -> bytes | None:
    if not name:
        return None
    return read_whole(typed_path(name), ROM_SIZE)


def read_bios(name: str) -> bytes | None:
    rom = read_rom(name)
    if rom is not None and not (rom and rom[0] >> 4 == ALWAYS):
        raise TerzettoError(f"{name} is not a 3DO BIOS: it does not start with ARM code.")
    return rom


def console_settings(chosen: ConsoleChoices) -> ConsoleSettings:
    """Reads the ROMs."""
    return ConsoleSettings(
        instant_cels=chosen.instant_cels,
        overclock=chosen.overclock,
        real_seeks=chosen.real_seeks,
        fast_loading=chosen.fast_loading,
        bios=read_bios(chosen.bios),
        kanji_rom=read_rom(chosen.kanji_rom),
    )


def load_console(
    chosen: ConsoleChoices, progress: Callable[[int, int], None]
) -> Callable[[Content, bytes | None], "Console"]:
    from terzetto.console import Console, compiler

    settings = console_settings(chosen)
    compiler.prepare(progress)
    return lambda disc, nvram: Console(disc, chosen.region, nvram, settings)
