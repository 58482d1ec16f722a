"""Measure what rewind and run-ahead cost, and how long a player waits for a save state."""

import argparse
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from statistics import median

from terzetto.assets import demo_disc
from terzetto.bench.measure import milliseconds
from terzetto.bench.options import add_count
from terzetto.bench.report import Row, Table
from terzetto.bench.scenes import Scene, scenes_in
from terzetto.console.compiler import prepare
from terzetto.core import Button
from terzetto.emulation.core_runner import CoreRunner
from terzetto.storage.states.file import Label
from terzetto.storage.states.store import SLOT_NUMBERS, StateStore
from terzetto.storage.states.thumbnails import encode_thumbnail

REPEATS = 20
REWOUND_TICKS = 200
IDLE = [Button.NONE]


class _NoSaves:
    def offer(self, image: bytes) -> None:
        pass

    set_aside = set_aside_rewound = offer


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "folder",
        nargs="?",
        type=Path,
        metavar="FOLDER",
        help="a folder of discs (default: the demo)",
    )
    add("--scenes", type=Path, metavar="TABLE", help="pad scripts, as for the discs suite")
    add_count(parser, "--frames", 3700, "fields to play")


def run(arguments: argparse.Namespace) -> Iterator[Table]:
    prepare()
    scenes = [Scene("demo", demo_disc(), 1)]
    if arguments.folder:
        scenes = scenes_in(arguments.folder, 1, arguments.scenes)
    rewinds, flows = [], []
    for scene in scenes:
        with scene.on_console(instant_cels=False) as console:
            runner = CoreRunner(console, _NoSaves(), print)
            with closing(runner.rewind_buffer):
                rewinds.append({"scene": scene.name, **_rewind(runner, scene, arguments.frames)})
                flows.append({"scene": scene.name, **_flows(runner)})
    yield Table("Rewind: CPU time a field, on the emulation thread and beside it", rewinds)
    yield Table("Median times of states and run-ahead", flows)


def _rewind(runner: CoreRunner, scene: Scene, fields: int) -> Row:
    own_ns = 0
    process_start, thread_start = time.process_time_ns(), time.thread_time_ns()
    for controllers in scene.pads(fields - scene.fields):
        runner.rewind_buffer.wait_for_compression()  # in real play, this happens between fields
        start = time.thread_time_ns()
        runner.record_for_rewind()
        own_ns += time.thread_time_ns() - start
        runner.advance(controllers)
    other_ns = time.process_time_ns() - process_start - (time.thread_time_ns() - thread_start)
    moments = runner.rewind_buffer.moments
    row: Row = {
        "emulation_ms": own_ns / 1e6 / fields,
        "packer_ms": other_ns / 1e6 / fields,
        "seconds_kept": moments[-1] - moments[0],
        "snapshots": len(moments),
        "megabytes": runner.rewind_buffer.size / 1e6,
    }
    start = time.thread_time_ns()
    for _ in range(REWOUND_TICKS):
        runner.rewind(IDLE)
    return {**row, "going_back_ms": (time.thread_time_ns() - start) / 1e6 / REWOUND_TICKS}


def _flows(runner: CoreRunner) -> Row:
    with tempfile.TemporaryDirectory() as folder:
        store, slot = StateStore(Path(folder)), SLOT_NUMBERS[0]
        picture = runner.advance(IDLE).picture

        def save() -> None:
            label = Label("", "", Path(), time.time(), encode_thumbnail(picture))
            store.write(slot, runner.core.save_state(), label)

        return {
            "save_ms": _median_ms(save),
            "load_ms": _median_ms(lambda: runner.load_state(store.read(slot)[0], IDLE)),
            "list_ms": _median_ms(store.slots),
            "field_ms": _median_ms(partial(runner.advance, IDLE)),
            "ahead_1_ms": _median_ms(partial(runner.run_ahead, IDLE, 1)),
            "ahead_2_ms": _median_ms(partial(runner.run_ahead, IDLE, 2)),
        }


def _median_ms(action: Callable[[], object]) -> float:
    return median(milliseconds(action, REPEATS))
