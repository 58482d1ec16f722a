"""The whole 2352 bytes of a sector that an image stores only part of."""

from collections.abc import Iterable

import numpy as np

from terzetto.disc.edc import FORM2, with_edc
from terzetto.disc.layout import FORM2_DATA_SIZE, LEAD_IN_SECTORS, MODE2_SECTOR_SIZE, SYNC
from terzetto.disc.model import RAW_SECTOR_SIZE
from terzetto.disc.parity import fill_parity


def rebuild_raw_sector(sector: int, stored: bytes) -> bytes:
    if len(stored) == FORM2_DATA_SIZE:
        stored = with_edc(bytes([0, 0, FORM2, 0]) * 2 + stored)
    if len(stored) == MODE2_SECTOR_SIZE:
        return _header(sector, mode=2) + stored
    return with_parity([with_edc(_header(sector, mode=1) + stored)])[0]


def with_parity(starts: Iterable[bytes]) -> list[bytes]:
    """Whole sectors, from each one's bytes up to the end of its EDC."""
    raw = bytearray().join(start.ljust(RAW_SECTOR_SIZE, b"\0") for start in starts)
    sectors = np.frombuffer(raw, np.uint8).reshape(-1, RAW_SECTOR_SIZE)
    if raw:
        fill_parity(sectors)
    return [sector.tobytes() for sector in sectors]


def _header(sector: int, mode: int) -> bytes:
    seconds, frame = divmod(sector + LEAD_IN_SECTORS, 75)
    minute, second = divmod(seconds, 60)
    return SYNC + bytes.fromhex(f"{minute % 100:02}{second:02}{frame:02}{mode:02}")  # BCD
