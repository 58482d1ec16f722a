"""The player's own BIOS and Kanji ROM: where they are, and reading them."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from terzetto.core.memory_sizes import ROM_SIZE
from terzetto.errors import TerzettoError
from terzetto.player.settings import ConsoleChoices
from terzetto.storage.files import read_whole, typed_path

ALWAYS = 0xE  # the condition of the first instruction of any ROM

# The names under which players keep these ROMs for Opera.
BIOS_NAMES = (
    "panafz1.bin", "panafz10.bin", "panafz10-norsa.bin", "panafz10e-anvil.bin",
    "panafz10e-anvil-norsa.bin", "panafz1j.bin", "panafz1j-norsa.bin", "goldstar.bin",
    "sanyotry.bin",
)  # fmt: skip
KANJI_NAMES = ("panafz1-kanji.bin", "panafz1j-kanji.bin", "panafz10ja-anvil-kanji.bin")


def with_roms_found(chosen: ConsoleChoices, folder: Path | None) -> ConsoleChoices:
    """`chosen`, with each ROM that it does not name looked for in `folder`."""
    present: dict[str, Path] = {}
    if folder:
        with suppress(OSError):
            present = {path.name.lower(): path for path in folder.iterdir()}

    def find(names: tuple[str, ...]) -> str:
        found = (present[name] for name in names if name in present)
        return next((str(path) for path in found if _has_rom_size(path)), "")

    bios, kanji_rom = chosen.bios or find(BIOS_NAMES), chosen.kanji_rom or find(KANJI_NAMES)
    return replace(chosen, bios=bios, kanji_rom=kanji_rom)


def read_bios(chosen: ConsoleChoices, is_hosted: bool) -> bytes | None:
    """None if the machine is to start without one."""
    rom = _read(chosen.bios) if chosen.use_bios.applies(is_hosted) else None
    if rom is not None and not (rom and rom[0] >> 4 == ALWAYS):
        raise TerzettoError(f"{chosen.bios} is not a 3DO BIOS: it does not start with ARM code.")
    return rom


def read_kanji_rom(chosen: ConsoleChoices) -> bytes | None:
    return _read(chosen.kanji_rom)


def _read(name: str) -> bytes | None:
    return read_whole(typed_path(name), ROM_SIZE) if name else None


def _has_rom_size(path: Path) -> bool:
    """A broken file that the player never chose must not keep every game from starting."""
    try:
        with path.open("rb") as file:
            return 0 < file.seek(0, 2) <= ROM_SIZE
    except OSError:
        return False
