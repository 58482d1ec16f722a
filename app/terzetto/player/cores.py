"""The one way to start a machine from the settings: our console, or a libretro core."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from terzetto.core import Core
from terzetto.disc import DiscError, open_disc
from terzetto.disc.identity import file_key
from terzetto.disc.source import Progress
from terzetto.errors import TerzettoError
from terzetto.libretro import HostedCore, HostSettings, describe_core
from terzetto.player.consoles import Content, CoreMaker, load_console, read_bios, read_rom
from terzetto.storage.settings.sections import Settings
from terzetto.storage.settings.stack import SettingsStack


@dataclass(frozen=True)
class Surroundings:
    """What a hosted core is given besides its settings."""

    notify: Callable[[str], None]
    system_folder: Path | None = None  # unless the settings name one
    save_folder: Path | None = None


def open_content(path: Path, stack: SettingsStack, progress: Progress) -> Content:
    """What is no 3DO disc is refused, unless the core chosen for it is for another machine."""
    try:
        return open_disc(path, progress)
    except DiscError:
        try:
            library = stack.effective(file_key(path)).cores.path
        except DiscError:
            library = None
        if library is None or describe_core(library).is_3do:
            raise
        return path


def load_core(settings: Settings, around: Surroundings, compiling: Progress) -> CoreMaker:
    """Does beforehand what can be, such as compiling our console."""
    if settings.cores.path:
        return lambda content, nvram: start_hosted(settings, around, content, nvram)
    return load_console(settings.console, compiling)


def load_core_or_console(
    settings: Settings, around: Surroundings, compiling: Progress
) -> CoreMaker:
    """A core that was chosen long ago may be gone, and must not lock the player out of a disc."""
    make_core = load_core(settings, around, compiling)

    def make_either(content: Content, nvram: bytes | None) -> Core:
        try:
            return make_core(content, nvram)
        except TerzettoError as error:
            if not settings.cores.path or isinstance(content, Path):
                raise
            console = load_console(settings.console, compiling)(content, nvram)
            around.notify(f"{error} Terzetto's own console plays this disc instead.")
            return console

    return make_either


def as_hosted(core: Core) -> HostedCore | None:
    """For what only a hosted core has: a name and options."""
    return core if isinstance(core, HostedCore) else None


def start_hosted(
    settings: Settings, around: Surroundings, content: Content, nvram: bytes | None
) -> HostedCore:
    cores, console = settings.cores, settings.console
    assert cores.path
    host = HostSettings(
        options=cores.all_options,
        system_folder=cores.system_path or around.system_folder,
        save_folder=around.save_folder,
        bios=read_bios(console.bios),
        kanji_rom=read_rom(console.kanji_rom),
    )
    return HostedCore(cores.path, content, console.region, nvram, host, around.notify)
