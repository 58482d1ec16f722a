"""Drive the real window through everything for a long time, and check that nothing gives."""

import argparse
import random
import shutil
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.soak.soak import DISPLAYS, gather_discs, soak


def parse_arguments():
    parser = argparse.ArgumentParser("scripts/soak", description=__doc__)
    add = parser.add_argument
    add("--minutes", type=float, default=30, help="how long to run (default: 30)")
    add("--seed", type=int, default=random.randrange(10**6), help="repeat an earlier run's steps")
    add("--display", choices=DISPLAYS, help="only this one (default: both, side by side)")
    add("--discs", type=Path, metavar="FOLDER", help="play these as well as the demo")
    add("--visit", type=int, metavar="N", help="only this start of the app; 0 is the long one")
    arguments = parser.parse_args()
    if arguments.discs and not arguments.discs.is_dir():
        parser.error(f"{arguments.discs} is not a folder")
    return arguments


def main():
    arguments = parse_arguments()
    folder = Path(tempfile.mkdtemp(prefix="terzetto-soak-"))
    print(f"Seed {arguments.seed}; logs are in {folder}", flush=True)
    discs = gather_discs(folder, arguments.discs)

    def run(display):
        seconds = arguments.minutes * 60
        return soak(display, folder / display, discs, arguments.seed, seconds, arguments.visit)

    with ThreadPoolExecutor() as pool:
        reports = list(pool.map(run, [arguments.display] if arguments.display else DISPLAYS))
    print(*reports, sep="\n")
    if any(report.failures for report in reports):
        print(f"The logs are kept. To repeat the steps, add --seed {arguments.seed}.")
        return 1
    shutil.rmtree(folder)
    return 0


if __name__ == "__main__":
    sys.exit(main())
