"""The child process of `terzetto check`: runs the discs of one file, and prints JSON on each."""

import json
import pickle
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

from terzetto.boot import plan_boot
from terzetto.cli.console_flags import trouble_with_advice
from terzetto.console import Console
from terzetto.disc import disc_set, open_disc
from terzetto.disc.identity import content_key
from terzetto.emulation.cores import console_settings
from terzetto.errors import TerzettoError
from terzetto.settings.emulation import ConsoleChoices

SECONDS = 60  # of console time
LOG_TAIL = 2000  # characters


@dataclass
class Result:
    file: str
    content_key: str | None = None
    region: str | None = None
    kernel_version: str | None = None
    kernel_address: int | None = None
    first_picture: int | None = None  # a field's number, from 1
    first_sound: int | None = None
    trouble: str | None = None
    log: str = ""


def check_file(path: Path, name: str, chosen: ConsoleChoices) -> list[Result]:
    """Check each disc in a file; an archive may hold several. `name` labels it in the table."""
    unopened = Result(name)
    with _noting_failure(unopened):
        discs = disc_set(path)
        names = {path: name} if path in discs else {disc: f"{name}#{disc.name}" for disc in discs}
        return [_check_disc(disc, disc_name, path, chosen) for disc, disc_name in names.items()]
    return [unopened]


def _check_disc(path: Path, name: str, opened_as: Path, chosen: ConsoleChoices) -> Result:
    result = Result(name)
    with _noting_failure(result), open_disc(path) as disc:
        result.content_key = content_key(disc)
        region = chosen.region.for_disc(*disc.names, opened_as)
        plan = plan_boot(disc, region)
        result.region = region
        result.kernel_version, result.kernel_address = plan.kernel_version, plan.entry
        console = Console(disc, region, settings=console_settings(chosen))
        try:
            _watch(console, result)
        finally:
            result.log = console.debug_log[-LOG_TAIL:]
        result.trouble = trouble_with_advice(console)
    return result


def _watch(console: Console, result: Result) -> None:
    for number in range(1, round(SECONDS * console.field_rate) + 1):
        field = console.run_field()
        if not (result.first_picture or field.picture.is_black):
            result.first_picture = number
        if not result.first_sound and field.audio.any():
            result.first_sound = number


@contextmanager
def _noting_failure(result: Result) -> Iterator[None]:
    try:
        yield
    except TerzettoError as error:
        result.trouble = str(error)


if __name__ == "__main__":
    json.dump([*map(asdict, check_file(*pickle.load(sys.stdin.buffer)))], sys.stdout)
