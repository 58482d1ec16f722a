"""The app, with a game that saves in every field. What it has saved last is in `last-save`."""

import os
import signal
import sys
from pathlib import Path

from terzetto.cli.main import main
from terzetto.console import Console
from terzetto.console.compiler.layout import raw_bytes
from terzetto.storage.saves import writer
from tests.support.fakes import memory_with

run_field = Console.run_field


def save_and_run(console, controllers):
    field = run_field(console, controllers)
    console.machine.output.nvram_writes += 1
    count = b"%d" % console.nvram_writes
    raw_bytes(console.machine.nvram)[:] = memory_with(count=count)
    note.with_suffix(".new").write_bytes(count)
    note.with_suffix(".new").replace(note)
    return field


if __name__ == "__main__":
    writer.QUIET_SECONDS = writer.LONGEST_DELAY_SECONDS = 3600  # so only closing writes the save
    note = Path(os.environ["LAST_SAVE"])
    signal.signal(signal.SIGHUP, signal.SIG_DFL)  # the tests may be running under nohup
    Console.run_field = save_and_run
    sys.exit(main())
