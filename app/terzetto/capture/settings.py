"""What a player can choose about capture."""

import re
from dataclasses import dataclass
from enum import StrEnum

from terzetto.errors import TerzettoError
from terzetto.video.geometry import Size

AUTOMATIC = "auto"
SHORTEST_SIDE, LONGEST_SIDE = 16, 4096
LOWEST_BITRATE, HIGHEST_BITRATE = 100, 200_000
SHORTEST_KEY_INTERVAL, LONGEST_KEY_INTERVAL = 0.1, 10.0
SIZE = re.compile(r"(\d{1,9})\s*[x\N{MULTIPLICATION SIGN}]\s*(\d{1,9})")


class CaptureError(TerzettoError):
    """A capture cannot start or go on."""


class Container(StrEnum):
    """Each is its files' suffix."""

    MP4 = "mp4"
    MKV = "mkv"
    GIF = "gif"


@dataclass(frozen=True)
class CaptureSettings:
    size: str = AUTOMATIC  # or as in "1280x720"
    container: Container = Container.MP4  # of recordings started from the menu
    lossless: bool = False  # record the console's own pixels, unfiltered
    bitrate: int = 6000  # of the picture, in kbit/s
    key_frame_seconds: float = 2.0
    hardware_encoder: bool = True  # if one opens
    replay: bool = False
    show_rates: bool = False
    stream_server: str = ""  # never with its key

    def __post_init__(self) -> None:
        size_named(self.size)
        if not LOWEST_BITRATE <= self.bitrate <= HIGHEST_BITRATE:
            raise CaptureError(
                f"The bitrate must be from {LOWEST_BITRATE} to {HIGHEST_BITRATE} kbit/s."
            )
        if not SHORTEST_KEY_INTERVAL <= self.key_frame_seconds <= LONGEST_KEY_INTERVAL:
            raise CaptureError(
                f"Key frames must be from {SHORTEST_KEY_INTERVAL:g} "
                f"to {LONGEST_KEY_INTERVAL:g} seconds apart."
            )


def size_named(text: str) -> Size | None:
    """None for the automatic size.

    >>> size_named(" 1280 X 720"), size_named("Auto")
    (Size(width=1280, height=720), None)
    """
    plain = text.strip().casefold()
    if plain == AUTOMATIC:
        return None
    match = SIZE.fullmatch(plain)
    if not match:
        raise CaptureError(f"{text!r} is not a size such as 1280x720.")
    size = Size(*map(int, match.groups()))
    if not SHORTEST_SIDE <= min(size) <= max(size) <= LONGEST_SIDE:
        raise CaptureError(f"A capture's sides must be from {SHORTEST_SIDE} to {LONGEST_SIDE}.")
    return size
