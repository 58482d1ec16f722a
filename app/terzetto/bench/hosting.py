"""Measure what hosting adds to a libretro core's own CPU time, in both processes together."""

import argparse
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

from terzetto.bench.measure import milliseconds
from terzetto.bench.options import add_count, add_disc
from terzetto.bench.report import Row, Table
from terzetto.bench.scenes import Scene

WARM_UP_FIELDS = 60
WAIT_REPEATS = 5


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_disc(parser)
    parser.add_argument(
        "--core", type=Path, required=True, metavar="LIBRARY", help="the libretro core to run"
    )
    add_count(parser, "--frames", 1200, "fields to time")


def run(arguments: argparse.Namespace) -> Iterator[Table]:
    scene = Scene(arguments.disc.stem, arguments.disc, arguments.frames)
    started = time.perf_counter()
    with scene.on_core(arguments.core) as core:
        waits = {"start_ms": 1000 * (time.perf_counter() - started)}
        for _ in range(WARM_UP_FIELDS):
            core.run_field()
        before = (*core.cpu_time, time.process_time_ns())
        for _ in range(scene.fields):
            core.run_field()
        after = (*core.cpu_time, time.process_time_ns())
        state = core.save_state()
        waits["collect_saves_ms"] = _wait_for(core.collect_saves)
        waits["save_state_ms"] = _wait_for(core.save_state)
        waits["load_state_ms"] = _wait_for(lambda: core.load_state(state))
    own, child, app = ((b - a) / 1e6 / scene.fields for a, b in zip(before, after, strict=True))
    row: Row = {
        "core": core.info.name,
        "core_ms": own,
        "child_ms": child - own,
        "app_ms": app,
        "hosting_ms": child - own + app,
    }
    yield Table("CPU time a field, of the core and of hosting it", [row])
    yield Table("Time spent waiting for the core", [waits], {"state_megabytes": len(state) / 1e6})


def _wait_for(action: Callable[[], object]) -> float:
    return median(milliseconds(action, WAIT_REPEATS))
