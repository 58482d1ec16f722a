"""`terzetto run --core`: a libretro core in place of our console."""

import argparse
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from terzetto.console import ConsoleSettings
from terzetto.core import Region
from terzetto.errors import TerzettoError
from terzetto.libretro import CoreInfo, HostedCore, HostSettings
from terzetto.libretro.model import region_options

LARGEST_SAVE = 16 << 20


def add_core_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("a libretro core, in place of the console").add_argument
    add("--core", type=Path, metavar="LIBRARY", help="DISC is then any file that the core plays")
    add(
        "--core-option",
        type=_option,
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="set one of the core's options",
    )
    add("--core-system", type=Path, metavar="FOLDER", help="where the core's BIOS files are")


def check_core_arguments(arguments: argparse.Namespace) -> None:
    if not arguments.core and (arguments.core_option or arguments.core_system):
        raise TerzettoError("--core-option and --core-system need --core.")
    if arguments.core_system and not arguments.core_system.is_dir():
        raise TerzettoError(f"There is no folder {arguments.core_system}.")
    tunes_console = arguments.overclock != 1 or arguments.real_seeks or arguments.fast_loading
    if arguments.core and tunes_console:
        raise TerzettoError("A core's CPU and drive are set with --core-option.")


@contextmanager
def hosted_core(
    arguments: argparse.Namespace, game: Path, saves: bytes | None, roms: ConsoleSettings
) -> Iterator[HostedCore]:
    chosen = dict(arguments.core_option)
    options = region_options(arguments.region) | chosen
    settings = HostSettings(
        options, arguments.core_system, bios=roms.bios, kanji_rom=roms.kanji_rom
    )
    with closing(
        HostedCore(arguments.core, game, Region(arguments.region), saves, settings)
    ) as core:
        _check_options(core.info, chosen)
        yield core


def _option(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"{text!r} is not KEY=VALUE")
    return key.strip(), value.strip()


def _check_options(info: CoreInfo, chosen: dict[str, str]) -> None:
    offered = {option.key: option.choices for option in info.options}
    for key, value in chosen.items():
        if key not in offered:
            raise TerzettoError(f"{info.name} has no option {key}; it has: {', '.join(offered)}.")
        if value not in offered[key]:
            raise TerzettoError(f"{key} cannot be {value}; it can be: {', '.join(offered[key])}.")
