"""Our own console, fitted out as the settings say."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from terzetto.core import Core
from terzetto.core.console_settings import ConsoleSettings
from terzetto.disc.model import Disc
from terzetto.player.roms import read_bios, read_kanji_rom
from terzetto.player.settings import ConsoleChoices

if TYPE_CHECKING:  # the console is our slowest import by far
    from terzetto.console import Console

Content = Disc | Path  # a 3DO disc, or another machine's game, which only its core can read
CoreMaker = Callable[[Content, bytes | None], Core]  # from a game and its save memory


def close_content(content: Content) -> None:
    if not isinstance(content, Path):
        content.close()


def console_settings(chosen: ConsoleChoices, seed: int | None = 0) -> ConsoleSettings:
    """Reads the ROMs."""
    return ConsoleSettings(
        instant_cels=chosen.instant_cels,
        overclock=chosen.overclock,
        real_seeks=chosen.real_seeks,
        fast_loading=chosen.fast_loading,
        bios=read_bios(chosen, is_hosted=False),
        kanji_rom=read_kanji_rom(chosen),
        seed=seed,
    )


def load_console(
    chosen: ConsoleChoices, progress: Callable[[int, int], None], seed: int | None = 0
) -> Callable[[Content, bytes | None], "Console"]:
    from terzetto.console import Console, compiler

    settings = console_settings(chosen, seed)
    compiler.prepare(progress)
    return lambda disc, nvram: Console(disc, chosen.region, nvram, settings)
