"""The error detection code (EDC) of a raw data sector: a 32-bit CRC (ECMA-130)."""

from collections.abc import Callable
from operator import ne

import anycrc

from terzetto.disc.layout import HEADER_SIZE, MODE2_SECTOR_SIZE, MODE_BYTE, SUBHEADER_SIZE
from terzetto.disc.model import DATA_SECTOR_SIZE

EDC_SIZE = 4
FORM2 = 0x20  # in the subheader's third byte

crc: Callable[..., int] = anycrc.Model("CRC32-CD-ROM-EDC").calc  # the data, and any CRC so far


def with_edc(data: bytes) -> bytes:
    return data + crc(data).to_bytes(EDC_SIZE, "little")


def fails_edc(stored: bytes) -> bool:
    """Whether a data sector of 2336 bytes or more fails its EDC. A blank EDC passes."""
    if len(stored) == MODE2_SECTOR_SIZE:
        covered = _mode2_covered(stored)
    elif stored[MODE_BYTE] > 2:
        return True
    elif stored[MODE_BYTE] == 2:
        covered = _mode2_covered(stored[HEADER_SIZE:])
    else:
        covered = stored[: HEADER_SIZE + DATA_SECTOR_SIZE + EDC_SIZE]
    return crc(covered) != 0 and any(covered[-EDC_SIZE:])  # data and its own CRC give 0


def _mode2_covered(body: bytes) -> bytes:
    is_form2 = body[2] & body[6] & FORM2
    covered = body[
        : MODE2_SECTOR_SIZE if is_form2 else SUBHEADER_SIZE + DATA_SECTOR_SIZE + EDC_SIZE
    ]
    # Mode 2 without forms has neither a subheader, which is stored twice, nor an EDC.
    return covered if sum(map(ne, body[:4], body[4:8])) < 2 else b""
