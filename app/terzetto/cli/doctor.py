"""Print what a bug report needs to say about this computer. It holds no key or password."""

import argparse
import json
from pathlib import Path

from terzetto.doctor.report import as_text, gather
from terzetto.storage.folders import Folders


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print a JSON object")
    parser.add_argument("--data-dir", type=Path, metavar="DIR", help="as when playing")


def run(arguments: argparse.Namespace) -> int:
    report = gather(Folders.locate(arguments.data_dir))
    print(json.dumps(report, indent=2) if arguments.json else as_text(report))
    return 0
