"""Shares the units out among worker processes."""

import os
import subprocess
import sys
from collections.abc import Generator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack, suppress
from itertools import groupby
from queue import SimpleQueue

from terzetto.console.compiler.marks import Unit
from terzetto.errors import TerzettoError

_MOST_WORKERS = 4  # each takes a few hundred MB, and more would wait for the largest chip anyway


def _start_worker() -> subprocess.Popen[str]:
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "terzetto.console.compiler.worker"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        start_new_session=True,  # Ctrl-C is for the parent, which then stops its workers
    )


def _stop_worker(worker: subprocess.Popen[str]) -> None:
    worker.kill()
    with suppress(OSError), worker:
        pass


def _ask(worker: subprocess.Popen[str], unit: Unit) -> bytes:
    assert worker.stdin and worker.stdout
    with suppress(OSError):
        print(unit.symbol, file=worker.stdin, flush=True)
        if (answer := worker.stdout.readline()).endswith("\n"):
            return bytes.fromhex(answer)
    raise TerzettoError(f"The console could not be compiled: the compiler died in {unit.symbol}.")


def _chip(unit: Unit) -> str:
    return unit.symbol.split(".")[2]


def compile_units(units: Sequence[Unit]) -> Generator[tuple[Unit, bytes]]:
    """Yield each unit with its object code. Closing the iterator stops the work."""
    # A chip's units share their routines, which a worker translates only once.
    chips = [list(group) for _, group in groupby(sorted(units, key=_chip), _chip)]
    count = min(len(chips), os.cpu_count() or 1, _MOST_WORKERS)
    idle: SimpleQueue[subprocess.Popen[str]] = SimpleQueue()

    def compile_chip(chip: list[Unit]) -> list[tuple[Unit, bytes]]:
        worker = idle.get()
        try:
            return [(unit, _ask(worker, unit)) for unit in chip]
        finally:
            idle.put(worker)

    with ThreadPoolExecutor(count) as threads, ExitStack() as workers:
        for _ in range(count):
            idle.put(worker := _start_worker())
            workers.callback(_stop_worker, worker)
        for job in as_completed([threads.submit(compile_chip, chip) for chip in chips]):
            yield from job.result()
