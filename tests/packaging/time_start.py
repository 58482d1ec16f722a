"""Times a first start, from launch until the demo's ship is on a virtual screen.

python -m tests.packaging.time_start dist/terzetto/terzetto [OPTION...]
"""

import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from tests.support.demo import locate_ship
from tests.support.displays import xvfb
from tests.support.newcomer import Newcomer

RUNS = 7
SPARSE = (slice(None, None, 4),) * 2  # so that looking takes little from the app


def first_start(screen, program, *options):
    with TemporaryDirectory() as home:  # no cache of ours, nor of the driver's
        started = time.perf_counter()
        with Newcomer(Path(home), screen).opening(program, "--demo", *options) as app:
            app.wait_until(lambda: locate_ship(screen.screenshot()[SPARSE]), "the demo's ship")
            return time.perf_counter() - started


if __name__ == "__main__":
    with xvfb() as screen:
        times = [
            first_start(screen, Path(sys.argv[1]).resolve(), *sys.argv[2:]) for _ in range(RUNS)
        ]
    print(f"median {median(times):.2f} s of", *(f"{each:.2f}" for each in times))
