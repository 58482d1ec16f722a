"""Timing an action, here or in a process of its own."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import PurePath

from terzetto.bench.report import Row
from terzetto.children import child_command
from terzetto.errors import TerzettoError


def has_display() -> bool:
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))


def milliseconds(
    action: Callable[[], object], repeats: int = 1, clock: Callable[[], float] = time.perf_counter
) -> list[float]:
    """The milliseconds that each repeat took. Pass `time.thread_time` for CPU time."""
    times = []
    for _ in range(repeats):
        start = clock()
        action()
        times.append(1000 * (clock() - start))
    return times


def output_of(name: str, module: str, *arguments: str | PurePath) -> str:
    """Run one of our modules in a child, and return its output. Errors call it `name`."""
    child = subprocess.run(child_command(module, *arguments), capture_output=True, text=True)
    if child.returncode:
        raise stopped_early(name, child.stderr)
    return child.stdout


def stopped_early(name: str, log: str) -> TerzettoError:
    last_words = log.strip().rpartition("\n")[2].rstrip(".") or "it gave no reason"
    return TerzettoError(f"{name} stopped before it was measured: {last_words}.")


def best_of(runs: Sequence[Mapping[str, float]]) -> list[Row]:
    """
    >>> best_of([{"sort": 3.0}, {"sort": 2.0}])
    [{'step': 'sort', 'ms': 2.0}]
    """
    return [{"step": step, "ms": min(run[step] for run in runs)} for step in runs[0]]
