"""The real app, which also logs each new state of the controllers that the console is given."""

import sys

from terzetto.cli.main import main
from terzetto.controls.router import InputRouter

read, last = InputRouter.read, None


def read_and_log(router):
    global last
    before, last = last, read(router)
    if last != before or any(getattr(each, "dx", 0) or getattr(each, "dy", 0) for each in last):
        print("chain:", last, file=sys.stderr, flush=True)
    return last


if __name__ == "__main__":
    InputRouter.read = read_and_log
    sys.exit(main())
