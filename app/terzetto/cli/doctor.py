"""Describe this computer for a bug report. The report contains no stream key or password."""

import argparse
import json

from terzetto.cli.play import add_data_dir
from terzetto.doctor.report import as_text, gather
from terzetto.storage.folders import Folders


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the report as JSON")
    add_data_dir(parser)


def run(arguments: argparse.Namespace) -> int:
    report = gather(Folders.locate(arguments.data_dir))
    print(json.dumps(report, indent=2) if arguments.json else as_text(report))
    return 0
