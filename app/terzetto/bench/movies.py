"""Measure movies, cheats and folder discs in CPU time, on an hour's movie and a large folder."""

import argparse
import random
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path

from terzetto.bench.measure import milliseconds
from terzetto.bench.options import add_count, add_disc
from terzetto.bench.report import Row, Table
from terzetto.console import Console
from terzetto.core import Button
from terzetto.core.cheats import MOST_CHEATS, Cheat, apply_cheats
from terzetto.core.memory_search import Comparison, MemorySearch
from terzetto.disc import open_disc
from terzetto.disc.changes import changed_stamps
from terzetto.disc.identity import content_key
from terzetto.disc.sets import DiscSet
from terzetto.disc.source import no_progress
from terzetto.emulation.disc_changer import DiscChanger
from terzetto.emulation.movies.movie_run import MovieEvents, MovieRun
from terzetto.emulation.movies.starting import MovieRequest, start_movie
from terzetto.settings.emulation import ConsoleChoices
from terzetto.storage.movies.model import Movie
from terzetto.storage.movies.reader import read_movie
from terzetto.storage.movies.spelling import finished_lines

FIELDS_AN_HOUR = 215_784
FILE_BYTES, FILES_A_FOLDER = 60_000, 100
CHEATS = tuple(Cheat(0x1F_0000 + 8 * n, bytes(4)) for n in range(MOST_CHEATS))


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_disc(parser)
    add_count(parser, "--frames", 2000, "fields to time")
    add_count(parser, "--files", 10_000, "files of 60 kB in the folder")


def run(arguments: argparse.Namespace) -> Iterator[Table]:
    with tempfile.TemporaryDirectory() as name:
        path, disc = Path(name, "movie.tzm"), open_disc(arguments.disc)
        named = DiscSet(disc.path, [disc.path])
        with closing(DiscChanger(disc, content_key(disc), disc.path, named, no_progress)) as discs:

            def start(source: Path | None, target: Path | None) -> MovieRun:
                request = MovieRequest(MovieEvents(print), source, target, seed=0)
                return start_movie(request, discs, ConsoleChoices(), None)

            console, count = Console(disc), arguments.frames
            steps = {"a field": _cpu_ms(console.run_field, count)}
            recording = start(None, path)
            steps["a field, recording"] = _cpu_ms(lambda: recording.run_field(_IDLE, ()), count)
            recording.stop_recording()
            replay = start(path, None)
            steps["a field, replaying"] = _cpu_ms(lambda: replay.run_field(_IDLE, ()), count)
            steps |= _cheats(console) | _an_hour(recording.movie, path)
        steps |= _folder(Path(name, "disc"), arguments.files)
        rows: list[Row] = [{"step": step, "cpu_ms": ms} for step, ms in steps.items()]
        yield Table(
            "Movies, cheats and folders", rows, {"hour_megabytes": path.stat().st_size / 1e6}
        )


_IDLE = (Button.NONE,)


def _cpu_ms(action: Callable[[], object], repeats: int = 1) -> float:
    return sum(milliseconds(action, repeats, time.process_time)) / repeats


def _cheats(console: Console) -> dict[str, float]:
    search = MemorySearch(memory := console.read_bytes(0, console.memory_size), 1)
    return {
        f"apply {len(CHEATS)} cheats": _cpu_ms(lambda: apply_cheats(console, CHEATS), 100),
        "narrow a search": _cpu_ms(
            lambda: search.narrowed(memory, Comparison.UNCHANGED).matches(200)
        ),
    }


def _an_hour(movie: Movie, path: Path) -> dict[str, float]:
    chance = random.Random(0)
    while movie.field_number < FIELDS_AN_HOUR:
        held = (Button(chance.getrandbits(11) << 2),)
        for _ in range(10):
            movie.add(held, chance.getrandbits(32))
    return {
        "write an hour's movie": _cpu_ms(
            lambda: path.write_bytes("".join(finished_lines(movie)).encode())
        ),
        "read an hour's movie": _cpu_ms(lambda: read_movie(path)),
    }


def _folder(folder: Path, count: int) -> dict[str, float]:
    contents = random.Random(0).randbytes(FILE_BYTES)
    for number in range(count):
        (inner := folder / str(number // FILES_A_FOLDER)).mkdir(parents=True, exist_ok=True)
        (inner / str(number)).write_bytes(contents)
    (folder / "os_code").write_bytes(contents)
    times = {"open the folder": _cpu_ms(lambda: open_disc(folder).close())}
    times["open it again"] = _cpu_ms(lambda: open_disc(folder).close())
    with open_disc(folder) as disc:
        return times | {"look for a change in it": _cpu_ms(lambda: changed_stamps(disc), 3)}
