"""Reading the options that the probes and the video benchmarks share."""

import argparse
import re
from collections.abc import Callable

from terzetto.errors import TerzettoError
from terzetto.video.filters import filter_named
from terzetto.video.geometry import Size

SMALLEST_SIDE, LARGEST_SIDE = 16, 16384


def checked(read: Callable[[str], object]) -> Callable[[str], object]:
    def convert(text: str) -> object:
        try:
            return read(text)
        except TerzettoError as error:
            raise argparse.ArgumentTypeError(str(error)) from None

    return convert


def whole_number(least: int, most: int, text: str) -> int:
    if not (re.fullmatch(r"\s*\+?[0-9]{1,9}\s*", text) and least <= int(text) <= most):
        raise TerzettoError(f"{text!r} is not a whole number from {least} to {most}.")
    return int(text)


def size_named(text: str) -> Size:
    sides = re.split("[xX*,]", text)
    if len(sides) != 2:
        raise TerzettoError(f"{text!r} is not a size such as 1920x1080.")
    return Size(*(whole_number(SMALLEST_SIDE, LARGEST_SIDE, side) for side in sides))


def filter_name(text: str) -> str:
    return filter_named(text).name
