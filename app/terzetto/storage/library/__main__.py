"""The scanning process. It writes to the database, and prints each report as a line of JSON."""

import json
import os
import signal
import sys
from pathlib import Path

from terzetto.errors import TerzettoError
from terzetto.storage.library.records import Report
from terzetto.storage.library.scanner import RETRY_FLAG

NICENESS = 10


def _report(report: Report) -> None:
    try:
        print(json.dumps(report), flush=True)
    except OSError:  # the app has gone
        os._exit(0)


def _warn(sentence: str) -> None:
    _report(Report(warning=sentence))


def main(database: str, *flags: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the app gets it too, and ends us
    if sys.platform != "win32":
        os.nice(NICENESS)
    from terzetto.storage.library.scan import scan  # importing is work too
    from terzetto.storage.library.store import Store

    try:
        scan(Store(Path(database), _warn), _report, RETRY_FLAG in flags)
    except TerzettoError as error:
        _warn(str(error))


if __name__ == "__main__":
    main(*sys.argv[1:])
