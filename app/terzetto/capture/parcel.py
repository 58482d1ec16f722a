"""What the encoder gives out, and what takes it."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Protocol

from terzetto.capture.intake import Demand

PICTURE, SOUND = range(2)  # the tracks


@dataclass(frozen=True, slots=True)
class Packet:
    """Unlike FFmpeg's, it is not changed by being written, so any number of sinks can have it."""

    track: int
    data: bytes
    start: int
    length: int
    unit: Fraction  # of the start and the length, in seconds


@dataclass(frozen=True, slots=True)
class Parcel:
    """One encoded frame and the sound that came with it. The last may be sound alone."""

    seconds: Fraction  # from the start of the capture
    is_key: bool
    packets: tuple[Packet, ...]


class Sink(Protocol):
    """Its first parcel is always a key frame."""

    is_live: bool
    wants_key_frame: bool  # set by the sink; the encoder then gives it nothing until it has one

    def demand(self) -> Demand: ...

    def put(self, parcel: Parcel) -> None:
        """Called on the encoding thread."""

    def close(self) -> None:
        """Returns once all is written. Raises what kept it from that, if anything."""
