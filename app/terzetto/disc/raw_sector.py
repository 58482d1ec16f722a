"""The whole 2352 bytes of a sector that an image stores only part of."""

import numpy as np

from terzetto.disc.layout import LEAD_IN_SECTORS, MODE2_SECTOR_SIZE, SYNC
from terzetto.disc.model import RAW_SECTOR_SIZE
from terzetto.disc.parity import fill_parity

_EDC_POLYNOMIAL = 0xD8018001  # reflected


def _edc_of_byte(value: int) -> int:
    for _ in range(8):
        value = value >> 1 ^ (_EDC_POLYNOMIAL if value & 1 else 0)
    return value


_EDC_TABLE = [_edc_of_byte(value) for value in range(256)]


def rebuild_raw_sector(sector: int, stored: bytes) -> bytes:
    if len(stored) == MODE2_SECTOR_SIZE:
        return _header(sector, mode=2) + stored
    covered = _header(sector, mode=1) + stored
    raw = bytearray((covered + _edc(covered)).ljust(RAW_SECTOR_SIZE, b"\0"))
    fill_parity(np.frombuffer(raw, np.uint8)[None])
    return bytes(raw)


def _header(sector: int, mode: int) -> bytes:
    seconds, frame = divmod(sector + LEAD_IN_SECTORS, 75)
    minute, second = divmod(seconds, 60)
    return SYNC + bytes.fromhex(f"{minute % 100:02}{second:02}{frame:02}{mode:02}")  # BCD


def _edc(data: bytes) -> bytes:
    crc = 0
    for byte in data:
        crc = crc >> 8 ^ _EDC_TABLE[(crc ^ byte) & 0xFF]
    return crc.to_bytes(4, "little")
