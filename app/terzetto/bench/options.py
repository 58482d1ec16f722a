"""Options that several suites take."""

import argparse
from functools import partial

from terzetto.video.geometry import Size
from terzetto.video.probe.options import checked, size_named, whole_number

DEFAULT_WINDOW = Size(960, 720)

read_count = partial(whole_number, 1, 1_000_000)
count = checked(read_count)


def add_gpu(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--gpu", default="", help="part of a Vulkan device's name, or its number")


def add_window(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--window",
        type=checked(size_named),
        default=DEFAULT_WINDOW,
        help="the window's size (default: 960x720)",
    )
    add(
        "--seconds",
        type=count,
        default=5,
        metavar="N",
        help="seconds to time each window (default: 5)",
    )
    add_gpu(parser)
