"""`--press`: a script for the first pad."""

import argparse
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce
from operator import or_

from terzetto.core import Button

DEFAULT_LENGTH = 4
_FORM = re.compile(r"\s*(\d+)\s*(?:\+\s*(\d+)\s*)?:(.+)")


@dataclass(frozen=True)
class Press:
    frames: range  # counted from 1
    buttons: Button

    @classmethod
    def parse(cls, text: str) -> "Press":
        """
        >>> Press.parse("400+5:a,up")
        Press(frames=range(400, 405), buttons=<Button.A|UP: 2304>)
        """
        match = _FORM.fullmatch(text)
        names = re.findall(r"[^\s,+]+", match[3].upper()) if match else []
        known = [str(button.name) for button in Button]
        if not match or not names or not set(names) <= set(known):
            raise argparse.ArgumentTypeError(
                f"{text!r} is not FRAME[+LENGTH]:BUTTONS, with buttons from "
                + ", ".join(reversed(known)).lower()
            )
        first, length = int(match[1]), int(match[2] or DEFAULT_LENGTH)
        return cls(range(first, first + length), reduce(or_, (Button[name] for name in names)))


def held_at(presses: Iterable[Press], frame: int) -> Button:
    return reduce(or_, (press.buttons for press in presses if frame in press.frames), Button.NONE)
