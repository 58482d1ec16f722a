"""Time save states in memory, and the start-up and peak memory of `terzetto run`."""

import argparse
import os
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

from terzetto.bench.measure import milliseconds, output_of
from terzetto.bench.options import add_count, add_disc
from terzetto.bench.report import Row, Table
from terzetto.bench.scenes import Scene
from terzetto.console.compiler import prepare
from terzetto.console.compiler.marks import UNITS
from terzetto.console.compiler.pool import compile_units

STATE_REPEATS, START_REPEATS = 200, 3
BYTES_IN_A_MEMORY_UNIT = 1 if sys.platform == "darwin" else 1024


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_disc(parser)
    add_count(parser, "--frames", 600, "fields to play")
    parser.add_argument(
        "--compile", action="store_true", help="also time the compiling of a first start"
    )


def run(arguments: argparse.Namespace) -> Iterator[Table]:
    prepare()
    scene = Scene(arguments.disc.stem, arguments.disc, arguments.frames)
    with scene.on_console(instant_cels=False) as console:
        for controllers in scene.pads():
            console.run_field(controllers)
        state = console.save_state()
        rows = [
            _repeat("save", console.save_state),
            _repeat("load", lambda: console.load_state(state)),
        ]
    yield Table("Save states, in memory", rows, {"state_megabytes": len(state) / 1e6})
    if arguments.compile:
        (took,) = milliseconds(lambda: list(compile_units(UNITS)))
        yield Table("Compiling the console", [{"units": len(UNITS), "seconds": took / 1000}])
    if os.name == "posix":
        runs = [_whole_command(scene.disc, fields) for fields in (1, scene.fields)]
        yield Table("terzetto run, from start to exit", runs)


def _repeat(name: str, action: Callable[[], object]) -> Row:
    times = milliseconds(action, STATE_REPEATS, time.thread_time)
    return {"action": name, "median_ms": median(times), "worst_ms": max(times)}


def _whole_command(disc: Path, fields: int) -> Row:
    words = ("run", disc.absolute(), f"--frames={fields}")
    module = "terzetto.bench.console.whole_command"
    outputs = [output_of("terzetto run", module, *words) for _ in range(START_REPEATS)]
    figures = [map(float, output.split()) for output in outputs]
    seconds, cpu_seconds, peaks = zip(*figures, strict=True)
    return {
        "fields": fields,
        "seconds": median(seconds),
        "cpu_seconds": median(cpu_seconds),
        "peak_megabytes": max(peaks) * BYTES_IN_A_MEMORY_UNIT / 1e6,
    }
