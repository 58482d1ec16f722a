"""Measure Terzetto's speed.

With no SUITE, this runs every suite that needs no arguments. A folder in place of SUITE runs the
`discs` suite on that folder.
"""

import argparse
from importlib import import_module
from pathlib import Path

from terzetto.bench import SUITES
from terzetto.bench.report import Table, as_json, as_text, hardware
from terzetto.storage.files import write_output

FOLDER_SUITE = "discs"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    suites = [f"  {name:<12}{suite.purpose}" for name, suite in SUITES.items()]
    parser.epilog = "\n".join(["suites, each with its own --help:", *suites])
    _add_json(parser)
    parser.add_argument(
        "--core",
        metavar="LIBRARY",
        help="the libretro core to measure, for the suites that use one",
    )
    parser.add_argument(
        "words",
        nargs=argparse.REMAINDER,
        metavar="SUITE",
        help="the suite to run, followed by its own options",
    )


def run(arguments: argparse.Namespace) -> int:
    words = [*arguments.words, *([f"--core={arguments.core}"] if arguments.core else [])]
    plan = {name: _parse(name, rest, arguments.json) for name, rest in _suites(words).items()}
    print(", ".join(f"{key}: {value}" for key, value in hardware().items()))
    results: dict[str, list[Table]] = {}
    for name, options in plan.items():
        for table in options.suite.run(options):
            print(f"\n{as_text(table)}", flush=True)
            results.setdefault(name, []).append(table)
            if options.json:  # at once, so that a later failure loses nothing
                write_output(options.json, as_json(results).encode())
    return 0


def _suites(words: list[str]) -> dict[str, list[str]]:
    """The suites to run, and the words for each."""
    if not words:
        return {name: [] for name, suite in SUITES.items() if not suite.needs_arguments}
    return {words[0]: words[1:]} if words[0] in SUITES else {FOLDER_SUITE: words}


def _parse(name: str, words: list[str], json: Path | None) -> argparse.Namespace:
    suite = import_module(f"terzetto.bench.{name}")
    if hasattr(suite, "__path__"):  # a package keeps its suite in suite.py
        suite = import_module(f"{suite.__name__}.suite")
    parser = argparse.ArgumentParser(f"terzetto bench {name}", description=suite.__doc__)
    suite.add_arguments(parser)
    _add_json(parser)
    return parser.parse_args(words, argparse.Namespace(suite=suite, json=json))


def _add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--json", type=Path, metavar="FILE", help="also write the results to FILE, as JSON"
    )
