"""Run every disc in a folder for a minute of console time, and print a row for each.

Paste the table into a report on a game that does not work. No window opens, and your saves and
settings are neither read nor changed.
"""

import argparse
import json
import os
import pickle
import subprocess
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import asdict
from pathlib import Path

from terzetto.children import child_command
from terzetto.cli import check_disc
from terzetto.cli.check_disc import SECONDS, Result
from terzetto.cli.console_flags import add_console_flags, console_flags
from terzetto.cli.progress import progress_line
from terzetto.console import compiler
from terzetto.disc.names import PLAYLIST_SUFFIXES
from terzetto.errors import TerzettoError
from terzetto.libretro.discovery import find_system_folder
from terzetto.names import printable
from terzetto.player.consoles import console_settings
from terzetto.player.roms import with_roms_found
from terzetto.player.settings import ConsoleChoices
from terzetto.storage.files import write_output
from terzetto.storage.library.examining import SHEET_SUFFIXES, examine
from terzetto.storage.library.survey import Survey

HEADINGS = ("Disc", "Region", "Kernel", "First picture", "Trouble")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="its subfolders count too")
    parser.add_argument(
        "--json", type=Path, metavar="FILE", help="also save the results, with each disc's log"
    )
    add_console_flags(parser)


def run(arguments: argparse.Namespace) -> int:
    from importlib.metadata import version

    chosen = with_roms_found(ConsoleChoices(**console_flags(arguments)), find_system_folder())
    console_settings(chosen)  # a ROM that cannot be read is refused once, not for each disc
    paths = _disc_files(arguments.folder)
    if arguments.json and arguments.json.resolve() in paths:
        raise TerzettoError(f"{arguments.json} is one of the discs, and would be overwritten.")
    with progress_line("Compiling the console, for this first start only") as report:
        compiler.prepare(report)
    results = _check_all(paths, chosen)
    print(f"Terzetto {version('terzetto')}, {SECONDS} seconds of each disc\n\n{_table(results)}")
    if arguments.json:
        report_file = {"version": version("terzetto"), "discs": [*map(asdict, results)]}
        write_output(arguments.json, json.dumps(report_file, indent=2).encode())
    return 0


def _disc_files(folder: Path) -> list[Path]:
    """Without playlists, whose discs are there anyway, and without the tracks of sheets."""
    if folder.is_file():
        return [folder.resolve()]
    if not folder.is_dir():
        raise TerzettoError(f"There is no folder {folder}.")
    survey = Survey([str(folder)], lambda: None)
    if survey.too_large:
        raise TerzettoError(f"{folder} is too large to search: name the folder with your discs.")
    files = {file for file in survey.files if not file.lower().endswith(PLAYLIST_SUFFIXES)}
    sheets = [file for file in files if file.lower().endswith(SHEET_SUFFIXES)]
    files -= {track for sheet in sheets for track in examine(sheet).parts}
    if not files:
        raise TerzettoError(f"There is no disc image in {folder}.")
    return sorted(map(Path, files), key=lambda path: (path.name.casefold(), path))


def _check_all(paths: list[Path], chosen: ConsoleChoices) -> list[Result]:
    pool = ThreadPoolExecutor(os.cpu_count())
    try:
        with progress_line(f"Checking {len(paths)} disc images", logs_steps=True) as report:
            jobs = [pool.submit(_check_in_child, path, chosen) for path in paths]
            report(0, len(jobs))
            for done, _ in enumerate(as_completed(jobs), 1):
                report(done, len(jobs))
    finally:
        pool.shutdown(cancel_futures=True)
    return [result for job in jobs for result in job.result()]


def _check_in_child(path: Path, chosen: ConsoleChoices) -> list[Result]:
    """A process for each file uses every core, and no disc can take the others down."""
    request = pickle.dumps((path, chosen))
    child = subprocess.run(child_command(check_disc.__name__), input=request, capture_output=True)
    if child.returncode == 0:
        return [Result(**fields) for fields in json.loads(child.stdout)]
    failure = f"Terzetto itself failed on this disc, with status {child.returncode}."
    return [Result(path.name, trouble=failure, log=child.stderr.decode(errors="replace"))]


def _table(results: list[Result]) -> str:
    """In Markdown, which reads well as it is too."""
    rows = [HEADINGS, *(_row(result) for result in results)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    widths[-1] = len(HEADINGS[-1])  # sentences are not padded
    rows.insert(1, tuple("-" * width for width in widths))
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in rows)


def _row(result: Result) -> tuple[str, ...]:
    picture = f"field {result.first_picture}" if result.first_picture else "none"
    cells = (result.file, (result.region or "-").upper(), result.kernel_version or "-", picture)
    return tuple(printable(cell).replace("|", r"\|") for cell in (*cells, result.trouble or "none"))
