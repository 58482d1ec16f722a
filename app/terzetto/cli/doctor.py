"""Describe this computer for a bug report. The report contains no stream key or password."""

import argparse
import json
from pathlib import Path

from terzetto.doctor.report import as_text, gather
from terzetto.storage.folders import Folders


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the report as JSON")
    parser.add_argument(
        "--data-dir",
        type=Path,
        metavar="DIR",
        help="the folder that you give to --data-dir when playing",
    )


def run(arguments: argparse.Namespace) -> int:
    report = gather(Folders.locate(arguments.data_dir))
    print(json.dumps(report, indent=2) if arguments.json else as_text(report))
    return 0
