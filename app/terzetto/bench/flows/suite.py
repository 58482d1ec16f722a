"""Time what a player does in the real window, and the longest that the GUI thread is kept busy.

It needs a display. The game is silent, and has a scratch folder for its saves and states.
"""

import argparse
import json
import logging
import time
from collections.abc import Iterator
from statistics import median

from terzetto.bench.measure import has_display, output_of
from terzetto.bench.options import add_count, add_disc
from terzetto.bench.report import Row, Table
from terzetto.console.compiler import prepare

log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_disc(parser)
    add_count(parser, "--runs", 5, "times to start the app")


def run(arguments: argparse.Namespace) -> Iterator[Table]:
    if not has_display():
        log.info("There is no display, so no flow is measured.")
        return
    prepare()
    window, disc = "terzetto.bench.flows.window", arguments.disc.absolute()
    runs = [
        json.loads(output_of("The window", window, disc, str(time.time())))
        for _ in range(arguments.runs)
    ]
    rows: list[Row] = [
        {
            "flow": flow,
            "median_ms": median(each[flow][0] for each in runs),
            "longest_gui_stall_ms": median(each[flow][1] for each in runs),
        }
        for flow in runs[0]
    ]
    yield Table(f"Flows in the window; medians of {arguments.runs} starts", rows)
