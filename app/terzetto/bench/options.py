"""Options that several suites take."""

import argparse
from functools import partial
from pathlib import Path

from terzetto.assets import demo_disc
from terzetto.video.geometry import Size
from terzetto.video.probe.options import checked, size_named, whole_number

DEFAULT_WINDOW = Size(960, 720)

read_count = partial(whole_number, 1, 1_000_000)


def add_count(parser: argparse.ArgumentParser, flag: str, default: int, meaning: str) -> None:
    text = f"{meaning} (default: {default})"
    parser.add_argument(flag, type=checked(read_count), default=default, metavar="N", help=text)


def add_disc(parser: argparse.ArgumentParser) -> None:
    text = "the disc to run (default: the demo)"
    parser.add_argument("disc", nargs="?", type=Path, default=demo_disc(), help=text)


def add_gpu(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--gpu", default="", help="part of a Vulkan device's name, or its number")


def add_window(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--window",
        type=checked(size_named),
        default=DEFAULT_WINDOW,
        help="the window's size (default: 960x720)",
    )
    add_count(parser, "--seconds", 5, "seconds to time each window")
    add_gpu(parser)
